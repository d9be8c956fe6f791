"""What an observer is told: everything that one tick read, chose and did."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from posh.engine.outcome import Outcome
from posh.plan.model import Node, Plan

EventKind = Literal["sensed", "waiting", "fired", "entered", "achieved", "spent", "chosen", "failed", "acted"]


class Event(NamedTuple):
    """One thing that happened at one node of the plan.

    | kind     | node                            | value                            |
    |----------|---------------------------------|----------------------------------|
    | sensed   | Condition, or Name in a pattern | what the sense returned          |
    | waiting  | Drive                           | clock units left of its period   |
    | fired    | Drive                           |                                  |
    | entered  | Competence or ActionPattern     | the place in a pattern, from 0   |
    | achieved | Competence or Collection        |                                  |
    | spent    | Element                         |                                  |
    | chosen   | Element                         |                                  |
    | failed   | Competence                      |                                  |
    | acted    | Name                            | what the action returned         |
    """

    kind: EventKind
    node: Node
    value: object = None


class Tick:
    """The record of one tick, which an observer may keep. `outcome` is None if a primitive raised.

    The engine only jots down a flat log, and events are made when they are asked for. So keeping every tick
    of a match costs little, and the price of reading one is paid by whoever reads it.
    """

    __slots__ = ("_log", "now", "outcome", "plan")

    def __init__(self, plan: Plan, now: float, outcome: Outcome | None, log: list[Any]) -> None:
        self.plan = plan
        self.now = now
        self.outcome = outcome
        self._log = log

    @property
    def events(self) -> list[Event]:
        """In the order in which they happened."""
        entries = iter(self._log)
        return [Event(kind, node, value) for (kind, node), value in zip(entries, entries, strict=True)]


Observer = Callable[[Tick], object]
