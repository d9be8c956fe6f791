"""`posh draw`: a picture of a plan, with no display."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from posh import load_plan
from posh_cli.output.errors import reporting_errors


class PerspectiveChoice(StrEnum):
    LOGIC = "logic"
    OVERVIEW = "overview"
    PRINT = "print"


def _picture(name: str) -> str:
    if Path(name).suffix.lower() not in (".svg", ".pdf", ".png"):
        raise typer.BadParameter("the name must end in .svg, .pdf or .png.")
    return name


def draw(
    plan: Annotated[str, typer.Argument(metavar="PLAN", help="A .lap file, or a shipped plan's name.")],
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="FILE", callback=_picture, help="An .svg, .pdf or .png file."),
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
    from abode.app import launch
    from abode.app.qt_check import QtUnavailableError
    from posh_arena import SetupError
    from posh_arena.registry import find_plan

    with reporting_errors():
        try:
            launch.draw(load_plan(find_plan(plan)), Path(output), view.value, depth, focus)
        except (QtUnavailableError, launch.DrawingError) as error:
            raise SetupError(str(error)) from None
