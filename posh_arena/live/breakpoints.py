"""Breakpoints, which are tested in the same way on a live match and on a recording."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from posh import Plan
from posh.engine import Event
from posh.engine.events import Halt
from posh.plan.edits import parse_guard
from posh.plan.model import Compound, Expression, Name
from posh.plan.notation import spell
from posh.plan.traversal import calls_in
from posh_arena.explain.names import is_call_of
from posh_arena.explain.outline import outline_of

Read = Callable[[str], object]


@dataclass(frozen=True)
class Breakpoint:
    """A rule for when to pause: an element fires, an action fails or is halted, or a condition comes to hold.

    `subject` is the element's full name, the condition as typed, or the action: one call of it, its name for
    all its calls, or nothing for any action.
    """

    kind: Literal["fires", "fails", "is halted", "holds"]
    subject: str
    player: int = 0

    @cached_property
    def conditions(self) -> tuple[Expression, ...]:
        """The clauses of a condition. Raises EditError if it cannot be read."""
        return parse_guard(self.subject) if self.kind == "holds" else ()

    @property
    def senses(self) -> list[str]:
        """The senses that a condition reads, each with its arguments."""
        return [spell(call) for call in calls_in(self.conditions)]

    def __str__(self) -> str:
        return f"{self.subject or 'an action'} {self.kind}"


def first_hit(
    breakpoints: Iterable[Breakpoint], plan: Plan, events: Sequence[Event], now: Read, before: Read
) -> Breakpoint | None:
    """Return the first breakpoint that a tick's events hit, or None.

    A condition is hit only as it comes to hold, or else the match could never go on. `now` and `before` give
    a sense's value at this tick and at the last, or raise KeyError.
    """
    for one in breakpoints:
        if one.kind == "holds":
            hit = all_hold(one.conditions, now) and not all_hold(one.conditions, before)
        elif one.kind == "fires":
            hit = one.subject in _fired(plan, events)
        else:
            hit = any(not one.subject or is_call_of(call, one.subject) for call in _actions(one.kind, events))
        if hit:
            return one
    return None


def _fired(plan: Plan, events: Sequence[Event]) -> Iterator[str]:
    outline = outline_of(plan)
    owner = outline.collection
    for kind, node, _ in events:
        if kind == "entered":
            owner = outline.competences.get(node, owner)
        elif kind in ("fired", "chosen"):
            yield owner.members[node].name


def _actions(what: str, events: Sequence[Event]) -> Iterator[str]:
    """Yield the calls that failed in a tick, or else those that were halted."""
    for kind, node, value in events:
        if what == "fails" and kind == "acted" and not value and isinstance(node, Name):
            yield spell(node)
        elif what == "is halted" and isinstance(value, Halt):
            yield value.action


def all_hold(conditions: Iterable[Expression], read: Read) -> bool:
    """Return whether conditions all hold. `read` gives a sense's value by its text, or raises KeyError."""
    return all(_holds(one, read) for one in conditions)


def _holds(condition: Expression, read: Read) -> bool | None:
    """Return whether a condition holds, or None if that depends on a sense that has no reading."""
    if isinstance(condition, Compound):
        truths = {_holds(one, read) for one in condition.operands}
        decisive = condition.operator == "or"
        truth = decisive if decisive in truths else None if None in truths else not decisive
        return not truth if condition.operator == "not" and truth is not None else truth
    try:
        return condition.holds(*(read(spell(sense)) for sense in condition.senses))
    except KeyError:
        return None
