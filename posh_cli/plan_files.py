"""The plans that `check` and `fmt` are given: files, folders and standard input."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from posh.fileio import Encoding
from posh.plan.reader import read_stream
from posh.plan.used_files import plans_in, shipped_files
from posh.world import SetupError

STDIN = "-"
STDIN_NAME = "<stdin>"

StdinNameOption = Annotated[
    str,
    typer.Option(
        "--stdin-filename",
        metavar="FILE",
        show_default=False,
        help="The file that standard input stands for, in messages and for the paths that it uses.",
    ),
]


def with_folders_listed(names: list[str]) -> list[str]:
    """Return these plans, each once, with a folder's in its place. Raises SetupError if a folder has none."""
    found: list[str] = []
    for name in names:
        # A shipped plan's name means that plan, even beside a folder of its results.
        if name == STDIN or name in shipped_files() or not os.path.isdir(name):  # noqa: PTH112 (it never raises)
            found.append(name)
        elif inside := plans_in(Path(name)):
            found += map(str, inside)
        else:
            raise SetupError(f"there is no .lap file in the folder '{name}', or below it")
    return list(dict.fromkeys(found))


def read_stdin(name: str) -> tuple[str, Encoding]:
    """Return the text on standard input, and its encoding. Raises PlanError or SetupError."""
    if sys.stdin is None:
        raise SetupError("standard input is closed, so there is no plan to read")
    return read_stream(sys.stdin.buffer, name)
