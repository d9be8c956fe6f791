"""Names a plan's drives and elements, and works out why each did or did not fire in a tick."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from posh import Plan
from posh.engine.events import EventKind
from posh.plan.model import (
    ActionPattern,
    Competence,
    Condition,
    Definition,
    Drive,
    Element,
    Node,
    conditions_of,
)
from posh.plan.structure import definitions_of, references

Member = Drive | Element
Happened = Sequence[tuple[EventKind, Node]]

# From the nearest to firing to the furthest: one that was outranked might have been ready.
STATUSES = ("fired", "elsewhere", "spent", "waiting", "fault", "outranked", "blocked", "goal", "unused")
Status = Literal["fired", "elsewhere", "spent", "waiting", "fault", "outranked", "blocked", "goal", "unused"]


class Cause(Struct, frozen=True):
    """Why an element did or did not fire in a tick.

    `by` is the clause that blocked it, the element that outranked it, or the competence or collection whose
    goal held. If its competence was not reached, `via` is the element above whose status it takes.
    """

    status: Status
    by: str = ""
    via: str = ""


class Outline:
    """A plan's drives and elements, by name.

    A drive is named by its label, and an element as `competence/label`. A repeated name gains `#2`.
    """

    def __init__(self, plan: Plan) -> None:
        assert plan.collection is not None
        self.plan, self.collection = plan, plan.collection
        self.names: dict[Member, str] = {}
        self.owners: dict[Element, Competence] = {}
        self.guarded: dict[Node, Member] = {}  # by each clause of its trigger
        self.goals = dict.fromkeys(conditions_of(plan.collection.goal), plan.collection.label.text)
        seen: Counter[str] = Counter()
        for owner in (None, *(one for one in plan.definitions if isinstance(one, Competence))):
            if owner:
                self.goals |= dict.fromkeys(conditions_of(owner.goal), owner.name.text)
            for member in owner.elements if owner else plan.collection.drives:
                name = f"{owner.name.text}/{member.label.text}" if owner else member.label.text
                seen[name] += 1
                self.names[member] = name if seen[name] == 1 else f"{name}#{seen[name]}"
                self.guarded |= dict.fromkeys(conditions_of(member.trigger), member)
                if owner and isinstance(member, Element):
                    self.owners[member] = owner
        self.members = {name: member for member, name in self.names.items()}
        self._callers: defaultdict[Competence, list[Member]] = defaultdict(list)
        definitions = definitions_of(plan)
        for member in self.names:
            for competence in _first_competences(definitions.get(member.target.text), definitions):
                self._callers[competence].append(member)

    def causes(self, happened: Happened, *, raised: bool) -> dict[Member, Cause]:
        """Return the cause of every drive and element, from a tick's path alone and not from its values."""
        own: dict[Member, Cause] = {}
        rest: dict[Node, Cause] = {}  # the cause of a collection's or a competence's other members
        for kind, node in happened:
            if kind == "sensed" and isinstance(node, Condition) and (member := self.guarded.get(node)):
                own[member] = Cause("blocked", clause_text(node))  # unless more follows
            elif isinstance(node, Drive | Element):
                own[node] = Cause(kind if kind in ("waiting", "spent") else "fired")
                if kind in ("fired", "chosen"):
                    above = self.owners[node] if isinstance(node, Element) else self.collection
                    rest[above] = Cause("outranked", self.names[node])
            elif kind == "achieved":
                rest[node] = Cause(
                    "goal", (node.name if isinstance(node, Competence) else self.collection.label).text
                )
            elif kind == "entered":
                rest[node] = Cause("fault")  # unless more follows
        if raised and happened:
            self._mark_fault(own, happened[-1][1])
        causes: dict[Member, Cause] = dict.fromkeys(
            self.collection.drives, rest.get(self.collection, Cause("fault"))
        )
        causes |= {element: rest[owner] for element, owner in self.owners.items() if owner in rest}
        causes |= own
        self._pass_down(causes)
        return causes

    def _mark_fault(self, own: dict[Member, Cause], last: Node) -> None:
        """A clause that held may have been the last thing logged, before the next one raised."""
        member = self.guarded.get(last)
        if member and last is not conditions_of(member.trigger)[-1]:
            own[member] = Cause("fault")

    def _pass_down(self, causes: dict[Member, Cause]) -> None:
        """Give a competence that was not entered the status of the caller that came nearest to firing."""
        waiting = {owner for element, owner in self.owners.items() if element not in causes}
        best: dict[Competence, Cause] = {}
        changed = True
        while changed:
            changed = False
            for owner in (one for one in self._callers if one in waiting):
                for caller in reversed(self._callers[owner]):
                    if (cause := causes.get(caller)) is None:
                        continue
                    status: Status = "elsewhere" if cause.status == "fired" else cause.status
                    if owner not in best or STATUSES.index(status) < STATUSES.index(best[owner].status):
                        best[owner], changed = Cause(status, cause.by, cause.via or self.names[caller]), True
                        causes |= dict.fromkeys(owner.elements, best[owner])
        for element in self.owners:
            causes.setdefault(element, Cause("unused"))


outline_of = lru_cache(maxsize=32)(Outline)


def clause_text(clause: Condition) -> str:
    """Return a condition in infix form, such as `force_size >= 70`."""
    if clause.value is None:
        return clause.sense.text
    return f"{clause.sense.text} {clause.symbol} {constant_text(clause.value.value)}"


def constant_text(value: object) -> str:
    """Return a value as a plan would write it."""
    if value is None or isinstance(value, bool):
        return {None: "nil", True: "true", False: "false"}[value]
    if isinstance(value, float):
        return f"{value:.12g}"
    return f'"{value}"' if isinstance(value, str) else str(value)


def _first_competences(start: Definition | None, definitions: dict[str, Definition]) -> Iterator[Competence]:
    """Yield the competences that a target is, or leads to through patterns alone."""
    seen, waiting = set[Definition](), [start] if start else []
    while waiting:
        if (one := waiting.pop()) in seen:
            continue
        seen.add(one)
        if isinstance(one, ActionPattern):
            waiting += references(one, definitions)
        else:
            yield one
