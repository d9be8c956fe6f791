"""Times the loading and checking of plans as they grow, and the start of the commands."""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from posh import parse_plan
from posh.library import Catalogue, catalogue_of
from posh.plan.checks import check_plan
from posh_arena.registry import find_plan, find_world

REPEATS = 9


def generated(drives: int) -> str:
    """A plan that is the worst case for the check of priorities: every trigger is on the same senses."""
    definitions = (f"(C c{n} (elements ((e (trigger ((gas_count {n} >))) attack))))" for n in range(drives))
    ranks = (f"((d (trigger ((drone_count {n} =) (mineral_count {n} >))) c{n}))" for n in range(drives))
    return "\n".join(["(", *definitions, "(RDC life (drives", *ranks, ")))"])


def best_ms(work: Callable[[], object]) -> float:
    """The least CPU time that `work` takes, with the garbage collector on, as it is for a user."""
    return 1000 * min(timeit.repeat(work, "gc.enable()", time.process_time, REPEATS, 1))


def cost_ms(name: str, text: str, catalogue: Catalogue) -> float:
    """Print the times to load and to check a plan, and return their sum."""
    load, check = (
        best_ms(partial(parse_plan, text)),
        best_ms(partial(check_plan, parse_plan(text), catalogue)),
    )
    print(f"{name}: {load:.1f} ms to load, {check:.1f} ms to check")
    return load + check


def main() -> None:
    catalogue = catalogue_of(find_world("rts").library)
    cost_ms("zerg_standard", find_plan("zerg_standard").read_text(encoding="utf-8"), catalogue)
    small, medium, large = (cost_ms(f"{n:,} drives", generated(n), catalogue) for n in (50, 500, 5000))
    print(f"Ten times the size costs {medium / small:.1f}×, and then {large / medium:.1f}×.")
    for arguments in "--help", "check zerg_standard", "play --limit 1":
        command = [Path(sys.executable).with_name("posh"), *arguments.split()]
        run = partial(subprocess.run, command, check=True, capture_output=True)
        print(f"posh {arguments}: {min(timeit.repeat(run, number=1, repeat=REPEATS)):.2f} s")


if __name__ == "__main__":
    main()
