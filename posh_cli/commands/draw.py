"""`posh draw`: write a picture of a plan, with no display needed."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from abode.app import launch
from abode.app.qt_check import QtUnavailableError
from posh import load_plan
from posh.world import SetupError
from posh_arena.registry import find_plan
from posh_cli.options import PlanArgument, validate_output_name
from posh_cli.output.errors import reporting_errors


class PerspectiveChoice(StrEnum):
    """The editor's perspectives, as values of `--view`."""

    LOGIC = "logic"
    OVERVIEW = "overview"
    PRINT = "print"


def _validate_suffix(name: str) -> str:
    if Path(name).suffix.lower() not in (".svg", ".pdf", ".png"):
        raise typer.BadParameter("the name must end in .svg, .pdf or .png.")
    validate_output_name(name)
    return name


def draw(
    plan: PlanArgument,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="FILE", callback=_validate_suffix, help="An .svg, .pdf or .png file."
        ),
    ],
    view: Annotated[
        PerspectiveChoice, typer.Option("--view", help="The editor's perspective.")
    ] = PerspectiveChoice.LOGIC,
    depth: Annotated[
        int | None,
        typer.Option("--depth", min=0, metavar="N", help="Expand this many levels of definitions, not all."),
    ] = None,
    focus: Annotated[
        str | None, typer.Option("--focus", metavar="NAME", help="Draw only this competence or pattern.")
    ] = None,
) -> None:
    """Draw a plan as SVG, PDF or PNG."""
    with reporting_errors():
        try:
            launch.draw(load_plan(find_plan(plan)), Path(output), view.value, depth, focus)
        except (QtUnavailableError, launch.DrawingError) as error:
            raise SetupError(str(error)) from None
