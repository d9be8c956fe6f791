"""`posh edit` and `abode`: open the plan editor."""

from typing import Annotated, NoReturn

import typer

from abode.app.launch import run_editor
from abode.app.qt_check import QtUnavailableError
from posh.world import SetupError
from posh_arena.match.model import Match
from posh_arena.registry import installed_world, world_code
from posh_cli.options import LibraryOption, WorldOption
from posh_cli.output.terminal import make_app, run
from posh_cli.output.text import visible_lines
from posh_cli.signals import restore_signals


def edit(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE", help="Plans to open or to start, shipped plans' names, or recordings."
        ),
    ] = None,
    world: WorldOption = None,
    library: LibraryOption = None,
) -> None:
    """Open ABODE, the plan editor."""
    open_editor(files or [], world, library or [])


def open_editor(
    files: list[str], world: str | None, libraries: list[str], watch: tuple[Match, int] | None = None
) -> NoReturn:
    """Run the editor, and exit when it closes. `watch` is a match to debug, and the player to follow."""
    restore_signals()
    try:
        if world is not None and world_code(world) is None:  # a world's file is read, but not run here
            installed_world(world)
        raise typer.Exit(run_editor(files, world, libraries, watch))
    except (QtUnavailableError, SetupError) as error:
        label = typer.style("error:", fg="red", bold=True)
        typer.echo(f"abode: {label} {visible_lines(str(error))}", err=True)
        raise typer.Exit(1) from None


def main() -> None:
    """Run the `abode` command, and exit."""
    app = make_app()
    app.command()(edit)
    run(app, "abode")
