"""How fast whole matches run on one core, agents included, in how much memory, and how long compiling takes.

python benchmarks/matches.py
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from statistics import mean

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
    parser.add_argument("--repeats", type=int, default=3, help="of each match")
    options = parser.parse_args()

    # The repeats are whole rounds apart, so that a slow minute on a shared core does not spoil them all.
    matches = list(product(MAPS, range(options.seeds)))
    rounds = [
        {pairing: [play(*pairing, map=name, seed=seed) for name, seed in matches] for pairing in PAIRINGS}
        for _ in range(options.repeats)
    ]
    print(f"{'':<42}{'game':>9}{'× real time':^30}")
    print(f"{'pairing':<42}{'minutes':>9}{'all runs':>10}{'best runs':>11}{'worst run':>11}")
    for pairing in PAIRINGS:
        game = [result.game_seconds for result in rounds[0][pairing]]
        runs = [[one[pairing][number].cpu_seconds for one in rounds] for number in range(len(matches))]
        overall, best = sum(game) / sum(map(mean, runs)), sum(game) / sum(map(min, runs))
        worst = min(seconds / max(times) for seconds, times in zip(game, runs, strict=True))
        title = " against ".join(pairing)
        print(f"{title:<42}{mean(game) / 60:>9.1f}{overall:>10.0f}{best:>11.0f}{worst:>11.0f}")
    if sys.platform == "linux":
        import resource

        print(f"\nMost memory used: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB.")
        cold, warm = first_run_seconds()
        print(f"First run, compiling: {cold:.1f} s. Later runs begin in {warm:.1f} s.")


if __name__ == "__main__":
    main()
