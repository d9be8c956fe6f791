"""Matches a minute with one worker and with two, and memory over a long tournament. Needs two idle cores.

python benchmarks/tournament.py
"""

import argparse
import tempfile
from time import perf_counter

import psutil  # type: ignore[import-untyped]

from posh_arena import run_tournament

PLAN, OPPONENT = "zerg_standard", "zergling_rush"
READINGS = 10


def matches_a_minute(jobs: int, matches: int, limit: float | None) -> float:
    """Return the rate of a whole call, so starting the workers and writing the reports count too."""
    with tempfile.TemporaryDirectory() as out:
        started = perf_counter()
        result = run_tournament(PLAN, OPPONENT, matches=matches, limit_seconds=limit, jobs=jobs, out=out)
        seconds = perf_counter() - started
    assert not result.pairings[0].faults
    return 60 * matches / seconds


def print_memory(matches: int, limit: float | None) -> None:
    def read(done: int, total: int) -> None:
        if done % max(1, total // READINGS) == 0:
            own = psutil.Process()
            workers = own.children()
            sizes = (process.memory_info().rss / 1e6 for process in (own, *workers))
            print(f"{done:>8}" + "".join(f"{size:>10.1f}" for size in sizes), flush=True)

    print(f"\nResident memory, in MB\n{'matches':>8}{'main':>10}{'worker 1':>10}{'worker 2':>10}")
    with tempfile.TemporaryDirectory() as out:
        run_tournament(PLAN, OPPONENT, matches=matches, limit_seconds=limit, jobs=2, out=out, progress=read)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100, help="for each timing; 0 skips them")
    parser.add_argument("--long", type=int, default=500, help="the matches for memory; 0 skips it")
    parser.add_argument("--limit", type=float, help="game seconds; by default, matches are played out")
    options = parser.parse_args()

    print(f"{PLAN} against {OPPONENT}")
    matches_a_minute(1, 1, 1)  # compiles, if need be
    if options.matches:
        one, two = (matches_a_minute(jobs, options.matches, options.limit) for jobs in (1, 2))
        print(f"Matches a minute: {one:.1f} with one worker, {two:.1f} with two, {two / one:.2f}× as many")
    if options.long:
        print_memory(options.long, options.limit)


if __name__ == "__main__":
    main()
