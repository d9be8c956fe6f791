"""Makes and runs a command, whether its output is a closed pipe, a full disk or a non-UTF-8 terminal."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import Any

import typer

_DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def make_app(**options: Any) -> typer.Typer:
    """Return a Typer app with plain help and plain tracebacks."""
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, **options)


def notify(message: str) -> None:
    """Print a line on stderr, where it does not spoil a result."""
    typer.echo(message, err=True)


def run(app: typer.Typer, name: str) -> None:
    """Run an app as the program `name`, and exit."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        try:
            app(prog_name=name)
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()
    except OSError as error:
        if error.errno in _DISK_FULL:
            with suppress(OSError):
                typer.echo(f"{name}: error: cannot write {_target(error)}: {error.strerror}", err=True)
        elif not isinstance(error, BrokenPipeError):
            raise
        # Python flushes once more as it ends, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        raise SystemExit(1) from None


def _target(error: OSError) -> str:
    return "its output" if error.filename is None else f"'{error.filename}'"
