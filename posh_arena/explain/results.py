"""Explanations as plain data. Every time is in game seconds.

`unit` and `unit_count` are None unless the answer is about all of a player's units.
"""

from typing import Literal, get_args

from msgspec import Struct

from posh.engine.events import EventKind
from posh.timefmt import format_moment
from posh.values import Scalar
from posh_arena.recording.values import Reading

Status = Literal[
    "fired", "elsewhere", "spent", "waiting", "fault", "outranked", "blocked", "goal", "done", "unused"
]
# From the nearest to firing to the furthest: one that was outranked might have been ready.
STATUSES = get_args(Status)
Result = Literal["succeeded", "failed", "running", "halted"]


class Cause(Struct, frozen=True):
    """Why an element did or did not fire in a tick.

    `by` is the clause that blocked it, the element that outranked it, or the competence or collection whose
    goal held. If its competence was not reached, `via` is the element above whose status it takes.
    """

    status: Status
    by: str = ""
    via: str = ""


class TimedReading(Struct, frozen=True, omit_defaults=True):
    """A sense's value, and when it was read. `other` is that of the sense that it was compared with."""

    seconds: float
    value: Reading
    unit: int | None = None
    other: Reading = None


class ClauseValue(Struct, frozen=True, omit_defaults=True):
    """One test of a trigger. `predicate` is None if the sense need only be true.

    It is compared with `needs`, or else with the sense `other`. If it is `negated`, the test must fail.
    """

    text: str
    sense: str
    predicate: str | None
    needs: Scalar
    other: str | None = None
    negated: bool = False


class ClauseRecord(Struct, frozen=True, omit_defaults=True):
    """How often a clause was read and held. `closest` is the failing number that came nearest to passing.

    A clause with `or` or `and` in it has a record for each of its `branches`, and the readings are theirs.
    """

    element: str
    clause: ClauseValue
    read: int
    held: int
    closest: TimedReading | None
    last_failed: TimedReading | None
    branches: tuple["ClauseRecord", ...] = ()


class CauseShare(Struct, frozen=True):
    """How many of an element's ticks had one cause, and when the first and the last of them were."""

    cause: Cause
    ticks: int
    share: float
    first: float
    last: float


class ElementCount(Struct, frozen=True, omit_defaults=True):
    """How often a drive or an element fired, when it first and last did, and how those firings ended.

    `halted` counts the actions that it led to which were halted. `file` is the used file that it is in.
    """

    name: str
    kind: Literal["drive", "element"]
    line: int
    fired: int
    first: float | None
    last: float | None
    succeeded: int
    failed: int
    running: int
    halted: int
    unit_count: int | None = None  # how many it fired in
    file: str | None = None


class MissedReading(Struct, frozen=True, omit_defaults=True):
    """A reading that would have passed a clause, made while its element was outranked `by` another."""

    seconds: float
    value: Reading
    by: str
    unit: int | None = None


class HoldUp(Struct, frozen=True):
    """A drive that kept those `below` it from being read, for some `ticks`.

    Most often in those, its action, test or competence `subject` had this `result`, and `reason` is why that
    failed or what it waited for.
    """

    drive: str
    below: tuple[str, ...]
    ticks: int
    share: float
    first: float
    last: float
    result: Result
    subject: str
    reason: str


class Explanation(Struct, frozen=True):
    """An element over the whole match. `ticks` are those of plans that had it, and `shares` add up to them.

    If it never fired, `obstacle` is the clause that it never got past: its own, or one on the way to it.
    `missed` is the first reading that would have passed that clause. `held_back_by` is the drive that most
    held back this one, or the drive that leads to it.
    """

    element: ElementCount
    ticks: int
    shares: tuple[CauseShare, ...]
    clauses: tuple[ClauseRecord, ...]
    obstacle: ClauseRecord | None
    missed: MissedReading | None
    held_back_by: HoldUp | None

    def __repr__(self) -> str:
        shares = ", ".join(
            f"{one.share:.0%} {one.cause.status}{f' ({one.cause.by})' if one.cause.by else ''}"
            for one in self.shares
        )
        return f"<Explanation of {self.element.name} over {self.ticks:,} ticks: {shares}>"


