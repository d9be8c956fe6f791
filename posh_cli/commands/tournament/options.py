"""The options that `posh tournament` and `posh compare` share."""

from typing import Annotated

import typer

from posh_cli.options import validate_output_name


def _positive(value: float | None) -> float | None:
    if value is not None and not value > 0:
        raise typer.BadParameter("it must be above 0.")
    return value


VsOption = Annotated[
    list[str] | None, typer.Option("--vs", metavar="PLAN", help="An opponent. May be repeated.")
]
MapsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--map", metavar="MAP", help="A map or a map file. If repeated, the seeds take them in turn."
    ),
]
MatchesOption = Annotated[
    int | None, typer.Option("--matches", min=1, metavar="N", help="For each pairing; 50 unless given.")
]
FirstSeedOption = Annotated[
    int | None, typer.Option("--seed", min=0, metavar="N", help="The first seed; 1 unless given.")
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", min=1, metavar="N", help="Worker processes; by default, one a core.")
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster that it runs.")
]
TimeoutOption = Annotated[
    float | None,
    typer.Option(
        "--timeout",
        metavar="SECONDS",
        callback=_positive,
        help="The real time for which a match may stand still before it has hung; 30 unless given.",
    ),
]
OutOption = Annotated[
    str | None,
    typer.Option(
        "--out",
        metavar="DIR",
        callback=validate_output_name,
        help="Keep the results and a report here, and resume from them.",
    ),
]
