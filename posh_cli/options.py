"""The options that several subcommands share, so that they are spelt and explained alike."""

from typing import Annotated

import typer


def _seconds(text: str) -> int:
    from posh_arena.timefmt import parse_time

    try:
        seconds = parse_time(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    if not seconds:
        raise typer.BadParameter("a match needs more time than that.")
    return seconds


def validate_output_name(name: str | None) -> str | None:
    """For what is to be written: `--replay --json` must not make a file called `--json`."""
    if name is not None and name.startswith("--"):
        raise typer.BadParameter(f"it needs a name, and {name} looks like another option.")
    return name


def single_value(given: list[str] | None, flag: str) -> str | None:
    """For an option that other commands let be repeated, so that none is dropped unsaid."""
    if given and len(given) > 1:
        raise typer.BadParameter("one match takes only one; posh tournament takes several.", param_hint=flag)
    return given[0] if given else None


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
    list[str] | None, typer.Option("--map", metavar="MAP", help="One of the world's maps, or a map file.")
]
SeedOption = Annotated[
    int, typer.Option("--seed", min=0, metavar="N", help="Picks the starts, and all other chance.")
]
LimitOption = Annotated[
    int | None,
    typer.Option(
        "--limit",
        parser=_seconds,
        metavar="M:SS",
        help="The game time at which it is a draw: 30:00, or in seconds 1800.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
