"""Turns a user's mistake into a message and exit status 1, never a traceback."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from posh import PlanError
from posh.world import SetupError
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.text import visible_lines


def print_error(message: str) -> None:
    """Print `posh: error:` and a message on stderr."""
    typer.echo(f"posh: {typer.style('error:', fg='red', bold=True)} {visible_lines(message)}", err=True)


def print_warning(message: str) -> None:
    """Print `posh: warning:` and a message on stderr."""
    typer.echo(f"posh: {typer.style('warning:', fg='yellow', bold=True)} {visible_lines(message)}", err=True)


class _WarningPrinter(logging.Handler):
    """Prints what is logged as the command's own warnings."""

    def emit(self, record: logging.LogRecord) -> None:
        print_warning(record.getMessage())


_WARNING_PRINTER = _WarningPrinter(logging.WARNING)


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Print any PlanError or SetupError that is raised inside, and exit with 1. Print logged warnings too."""
    log = logging.getLogger("posh")
    log.addHandler(_WARNING_PRINTER)
    try:
        yield
    except PlanError as error:
        print_diagnostics(error.diagnostics)
        raise typer.Exit(1) from None
    except SetupError as error:
        print_error(str(error))
        raise typer.Exit(1) from None
    finally:
        log.removeHandler(_WARNING_PRINTER)
