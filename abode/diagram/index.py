"""An index of a plan's items and of which calls which, muted items included."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from functools import cached_property

from posh.plan.edits import Address, Item, outline, show_clause
from posh.plan.model import (
    ActionPattern,
    Collection,
    Competence,
    Condition,
    Drive,
    Element,
    Name,
    Plan,
    conditions_in,
    conditions_of,
)

_COMMENT = re.compile("[;#]")


def name_of(item: Item) -> str:
    """An item's label or name. For a step or a clause, it is the name that it calls or tests."""
    node = item.node
    if isinstance(node, (Drive, Element, Collection)):
        return node.label.text
    return node.name.text if isinstance(node, (Competence, ActionPattern)) else target_of(item)


def target_of(item: Item) -> str:
    """The name that an item calls or tests, if it has one."""
    node = item.node
    if isinstance(node, (Drive, Element)):
        return node.target.text
    return node.sense.text if isinstance(node, Condition) else node.text if isinstance(node, Name) else ""


def owner_of(address: Address) -> Address:
    """The item that has a row of its own: for a clause, a trigger or a goal, what it belongs to."""
    while address.parent and address.kind in ("clause", "trigger", "goal"):
        address = address.parent
    return address


def _compares_number(test: Condition) -> bool:
    value = test.value.value if test.value else None
    return type(value) in (int, float) and (value != 0 or test.symbol not in ("==", "!="))


def _equals_zero(test: Condition) -> bool:
    value = test.value.value if test.value else None
    return value == 0 and value is not False and test.symbol == "=="


class ItemIndex:
    """A plan's top-level items, its definitions by name, and their callers.

    `roots` are the collection, and then just enough definitions to reach all those that it does not.
    """

    def __init__(self, plan: Plan | None, numbers: frozenset[str] = frozenset()) -> None:
        """`numbers` are the senses that a library says give numbers."""
        self.plan = plan
        tests = conditions_in(plan) if plan else ()
        self._numbers = numbers | {one.sense.text for one in tests if _compares_number(one)}
        self.tops = outline(plan) if plan else ()
        definitions = [item for item in self.tops if item.kind != "collection"]
        # A live definition replaces a muted one of the same name.
        definitions.sort(key=lambda one: not one.muted)
        self.definitions = {name_of(item): item for item in definitions}
        self.uses: Counter[Address] = Counter()
        self.callers: dict[Address, list[Address]] = {}
        for top in self.tops:
            for child in top.children:
                if called := self.leads_to(child):
                    self.uses[called.address] += not child.muted
                    self.callers.setdefault(called.address, []).append(top.address)
        self.roots: list[Item] = []
        self._reached_by: dict[Address, Item | None] = {}
        for item in sorted(
            self.tops, key=lambda one: (one.kind != "collection", one.address in self.callers)
        ):
            if item.address not in self._reached_by:
                self.roots.append(item)
                self._explore(item, self._reached_by)

    def clause_text(self, test: Condition | Name) -> str:
        """A test as it is typed. The file has one form for both `not busy` and `drones == 0`."""
        if isinstance(test, Condition) and _equals_zero(test) and test.sense.text in self._numbers:
            return f"{show_clause(test.sense)} == 0"
        return show_clause(test)

    def is_negation(self, test: Condition) -> bool:
        """Whether a test is typed as `not sense`: it compares with 0 a sense that is not a number."""
        return _equals_zero(test) and test.sense.text not in self._numbers

    def tests_of(self, item: Item) -> list[tuple[Condition, bool]]:
        """The tests of an item's trigger or goal, or the one that a step is, and whether each is muted."""
        node = item.node
        if isinstance(node, (Condition, Name, ActionPattern)):
            return [(node, False)] if isinstance(node, Condition) else []
        # A muted test is a comment. With no comment here, skip making an Item of every test.
        if self.plan and not _COMMENT.search(self.plan.text, node.span.start, node.span.end):
            guard = node.trigger if isinstance(node, (Drive, Element)) else node.goal
            return [(test, False) for test in conditions_of(guard)]
        clauses = item.guard.children if item.guard else ()
        return [(one.node, one.muted and not item.muted) for one in clauses]

    def guard_text(self, item: Item) -> str:
        """An item's trigger or goal, as it would be typed."""
        return " and ".join(self.clause_text(test) for test, muted in self.tests_of(item) if not muted)

    def leads_to(self, item: Item) -> Item | None:
        """The definition that a drive, an element or a step calls, if any."""
        if item.kind not in ("drive", "element", "step") or isinstance(item.node, Condition):
            return None
        found = self.definitions.get(target_of(item))
        if found is None or (found.muted and not item.muted):
            return None
        # A step with its own pattern's name calls the action of that name.
        return None if item.kind == "step" and item.parent and found.address == item.parent.address else found

    def route(self, item: Item, start: Item | None = None) -> list[Item] | None:
        """The shortest chain of items down to one that has a row, from a root or from `start`."""
        reached_by = self._reached_by if start is None else self._explore(start, {})
        steps: list[Item] = []
        here: Item | None = item
        while here:
            steps.append(here)
            if not here.parent and here.address not in reached_by:
                return None
            here = here.parent or reached_by[here.address]
        return steps[::-1]

    def everything(self) -> Iterator[Item]:
        """Every item that has a row, starting with the collection and its drives."""
        for top in sorted(self.tops, key=lambda one: one.kind != "collection"):
            yield top
            yield from top.children

    @cached_property
    def name_counts(self) -> Counter[str]:
        """How often each name is called or tested, leaving out what is muted."""
        live = [item for item in self.everything() if not item.muted]
        tests = (
            test for item in live if item.kind != "step" for test, muted in self.tests_of(item) if not muted
        )
        return Counter([*filter(None, map(target_of, live)), *(test.sense.text for test in tests)])

    def _explore(self, start: Item, reached_by: dict[Address, Item | None]) -> dict[Address, Item | None]:
        reached_by[start.address] = None
        waiting = deque([start])
        while waiting:
            for child in waiting.popleft().children:
                if (called := self.leads_to(child)) and called.address not in reached_by:
                    reached_by[called.address] = child
                    waiting.append(called)
        return reached_by
