"""An index of a plan's items and of which calls which, muted items included."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from posh.plan.edits import Address, Item, address_at, locate, outline, show_clause
from posh.plan.model import (
    ActionPattern,
    Collection,
    Competence,
    Compound,
    Condition,
    Constant,
    Drive,
    Element,
    Expression,
    Name,
    Plan,
    Step,
    Use,
    Value,
    Variable,
)
from posh.plan.reader import read_syntax
from posh.plan.traversal import calls_in, conditions_in, conditions_of, operands_in, vars_of

DEFINITIONS = ("competence", "pattern")
DECLARATIONS = ("use", "constant")
_COMMENT = re.compile("[;#]")


def name_of(item: Item) -> str:
    """An item's label or name. For a step or a clause, it is the name that it calls or tests."""
    node = item.node
    if isinstance(node, (Drive, Element, Collection)):
        return node.label.text
    if isinstance(node, (Constant, Use)):
        return f"${node.variable.name}" if isinstance(node, Constant) else node.file.text
    return node.name.text if isinstance(node, (Competence, ActionPattern)) else target_of(item)


def call_of(item: Item) -> Name | None:
    """What an item calls or tests, with its arguments. Of several tests in one, it is the first."""
    node = item.node
    if isinstance(node, (Drive, Element)):
        return node.target
    return next(calls_in([node]), None) if isinstance(node, (Name, Condition, Compound)) else None


def target_of(item: Item) -> str:
    """The name that an item calls or tests, if it has one."""
    return call.text if (call := call_of(item)) else ""


def file_of(address: Address | None) -> str:
    """The key of the used file that an item is in, or nothing if it is the plan's own."""
    while address and address.parent:
        if (address := address.parent).kind == "use":
            return address.name
    return ""


def file_title(key: str) -> str:
    """A used file's short name: `defence.lap`, or a shipped file's bare name."""
    return "".join(filter(str.isprintable, re.split("[/:]", key)[-1]))


def within_file(address: Address) -> Address:
    """The address that an item of a used file has in that file itself."""
    parent = address.parent
    return replace(address, parent=None if parent is None or parent.kind == "use" else within_file(parent))


def _in_used_file(address: Address, key: str) -> Address:
    return replace(
        address, parent=_in_used_file(address.parent, key) if address.parent else Address("use", key)
    )


@lru_cache(maxsize=64)
def _read_used(text: str, key: str) -> tuple[Plan | None, list[Item]]:
    """A used file's plan, and its live definitions and constants with addresses under that of the file."""
    plan, _ = read_syntax(text, key)
    items = (one for one in outline(plan) if one.kind not in ("collection", "use")) if plan else ()
    return plan, [replace(one, address=_in_used_file(one.address, key)) for one in items if not one.muted]


def owner_of(address: Address) -> Address:
    """The item that has a row of its own: for a clause, a trigger or a goal, what it belongs to."""
    while address.parent and address.kind in ("clause", "trigger", "goal"):
        address = address.parent
    return address


def needs_brackets(test: Step) -> bool:
    """Whether a test is put in brackets when it stands among others."""
    return isinstance(test, Compound) and test.operator != "not"


def _compares_number(test: Condition) -> bool:
    value = test.value.value if isinstance(test.value, Value) else None
    return test.symbol not in ("==", "!=") or (type(value) in (int, float) and value != 0)


def _equals_zero(test: Condition) -> bool:
    value = test.value.value if isinstance(test.value, Value) else None
    return value == 0 and value is not False and test.symbol == "==" and not test.sense.arguments


