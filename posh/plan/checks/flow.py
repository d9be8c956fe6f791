"""Checks of control flow and timing: unused definitions, cycles with no action, and period units."""

from collections import defaultdict

from posh.diagnostics import Report, quoted, source_fix
from posh.plan.model import ActionPattern, Collection, Definition, Name, Plan
from posh.plan.structure import (
    Definitions,
    cycles,
    definition_in,
    definitions_of,
    names_of,
    owners_in_play,
    reachable,
    references,
)


def check_flow(plan: Plan, report: Report) -> None:
    """Report unused definitions, cycles with no action, and periods that do not suit the clock."""
    definitions = definitions_of(plan)
    users: dict[Definition, list[Definition]] = defaultdict(list)
    in_play = [owner for owner in owners_in_play(plan) if not isinstance(owner, Collection)]
    for definition in in_play:
        for used in references(definition, definitions):
            users[used].append(definition)
    _check_cycles({one.name.text: one for one in in_play}, users, report)
    if plan.collection:
        _check_use(plan, users, report)
        _check_clock(plan.collection, report)


def _check_use(plan: Plan, users: dict[Definition, list[Definition]], report: Report) -> None:
    in_use = reachable(plan)
    for definition in plan.definitions:
        if definition in in_use:
            continue
        user = next((other for other in users[definition] if other is not definition), None)
        cause = f"is used by {quoted(user.name.text)}, but no drive reaches it" if user else "is never used"
        message = f"the {definition.noun} {quoted(definition.name.text)} {cause}"
        fix = "make it the target of a drive or an element, or remove it"
        report.warning(definition.name.span, "unused-definition", message, fix)


def _check_cycles(
    definitions: Definitions, users: dict[Definition, list[Definition]], report: Report
) -> None:
    """Report the cycles that lead to no action. Other cycles of competences are allowed."""
    waiting = [definition for definition in definitions.values() if _may_act(definition, definitions)]
    actionless = set(definitions.values()) - set(waiting)
    while waiting:
        fresh = actionless.intersection(users[waiting.pop()])
        actionless -= fresh
        waiting += fresh
    edges = [(one, other) for one in actionless for other in references(one, definitions)]
    for first, *others in cycles(edges):
        way = f", through {names_of(others, 4)}," if others else ""
        message = f"{quoted(first.name.text)} leads back to itself{way} and never to an action"
        fix = "add an element that leads to an action"
        if not others:
            fix += "; if an action of this name was meant, rename the competence"
        report.warning(first.name.span, "actionless-cycle", message, fix)


def _may_act(definition: Definition, definitions: Definitions) -> bool:
    if isinstance(definition, ActionPattern):
        names = (step for step in definition.steps if isinstance(step, Name))
        return any(not definition_in(definition, name, definitions) for name in names)
    return any(element.target.text not in definitions for element in definition.elements)


def _check_clock(collection: Collection, report: Report) -> None:
    """Report periods in the wrong units, once for the plan, as changing its kind is the usual fix."""
    periods = [drive.period for drive in collection.drives if drive.period and drive.period.length]
    kind = collection.kind.text
    if collection.real_time:
        wrong = [period for period in periods if period.unit.text == "ticks"]
    else:
        wrong = [period for period in periods if period.unit.text not in ("ticks", "none")]
    if not wrong:
        return
    first = wrong[0]
    period = f"({first.unit.text} {first.amount.value})"
    also = f" ({len(wrong)} periods are affected)" if len(wrong) > 1 else ""
    if collection.real_time:
        message = f"{kind} counts milliseconds, not ticks, so {period} means {first.length:,} ms{also}"
        fix = f"give the period in seconds, or change {kind} to {kind.replace('R', '')}"
        report.warning(first.span, "ticks-on-real-clock", message, fix)
    else:
        message = f"{kind} counts ticks, not time, so {period} means every {first.length:,} ticks{also}"
        fix = f"change {kind} to {kind.replace('DC', 'RDC')}, or give the period as (ticks N)"
        report.warning(first.span, "seconds-on-stepped-clock", message, source_fix(fix))
