"""Fuzzes a reader of users' files. Each damaged file must be read, or get one of our errors.

python -m benchmarks.fuzz plans --seconds 60
python -m benchmarks.fuzz recordings --first 417 --cases 1    # one case again, with its traceback
"""

import argparse
import faulthandler
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import chdir
from functools import cache
from random import Random

import typer.main

from .openings import try_opening
from .plans import try_plan
from .recordings import try_recording, valid_recordings
from .toml_files import try_map, try_rules, try_scenario

HANG_SECONDS = 120  # of the wall clock, for one case


def main() -> None:
    readers: dict[str, Callable[[Random], bool]] = {
        "plans": try_plan,
        "recordings": try_recording,
        "openings": try_opening,
        "scenarios": try_scenario,
        "maps": try_map,
        "rules": try_rules,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=readers)
    parser.add_argument("--seconds", type=float, default=60, help="of processor time, at most")
    parser.add_argument("--cases", type=int, default=10**9, help="at most")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()

    counts, places = Counter[str](), set()
    # Building the commands afresh for each call would take most of the time.
    typer.testing._get_command = cache(typer.main.get_command)  # type: ignore[attr-defined]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if options.what == "recordings":
            valid_recordings()
        stop = time.process_time() + options.seconds
        for seed in range(options.first, options.first + options.cases):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                counts["read" if readers[options.what](Random(seed)) else "refused"] += 1
            except Exception as error:
                counts["failed"] += 1
                last = traceback.extract_tb(error.__traceback__)[-1]
                if (place := (last.filename, last.lineno, type(error))) not in places:
                    places.add(place)
                    print(
                        f"Seed {seed}: {traceback.format_exc(None if options.cases == 1 else -3)}", flush=True
                    )
            if time.process_time() > stop:
                break
    print(
        f"{counts.total():,} cases:",
        ", ".join(f"{counts[one]:,} {one}" for one in ("read", "refused", "failed")),
    )
    raise SystemExit(bool(counts["failed"]))


if __name__ == "__main__":
    main()
