"""The options that several subcommands share, so that they are spelt and explained alike."""

from typing import Annotated

import typer


def _seconds(text: str) -> int:
    from posh_arena.clock import parse_time

    try:
        seconds = parse_time(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    if not seconds:
        raise typer.BadParameter("a match needs more time than that.")
    return seconds


WorldOption = Annotated[
    str | None,
    typer.Option(
        "--world", metavar="WORLD", help="An installed world or a .py file, in place of the plan's own."
    ),
]
LibraryOption = Annotated[
    list[str] | None,
    typer.Option(
        "--library", metavar="FILE", help="Your own primitives: a file, folder or module. May be repeated."
    ),
]
RulesOption = Annotated[
    str | None, typer.Option("--rules", metavar="FILE", help="Changes to the world's rules.")
]
RaceOption = Annotated[
    str | None, typer.Option("--race", metavar="RACE", help="By default it follows from the plan's actions.")
]
MapOption = Annotated[
    str | None, typer.Option("--map", metavar="MAP", help="One of the world's maps, or a map file.")
]
SeedOption = Annotated[
    int, typer.Option("--seed", min=0, metavar="N", help="Picks the starts, and all other chance.")
]
LimitOption = Annotated[
    int | None,
    typer.Option(
        "--limit", parser=_seconds, metavar="M:SS", help="The game time at which it is a draw, such as 30:00."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
