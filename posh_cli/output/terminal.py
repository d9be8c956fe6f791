"""Makes and runs a command, whether its output is a closed pipe, a full disk or a non-UTF-8 terminal."""

import errno
import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from contextvars import ContextVar
from typing import IO, Any

import typer

from posh_cli.output.text import visible_lines
from posh_cli.signals import signals_as_interrupts

_DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
# What a write raises once nobody reads: to a pipe, or else to a pipe on Windows or a closed terminal.
_NO_READER = errno.EPIPE, errno.EINVAL if sys.platform == "win32" else errno.EIO
_STDOUT, _STDERR = 1, 2
_json_output: ContextVar[IO[str] | None] = ContextVar("json_output", default=None)


def make_app(**options: Any) -> typer.Typer:
    """Return a Typer app with plain help and plain tracebacks."""
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, **options)


def notify(message: str) -> None:
    """Print a line on stderr, where it does not spoil a result."""
    typer.echo(visible_lines(message), err=True)


def print_json(result: object) -> None:
    """Print the result of a command that was given `--json`."""
    typer.echo(json.dumps(result), _json_output.get())


@contextmanager
def stdout_for_json() -> Iterator[IO[str]]:
    """Keep stdout for `print_json` or the stream that this gives, and send all else to stderr."""
    output: IO[str] = sys.stdout
    if output is not None and output is sys.__stdout__ and sys.stderr is not None:
        # A user's C code, child process or exit handler writes to the descriptor, so it is never given back.
        output = os.fdopen(os.dup(_STDOUT), "w", encoding="ascii", closefd=False)
        os.dup2(_STDERR, _STDOUT)
    token = _json_output.set(output)
    try:
        with redirect_stdout(sys.stderr):
            yield output
    finally:
        _json_output.reset(token)


def run(app: typer.Typer, name: str) -> None:
    """Run an app as the program `name`, and exit."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        with signals_as_interrupts():
            try:
                app(prog_name=name)
            finally:
                for stream in filter(None, (sys.stdout, sys.stderr)):
                    stream.flush()
    except OSError as error:
        if error.errno in _DISK_FULL:
            with suppress(OSError):
                notify(f"{name}: error: cannot write {_target(error)}: {error.strerror}")
        elif error.errno not in _NO_READER or error.filename is not None:
            raise
        for descriptor in _STDOUT, _STDERR:  # Python flushes once more as it ends, and would complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        raise SystemExit(1) from None


def _target(error: OSError) -> str:
    return "its output" if error.filename is None else f"'{error.filename}'"
