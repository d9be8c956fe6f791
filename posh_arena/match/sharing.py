"""`Sharing`, which takes this machine's folders out of what is stored in a recording or in results."""

import dataclasses
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct, structs

from posh.fileio import storable_text
from posh.library.loading.sources import SourceBundle
from posh.library.packages import TOOLKIT_ROOT
from posh_arena.working_folder import current_folder

_PATH_FIELDS = frozenset({"file", "name", "world", "map", "plan"})
_TEXT_FIELDS = frozenset({"message", "trace", "reason", "problem"})
_PACKAGE = "code"  # in place of a library's folder, which may be the home folder
_SEPARATOR = r"[\\/]+"  # the repr of a Windows path doubles them
_Value = TypeVar("_Value")


class Sharing:
    """Rewrites paths so that they say nothing of this machine.

    A file in or below the working folder is named from there, and any other by its name alone, with as many
    of its folders as tell it from another of that name. `subject` is a value that names the user's files,
    such as a `Match` or a schedule.
    """

    def __init__(self, subject: object) -> None:
        home = Path(os.path.expanduser("~"))  # noqa: PTH111 (unlike Path.home, it does not raise)
        self._base = current_folder() or home
        # Counted from above the home folder, a path would hold the user's name.
        self._is_above_home = self._base in home.parents or not self._base.name
        self._files = {self._absolute(name) for name in _paths_in(subject) if _leads_outside(name)}
        folders = [self._base, TOOLKIT_ROOT, *map(Path, sys.path), *(file.parent for file in self._files)]
        stand_ins = {folder: "" for folder in folders if folder not in home.parents} | {home: "~"}
        stand_ins |= {file: self.path(str(file)) for file in self._files}
        self._rewrites = [
            (re.compile(rf"(?<![\w.~]){_pattern(path)}(?:({_SEPARATOR})|(?![\w-]))"), stand_ins[path])
            for path in sorted(stand_ins, key=lambda path: -len(path.parts))
            if path.is_absolute() and path.name
        ]

    def path(self, name: str) -> str:
        """Return a file's name as it is to be stored. One that is already harmless stays as it was given."""
        if _leads_outside(name):
            path = self._absolute(name)
            if path.is_relative_to(self._base) and not self._is_above_home:
                name = path.relative_to(self._base).as_posix()
            else:
                others = self._files - {path}
                endings = (path.parts[-length:] for length in range(1, len(path.parts)))
                unique = (end for end in endings if all(one.parts[-len(end) :] != end for one in others))
                name = "/".join(next(unique, path.parts[1:]))
        return storable_text(name)

    def text(self, text: str) -> str:
        """Return a message or a trace without the folders of the user, of the toolkit and of Python."""
        for pattern, stand_in in self._rewrites:
            text = pattern.sub(lambda found, new=stand_in: _rewritten(found, new), text)  # type: ignore[misc]
        return storable_text(text)

    def apply(self, value: _Value) -> _Value:
        """Return a copy of a struct, a dataclass, or a tuple or list of them, that is fit to store."""
        copy: _Value = self._copy(value, "")
        return copy

    def _copy(self, value: Any, field: str) -> Any:
        if isinstance(value, str):
            if field in _PATH_FIELDS:
                return self.path(value)
            return self.text(value) if field in _TEXT_FIELDS else storable_text(value)
        if isinstance(value, SourceBundle):
            value = value.rehomed(_PACKAGE)
        if type(value) in (tuple, list):
            return type(value)(self._copy(item, field) for item in value)
        if fields := _fields_of(value):
            replace: Any = structs.replace if isinstance(value, Struct) else dataclasses.replace
            return replace(value, **{name: self._copy(part, name) for name, part in fields.items()})
        return value

    def _absolute(self, name: str) -> Path:
        return Path(os.path.normpath(self._base / name))


def _leads_outside(name: str) -> bool:
    path = Path(name)
    return bool(path.anchor) or ".." in path.parts


def _fields_of(value: Any) -> dict[str, Any]:
    if isinstance(value, Struct):
        return structs.asdict(value)
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(type(value)) else ()
    return {field.name: getattr(value, field.name) for field in fields}


def _paths_in(value: object, field: str = "") -> Iterator[str]:
    if isinstance(value, str) and field in _PATH_FIELDS:
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _paths_in(item, field)
    else:
        for name, part in _fields_of(value).items():
            yield from _paths_in(part, name)


def _pattern(path: Path) -> str:
    return _SEPARATOR.join(map(re.escape, re.split(_SEPARATOR, storable_text(str(path)))))


def _rewritten(found: re.Match[str], stand_in: str) -> str:
    """Return what replaces a path, and the separator that may follow it."""
    if stand_in:
        return stand_in + (found[1] or "")
    return "" if found[1] else "."
