"""Runs a command whatever its output goes to: a closed pipe, a full disk, or a terminal that is not UTF-8."""

import errno
import io
import os
import sys
from contextlib import suppress

import typer

_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def run(app: typer.Typer, name: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        try:
            app(prog_name=name)
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()
    except OSError as error:
        if error.errno in _NO_ROOM:
            with suppress(OSError):
                typer.echo(f"{name}: error: cannot write {_target(error)}: {error.strerror}", err=True)
        elif not isinstance(error, BrokenPipeError):
            raise
        # Python flushes once more as it ends, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        raise SystemExit(1) from None


def _target(error: OSError) -> str:
    return "its output" if error.filename is None else f"'{error.filename}'"
