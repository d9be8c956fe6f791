"""Turns one recorded tick into a `TickTrace`."""

from posh.engine import Event
from posh.plan.model import ActionPattern, Collection, Competence, Condition, Drive, Element, Name
from posh_arena.explain.outline import Cause, Member, Outline, clause_text
from posh_arena.explain.results import ClauseValue, ElementVerdict, TickTrace, TraceStep
from posh_arena.recording.decisions import Decision
from posh_arena.recording.values import Described, Reading


def clause_of(node: Condition | Name) -> ClauseValue:
    """Return a condition, or a bare primitive's name, as plain data."""
    if isinstance(node, Name):
        return ClauseValue(node.text, node.text, None, None)
    predicate, needs = (node.symbol, node.value.value) if node.value else (None, None)
    return ClauseValue(clause_text(node), node.sense.text, predicate, needs)


def trace_tick(decision: Decision, outline: Outline) -> TickTrace:
    """Return a tick's steps, and a verdict on every element of its plan."""
    events = decision.events
    causes = outline.causes([(one.kind, one.node) for one in events], raised=decision.outcome is None)
    steps = tuple(_step(one, outline, causes) for one in events)
    last = {step.element or step.name: step for step in steps if step.element or step.kind == "waiting"}
    verdicts = []
    for member, name in outline.names.items():
        cause = causes[member]
        step = last.get(cause.via or name) if cause.status in ("blocked", "waiting") else None
        verdicts.append(ElementVerdict(name, cause, step))
    outcome = decision.outcome and decision.outcome.value
    return TickTrace(
        *(decision.number, decision.seconds, outcome, outline.collection.real_time),
        *(steps, decision.reason, tuple(verdicts)),
    )


def _step(event: Event, outline: Outline, causes: dict[Member, Cause]) -> TraceStep:
    kind, node, line = event.kind, event.node, event.node.span.line
    value: Reading = event.value if isinstance(event.value, int | float | str | Described) else None
    if isinstance(node, Drive | Element):
        return TraceStep(kind, outline.names[node], line, value)
    if isinstance(node, Competence | ActionPattern | Collection):
        return TraceStep(kind, (node.label if isinstance(node, Collection) else node.name).text, line, value)
    assert isinstance(node, Condition | Name)
    if kind == "acted":
        return TraceStep(kind, clause_of(node).sense, line, value, held=bool(value))
    clause, member = clause_of(node), outline.guarded.get(node)
    if member:  # the path is surer than the value, which may be only a description
        held = causes[member] != Cause("blocked", clause.text)
    else:
        held = node.holds(value) if isinstance(node, Condition) else bool(value)
    goal = outline.goals.get(node) if isinstance(node, Condition) else None
    element = outline.names[member] if member else None
    return TraceStep(kind, clause.sense, line, value, element, clause, held, goal)
