"""Explanations as plain data. Every time is in game seconds.

`unit` and `unit_count` are None unless the answer is about all of a player's units.
"""

from typing import Literal

from msgspec import Struct

from posh.engine.events import EventKind
from posh.plan.model import Scalar
from posh_arena.explain.outline import Cause
from posh_arena.recording.values import Reading


class TimedReading(Struct, frozen=True, omit_defaults=True):
    """A sense's value, and when it was read."""

    seconds: float
    value: Reading
    unit: int | None = None


class ClauseValue(Struct, frozen=True):
    """One test of a trigger. `predicate` is None if the sense need only be true."""

    text: str
    sense: str
    predicate: str | None
    needs: Scalar


class ClauseRecord(Struct, frozen=True):
    """How often a clause was read and held. `closest` is the failing number that came nearest to passing."""

    element: str
    clause: ClauseValue
    read: int
    held: int
    closest: TimedReading | None
    last_failed: TimedReading | None


class CauseShare(Struct, frozen=True):
    """How many of an element's ticks had one cause, and when the first and the last of them were."""

    cause: Cause
    ticks: int
    share: float
    first: float
    last: float


class ElementCount(Struct, frozen=True, omit_defaults=True):
    """How often a drive or an element fired, and when it first and last did."""

    name: str
    kind: Literal["drive", "element"]
    line: int
    fired: int
    first: float | None
    last: float | None
    unit_count: int | None = None  # how many it fired in


class MissedReading(Struct, frozen=True, omit_defaults=True):
    """A reading that would have passed a clause, made while its element was outranked `by` another."""

    seconds: float
    value: Reading
    by: str
    unit: int | None = None


class Explanation(Struct, frozen=True):
    """An element over the whole match. `ticks` are those of plans that had it, and `shares` add up to them.

    If it never fired, `obstacle` is the clause that it never got past: its own, or one on the way to it.
    `missed` is the first reading that would have passed that clause.
    """

    element: ElementCount
    ticks: int
    shares: tuple[CauseShare, ...]
    clauses: tuple[ClauseRecord, ...]
    obstacle: ClauseRecord | None
    missed: MissedReading | None


class FailureReason(Struct, frozen=True):
    """One reason for an action's failures. Those that differ only in their numbers count as the last one."""

    reason: str
    count: int
    first: float
    last: float


class ActionRecord(Struct, frozen=True):
    """How often an action was called and failed, and why."""

    name: str
    calls: int
    failed: int
    reasons: tuple[FailureReason, ...]


class Overview(Struct, frozen=True):
    """The counts of every element and action over the whole match."""

    ticks: int
    idle_ticks: int  # in which no drive fired
    elements: tuple[ElementCount, ...]
    actions: tuple[ActionRecord, ...]


class TraceStep(Struct, frozen=True):
    """One event of a tick. `name` is the element, definition, sense or action that it is about."""

    kind: EventKind
    name: str
    line: int
    value: Reading = None
    element: str | None = None  # whose trigger a sense was read for
    clause: ClauseValue | None = None
    held: bool | None = None  # of a clause or an action
    goal: str | None = None  # whose goal a sense was read for


class ElementVerdict(Struct, frozen=True):
    """One element's cause in one tick. `step` is the reading that blocked it, or the rest of its period."""

    element: str
    cause: Cause
    step: TraceStep | None


class TickTrace(Struct, frozen=True, omit_defaults=True):
    """One tick: its steps, and a verdict on every element."""

    number: int
    seconds: float
    outcome: str | None
    real_time: bool  # whether periods are in milliseconds, and not in ticks
    steps: tuple[TraceStep, ...]
    reason: str  # of the last step, if that is a failed action
    verdicts: tuple[ElementVerdict, ...]
    unit: int | None = None
