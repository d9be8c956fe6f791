"""The arguments and options that several subcommands share, so that they are spelt and explained alike."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from posh.timefmt import parse_limit
from posh_cli.output.errors import print_error
from posh_cli.output.terminal import stdout_for_json


def _parse_limit(text: str) -> int:
    try:
        return parse_limit(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def _reserve_stdout(context: typer.Context, as_json: bool) -> bool:
    if as_json:
        context.find_root().with_resource(stdout_for_json())
    return as_json


def validate_output_name(name: str | None) -> str | None:
    """Return the name of a file to write. It stops the command if the user cannot mean to write that."""
    if name is None:
        return None
    if name.startswith("--"):  # `--replay --json` must not write a file called `--json`
        raise typer.BadParameter(f"it needs a name, and {name} looks like another option.")
    suffix = Path(name).suffix.lower()
    target = Path(os.path.realpath(name) if os.path.islink(name) else name)  # noqa: PTH114 (it never raises)
    if suffix not in ("", target.suffix.lower()) and not os.path.isdir(target):  # noqa: PTH112
        print_error(f"cannot write '{name}': it is a link to '{target}', which is another kind of file")
        raise typer.Exit(1)
    return name


def output_option(*flags: str, help: str, metavar: str = "FILE") -> Any:
    """Return an option that names a file or a folder to write."""
    return typer.Option(*flags, metavar=metavar, callback=validate_output_name, help=help)


def single_value(given: list[str] | None, flag: str) -> str | None:
    """Return the one value of an option that other commands let be repeated. More are refused."""
    if given and len(given) > 1:
        raise typer.BadParameter("one match takes only one; posh tournament takes several.", param_hint=flag)
    return given[0] if given else None


PlanArgument = Annotated[str, typer.Argument(metavar="PLAN", help="A .lap file, or a shipped plan's name.")]
ReplayArgument = Annotated[str, typer.Argument(metavar="REPLAY", help="A file from posh play --replay.")]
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
VsLibraryOption = Annotated[
    list[str] | None,
    typer.Option("--vs-library", metavar="FILE", help="The opponent's own primitives. May be repeated."),
]
RulesOption = Annotated[
    str | None, typer.Option("--rules", metavar="FILE", help="Changes to the world's rules.")
]
ScenarioOption = Annotated[
    str | None,
    typer.Option(
        "--scenario", metavar="FILE", help="Start from a scenario: a .toml file, or a shipped one's name."
    ),
]
RaceOption = Annotated[
    str | None,
    typer.Option("--race", metavar="RACE", help="The plan's race. By default, its actions decide."),
]
MapOption = Annotated[
    list[str] | None, typer.Option("--map", metavar="MAP", help="One of the world's maps, or a map file.")
]
SeedOption = Annotated[
    int,
    typer.Option("--seed", min=0, metavar="N", help="Decides the starting places, and all other randomness."),
]
LimitOption = Annotated[
    int | None,
    typer.Option(
        "--limit",
        parser=_parse_limit,
        metavar="M:SS",
        help="The game time at which it is a draw: 30:00, or in seconds 1800.",
    ),
]
JsonOption = Annotated[
    bool, typer.Option("--json", callback=_reserve_stdout, help="Print the result as one JSON object.")
]
