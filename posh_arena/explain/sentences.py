"""Writes explanations as sentences. A `time` argument formats a moment, so a viewer can make it a link."""

from collections.abc import Callable, Sequence

from posh.timefmt import format_time
from posh_arena.explain.results import (
    Cause,
    ClauseRecord,
    ClauseValue,
    ElementCount,
    ElementVerdict,
    Explanation,
    HoldUp,
    MissedReading,
    Progress,
    TickTrace,
    TimedReading,
    TraceStep,
)
from posh_arena.explain.values import constant_text, value_text
from posh_arena.recording.values import Reading

TimeFormat = Callable[[float], str]

_NEEDS = {
    ">=": "",
    ">": "more than ",
    "<=": "at most ",
    "<": "less than ",
    "==": "exactly ",
    "!=": "anything but ",
}
_OPPOSITES = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "==": "!=", "!=": "=="}
_HALTS = {
    "pre-empted": "another drive fired",
    "trigger": "its drive's trigger was false",
    "element": "its element was no longer the choice",
    "goal": "its competence's goal held",
    "won": "the plan's goal held",
    "swap": "a swap changed its drive",
    "fault": "a primitive raised",
}
_MAX_NAMED = 4
_CAUSES = {
    "fired": "fired",
    "elsewhere": "fired, but did not get this far",
    "spent": "out of retries",
    "waiting": "waiting out its period",
    "fault": "cut off by a fault",
    "blocked": "blocked by {}",
    "outranked": "outranked by {}",
    "goal": "not needed, as the goal of {} held",
    "done": "done, as it runs only once",
    "unused": "not reached, as no drive leads to it",
}


def headline(found: Explanation, time: TimeFormat = format_time) -> str:
    """Return how often an element fired, or why it never did and what held it back."""
    text, holder = _firings_text(found, time), found.held_back_by
    if holder and not found.element.fired:
        return f"{text} {holder.drive} held it back {_stuck_text(holder)}."
    return text


def hold_up_text(holder: HoldUp, time: TimeFormat = format_time) -> str:
    """Return a sentence on how a drive held back those below it."""
    when = f"on {percent(holder.share)} of ticks, from {time(holder.first)} to {time(holder.last)}"
    return f"{holder.drive} held back {names_text(holder.below)} {when}, {_stuck_text(holder)}."


def _stuck_text(holder: HoldUp) -> str:
    if holder.result == "running":
        return f"while {holder.subject} was running{_waiting_text(holder.reason)}"
    if holder.result == "failed":
        return f"while {holder.subject} kept failing" + (f" ({holder.reason})" if holder.reason else "")
    return "by firing again and again"


def _waiting_text(waits_for: str) -> str:
    return f" (waiting: {waits_for})" if waits_for else ""


def names_text(names: Sequence[str]) -> str:
    """Return a list such as "a, b and c". A long one ends in how many more there are."""
    shown = (
        [*names[: _MAX_NAMED - 1], f"{len(names) - _MAX_NAMED + 1:,} more"]
        if len(names) > _MAX_NAMED
        else names
    )
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def results_text(element: ElementCount) -> str:
    """Return how an element's firings ended, as in "3 succeeded, 40 failed", unless all succeeded."""
    counts = {"succeeded": element.succeeded, "failed": element.failed}
    counts |= {"left an action running": element.running}
    notable = element.failed or element.running or element.halted
    text = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count and notable)
    # A halt comes between firings, so it is not one of them.
    halts = "once" if element.halted == 1 else f"{element.halted:,} times"
    return f"{text} (halted {halts})" if element.halted else text


def progress_text(progress: Progress, seconds: float) -> str:
    """Return what a drive is in the middle of at a time, as in "step 2 of 5 for 3 s: dig is running"."""
    length, waiting = duration_text(seconds - progress.since), _waiting_text(progress.waits_for)
    state = {
        "running": f"is running{waiting}",
        "halted": "was halted, and will start again",
        "next": "is next",
    }
    if progress.pattern:
        step = f"step {progress.step} of {progress.steps} for {length}"
        return f"{step}: {progress.action} {state[progress.state]}"
    if progress.state == "running":
        return f"{progress.action} has been running for {length}{waiting}"
    return f"{progress.action} {state[progress.state]}"


def duration_text(seconds: float) -> str:
    """Return a length of time, such as "2.5 s" or "1:30"."""
    return (
        f"{round(seconds, 1 if seconds < 10 else None):g} s"
        if seconds < 59.5
        else format_time(round(seconds))
    )


def halt_text(cause: object) -> str:
    """Return the cause of a halt in words."""
    return _HALTS.get(str(cause), str(cause))


def _firings_text(found: Explanation, time: TimeFormat) -> str:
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
            value = reading_text(obstacle.clause, missed.value)
            reading = f"{obstacle.clause.sense} was {value} {moment_text(missed, time)}"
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
    if record.branches:
        never = [shortfall(one, time) for one in record.branches if one.read and not one.held]
        return f"{clause.text} never held" + (f", as {'; and '.join(never)}" if never else " as a whole")
    if closest := record.closest:
        value = reading_text(clause, closest.value, closest.other)
        came = f"came closest {moment_text(closest, time)}, with {value}"
        return f"{clause.sense} {came}, and needs {needs_text(clause, closest.value, closest.other, 'was')}"
    if clause.predicate is None or (last := record.last_failed) is None:
        return f"{clause.sense} was never {'false' if clause.negated else 'true'} when it was read"
    read = f"was last read {moment_text(last, time)}, as {reading_text(clause, last.value, last.other)}"
    return f"{clause.sense} {read}, and needs {needs_text(clause, last.value, last.other, 'was')}"


