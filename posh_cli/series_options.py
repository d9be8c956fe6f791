"""The options that `posh tournament`, `compare` and `tune` share, and a decorator that adds them."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Annotated, Any

import typer

from posh_cli.options import (
    LibraryOption,
    LimitOption,
    RaceOption,
    RulesOption,
    ScenarioOption,
    VsLibraryOption,
    WorldOption,
    output_option,
)

Command = Callable[..., None]


def with_options(group: Mapping[str, Any]) -> Callable[[Command], Command]:
    """Return a decorator that puts a group of annotated options in the place of a command's `options`.

    The command then gets, as `options`, a dictionary of those that the user gave.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def expanded(**arguments: Any) -> None:
            values = {name: arguments.pop(name) for name in group}
            command(options={name: one for name, one in values.items() if one not in (None, [])}, **arguments)

        parameters = []
        for one in inspect.signature(command).parameters.values():
            if one.name == "options":
                parameters += [one.replace(name=name, annotation=group[name], default=None) for name in group]
            else:
                parameters.append(one)
        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        expanded.__annotations__ = {one.name: one.annotation for one in parameters}
        return expanded

    return decorate


def count_option(flag: str, help: str, minimum: int = 1) -> object:
    """Return the annotation of an option that takes a whole number."""
    return Annotated[int | None, typer.Option(flag, min=minimum, metavar="N", help=help)]


def out_option(help: str) -> object:
    """Return the annotation of `--out`."""
    return Annotated[str | None, output_option("--out", metavar="DIR", help=help)]


def _validate_positive(value: float | None) -> float | None:
    if value is not None and not value > 0:
        raise typer.BadParameter("it must be above 0.")
    return value


OpponentsOption = Annotated[
    list[str] | None, typer.Option("--vs", metavar="PLAN", help="An opponent. May be repeated.")
]
# The keys are those of posh_arena's TournamentOptions.
SERIES_OPTIONS = {
    "matches": count_option("--matches", "Matches for each pairing; 50 by default."),
    "world": WorldOption,
    "libraries": LibraryOption,
    "vs_libraries": VsLibraryOption,
    "maps": Annotated[
        list[str] | None,
        typer.Option(
            "--map", metavar="MAP", help="A map or a map file. If repeated, the seeds take them in turn."
        ),
    ],
    "rules": RulesOption,
    "scenario": ScenarioOption,
    "race": RaceOption,
    "seed": count_option("--seed", "The first seed; 1 by default.", minimum=0),
    "limit_seconds": LimitOption,
    "jobs": count_option("--jobs", "Worker processes; by default, one for each core."),
    "scheduler": Annotated[
        str | None,
        typer.Option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster with this scheduler."),
    ],
    "timeout": Annotated[
        float | None,
        typer.Option(
            "--timeout",
            metavar="SECONDS",
            callback=_validate_positive,
            help="The real time for which a match may stand still before it has hung; 30 by default.",
        ),
    ],
    "out": out_option("Keep the results and a report here, and resume from them."),
}
