"""Where the files that a plan uses come from, and the keys that they go by.

A key is a file's path from the plan's own folder, with forward slashes, such as `parts/defence.lap`. That of
a shipped file is `shipped:NAME`. Keys come from the plans' texts alone, so they are the same on any machine.
"""

import os
import posixpath
from pathlib import Path
from typing import Protocol

from posh.plan.model import Name, Use

_SHIPPED = "shipped:"
# Found by its path: importing `plans` could run a user's own plans.py.
GAUNTLET = "gauntlet"
SHIPPED_FOLDER = Path(__file__).parents[2] / "plans"


class Files(Protocol):
    """The texts of used files by key. A dict is one, and so is a `ChainMap` of a dict and a `Folder`."""

    def __getitem__(self, key: str, /) -> str:
        """Return a file's text. Raises KeyError if there is none, and PlanError if it cannot be read."""


def shipped_plans() -> dict[str, Path]:
    """Return the file of each shipped plan that can be played, by its name."""
    return {file.stem: file for file in sorted(SHIPPED_FOLDER.glob("*.lap"))} | gauntlet_plans()


def gauntlet_plans() -> dict[str, Path]:
    """Return those of the shipped plans that have one idea each, and together are the standard field."""
    return {file.stem: file for file in sorted(SHIPPED_FOLDER.glob(f"{GAUNTLET}/*.lap"))}


def shipped_parts() -> dict[str, Path]:
    """Return each shipped file that has no drives and is only for plans to use, by its name."""
    return {file.stem: file for file in sorted(SHIPPED_FOLDER.glob("parts/*.lap"))}


def shipped_files() -> dict[str, Path]:
    """Return each file that `(use NAME)` can name: the shipped parts and plans."""
    return shipped_parts() | shipped_plans()


def plans_in(folder: Path) -> list[Path]:
    """Return the .lap files in a folder and those below it, apart from hidden ones and Python's packages."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "site-packages"]
        found += [Path(parent, name) for name in files if name.lower().endswith(".lap") and name[0] != "."]
    return sorted(filter(Path.is_file, found))


def key_of(use: Use) -> str:
    """Return the key of the file that a `use` names."""
    if isinstance(use.file, Name):
        return _SHIPPED + use.file.text
    return posixpath.normpath(
        posixpath.join(posixpath.dirname(use.span.file), use.file.text.replace("\\", "/"))
    )


def path_of(key: str, plan_file: str | os.PathLike[str]) -> Path:
    """Return where a used file is on the disk, given the file of the plan that has it under this key."""
    if key.startswith(_SHIPPED):
        name = key.removeprefix(_SHIPPED)
        return shipped_files().get(name, SHIPPED_FOLDER / "parts" / f"{name}.lap")
    return Path(plan_file).parent / key
