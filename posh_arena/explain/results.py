"""Explanations as plain data. Every time is in game seconds.

`unit` and `units` are None unless the answer is about all of a player's units.
"""

from typing import Literal

from msgspec import Struct

from posh.engine.events import EventKind
from posh.plan.model import Constant
from posh_arena.explain.outline import Cause
from posh_arena.recording.values import Reading


class Moment(Struct, frozen=True, omit_defaults=True):
    seconds: float
    value: Reading
    unit: int | None = None


class ClauseValue(Struct, frozen=True):
    """One test of a trigger. `predicate` is None if the sense need only be true."""

    text: str
    sense: str
    predicate: str | None
    needs: Constant


class ClauseRecord(Struct, frozen=True):
    """`closest` is the failing reading that came nearest, if it compares numbers."""

    element: str
    clause: ClauseValue
    read: int
    held: int
    closest: Moment | None
    last_failed: Moment | None


class Share(Struct, frozen=True):
    """How many of an element's ticks went one way, and when the first and the last of them were."""

    cause: Cause
    ticks: int
    share: float
    first: float
    last: float


class ElementCount(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Literal["drive", "element"]
    line: int
    fired: int
    first: float | None
    last: float | None
    unit_count: int | None = None  # how many it fired in


class Chance(Struct, frozen=True, omit_defaults=True):
    """A reading that would have passed a clause, made while its element was outranked `by` another."""

    seconds: float
    value: Reading
    by: str
    unit: int | None = None


class Explanation(Struct, frozen=True):
    """An element over the whole match. `ticks` are those of plans that had it, and `shares` add up to them.

    If it never fired, `obstacle` is the clause that it never got past: its own, or one on the way to it.
    `missed` is the first chance that it had to get past.
    """

    element: ElementCount
    ticks: int
    shares: tuple[Share, ...]
    clauses: tuple[ClauseRecord, ...]
    obstacle: ClauseRecord | None
    missed: Chance | None


class Failure(Struct, frozen=True):
    """Reasons that differ only in their numbers are counted together, and `reason` is the last of them."""

    reason: str
    count: int
    first: float
    last: float


class ActionRecord(Struct, frozen=True):
    name: str
    calls: int
    failed: int
    reasons: tuple[Failure, ...]


class Overview(Struct, frozen=True):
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


class Verdict(Struct, frozen=True):
    """One element in one tick. `step` is the reading that blocked it, or what was left of its period."""

    element: str
    cause: Cause
    step: TraceStep | None


class TickTrace(Struct, frozen=True, omit_defaults=True):
    number: int
    seconds: float
    outcome: str | None
    real_time: bool  # whether periods are in milliseconds, and not in ticks
    steps: tuple[TraceStep, ...]
    reason: str  # of the last step, if that is a failed action
    verdicts: tuple[Verdict, ...]
    unit: int | None = None
