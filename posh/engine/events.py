"""The record of a tick that observers are given: everything that it read, chose and did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from posh.library.marks import Mark
from posh.plan.model import ActionPattern, Collection, Competence, Condition, Drive, Element, Name, Node, Plan
from posh.plan.notation import spell

EventKind = Literal[
    "sensed",
    "compared",
    "waiting",
    "fired",
    "entered",
    "achieved",
    "spent",
    "chosen",
    "failed",
    "started",
    "running",
    "acted",
    "halted",
    "done",
]
HaltCause = Literal["pre-empted", "trigger", "element", "goal", "won", "swap", "fault", "closed"]


class Outcome(StrEnum):
    """The result of a tick."""

    FOLLOWED = "followed"
    """A drive was ready, and took its turn."""
    WON = "won"
    """The drive collection's goal holds."""
    LOST = "lost"
    """No drive was ready."""


class Event(NamedTuple):
    """One thing that happened at one node of the plan, with its parameters and constants filled in.

    | kind     | node                             | value                                  |
    |----------|----------------------------------|----------------------------------------|
    | sensed   | Condition, or Name in a pattern  | what the sense returned                |
    | compared | Condition                        | what the sense on its right returned   |
    | waiting  | Drive                            | clock units left of its period         |
    | fired    | Drive                            |                                        |
    | entered  | Competence or ActionPattern      | the place in a pattern, from 0         |
    | achieved | Competence or Collection         |                                        |
    | spent    | Element, or a Drive that is done |                                        |
    | chosen   | Element                          |                                        |
    | failed   | Competence                       |                                        |
    | started  | Name of an action that runs on   | what it waits for, or ""               |
    | running  | Name, at each later such firing  | what it waits for, or ""               |
    | acted    | Name of an action that has ended | what the action returned               |
    | halted   | Drive, or Collection after a swap| a Halt                                 |
    | done     | Drive that is marked `once`      |                                        |
    """

    kind: EventKind
    node: Node
    value: object = None

    def __repr__(self) -> str:
        value = "" if self.value is None else f": {self.value!r}"
        return f"<Event {self.kind} {_name_of(self.node)}{value}>"


class Halt(NamedTuple):
    """The value of a `halted` event: the action with its arguments, the cause, and the drive's label."""

    action: str
    cause: HaltCause
    drive: str


# In a slot of a log: the event did not happen. It is known by identity, and is of a type that serialisers
# take, so that a log can be stored with no pass over it in Python.
BLANK: object = bytearray()


@dataclass(frozen=True, slots=True)
class LogSchema:
    """The layout of a tick's log, which is chosen to be quick to write.

    Most events come from the search for a ready drive. Each of those has a slot at the head of the log,
    since filling in a copy of a blank list is quicker than growing one. Pairs of a code and a value follow.
    """

    plan: Plan
    slots: tuple[tuple[EventKind, Node], ...]
    codes: tuple[tuple[EventKind, Node], ...]


class Tick:
    """The record of one tick, which an observer may keep. `outcome` is None if a primitive raised.

    Events are made only when they are asked for, so keeping every tick of a match costs little.
    """

    # The agent fills these in: a call to `__init__` would add a tenth to the cost of a tick.
    __slots__ = ("log", "marks", "now", "now_ms", "outcome", "schema")

    now: float
    now_ms: float | None  # as it was given, even to a plan that counts ticks
    marks: list[Mark]  # the notes and drawings that its primitives left
    outcome: Outcome | None
    # The log as it was written, and how to read it: for recorders, which cannot afford `events`.
    log: Sequence[Any]
    schema: LogSchema

    @property
    def plan(self) -> Plan:
        """The plan that ran. The events' nodes are its own or, in version 2, those of its expansion."""
        return self.schema.plan

    @property
    def events(self) -> list[Event]:
        """The tick's events, in the order in which they happened."""
        slots, codes = self.schema.slots, self.schema.codes
        head = zip(slots, self.log, strict=False)
        pairs = zip(self.log[len(slots) :: 2], self.log[len(slots) + 1 :: 2], strict=True)
        events = [Event(kind, node, value) for (kind, node), value in head if value is not BLANK]
        return events + [Event(codes[code][0], codes[code][1], value) for code, value in pairs]

    def __repr__(self) -> str:
        steps = []
        for kind, node, value in self.events:
            if kind in ("fired", "chosen"):
                steps.append(_name_of(node))
            elif kind in ("acted", "started", "running"):
                result = "is running" if kind != "acted" else f"gave {value!r}"
                steps.append(f"{_name_of(node)} {result}")
        outcome = self.outcome or "raised"
        return f"<Tick at {self.now}, {outcome}{': ' if steps else ''}{' > '.join(steps)}>"


def _name_of(node: Node) -> str:
    if isinstance(node, Collection | Drive | Element):
        return node.label.text
    if isinstance(node, Condition):
        return spell(node.sense)
    if isinstance(node, Competence | ActionPattern):
        return node.name.text
    return spell(node) if isinstance(node, Name) else type(node).__name__


Observer = Callable[[Tick], object]
