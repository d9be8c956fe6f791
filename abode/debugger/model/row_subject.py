"""Finds what a row of the diagram stands for in a recording, where each call of a definition is by itself."""

from collections import deque
from typing import NamedTuple

from abode.debugger.model.tick_state import StepKey
from abode.diagram.chips import ClauseChip
from abode.diagram.rows import DiagramRow
from posh.plan.model import ActionPattern, Definition, Name, Node
from posh.plan.structure import definition_in, references
from posh_arena.explain.guards import Branch, Guard
from posh_arena.explain.outline import Member, Outline


class RowSubject(NamedTuple):
    """What a row stands for. `key` is what a `TickState` knows its `guard` by.

    `definition` is the call of a pattern or a competence that the row heads, or else the one that it calls.
    """

    key: str | StepKey
    guard: Guard
    definition: Definition | None = None
    member: Member | None = None

    def branch(self, chip: ClauseChip) -> Branch | None:
        """Return the branch that one of the row's chips shows, or None if that is muted."""
        branches = () if chip.muted else self.guard.branches.values()
        return next((one for one in branches if one.node.span.start == chip.node.span.start), None)


class RowSubjects:
    """The subjects of the rows that show one plan."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._members: dict[tuple[Node, int], Member] = {
            (one.owner.node, one.node.span.start): one for one in outline.members.values()
        }
        # A definition that is shown by itself, and not under a caller, stands for its first call.
        self._first_calls = {_place(one): one for one in reversed(outline.definitions.values())}

    def of(self, row: DiagramRow) -> RowSubject | None:
        """Return a row's subject, or None if it is muted or is nothing that runs."""
        outline, above = self.outline, row.parent and self.of(row.parent)
        if row.silenced or (row.parent and not above):
            return None
        start = row.item.node.span.start
        if row.kind == "collection":
            return RowSubject(outline.collection.name, outline.collection.goal)
        if row.kind in ("competence", "pattern"):
            definition = above.definition if above else self._first_calls.get((row.file, start))
            if definition is None:
                return None
            owner = outline.competences.get(definition)
            return RowSubject(definition.name.text, owner.goal if owner else Guard(()), definition)
        if above and isinstance(above.definition, ActionPattern):
            return self._step(above.definition, start)
        if above and (member := self._members.get((above.definition or outline.collection.node, start))):
            return RowSubject(
                member.name, member.trigger, outline.definitions.get(member.node.target.text), member
            )
        return None

    def route_to(self, owner: Node) -> list[Definition]:
        """Return the fewest definitions through which a drive leads to a competence, ending with that."""
        definitions = self.outline.definitions
        targets = (definitions.get(one.node.target.text) for one in self.outline.collection.members.values())
        routes: dict[Node, list[Definition]] = {one: [one] for one in targets if one}
        waiting = deque(route[-1] for route in routes.values())
        while waiting and owner not in routes:
            for called in references(caller := waiting.popleft(), definitions):
                if called not in routes:
                    routes[called] = [*routes[caller], called]
                    waiting.append(called)
        return routes.get(owner, [])

    def _step(self, pattern: ActionPattern, start: int) -> RowSubject | None:
        for index, step in enumerate(pattern.steps):
            if step.span.start == start:
                called = (
                    definition_in(pattern, step, self.outline.definitions) if isinstance(step, Name) else None
                )
                return RowSubject((pattern.name.text, index), Guard([step]), called)
        return None


def _place(node: Node) -> tuple[str, int]:
    return node.span.file, node.span.start