class ReasonCount(Struct, frozen=True):
    """One reason for an action's setbacks. Those that differ only in their numbers count as the last one."""

    reason: str
    count: int
    first: float
    last: float


class ActionRecord(Struct, frozen=True):
    """How often an action was called, how often it failed and was halted, and why.

    `running` counts the firings after which it ran on, and `waits` has what it waited for in those.
    """

    name: str
    calls: int
    failed: int
    reasons: tuple[ReasonCount, ...]
    running: int
    waits: tuple[ReasonCount, ...]
    halted: int
    halts: tuple[ReasonCount, ...]


class Overview(Struct, frozen=True):
    """The counts of every element and action over the whole match."""

    ticks: int
    idle_ticks: int  # in which no drive fired
    elements: tuple[ElementCount, ...]
    actions: tuple[ActionRecord, ...]
    hold_ups: tuple[HoldUp, ...]

    def __repr__(self) -> str:
        fired = ", ".join(f"{one.name} {one.fired:,}" for one in self.elements if one.fired)
        never = ", ".join(one.name for one in self.elements if not one.fired)
        failed = ", ".join(f"{one.name} {one.failed:,}" for one in self.actions if one.failed)
        parts = ("fired", fired), ("never fired", never), ("failed", failed)
        return f"<Overview of {self.ticks:,} ticks{''.join(f'; {a}: {b}' for a, b in parts if b)}>"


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
    other: Reading = None  # the value of the sense on the clause's right
    within: str | None = None  # the clause with `or` or `and` of which `clause` is a branch
    skipped: tuple[str, ...] = ()  # the branches after it that were not read
    drive: str | None = None  # whose action was halted
    file: str | None = None  # the used file that `line` is in


class Progress(Struct, frozen=True):
    """What a drive is in the middle of: an action that is running, or the step at which a pattern stands.

    `through` has the elements that led there. `step` counts from 1 to `steps`, and `since` is when the drive
    came to it. What is not running has been "halted" or, at the step pace, is "next".
    """

    drive: str
    through: tuple[str, ...]
    pattern: str | None
    step: int | None
    steps: int | None
    action: str
    state: Literal["running", "halted", "next"]
    since: float
    waits_for: str


class ElementVerdict(Struct, frozen=True):
    """One element's cause in one tick. `step` is the reading that blocked it, or the rest of its period.

    `result` is what became of the action that it led to, in this tick or in an earlier one.
    """

    element: str
    cause: Cause
    step: TraceStep | None
    result: Result | None


class TickTrace(Struct, frozen=True, omit_defaults=True):
    """One tick: its steps, and a verdict on every element.

    `drive` fired, and its action, test or competence `subject` gave the `result`. If that is "running" or
    "failed" and the drive has no period, `held_back` has the drives below it.
    """

    number: int
    seconds: float
    outcome: str | None
    real_time: bool  # whether periods are in milliseconds, and not in ticks
    steps: tuple[TraceStep, ...]
    reason: str  # of the last step, if that is a failed action
    verdicts: tuple[ElementVerdict, ...]
    drive: str | None
    result: Result | None
    subject: str
    progress: tuple[Progress, ...]  # once the tick is over
    held_back: tuple[str, ...]
    same_time: tuple[int, int]  # the numbers of the first and the last tick at this game time
    unit: int | None = None
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        what = f"{self.drive} fired" if self.drive else self.outcome or "a primitive raised"
        result = f", {self.subject} {self.result}" if self.result else ""
        reason = f" ({self.reason})" if self.reason else ""
        return f"<TickTrace of tick {self.number:,} at {format_moment(self.seconds)}: {what}{result}{reason}>"
