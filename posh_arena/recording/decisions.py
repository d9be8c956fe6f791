"""Decodes an agent's recorded ticks into events on the nodes of its plans."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, nextafter
from typing import Any

import msgspec

from posh import Outcome, Plan, parse_plan
from posh.engine import Event
from posh.engine.events import EventKind, Halt
from posh.plan.expansion import expand
from posh.plan.model import ActionPattern, Collection, Competence, Condition, Drive, Element, Name, Node
from posh.plan.traversal import steps_in, walk
from posh_arena.recording.format import RecordedPlan, Ticks
from posh_arena.recording.values import Described

_decode = msgspec.msgpack.Decoder(list).decode
_PLAIN = frozenset({bool, int, float, str, type(None)})
_SUBJECTS: dict[EventKind, tuple[type, ...]] = {
    "sensed": (Condition, Name),
    "compared": (Condition,),
    "waiting": (Drive,),
    "fired": (Drive,),
    "entered": (Competence, ActionPattern),
    "achieved": (Competence, Collection),
    "spent": (Element, Drive),
    "chosen": (Element,),
    "failed": (Competence,),
    "started": (Name,),
    "running": (Name,),
    "acted": (Name,),
    "halted": (Drive, Collection),
    "done": (Drive,),
}


@dataclass(frozen=True, slots=True)
class Decision:
    """One recorded tick: its game time, the plan that ran, and the events that an observer saw.

    `number` counts the agent's ticks from 0. `outcome` is None if a primitive raised. `reason` says why the
    tick's last action failed, if it did, and `notes` are those that its primitives left.
    """

    number: int
    seconds: float
    plan: Plan
    events: list[Event]
    outcome: Outcome | None
    reason: str
    notes: tuple[str, ...] = ()


class LogDecoder:
    """Decodes the tick logs of one plan. Raises ValueError if they do not fit it.

    `sites` lists all that can happen in the plan, each a kind of event at a node. A log gives their numbers.
    """

    def __init__(self, recorded: RecordedPlan) -> None:
        self.plan = parse_plan(recorded.text, recorded.file, recorded.used)
        self.key = msgspec.msgpack.encode(recorded)  # as bytes, which are quick to compare
        nodes = {(home, node.span.start, node.span.end): node for home, node in event_nodes(self.plan)}
        self.sites: list[tuple[EventKind, Node]] = []
        for site in recorded.slots + recorded.codes:
            node = nodes.get((site.definition, site.start, site.end))
            if node is None or not isinstance(node, _SUBJECTS[site.kind]):
                raise ValueError(f"the ticks do not fit the plan {recorded.file}")
            self.sites.append((site.kind, node))
        if self.plan.collection is None:
            raise ValueError(f"the plan {recorded.file} has no drives")
        self._slots, self._codes = len(recorded.slots), range(len(recorded.codes))
        self._halts = {number for number, (kind, _) in enumerate(self.sites) if kind == "halted"}

    def read(self, log: msgspec.Raw) -> tuple[tuple[int, ...], list[Any]]:
        """Return the numbers of a tick's sites, in order, and their values."""
        items: list[Any] = _decode(log)
        slots = self._slots
        sites = [site for site, value in enumerate(items[:slots]) if value != b""]
        values = [items[site] for site in sites] + items[slots + 1 :: 2]
        sites += [slots + code for code in items[slots::2] if type(code) is int and code in self._codes]
        if len(sites) != len(values):
            raise ValueError("a tick does not fit its plan")
        readings = [one if type(one) in _PLAIN else _described(one) for one in values]
        if not self._halts.isdisjoint(sites):
            for place in (place for place, site in enumerate(sites) if site in self._halts):
                readings[place] = Halt(*msgspec.convert(values[place], tuple[str, str, str]))  # type: ignore[arg-type]
        return tuple(sites), readings


def next_moment(seconds: float, last: float) -> float:
    """Return the moment of a tick at a game time, given the moment of the tick before it.

    A moment is a game time that tells ticks apart: where several share a time, each takes the next float.
    """
    return seconds if seconds > last else nextafter(last, inf)


class AgentTicks:
    """All the ticks of one agent, in batches. `times` has the game second of each."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.batches: list[Ticks] = []
        self._starts: list[int] = []
        self._moments: list[float] = []

    @property
    def moments(self) -> list[float]:
        """The moment of each tick. No two are equal."""
        moments = self._moments
        for seconds in self.times[len(moments) :]:
            moments.append(next_moment(seconds, moments[-1] if moments else -inf))
        return moments

    def add(self, batch: Ticks) -> None:
        self.batches.append(batch)
        self._starts.append(len(self.times))
        self.times += [ms / 1000 for ms in batch.times_ms]

    def find(self, number: int) -> tuple[Ticks, int]:
        """Return the batch that holds a tick, and its place there."""
        at = bisect_right(self._starts, number) - 1
        return self.batches[at], number - self._starts[at]


def decision_of(decoder: LogDecoder, batch: Ticks, place: int, number: int) -> Decision:
    """Decode the tick at `place` in a batch, which is the agent's tick `number`."""
    sites, values = decoder.read(batch.logs[place])
    events = [Event(*decoder.sites[site], value) for site, value in zip(sites, values, strict=True)]
    outcome: Outcome | None = Outcome.LOST
    if batch.raised and place == len(batch.logs) - 1:
        outcome = None
    elif any(event.kind == "fired" for event in events):
        outcome = Outcome.FOLLOWED
    elif any(event.kind == "achieved" for event in events):
        outcome = Outcome.WON
    failed = events and events[-1].kind == "acted" and not events[-1].value
    reason = batch.reasons.get(place, "") if failed else ""
    notes = tuple(mark.text for mark in batch.marks.get(place, ()) if mark.kind == "note")
    return Decision(number, batch.times_ms[place] / 1000, decoder.plan, events, outcome, reason, notes)


def _described(value: Any) -> Described:
    match value:
        case [str(text), bool(truth)]:
            return Described(text, truth)
    return Described(repr(value), bool(value))


def event_nodes(plan: Plan) -> Iterator[tuple[str, Node]]:
    """Yield every node that an event can be about, after the `definition` that an `EventSite` has for it.

    Within one definition no two have the same span, and in a version 1 plan no two at all.
    """
    expanded = expand(plan).plan
    for owner in (*expanded.definitions, *filter(None, [expanded.collection])):
        home = "" if isinstance(owner, Collection) or plan.version < 2 else owner.name.text
        members = (
            ()
            if isinstance(owner, ActionPattern)
            else (one for group in owner.groups for one in group.members)
        )
        yield from ((home, node) for node in (owner, *members, *walk(steps_in(owner))))
