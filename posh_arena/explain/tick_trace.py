"""Turns one recorded tick into a `TickTrace`."""

from typing import Any

from posh.engine.events import Halt
from posh.plan.model import ActionPattern, Collection, Competence, Name
from posh.plan.notation import spell
from posh_arena.explain.guards import Branch
from posh_arena.explain.history import AgentHistory, elements_behind
from posh_arena.explain.paths import TickPath
from posh_arena.explain.results import ElementVerdict, Result, TickTrace, TraceStep
from posh_arena.explain.setbacks import has_period, held_back_in
from posh_arena.recording.decisions import Decision


def trace_tick(decision: Decision, history: AgentHistory, same_time: range) -> TickTrace:
    """Return a tick's steps, and a verdict on every element. `same_time` has the ticks of its game time."""
    number = decision.number
    path, values = history.paths[number], history.values[number]
    places = (place for place, (kind, _) in enumerate(path.happened) if kind != "compared")
    steps = tuple(_step(path, values, place) for place in places)
    last = {step.element or step.name: step for step in steps if step.element or step.kind == "waiting"}
    results, verdicts = _results(history, number), []
    for name, cause in path.causes.items():
        step = last.get(cause.via or name) if cause.status in ("blocked", "waiting") else None
        verdicts.append(ElementVerdict(name, cause, step, results.get(name)))
    progress = history.progress_at(number)
    is_stuck = path.result in ("running", "failed") and not has_period(path.fired[0])
    return TickTrace(
        *(number, decision.seconds, decision.outcome and decision.outcome.value, path.outline.real_time),
        *(steps, decision.reason, tuple(verdicts)),
        drive=path.fired[0].name if path.fired else None,
        result=path.result,
        subject=path.subject,
        progress=tuple(progress[name] for name in path.causes if name in progress),
        held_back=tuple(held_back_in(path)) if is_stuck else (),
        same_time=(same_time[0], same_time[-1]),
        notes=decision.notes,
    )


def _results(history: AgentHistory, number: int) -> dict[str, Result | None]:
    """Return what became, in a tick, of the action that each drive and element had led to."""
    path, before = history.paths[number], history.progress_at(number - 1)
    results: dict[str, Result | None] = {}
    after = history.progress_at(number)
    for drive, progress in before.items():
        if progress.state == "running":
            state = after[drive].state if drive in after else None
            # One that goes on by itself while another drive fires is concurrent, or between its periods.
            goes_on = state == "running" and not any(
                history.values[number][place].drive == drive.partition("#")[0] for place in path.halts
            )
            results |= dict.fromkeys((drive, *progress.through), "running" if goes_on else "halted")
    if path.fired:
        drive = path.fired[0].name
        results |= dict.fromkeys((drive, *elements_behind(path, before.get(drive))), path.result)
    return results


def _step(path: TickPath, values: list[Any], place: int) -> TraceStep:
    (kind, node), value = path.happened[place], values[place]
    line, file = node.span.line, node.span.file or None
    if read := path.reads.get(place):
        branch, clause = read.branch, read.branch.clause
        following = branch.if_passed if read.passed else branch.if_failed
        return TraceStep(
            *(kind, branch.value.sense, line, value, read.member.name if read.member else None, branch.value),
            held=read.passed,
            goal=read.goal.name if read.goal else None,
            other=None if read.other is None else values[read.other],
            within=clause.text if len(clause.branches) > 1 else None,
            skipped=() if read.passed is None else _skipped(branch, following),
            file=file,
        )
    if isinstance(value, Halt):
        drive = path.members[place].name if place in path.members else value.drive
        return TraceStep(kind, value.action, line, value.cause, drive=drive, file=file)
    if place in path.members:
        return TraceStep(kind, path.members[place].name, line, value, file=file)
    if isinstance(node, Competence | ActionPattern | Collection):
        name = (node.label if isinstance(node, Collection) else node.name).text
        return TraceStep(kind, name, line, value, file=file)
    assert isinstance(node, Name)
    return TraceStep(kind, spell(node), line, value, held=bool(value) if kind == "acted" else None, file=file)


def _skipped(branch: Branch, following: Branch | bool) -> tuple[str, ...]:
    """Return the branches of its clause that lie between a branch and the one that was read next."""
    later = branch.clause.branches[branch.clause.branches.index(branch) + 1 :]
    end = later.index(following) if isinstance(following, Branch) and following in later else len(later)
    return tuple(one.value.text for one in later[:end])
