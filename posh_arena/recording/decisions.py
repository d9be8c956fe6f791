"""One agent's ticks, read back against the nodes of its plans."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from posh import Outcome, Plan, parse_plan
from posh.engine import Event
from posh.engine.events import EventKind
from posh.plan.model import (
    ActionPattern,
    Collection,
    Competence,
    Condition,
    Drive,
    Element,
    Name,
    Node,
    conditions_of,
)
from posh_arena.recording.format import RecordedPlan, Ticks
from posh_arena.recording.values import Described

_decode = msgspec.msgpack.Decoder(list).decode
_PLAIN = frozenset({bool, int, float, str, type(None)})
_SUBJECTS: dict[EventKind, tuple[type, ...]] = {
    "sensed": (Condition, Name),
    "waiting": (Drive,),
    "fired": (Drive,),
    "entered": (Competence, ActionPattern),
    "achieved": (Competence, Collection),
    "spent": (Element,),
    "chosen": (Element,),
    "failed": (Competence,),
    "acted": (Name,),
}


@dataclass(frozen=True, slots=True)
class Decision:
    """One tick, as an observer saw it. `number` counts the agent's ticks from 0.

    `outcome` is None if a primitive raised. `reason` is the world's, if the tick ended in a failed action.
    """

    number: int
    seconds: float
    plan: Plan
    events: list[Event]
    outcome: Outcome | None
    reason: str


class Script:
    """A plan that ran. A mark is the number of one of the things that can happen in it."""

    def __init__(self, key: RecordedPlan) -> None:
        self.plan = parse_plan(key.text, key.file)
        self.key = msgspec.msgpack.encode(key)  # as bytes, which are quick to compare
        nodes = {(node.span.start, node.span.end): node for node in _nodes(self.plan)}
        if self.plan.collection is None or not all(
            isinstance(nodes.get((start, end)), _SUBJECTS[kind]) for kind, start, end in key.slots + key.codes
        ):
            raise ValueError(f"the ticks do not fit the plan {key.file}")
        self.marks: list[tuple[EventKind, Node]] = [
            (kind, nodes[start, end]) for kind, start, end in key.slots + key.codes
        ]
        self._slots, self._codes = len(key.slots), range(len(key.codes))

    def read(self, log: msgspec.Raw) -> tuple[tuple[int, ...], list[Any]]:
        """The marks of a tick, in order, and their values."""
        items: list[Any] = _decode(log)
        slots = self._slots
        marks = [mark for mark, value in enumerate(items[:slots]) if value != b""]
        values = [items[mark] for mark in marks] + items[slots + 1 :: 2]
        marks += [slots + code for code in items[slots::2] if type(code) is int and code in self._codes]
        if len(marks) != len(values):
            raise ValueError("a tick does not fit its plan")
        return tuple(marks), [one if type(one) in _PLAIN else _described(one) for one in values]


class Decisions:
    """`times` has the game second of each tick."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.runs: list[Ticks] = []
        self._starts: list[int] = []

    def add(self, run: Ticks) -> None:
        self.runs.append(run)
        self._starts.append(len(self.times))
        self.times += [ms / 1000 for ms in run.times_ms]

    def find(self, number: int) -> tuple[Ticks, int]:
        """The run that holds a tick, and its place there."""
        at = bisect_right(self._starts, number) - 1
        return self.runs[at], number - self._starts[at]


def decision_of(script: Script, run: Ticks, place: int, number: int) -> Decision:
    marks, values = script.read(run.logs[place])
    events = [Event(*script.marks[mark], value) for mark, value in zip(marks, values, strict=True)]
    outcome: Outcome | None = Outcome.LOST
    if run.raised and place == len(run.logs) - 1:
        outcome = None
    elif any(event.kind == "fired" for event in events):
        outcome = Outcome.FOLLOWED
    elif events and events[-1].kind == "achieved":
        outcome = Outcome.WON
    failed = events and events[-1].kind == "acted" and not events[-1].value
    reason = run.reasons.get(place, "") if failed else ""
    return Decision(number, run.times_ms[place] / 1000, script.plan, events, outcome, reason)


def _described(value: Any) -> Described:
    match value:
        case [str(text), bool(truth)]:
            return Described(text, truth)
    return Described(repr(value), bool(value))


def _nodes(plan: Plan) -> Iterator[Node]:
    """All that an event can be about. No two have the same span."""
    for owner in (*plan.definitions, *filter(None, [plan.collection])):
        yield owner
        if isinstance(owner, ActionPattern):
            yield from owner.steps
            continue
        yield from conditions_of(owner.goal)
        for group in owner.groups:
            for member in group.members:
                yield from (member, member.target, *conditions_of(member.trigger))
