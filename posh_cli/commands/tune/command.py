"""`posh tune`: search a plan's numbers for those that play best."""

import re
import sys
from contextlib import redirect_stdout
from typing import Annotated, Any, cast

import typer

from posh_arena.tournament.config import make_config
from posh_arena.tuning.task import SearchOptions, list_tunables
from posh_cli.options import JsonOption, PlanArgument, output_option
from posh_cli.output.errors import reporting_errors
from posh_cli.output.tune import print_tunables, print_tuning
from posh_cli.series_options import SERIES_OPTIONS, OpponentsOption, count_option, out_option, with_options

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_BOUNDS = rf"\s*(\S+?)\s*=\s*({_NUMBER})\s*\.\.\s*({_NUMBER})\s*"
_OPTIONS = {
    "only": Annotated[
        list[str] | None,
        typer.Option(
            "--only",
            metavar="NAME",
            help="A name from --list, or a drive, element, sense or action. May be repeated.",
        ),
    ],
    "bounds": Annotated[
        list[str] | None,
        typer.Option("--bounds", metavar="NAME=LOW..HIGH", help="A range to search. May be repeated."),
    ],
    "fitness": Annotated[
        str | None,
        typer.Option(
            "--fitness", metavar="FILE[:NAME]", help="Your own fitness(result, player), to maximise."
        ),
    ],
    "generations": count_option("--generations", "Generations to search; 20 by default."),
    "population": count_option(
        "--population", "Candidates in a generation; 8 or more by default.", minimum=4
    ),
    "spread": Annotated[
        float | None,
        typer.Option("--spread", metavar="SHARE", help="The size of the first steps, as a share of a range."),
    ],
    "test_matches": count_option(
        "--test-matches", "Matches for each opponent in the last test; 50 by default."
    ),
    **SERIES_OPTIONS,
    "matches": count_option("--matches", "Matches for each candidate and opponent; 4 by default."),
    "out": out_option("Keep the search here, to resume or extend it later."),
}


@with_options(_OPTIONS)
def tune(
    plan: PlanArgument,
    *,
    vs: OpponentsOption = None,
    output: Annotated[
        str | None, output_option("--output", "-o", help="Where to write the tuned plan.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Only show what can be tuned.")] = False,
    options: dict[str, Any],
    as_json: JsonOption = False,
) -> None:
    """Search a plan's numbers, such as its thresholds and constants, and write the best plan found."""
    if output is None and not listing:
        aside = " --out is only a folder to keep the search in." if "out" in options else ""
        raise typer.BadParameter(
            f"say where to write the tuned plan, as in -o tuned.lap.{aside}", param_hint="--output"
        )
    config = make_config(plan, vs or (), options)
    search = cast(SearchOptions, options | {"bounds": dict(map(_parse_bounds, options.get("bounds", ())))})
    if listing or output is None:
        with reporting_errors(), redirect_stdout(sys.stderr):
            selected, others = list_tunables(config, search)
        print_tunables(selected, others, as_json)
    else:
        from posh_cli.commands.tune.run import run_search  # slow to import, and --list does without

        print_tuning(run_search(config, search, output), output, as_json)


def _parse_bounds(text: str) -> tuple[str, tuple[float, float]]:
    if not (found := re.fullmatch(_BOUNDS, text)):
        raise typer.BadParameter(
            f"write it like attack.army_size=2..40 or gap=0.5..2, not '{text}'.", param_hint="--bounds"
        )
    return found[1], (float(found[2]), float(found[3]))
