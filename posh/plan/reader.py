"""Reads a plan from a file or a text, and reports its problems."""

import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import IO

from posh.diagnostics import Diagnostic, PlanError, Report, has_errors, in_order
from posh.fileio import Encoding, decode
from posh.plan.linker import MAX_USED_FILES, link
from posh.plan.model import Plan
from posh.plan.syntax.other_formats import other_format_error, recording_error
from posh.plan.syntax.parser import parse
from posh.plan.used_files import Files, path_of
from posh.source import Source

# Over a hundred times the largest real plan that we know of.
MAX_CHARACTERS = 2_000_000
_MAX_BYTES = 4 * MAX_CHARACTERS + 4
_TOO_LARGE = f"a plan may have at most {MAX_CHARACTERS:,} characters, and this has more"


class Folder:
    """The files on the disk that the plan in `plan_file` may use, by key."""

    def __init__(self, plan_file: str | os.PathLike[str]) -> None:
        self._plan_file = plan_file

    def __getitem__(self, key: str) -> str:
        """Return a file's text. Raises KeyError if there is none, and PlanError if it cannot be read."""
        path = path_of(key, self._plan_file)
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises for a name that is too long
            raise KeyError(key)
        if not path.is_file():  # reading a pipe or a terminal would wait for ever
            message = f"it is {'a folder' if path.is_dir() else 'a device or a pipe'}, not a file"
            raise PlanError([Diagnostic(str(path), 1, 1, "error", "unreadable-file", message)])
        return read_file(path)[0]


def load_plan(path: str | os.PathLike[str]) -> Plan:
    """Read the .lap file at `path` and any files that it uses, and return its plan.

    Raises PlanError if the file is missing, is unreadable or has errors.
    """
    text, encoding = read_file(path)
    return replace(parse_plan(text, os.fspath(path)), path=Path(path), encoding=encoding)


def parse_plan(text: str, file: str = "<plan>", files: Files | None = None) -> Plan:
    """Return the plan in `text`. Diagnostics give `file` as its name.

    The files that it uses are read from beside `file`, unless `files` gives their texts by key, as another
    plan's `used_texts` does.

    Raises PlanError if the text has errors, and TypeError if it is not a string.
    """
    if not isinstance(text, str):
        raise TypeError(f"parse_plan takes a plan's text, not {type(text).__name__}; load_plan takes a path")
    plan, diagnostics = read_plan(text, file, files)
    if plan is None or has_errors(diagnostics):
        raise PlanError(diagnostics)
    return plan


def read_file(path: str | os.PathLike[str]) -> tuple[str, Encoding]:
    """A file's text and encoding, whether or not it is a valid plan. Raises PlanError if it is unreadable."""
    file = os.fspath(path)
    try:
        with Path(path).open("rb") as stream:
            return read_stream(stream, file)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        message = f"cannot read the plan: {cause[:1].lower()}{cause[1:]}"
        raise PlanError([Diagnostic(file, 1, 1, "error", "unreadable-file", message)]) from None


def read_stream(stream: IO[bytes], file: str) -> tuple[str, Encoding]:
    """The text and encoding in a stream that diagnostics call `file`. Raises PlanError if it is no text."""
    data = stream.read(_MAX_BYTES + 1)
    if recording := recording_error(data, file):
        raise PlanError([recording])
    if len(data) > _MAX_BYTES:
        raise PlanError([Diagnostic(file, 1, 1, "error", "too-large", _TOO_LARGE)])
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        valid = error.object[: error.start].decode(error.encoding)
        report = Report(Source(valid, file))
        encoding = error.encoding.upper()
        message = f"the file starts as {encoding}, but the bytes here are not valid {encoding}"
        report.error(report.source.span(len(valid), len(valid)), "bad-encoding", message, "save it as UTF-8")
        raise PlanError(report.diagnostics) from None


def read_plan(text: str, file: str, files: Files | None = None) -> tuple[Plan | None, list[Diagnostic]]:
    """A text's plan, or None if a form is misshapen, and all of its diagnostics.

    A plan that comes with errors is partial: it can be checked further, but must not run.
    """
    plan, diagnostics = read_syntax(text, file)
    if plan is None:
        return None, diagnostics
    plan, found = link_plan(plan, files)
    return plan, in_order([*diagnostics, *found])


def link_plan(plan: Plan, files: Files | None = None) -> tuple[Plan, list[Diagnostic]]:
    """A plan with its used files read afresh, and the diagnostics of those and of how its parts fit."""
    plan, found = link(plan, Folder(plan.file) if files is None else files, _read_used)
    own = (one for one in plan.warnings if not one.used)
    warnings = in_order([*own, *(one for one in found if one.severity == "warning")])
    return replace(plan, warnings=tuple(warnings)), in_order(found)


def read_syntax(text: str, file: str, key: str = "") -> tuple[Plan | None, list[Diagnostic]]:
    """As `read_plan`, but of the text alone: no file is used, and no name is looked up."""
    if len(text) > MAX_CHARACTERS:
        return None, [Diagnostic(file, 1, 1, "error", "too-large", _TOO_LARGE)]
    report = Report(Source(text, file, key))
    plan = parse(report)
    # The brackets of a call such as `main()` are a valid plan, with nothing in it.
    failed = (
        plan is None
        or has_errors(report.diagnostics)
        or not (plan.collection or plan.definitions or plan.constants or plan.uses)
    )
    if failed and (other := other_format_error(text, file)):
        return None, [other]
    return plan, in_order(report.diagnostics)


# The editor reads a plan again after every edit, and its used files are mostly as they were.
_read_used = lru_cache(maxsize=MAX_USED_FILES)(read_syntax)
