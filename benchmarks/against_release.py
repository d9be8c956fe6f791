"""The speed of matches beside that of another checkout, such as the last release, on that one's plans.

python benchmarks/against_release.py CHECKOUT

The checkout needs its own `.venv`, which its `./run --version` makes. The two play by turns, so that both
meet the same conditions. The last column is this checkout on its own plans.
"""

import argparse
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parents[1]
PAIRINGS = [("zerg", "terran"), ("protoss", "zerg"), ("terran", "protoss")]
_PLAY = """
import sys
from posh_arena import play

play(limit_seconds=1)
for name in ("heartland", "crossroads"):
    result = play(sys.argv[1], sys.argv[2], seed=int(sys.argv[3]), map=name)
    print(result.game_seconds, result.cpu_seconds)
"""


def play(python: Path, code: Path, plans: Path, races: tuple[str, str], seed: int) -> list[list[float]]:
    """Return the game and CPU seconds of matches that one checkout's `code` plays with another's `plans`."""
    files = [plans / "plans" / f"{race}_standard.lap" for race in races]
    command = [str(part) for part in (python, "-c", _PLAY, *files, seed)]
    output = subprocess.run(command, cwd=code, check=True, capture_output=True, text=True).stdout
    return [[float(word) for word in line.split()] for line in output.splitlines()]


def speed(matches: list[list[float]]) -> float:
    """Return the game seconds for each CPU second."""
    return sum(game for game, _ in matches) / sum(cpu for _, cpu in matches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=lambda text: Path(text).resolve())
    parser.add_argument("--seeds", type=int, default=3, help="for each pairing and map")
    options = parser.parse_args()
    other, ours = options.checkout, Path(sys.executable)
    setups = [(other / ".venv/bin/python", other, other), (ours, HERE, other), (ours, HERE, HERE)]

    totals: list[list[list[float]]] = [[] for _ in setups]
    print(f"{'× real time':<26}{'the other':>12}{'its plans':>12}{'our plans':>12}")
    for races in PAIRINGS:
        rounds = [[play(*setup, races, seed) for setup in setups] for seed in range(options.seeds)]
        columns = [[match for one in rounds for match in one[number]] for number in range(len(setups))]
        print(f"{' against '.join(races):<26}" + "".join(f"{speed(column):>12.0f}" for column in columns))
        for total, column in zip(totals, columns, strict=True):
            total += column
    print(f"{'all':<26}" + "".join(f"{speed(total):>12.0f}" for total in totals))
    print(f"{'against the other':<26}" + "".join(f"{speed(one) / speed(totals[0]):>12.2f}" for one in totals))


if __name__ == "__main__":
    main()
