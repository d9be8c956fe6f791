"""Reads a plan from a file or a text, and reports its problems."""

import os
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, takewhile
from pathlib import Path

from posh.diagnostics import Diagnostic, PlanError, Report, has_errors, in_order, quoted, source_fix
from posh.fileio import Encoding, decode
from posh.plan.linker import MAX_USED_FILES, link
from posh.plan.model import Plan
from posh.plan.syntax.ast_builder import TOP_LEVEL_KEYWORDS, build_plan
from posh.plan.syntax.brackets import BracketCheck
from posh.plan.syntax.forms import MISSHAPEN
from posh.plan.syntax.header import read_header
from posh.plan.syntax.lexer import Token, scan, unclosed_quote
from posh.plan.syntax.other_formats import python_error, recording_error, report_other_format, report_yaposh
from posh.plan.syntax.sexpr import read_form, span_of, surplus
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
            data = stream.read(_MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        message = f"cannot read the plan: {cause[:1].lower()}{cause[1:]}"
        raise PlanError([Diagnostic(file, 1, 1, "error", "unreadable-file", message)]) from None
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
    plan = _read(report)
    # The brackets of a call such as `main()` are a valid plan, with nothing in it.
    failed = (
        plan is None
        or has_errors(report.diagnostics)
        or not (plan.collection or plan.definitions or plan.constants or plan.uses)
    )
    if failed and (python := python_error(text, file)):
        return None, [python]
    return plan, in_order(report.diagnostics)


# The editor reads a plan again after every edit, and its used files are mostly as they were.
_read_used = lru_cache(maxsize=MAX_USED_FILES)(read_syntax)


def _read(report: Report) -> Plan | None:
    scanned = None if report_other_format(report) else scan(report)
    if scanned is None:
        return None
    tokens, comments = scanned
    opening = next((index for index, token in enumerate(tokens) if token.kind == "OPEN"), len(tokens))
    start = tokens[opening].start if opening < len(tokens) else len(report.source.text)
    header = read_header([comment for comment in comments if comment.span.start < start], report)
    if any(found.code == "newer-format" for found in report.diagnostics):
        return None  # its syntax may be anything
    if opening == len(tokens):
        span = span_of(report.source, tokens[0]) if tokens else report.source.span(0, 0)
        cause = "no bracket opens one" if tokens else "it is empty, or all comments"
        fix = source_fix("the smallest plan is ((RDC life (drives ((rest idle)))))")
        report.error(span, "no-plan", f"there is no plan here: {cause}", fix)
        return None

    before, tokens = tokens[:opening], tokens[opening:]
    root, after = read_form(tokens)
    forms = Report(report.source)
    plan = build_plan(root, forms)
    misshapen = any(found.code in MISSHAPEN or found.code == "unknown-keyword" for found in forms.diagnostics)
    lone_quote = any(token.kind == "LONE_QUOTE" and token.start < root.end for token in tokens)
    damaged = misshapen or lone_quote or not root.closer or _ends_early(after)
    if (damaged or has_errors(forms.diagnostics)) and report_yaposh(tokens, report):
        return None
    if damaged and (quote := unclosed_quote(tokens, report.source.text)):
        span = span_of(report.source, quote)
        report.error(span, "unclosed-string", "this string is not closed", "add the missing '\"'")
        return None
    _report_stray_text(before, "before its opening", report)
    if damaged:
        stray = after if surplus(after) <= 0 else list(takewhile(")".__ne__, reversed(after)))
        BracketCheck(report).run(tokens[: len(tokens) - len(stray)])
        return None
    _report_stray_text(after, "after its closing", report)
    report.diagnostics += forms.diagnostics
    warnings = tuple(found for found in in_order(report.diagnostics) if found.severity == "warning")
    plan = replace(plan, world=header.world, version=header.version, parameters=header.parameters)
    return replace(plan, comments=comments, warnings=warnings)


def _ends_early(after: list[Token]) -> bool:
    """Whether the tokens after the plan's closing bracket are more of the plan."""
    keywords = [keyword.lower() for keyword in TOP_LEVEL_KEYWORDS]
    return surplus(after) > 0 and any(a == "(" and b.lower() in keywords for a, b in pairwise(after))


def _report_stray_text(tokens: list[Token], where: str, report: Report) -> None:
    if tokens:
        message = f"text outside the plan, {where} bracket, is ignored: {quoted(' '.join(tokens[:12]))}"
        span = span_of(report.source, tokens[0], tokens[-1])
        report.warning(span, "stray-text", message, "remove it, or make it a comment with ';'")
