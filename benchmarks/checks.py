"""How long checking takes: `check_plan` as plans grow, and `posh check` from a cold start."""

import subprocess
import sys
import time
import timeit
from functools import partial
from pathlib import Path

from posh import Plan, load_plan, parse_plan
from posh.library import catalogue_of
from posh.plan.checks import check_plan
from posh_arena.finding import find_plan, find_world

REPEATS = 7


def generated(drives: int) -> Plan:
    """The hardest kind for the check of priorities: every trigger is on the same senses."""
    definitions = (f"(C c{n} (elements ((e (trigger ((gas_count {n} >))) attack))))" for n in range(drives))
    ranks = (f"((d (trigger ((drone_count {n} =) (mineral_count {n} >))) c{n}))" for n in range(drives))
    return parse_plan(f"({' '.join(definitions)} (RDC life (drives {' '.join(ranks)})))")


def main() -> None:
    catalogue = catalogue_of(find_world("rts").library)
    plans = {"zerg_standard": load_plan(find_plan("zerg_standard"))}
    plans |= {f"{drives:,} drives": generated(drives) for drives in (50, 500, 5000)}
    for name, plan in plans.items():
        check = partial(check_plan, plan, catalogue)
        best = min(timeit.repeat(check, timer=time.process_time, number=1, repeat=REPEATS))
        print(f"check_plan, {name}: {best * 1000:.1f} ms")
    command = [Path(sys.executable).with_name("posh"), "check", "zerg_standard"]
    run = partial(subprocess.run, command, check=True, capture_output=True)
    print(f"posh check zerg_standard: {min(timeit.repeat(run, number=1, repeat=REPEATS)):.2f} s")


if __name__ == "__main__":
    main()
