"""Whether tuning repairs a rush that waits for 70 supply of zerglings, and what that costs.

python benchmarks/tuning.py [--all]
"""

import argparse
import os

from plans import shipped
from posh import load_plan, parse_plan
from posh_arena.tuning.api import tune_plan

GOOD, BAD = "(shown_force_size 5 >=)", "(shown_force_size 70 >=)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--all", action="store_true", help="tune every number, with no hint of which is wrong"
    )
    parser.add_argument("--generations", type=int, default=4)
    parser.add_argument("--matches", type=int, default=2)
    parser.add_argument("--test-matches", type=int, default=50)
    parser.add_argument("--limit-seconds", type=float)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--jobs", type=int)
    options = vars(parser.parse_args())
    only = () if options.pop("all") else "attack-enemy"

    text = load_plan(shipped()["zergling_rush"]).text
    assert GOOD in text
    result = tune_plan(
        parse_plan(text.replace(GOOD, BAD), "late_rush.lap"), "zerg_greedy", only=only, **options
    )
    for change in result.changes:
        print(f"{change.name:<36}{change.before!s:>6}{change.after!s:>6}")
    print(f"Win rate over {result.matches} unseen matches: {result.before} before, {result.after} after")
    print(f"95% interval of the gain: {result.interval}")
    print(f"Processor time, with the workers': {sum(os.times()[:4]):.0f} s")


if __name__ == "__main__":
    main()
