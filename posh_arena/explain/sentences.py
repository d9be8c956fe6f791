"""Explanations as sentences. `time` writes a moment, so that a viewer can make it a link."""

from collections.abc import Callable

from posh_arena.explain.outline import Cause, constant_text
from posh_arena.explain.results import (
    Chance,
    ClauseRecord,
    ClauseValue,
    Explanation,
    Moment,
    TickTrace,
    TraceStep,
    Verdict,
)
from posh_arena.recording.values import Described, Reading
from posh_arena.timefmt import format_time

Time = Callable[[float], str]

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


def headline(found: Explanation, time: Time = format_time) -> str:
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
    fate = f"it was {cause_text(main.cause)}"
    if len(own) == len(found.shares):
        return f"{element.name} never fired: {fate} on {percent(main.share)} of ticks."
    if len(own) == 1:
        return f"{element.name} never fired: whenever its competence ran, {fate}."
    share = percent(main.ticks / sum(one.ticks for one in own))
    return f"{element.name} never fired: {fate} on {share} of the ticks in which its competence ran."


def shortfall(record: ClauseRecord, time: Time = format_time) -> str:
    """How a clause that never held fell short."""
    clause = record.clause
    if closest := record.closest:
        came = f"came closest {moment_text(closest, time)}, with {value_text(closest.value)}"
        return f"{clause.sense} {came}, and needs {needs_text(clause)}"
    if clause.predicate is None or record.last_failed is None:
        return f"{clause.sense} was never true when it was read"
    last = f"was last read {moment_text(record.last_failed, time)}, as {value_text(record.last_failed.value)}"
    return f"{clause.sense} {last}, and needs {needs_text(clause, record.last_failed.value)}"


def moment_text(moment: Moment | Chance, time: Time = format_time) -> str:
    return f"at {time(moment.seconds)}" + ("" if moment.unit is None else f" in unit {moment.unit}")


def units_text(count: int) -> str:
    return f"{count:,} unit{'' if count == 1 else 's'}"


def verdict_text(verdict: Verdict, story: TickTrace) -> str:
    cause, step = verdict.cause, verdict.step
    if step is None:
        return cause_text(cause)
    above = f"not reached: {cause.via} was " if cause.via else ""
    if step.clause is None:
        return f"{above}waiting out its period, with {period_text(step.value, story)} left"
    reading = f"{step.name} is {value_text(step.value)}"
    return f"{above}blocked: {reading}, and needs {needs_text(step.clause, step.value)}"


def cause_text(cause: Cause) -> str:
    text = _CAUSES[cause.status].format(cause.by)
    if not cause.via:
        return text
    return f"{cause.via} {text}" if cause.status == "elsewhere" else f"{cause.via} was {text}"


def step_text(step: TraceStep, story: TickTrace) -> str:
    match step.kind:
        case "sensed":
            needs = (
                f", and needs {needs_text(step.clause, step.value)}" if step.clause and not step.held else ""
            )
            return f"{step.name} is {value_text(step.value)}{needs}"
        case "acted":
            reason = f": {story.reason}" if story.reason else ""
            return f"{step.name} succeeds" if step.held else f"{step.name} fails{reason}"
        case "entered":
            return f"in {step.name}" + (f", step {step.value + 1}" if isinstance(step.value, int) else "")
        case "waiting":
            return f"waits out its period, with {period_text(step.value, story)} left"
    return {
        "fired": "fires",
        "chosen": "is chosen",
        "spent": "is out of retries",
        "achieved": f"the goal of {step.name} holds",
        "failed": f"{step.name} fails, as none of its elements is ready",
    }[step.kind]


def needs_text(clause: ClauseValue, value: Reading = None) -> str:
    if clause.predicate is None:
        return "to be true"
    if clause.predicate == "==" and isinstance(value, bool) and clause.needs in (0, 1):
        return f"to be {constant_text(bool(clause.needs))}"
    if clause.predicate == "==" and type(clause.needs) not in (int, float):
        return f"to be {constant_text(clause.needs)}"
    return _NEEDS[clause.predicate] + constant_text(clause.needs)


def value_text(value: Reading) -> str:
    return value.text if isinstance(value, Described) else constant_text(value)


def period_text(left: Reading, story: TickTrace) -> str:
    amount = left if isinstance(left, int | float) else 0
    return f"{amount / 1000:.3g} s" if story.real_time else f"{amount:g} tick{'' if amount == 1 else 's'}"


def percent(share: float) -> str:
    """Rounding never makes it look like none or all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
