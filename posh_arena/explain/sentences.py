"""Writes explanations as sentences. A `time` argument formats a moment, so a viewer can make it a link."""

from collections.abc import Callable

from posh_arena.explain.outline import Cause, constant_text
from posh_arena.explain.results import (
    ClauseRecord,
    ClauseValue,
    ElementVerdict,
    Explanation,
    MissedReading,
    TickTrace,
    TimedReading,
    TraceStep,
)
from posh_arena.recording.values import Described, Reading
from posh_arena.timefmt import format_time

TimeFormat = Callable[[float], str]

_NEEDS = {
    ">=": "",
    ">": "more than ",
    "<=": "at most ",
    "<": "less than ",
    "==": "exactly ",
    "!=": "anything but ",
}
_CAUSES = {
    "fired": "fired",
    "elsewhere": "fired, but did not get this far",
    "spent": "out of retries",
    "waiting": "waiting out its period",
    "fault": "cut off by a fault",
    "blocked": "blocked by {}",
    "outranked": "outranked by {}",
    "goal": "not needed, as the goal of {} held",
    "unused": "not reached, as no drive leads to it",
}


def headline(found: Explanation, time: TimeFormat = format_time) -> str:
    """Return one sentence on how often an element fired, or on why it never did."""
    element = found.element
    if element.first is not None and element.last is not None:
        if element.fired == 1:
            return f"{element.name} fired once, at {time(element.first)}."
        span = f"from {time(element.first)} to {time(element.last)}"
        units = f" in {units_text(element.unit_count)}" if element.unit_count else ""
        return f"{element.name} fired {element.fired:,} times{units}, {span}."
    if obstacle := found.obstacle:
        above = "" if obstacle.element == element.name else f", because {obstacle.element} never did"
        why = shortfall(obstacle, time)
        if missed := found.missed:
            reading = f"{obstacle.clause.sense} was {value_text(missed.value)} {moment_text(missed, time)}"
            why = f"{reading}, which would do, but {missed.by} outranked it. Otherwise {why}"
        return f"{element.name} never fired{above}: {why}."
    # What stopped it when its trigger held says more than what stopped it most often.
    near = [one for one in found.shares if not one.cause.via and one.cause.status in ("waiting", "spent")]
    own = [one for one in found.shares if not one.cause.via]
    main = (near or own or found.shares)[0]
    if main.cause.via:
        return f"{element.name} never fired: {cause_text(main.cause)} on {percent(main.share)} of ticks."
    outcome = f"it was {cause_text(main.cause)}"
    if len(own) == len(found.shares):
        return f"{element.name} never fired: {outcome} on {percent(main.share)} of ticks."
    if len(own) == 1:
        return f"{element.name} never fired: whenever its competence ran, {outcome}."
    share = percent(main.ticks / sum(one.ticks for one in own))
    return f"{element.name} never fired: {outcome} on {share} of the ticks in which its competence ran."


def shortfall(record: ClauseRecord, time: TimeFormat = format_time) -> str:
    """Return how a clause that never held fell short."""
    clause = record.clause
    if closest := record.closest:
        came = f"came closest {moment_text(closest, time)}, with {value_text(closest.value)}"
        return f"{clause.sense} {came}, and needs {needs_text(clause)}"
    if clause.predicate is None or record.last_failed is None:
        return f"{clause.sense} was never true when it was read"
    last = f"was last read {moment_text(record.last_failed, time)}, as {value_text(record.last_failed.value)}"
    return f"{clause.sense} {last}, and needs {needs_text(clause, record.last_failed.value)}"


def moment_text(moment: TimedReading | MissedReading, time: TimeFormat = format_time) -> str:
    """Return a phrase such as "at 4:10 in unit 7"."""
    return f"at {time(moment.seconds)}" + ("" if moment.unit is None else f" in unit {moment.unit}")


def units_text(count: int) -> str:
    """Return a phrase such as "3 units"."""
    return f"{count:,} unit{'' if count == 1 else 's'}"


def verdict_text(verdict: ElementVerdict, trace: TickTrace) -> str:
    """Return why an element did or did not fire in a tick, with the reading that blocked it."""
    cause, step = verdict.cause, verdict.step
    if step is None:
        return cause_text(cause)
    above = f"not reached: {cause.via} was " if cause.via else ""
    if step.clause is None:
        return f"{above}waiting out its period, with {period_text(step.value, trace)} left"
    reading = f"{step.name} is {value_text(step.value)}"
    return f"{above}blocked: {reading}, and needs {needs_text(step.clause, step.value)}"


def cause_text(cause: Cause) -> str:
    """Return a phrase such as "outranked by attack"."""
    text = _CAUSES[cause.status].format(cause.by)
    if not cause.via:
        return text
    return f"{cause.via} {text}" if cause.status == "elsewhere" else f"{cause.via} was {text}"


def step_text(step: TraceStep, trace: TickTrace) -> str:
    """Return what happened in one step of a tick."""
    match step.kind:
        case "sensed":
            needs = (
                f", and needs {needs_text(step.clause, step.value)}" if step.clause and not step.held else ""
            )
            return f"{step.name} is {value_text(step.value)}{needs}"
        case "acted":
            reason = f": {trace.reason}" if trace.reason else ""
            return f"{step.name} succeeds" if step.held else f"{step.name} fails{reason}"
        case "entered":
            return f"in {step.name}" + (f", step {step.value + 1}" if isinstance(step.value, int) else "")
        case "waiting":
            return f"waits out its period, with {period_text(step.value, trace)} left"
    return {
        "fired": "fires",
        "chosen": "is chosen",
        "spent": "is out of retries",
        "achieved": f"the goal of {step.name} holds",
        "failed": f"{step.name} fails, as none of its elements is ready",
    }[step.kind]


def needs_text(clause: ClauseValue, value: Reading = None) -> str:
    """Return what a clause needs, such as "more than 5", in the terms of the `value` that was read."""
    if clause.predicate is None:
        return "to be true"
    if clause.predicate == "==" and isinstance(value, bool) and clause.needs in (0, 1):
        return f"to be {constant_text(bool(clause.needs))}"
    if clause.predicate == "==" and type(clause.needs) not in (int, float):
        return f"to be {constant_text(clause.needs)}"
    return _NEEDS[clause.predicate] + constant_text(clause.needs)


def value_text(value: Reading) -> str:
    """A sense's reading, as it is shown to the user."""
    return value.text if isinstance(value, Described) else constant_text(value)


def period_text(left: Reading, trace: TickTrace) -> str:
    """Return the rest of a period, in seconds or in ticks as the plan counts it."""
    amount = left if isinstance(left, int | float) else 0
    return f"{amount / 1000:.3g} s" if trace.real_time else f"{amount:g} tick{'' if amount == 1 else 's'}"


def percent(share: float) -> str:
    """Return a share as a percentage, never rounded to none or all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