def moment_text(moment: TimedReading | MissedReading, time: TimeFormat = format_time) -> str:
    """Return a phrase such as "at 4:10 in unit 7"."""
    return f"at {time(moment.seconds)}" + ("" if moment.unit is None else f" in unit {moment.unit}")


def units_text(count: int) -> str:
    """Return a phrase such as "3 units"."""
    return f"{count:,} unit{'' if count == 1 else 's'}"


def verdict_text(verdict: ElementVerdict, trace: TickTrace) -> str:
    """Return why an element did or did not fire in a tick, and what became of its action."""
    cause, step, name = verdict.cause, verdict.step, verdict.element
    progress = next((one for one in trace.progress if name == one.drive or name in one.through), None)
    if cause.status == "elsewhere" and verdict.result:
        text = "chosen in an earlier tick"
    elif cause.status == "outranked" and (cause.via or name) in trace.held_back and cause.by == trace.drive:
        text = f"{cause_text(cause)}, which holds it back while {stuck_now_text(trace)}"
    elif step is None:
        text = cause_text(cause)
    else:
        above = f"not reached: {cause.via} was " if cause.via else ""
        reads = [
            one
            for one in trace.steps
            if step.within and (one.element, one.within) == (step.element, step.within)
        ]
        failed = "; and ".join(step_text(one, trace) for one in reads or [step] if not one.held)
        waiting = f"waiting out its period, with {period_text(step.value, trace)} left"
        text = above + (f"blocked: {failed}" if step.clause else waiting)
    if progress:
        return f"{text}; {progress_text(progress, trace.seconds)}"
    if verdict.result == "halted":
        return f"{text}; its action was halted"
    return f"{text}; {stuck_now_text(trace)}" if verdict.result == "failed" else text


def stuck_now_text(trace: TickTrace) -> str:
    """Return how a tick's firing ended, if that was by failing or by running on."""
    if trace.result == "failed":
        return f"{trace.subject} fails" + (f" ({trace.reason})" if trace.reason else "")
    waits = (one.waits_for for one in trace.progress if one.drive == trace.drive)
    return f"{trace.subject} is running{_waiting_text(next(waits, ''))}"


def cause_text(cause: Cause) -> str:
    """Return a phrase such as "outranked by attack"."""
    text = _CAUSES[cause.status].format(cause.by)
    if not cause.via:
        return text
    return f"{cause.via} {text}" if cause.status == "elsewhere" else f"{cause.via} was {text}"


def step_text(step: TraceStep, trace: TickTrace) -> str:
    """Return what happened in one step of a tick."""
    match step.kind:
        case "sensed" if clause := step.clause:
            reading = f"{step.name} is {reading_text(clause, step.value, step.other)}"
            if step.held is False:
                return f"{reading}, and needs {needs_text(clause, step.value, step.other, 'is')}"
            if clause.other and step.held:
                return f"{reading}, and {clause.other} is {value_text(step.other, step.value)}"
            return reading
        case "started" | "running":
            verb = "starts" if step.kind == "started" else "runs on"
            return f"{step.name} {verb}{_waiting_text(str(step.value))}"
        case "halted":
            return f"{step.name} is halted, as {halt_text(step.value)}"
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
        "spent": "is out of retries" if "/" in step.name else "is done, as it runs only once",
        "done": "has finished, and will not run again",
        "achieved": f"the goal of {step.name} holds",
        "failed": f"{step.name} fails, as none of its elements is ready",
    }[step.kind]


def reading_text(clause: ClauseValue, value: Reading, other: Reading = None, digits: int = 12) -> str:
    """Return a clause's reading, with enough digits to tell it from what it was compared with."""
    return value_text(value, other if clause.other else clause.needs, digits)


def needs_text(clause: ClauseValue, value: Reading = None, other: Reading = None, verb: str = "") -> str:
    """Return what a clause needs, such as "more than 5", in the terms of the `value` that was read.

    With a `verb` such as "was", it also says what the sense on the right gave, which is `other`.
    """
    if clause.predicate is None:
        return f"to be {constant_text(not clause.negated)}"
    predicate = _OPPOSITES[clause.predicate] if clause.negated else clause.predicate
    if clause.other:
        gave = f", which {verb} {value_text(other, value)}" if verb else ""
        return f"{_NEEDS[predicate] or 'at least '}{clause.other}{gave}"
    if predicate == "==" and isinstance(value, bool) and clause.needs in (0, 1):
        return f"to be {constant_text(bool(clause.needs))}"
    if predicate == "==" and type(clause.needs) not in (int, float):
        return f"to be {constant_text(clause.needs)}"
    return _NEEDS[predicate] + constant_text(clause.needs)


def period_text(left: Reading, trace: TickTrace) -> str:
    """Return the rest of a period, in seconds or in ticks as the plan counts it."""
    amount = left if isinstance(left, int | float) else 0
    seconds = f"{amount / 1000:.3g}" if amount < 100_000 else f"{amount / 1000:,.0f}"
    return f"{seconds} s" if trace.real_time else f"{amount:g} tick{'' if amount == 1 else 's'}"


def percent(share: float) -> str:
    """Return a share as a percentage, never rounded to none or all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