class ItemIndex:
    """A plan's top-level items, its definitions and constants by name, and the definitions' callers.

    `definitions` and `constants` include those that the plan gets from the files that it uses. Their
    addresses begin with the file's, so no edit of the plan can find them. `roots` are the collection, just
    enough of the plan's own definitions to reach all those that it does not, and its uses and constants.
    `tops` are all the plan's own items, and the used definitions that those reach.
    """

    def __init__(self, plan: Plan | None, numbers: frozenset[str] = frozenset()) -> None:
        """`numbers` are the senses that a library says give numbers."""
        self.plan = plan
        tests = conditions_in(plan) if plan else ()
        self._numbers = numbers | {one.sense.text for one in tests if _compares_number(one)}
        own = outline(plan) if plan else ()
        self._used = {one.key: _read_used(one.text, one.key) for one in (plan.used if plan else ())}
        self.offered = {item.address: item for _, items in self._used.values() for item in items}
        in_force = {(node.span.file, node.span.start) for node in (plan.imported if plan else ())}
        imported = [one for at, one in self.offered.items() if (file_of(at), one.node.span.start) in in_force]
        known = (*own, *imported)
        # What is live replaces what is muted.
        definitions = sorted((one for one in known if one.kind in DEFINITIONS), key=lambda one: not one.muted)
        self.definitions = {name_of(item): item for item in definitions}
        self.constants = {name_of(one): one for one in known if one.kind == "constant" and not one.muted}
        called = {one.address for top in own for child in top.children if (one := self.leads_to(child))}
        self.roots: list[Item] = []
        self._reached_by: dict[Address, Item | None] = {}
        for item in sorted(own, key=lambda one: (one.kind != "collection", one.address in called)):
            if item.address not in self._reached_by and item.kind not in DECLARATIONS:
                self.roots.append(item)
                self._explore(item, self._reached_by)
        declarations = [item for kind in DECLARATIONS for item in own if item.kind == kind]
        self.roots += declarations
        self._reached_by |= {item.address: None for item in declarations}
        self.tops = (*own, *(item for item in imported if item.address in self._reached_by))
        self.uses: Counter[Address] = Counter()
        self.callers: dict[Address, list[Address]] = {}
        for top in self.tops:
            for child in top.children:
                if callee := self.leads_to(child):
                    self.uses[callee.address] += not child.muted
                    self.callers.setdefault(callee.address, []).append(top.address)

    def plan_of(self, key: str) -> Plan | None:
        """A used file as it reads by itself, or with no key the plan."""
        return self._used.get(key, (None, []))[0] if key else self.plan

    def locate(self, address: Address) -> Item | None:
        """The item at an address, in the plan or in a file that it uses."""
        if not file_of(address):
            return locate(self.plan, address) if self.plan else None
        if address.parent is None or address.parent.kind == "use":
            return self.offered.get(address)
        parent = self.locate(address.parent)
        return next((item for item in parent.parts if item.address == address), None) if parent else None

    def address_at(self, offset: int, key: str = "") -> Address | None:
        """The address of the innermost item at an offset in the plan's text, or in a used file's."""
        plan = self.plan_of(key)
        address = address_at(plan, offset) if plan else None
        if address and key:
            return address if self.locate(address := _in_used_file(address, key)) else None
        return address

    def clause_text(self, test: Step) -> str:
        """A test or a call as it is typed. The file has one form for both `not busy` and `drones == 0`."""
        if isinstance(test, Condition) and _equals_zero(test) and test.sense.text in self._numbers:
            return f"{show_clause(test.sense)} == 0"
        return show_clause(test)

    def is_negation(self, test: Condition) -> bool:
        """Whether a test is typed as `not sense`: it compares with 0 a sense that is not a number."""
        return _equals_zero(test) and test.sense.text not in self._numbers

    def tests_of(self, item: Item) -> list[tuple[Expression, bool]]:
        """The tests of an item's trigger or goal, or the one that a step is, and whether each is muted."""
        node = item.node
        if not isinstance(node, (Drive, Element, Competence, Collection)):
            return [(node, False)] if isinstance(node, Expression) else []
        # A muted test is a comment. With no comment here, skip making an Item of every test.
        plan = self.plan_of(file_of(item.address)) if self._used else self.plan
        if plan and not _COMMENT.search(plan.text, node.span.start, node.span.end):
            guard = node.trigger if isinstance(node, (Drive, Element)) else node.goal
            return [(test, False) for test in conditions_of(guard)]
        clauses = item.guard.children if item.guard else ()
        return [(one.node, one.muted and not item.muted) for one in clauses]

    def guard_text(self, item: Item, *, among_others: bool = False) -> str:
        """An item's trigger or goal, as it would be typed: alone, or with more tests to be joined on."""
        tests = [test for test, muted in self.tests_of(item) if not muted]
        texts = [
            (self.clause_text(test), (among_others or len(tests) > 1) and needs_brackets(test))
            for test in tests
        ]
        return " and ".join(f"({text})" if bracketed else text for text, bracketed in texts)

    def leads_to(self, item: Item) -> Item | None:
        """The definition that a drive, an element or a step calls, if any."""
        if item.kind not in ("drive", "element", "step") or isinstance(item.node, Expression):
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
        return Counter(
            call.text for item in self.everything() if not item.muted for call in self.calls_of(item)
        )

    def users_of(self, name: str) -> list[Item]:
        """The live rows that call or test a name, or that mention a `$constant`."""
        return self._users.get(name, [])

    @cached_property
    def _users(self) -> dict[str, list[Item]]:
        users: dict[str, list[Item]] = {}
        for item in self.everything():
            if item.muted or item.kind in DECLARATIONS:
                continue
            top = item if item.parent is None else item.parent
            parameters = vars_of(top.node) if top.kind in DEFINITIONS else ()
            calls, tests = self.calls_of(item), [test for test, muted in self.tests_of(item) if not muted]
            hidden = {one.variable.name for one in parameters}
            names = [one.name for one in operands_in([*calls, *tests]) if isinstance(one, Variable)]
            names = [name for name in names if name not in hidden]
            names += [
                one.default.name for one in parameters if item is top and isinstance(one.default, Variable)
            ]
            for name in {*(f"${name}" for name in names), *(call.text for call in calls)}:
                users.setdefault(name, []).append(item)
        return users

    def calls_of(self, item: Item) -> list[Name]:
        """What a row calls, and then the senses of its tests that are not muted."""
        called = None if isinstance(item.node, Expression) else call_of(item)
        senses = calls_in(test for test, muted in self.tests_of(item) if not muted)
        return [called, *senses] if called else list(senses)

    def _explore(self, start: Item, reached_by: dict[Address, Item | None]) -> dict[Address, Item | None]:
        reached_by[start.address] = None
        waiting = deque([start])
        while waiting:
            for child in waiting.popleft().children:
                if (called := self.leads_to(child)) and called.address not in reached_by:
                    reached_by[called.address] = child
                    waiting.append(called)
        return reached_by
