"""How fast whole matches run on one core, agents included, in how much memory, and how long compiling takes.

python benchmarks/matches.py
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time

from posh_arena import play

PAIRINGS = [
    ("zergling_rush", "passive"),
    ("zerg_standard", "zergling_rush"),
    ("zerg_standard", "terran_standard"),
    ("zerg_standard", "protoss_standard"),
    ("terran_standard", "protoss_standard"),
    ("zerg_standard", "zerg_standard"),
    ("terran_standard", "terran_standard"),
    ("protoss_standard", "protoss_standard"),
]
MAPS = ("heartland", "crossroads")


def first_run_seconds() -> tuple[float, float]:
    """The time to play one step with an empty cache, and then with a full one. Linux only."""
    command = [sys.executable, "-c", "from posh_arena import play; play(limit_seconds=0.1)"]
    with tempfile.TemporaryDirectory() as cache:
        times = []
        for _ in range(2):
            started = time.perf_counter()
            subprocess.run(command, env=os.environ | {"XDG_CACHE_HOME": cache}, check=True)
            times.append(time.perf_counter() - started)
    return times[0], times[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="for each pairing and map")
    seeds = parser.parse_args().seeds

    print(f"{'pairing':<42}{'game minutes':>14}{'× real time':>13}{'slowest':>9}")
    for plan, opponent in PAIRINGS:
        results = [play(plan, opponent, map=name, seed=seed) for name in MAPS for seed in range(seeds)]
        game = sum(result.game_seconds for result in results)
        speed = game / sum(result.cpu_seconds for result in results)
        title = f"{plan} against {opponent}"
        slowest = min(result.game_seconds / result.cpu_seconds for result in results)
        print(f"{title:<42}{game / 60 / len(results):>14.1f}{speed:>13.0f}{slowest:>9.0f}")
    if sys.platform == "linux":
        import resource

        print(f"\nMost memory used: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB.")
        cold, warm = first_run_seconds()
        print(f"First run, compiling: {cold:.1f} s. Later runs begin in {warm:.1f} s.")


if __name__ == "__main__":
    main()
