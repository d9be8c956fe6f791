"""`posh edit` and `abode`: open the plan editor."""

from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from posh_cli.options import LibraryOption, WorldOption
from posh_cli.output.terminal import run

if TYPE_CHECKING:
    from posh_arena.match.model import Match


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
    files: list[str], world: str | None, libraries: list[str], watch: "tuple[Match, int] | None" = None
) -> NoReturn:
    from abode.app.launch import run_editor
    from abode.app.qt_check import QtUnavailableError
    from posh_arena import SetupError
    from posh_arena.registry import installed_world, world_code

    try:
        if world is not None and world_code(world) is None:  # a world's file is read, but not run here
            installed_world(world)
        raise typer.Exit(run_editor(files, world, libraries, watch))
    except (QtUnavailableError, SetupError) as error:
        typer.echo(f"abode: {typer.style('error:', fg='red', bold=True)} {error}", err=True)
        raise typer.Exit(1) from None


def main() -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(edit)
    run(app, "abode")
