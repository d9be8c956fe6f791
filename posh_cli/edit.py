"""`posh edit` and `abode`: open the plan editor."""

from typing import Annotated

import typer

from posh_cli.options import LibraryOption, WorldOption


def edit(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help=".lap files to open or to start, or shipped plans' names."),
    ] = None,
    world: WorldOption = None,
    library: LibraryOption = None,
) -> None:
    """Open ABODE, the plan editor."""
    from abode.launch import run_editor
    from abode.qt_check import QtUnavailableError
    from posh_arena import SetupError
    from posh_arena.finding import installed_world, world_code

    try:
        if world is not None and world_code(world) is None:  # a world's file is read, but not run here
            installed_world(world)
        raise typer.Exit(run_editor(files or [], world, library or []))
    except (QtUnavailableError, SetupError) as error:
        typer.echo(f"abode: {typer.style('error:', fg='red', bold=True)} {error}", err=True)
        raise typer.Exit(1) from None


def main() -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(edit)
    app(prog_name="abode")
