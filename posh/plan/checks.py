"""Everything that can be said against a plan without running it."""

import os

from posh.library import Catalogue
from posh.plan.diagnostics import Diagnostic, PlanError, Report, in_order
from posh.plan.model import Plan
from posh.plan.names import Vocabulary, check_names
from posh.plan.reader import read_file, read_plan
from posh.plan.source import Source


def check_plan(plan: Plan, catalogue: Catalogue | None = None) -> list[Diagnostic]:
    """The reader's warnings and, given a catalogue, the names that it lacks, in file order."""
    return in_order([*plan.warnings, *_name_problems(plan, catalogue)])


def check_file(path: str | os.PathLike[str], catalogue: Catalogue | None = None) -> list[Diagnostic]:
    """Like `check_plan`, for a file that may not load. It never raises PlanError."""
    try:
        text, _ = read_file(path)
    except PlanError as error:
        return error.diagnostics
    draft, found = read_plan(text, os.fspath(path))
    if draft is None:
        return found
    # A malformed name is an unknown one too, and once is enough to say so.
    faulted = {(known.line, known.column) for known in found if known.severity == "error"}
    fresh = [new for new in _name_problems(draft, catalogue) if (new.line, new.column) not in faulted]
    return in_order([*found, *fresh])


def _name_problems(plan: Plan, catalogue: Catalogue | None) -> list[Diagnostic]:
    if catalogue is None:
        return []
    report = Report(Source(plan.text, plan.file))
    check_names(plan, Vocabulary(catalogue.offered("sense"), catalogue.offered("action")), report)
    return report.diagnostics
