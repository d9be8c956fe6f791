"""Static checks: the problems that can be found in a plan without running it."""

import os
from collections.abc import Iterable

from posh.diagnostics import Diagnostic, PlanError, Report, in_order
from posh.library import Catalogue, catalogue_of
from posh.library.library import Provider
from posh.plan.checks.flow import check_flow
from posh.plan.checks.guards import check_guards, check_repeats
from posh.plan.checks.parameters import check_parameter_placement, check_parameters
from posh.plan.checks.priority import check_priorities
from posh.plan.checks.senses import Senses
from posh.plan.checks.unused import check_unused
from posh.plan.expansion import expand
from posh.plan.model import Collection, Plan
from posh.plan.reader import read_file, read_plan
from posh.plan.resolver import check_names, vocabulary_from
from posh.plan.structure import definitions_of, owners_in_play, variable_names
from posh.plan.traversal import conditions_in, owners_in
from posh.plan.used_files import key_of

__all__ = ["check_plan"]


def check_plan(
    plan: Plan, catalogue: Catalogue | Provider | Iterable[Provider] | None = None
) -> list[Diagnostic]:
    """Return a plan's diagnostics in file order: the reader's warnings and those of the checks.

    Names and parameters are checked only against a `catalogue`. Behaviours or libraries may be given in its
    place. Raises TypeError if `plan` is not a Plan.
    """
    if not isinstance(plan, Plan):
        raise TypeError(f"expected a plan from load_plan or parse_plan, not {type(plan).__name__}")
    if catalogue is not None and not isinstance(catalogue, Catalogue):
        catalogue = catalogue_of(catalogue)
    report = _check_names(plan, catalogue)
    for owner in owners_in_play(plan):
        check_repeats(owner, report)
    _check_logic(plan, catalogue, report)
    check_unused(plan, report)
    check_flow(plan, report)
    check_parameter_placement(plan, report)
    return in_order([*plan.warnings, *report.diagnostics])


def read_draft(path: str | os.PathLike[str]) -> tuple[Plan | None, list[Diagnostic]]:
    """As much of a file's plan as can be read, or None, and the reader's diagnostics."""
    try:
        text, _ = read_file(path)
    except PlanError as error:
        return None, error.diagnostics
    return read_plan(text, os.fspath(path))


def check_draft(plan: Plan, found: list[Diagnostic], catalogue: Catalogue | None) -> list[Diagnostic]:
    """Add unknown names to the diagnostics `found` in a partial plan. Its structure is not checked."""
    errors = [known for known in found if known.severity == "error"]
    if any(error.used for error in errors) or not plan.used_texts.keys() >= set(map(key_of, plan.uses)):
        return found  # whatever a faulty or missing file defines would be reported as unknown
    # A malformed name is also an unknown one, so report it only once.
    faulted = {error.place for error in errors}
    names = _check_names(plan, catalogue).diagnostics
    return in_order([*found, *(new for new in names if new.place not in faulted)])


def _check_logic(plan: Plan, catalogue: Catalogue | None, report: Report) -> None:
    """Check the conditions of each distinct call, since they depend on its arguments."""
    expansion = expand(plan)
    senses, definitions = Senses(expansion.plan, catalogue), definitions_of(expansion.plan)
    spellings = _spellings(plan, catalogue)
    for owner in owners_in(expansion.plan):
        call = (
            None
            if isinstance(owner, Collection) or not expansion.instances[owner].values
            else owner.name.text
        )
        with report.in_call(call):
            check_guards(owner, senses, spellings, report)
            check_priorities(owner, definitions, senses, report)


def _spellings(plan: Plan, catalogue: Catalogue | None) -> dict[str, str]:
    """Return how the right of a comparison names each sense, constant and parameter that is known."""
    if plan.version == 1:
        return {}
    senses = catalogue.senses if catalogue else [one.sense.text for one in conditions_in(plan)]
    return {name: f"{name}()" for name in senses} | {name: f"${name}" for name in variable_names(plan)}


def _check_names(plan: Plan, catalogue: Catalogue | None) -> Report:
    report = Report(plan.source)
    if catalogue is not None:
        check_names(plan, vocabulary_from(catalogue), report)
        if catalogue.parameters is not None:
            check_parameters(plan, catalogue.parameters, report)
    return report
