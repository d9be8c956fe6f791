"""Reads a plan from a file or a text, and reports its problems."""

import os
from dataclasses import replace
from pathlib import Path

from posh.diagnostics import Diagnostic, PlanError, Report, has_errors, in_order
from posh.fileio import Encoding, decode
from posh.plan.model import Plan
from posh.plan.structure import check_structure
from posh.plan.syntax.ast_builder import AstBuilder
from posh.plan.syntax.error_recovery.messages import recover
from posh.plan.syntax.header import read_header
from posh.plan.syntax.lexer import scan, split_plan, tokens_to_repair
from posh.plan.syntax.other_formats import python_error, recording_error, report_other_format, report_yaposh
from posh.plan.syntax.parser import Form, parse
from posh.source import Source

# Over a hundred times the largest real plan that we know of.
MAX_CHARACTERS = 2_000_000
_MAX_BYTES = 4 * MAX_CHARACTERS + 4
_TOO_LARGE = f"a plan may have at most {MAX_CHARACTERS:,} characters, and this has more"


def load_plan(path: str | os.PathLike[str]) -> Plan:
    """Read the .lap file at `path`, and return its plan.

    Raises PlanError if the file is missing, is unreadable or has errors.
    """
    text, encoding = read_file(path)
    return replace(parse_plan(text, os.fspath(path)), path=Path(path), encoding=encoding)


def parse_plan(text: str, file: str = "<plan>") -> Plan:
    """Return the plan in `text`. Diagnostics give `file` as its name.

    Raises PlanError if the text has errors, and TypeError if it is not a string.
    """
    if not isinstance(text, str):
        raise TypeError(f"parse_plan takes a plan's text, not {type(text).__name__}; load_plan takes a path")
    plan, diagnostics = read_plan(text, file)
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


def read_plan(text: str, file: str) -> tuple[Plan | None, list[Diagnostic]]:
    """A text's plan, or None if the grammar rejects it, and all of its diagnostics.

    A plan that comes with errors is partial: it can be checked further, but must not run.
    """
    if len(text) > MAX_CHARACTERS:
        return None, [Diagnostic(file, 1, 1, "error", "too-large", _TOO_LARGE)]
    report = Report(Source(text, file))
    plan = _read(report)
    # The brackets of a call such as `main()` are a valid plan, with nothing in it.
    failed = plan is None or has_errors(report.diagnostics) or not (plan.collection or plan.definitions)
    if failed and (python := python_error(text, file)):
        return None, [python]
    return plan, in_order(report.diagnostics)


def _read(report: Report) -> Plan | None:
    scanned = None if report_other_format(report) else scan(report)
    if scanned is None:
        return None
    tokens, comments = scanned
    opening = next(
        (token.start_pos or 0 for token in tokens if token.type == "OPEN"), len(report.source.text)
    )
    header = read_header([comment for comment in comments if comment.span.start < opening], report)
    if any(found.code == "newer-format" for found in report.diagnostics):
        return None  # its syntax may be anything

    split = split_plan(tokens)
    tree = parse(split.plan) if split else None
    if split and tree:
        model_report = Report(report.source)
        split.report_stray_text(model_report)
        plan = _build_model(tree, model_report)
        # yaPOSH's arguments can parse as senses that are full of mistakes.
        if has_errors(model_report.diagnostics) and report_yaposh(tokens, report):
            return None
        report.diagnostics += model_report.diagnostics
        warnings = tuple(found for found in in_order(report.diagnostics) if found.severity == "warning")
        plan = replace(plan, world=header.world, version=header.version, parameters=header.parameters)
        return replace(plan, comments=comments, warnings=warnings)

    if report_yaposh(tokens, report):
        return None
    if (damaged := tokens_to_repair(tokens, report)) and (recovered := recover(damaged, report)):
        model_report = Report(report.source)
        _build_model(recovered.tree, model_report)
        report.diagnostics += [
            found for found in model_report.diagnostics if not recovered.may_have_caused(found)
        ]
    return None


def _build_model(tree: Form, report: Report) -> Plan:
    plan = AstBuilder(report).plan(tree)
    check_structure(plan, report)
    return plan
