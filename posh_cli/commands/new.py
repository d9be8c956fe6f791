"""`posh new`: write a small bot to start from."""

import os
import shlex
import shutil
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from posh_cli.output.errors import print_error
from posh_cli.output.text import visible

_STARTER = Path(__file__).with_name("starter")
_FILES = {
    "bot.lap": "the plan",
    "bot.py": "a sense and an action of its own",
    "test_bot.py": "tests of both, and a match",
    "pytest.ini": "lets the tests import bot.py",
}


def new(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="The folder to write to, which is made if need be.")
    ],
) -> None:
    """Write a small bot that works: a plan, a library and their tests. Nothing is overwritten."""
    if taken := [name for name in _FILES if os.path.lexists(folder / name)]:
        print_error(
            f"'{folder}' already has {', '.join(taken)}, so nothing was written; choose another folder"
        )
        raise typer.Exit(1)
    try:
        _write(folder)
    except OSError as error:
        cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
        print_error(f"cannot write to '{folder}': {cause}")
        raise typer.Exit(1) from None
    for name, purpose in _FILES.items():
        typer.echo(f"{visible(str(folder / name)):<{len(str(folder)) + 14}}{purpose}")
    plan, library, whole = (_quoted(folder / name) for name in ("bot.lap", "bot.py", ""))
    python = _quoted(Path(sys.executable))
    posh = "posh" if shutil.which("posh") else _quoted(Path(sys.argv[0]))  # ./run leaves it off the PATH
    typer.echo(f"\nNext:\n  {posh} play {plan} --library {library} --vs passive")
    if find_spec("pytest") is None:
        typer.echo(f"  {python} -m pip install pytest")
    typer.echo(f"  {python} -m pytest {whole}")


def _write(folder: Path) -> None:
    """Write all of the files or none, so that trying again is not refused."""
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    try:
        for name in _FILES:
            with (folder / name).open("xb") as file:
                written.append(folder / name)
                file.write((_STARTER / f"{name}.template").read_bytes())
    except BaseException:
        for path in written:
            with suppress(OSError):
                path.unlink()
        raise


def _quoted(path: Path) -> str:
    return shlex.quote(visible(str(path)))
