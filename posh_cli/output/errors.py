"""Turns a user's mistake into a message and exit status 1, never a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from posh import PlanError
from posh_cli.output.diagnostics import print_diagnostics, visible_lines


def print_error(message: str) -> None:
    typer.echo(f"posh: {typer.style('error:', fg='red', bold=True)} {visible_lines(message)}", err=True)


@contextmanager
def reporting_errors() -> Iterator[None]:
    from posh_arena import SetupError

    try:
        yield
    except PlanError as error:
        print_diagnostics(error.diagnostics)
        raise typer.Exit(1) from None
    except SetupError as error:
        print_error(str(error))
        raise typer.Exit(1) from None
