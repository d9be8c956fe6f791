"""A plan unfolded into the rows that a diagram shows, in the words that it shows them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from abode.diagram.folds import MAX_DEPTH, Folds, key_of
from abode.diagram.folds import Path as Path
from abode.diagram.index import ItemIndex, name_of, target_of
from posh.plan.edits import Address, Item, Kind, show_period
from posh.plan.model import Collection, Condition, Drive, Element

# Sharing can double the rows at each level, so past this many a definition opens only once unasked.
_REPEAT_BUDGET = 1500
GAUGE_ROOM = 138  # for a row's state and count
_MARK_ROOM, _VALUE_ROOM = 13, 56
_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠", "==": "="}


class ClauseChip(NamedTuple):
    """The test at `position` in the trigger or goal of `owner`, or the step that `owner` is."""

    negated: bool
    sense: str
    test: str
    muted: bool
    owner: Item
    position: int
    room: float = 0  # for its value in a match

    @property
    def address(self) -> Address:
        return (self.owner.guard.children[self.position] if self.owner.guard else self.owner).address


class Target(NamedTuple):
    name: str
    kind: Literal["action", "competence", "pattern"] = "action"
    definition: Item | None = None
    uses: int = 0
    recursive: bool = False


@dataclass(slots=True, eq=False)
class DiagramRow:
    """A row that leads to a definition has it as its one child, if it is open."""

    item: Item
    path: Path
    parent: "DiagramRow | None"
    name: str
    rank: str = ""
    tied: bool = False
    clauses: tuple[ClauseChip, ...] = ()
    limit: str = ""  # a period or retries; for the collection, its kind
    usage: str = ""
    target: Target | None = None
    silenced: bool = False  # muted, or reached through what is
    stands_alone: bool = False  # a definition that no drive reaches
    room: float = 0  # for its state in a match
    children: list["DiagramRow"] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        return self.item.kind

    @property
    def group(self) -> int:
        return self.item.rank

    @property
    def muted(self) -> bool:
        return self.item.muted and not (self.item.parent and self.item.parent.muted)

    @property
    def note(self) -> str:
        return self.item.note

    @property
    def foldable(self) -> bool:
        """An unused definition has no row that leads to it, so it has a fold of its own."""
        return self.stands_alone or bool(self.target and self.target.definition)

    def walk(self) -> Iterator["DiagramRow"]:
        waiting = [self]
        while waiting:
            yield (row := waiting.pop())
            waiting += reversed(row.children)


def unfold(index: ItemIndex, folds: Folds, focus: Item | None = None) -> list[DiagramRow]:
    """The collection and then whatever it does not reach, or only the definition in focus."""
    unfolder = _Unfolder(index, folds)
    roots = [unfolder.heading(item, None, ()) for item in ([focus] if focus else index.roots)]
    for root in roots:
        root.stands_alone = focus is None and root.kind != "collection"
        if root.stands_alone and not folds.chosen.get(root.path, True):
            root.children = []
    return roots


def leave_room(roots: Sequence[DiagramRow]) -> None:
    """The room is the same at every tick, so that nothing moves as a match runs."""
    for row in (row for root in roots for row in root.walk()):
        row.room = GAUGE_ROOM if row.kind in ("drive", "element") else 0
        row.clauses = tuple(one._replace(room=_VALUE_ROOM if one.test else _MARK_ROOM) for one in row.clauses)


@lru_cache(maxsize=20_000)
def _words(shown: str, sense: str) -> tuple[bool, str, str]:
    negated = shown.startswith("not ")
    sign, _, value = ("" if negated else shown.partition(" ")[2]).partition(" ")
    test = f"{_SIGNS.get(sign, sign)} {' '.join(value.splitlines())}" if sign else ""
    return negated, sense, "".join(filter(str.isprintable, test))


def _limit(item: Item) -> str:
    node = item.node
    if isinstance(node, Drive):
        return show_period(node.period)
    if isinstance(node, Element) and node.limit:
        return "1 try" if node.limit == 1 else f"{node.limit} tries"
    if isinstance(node, Collection):
        return f"{'real-time' if node.real_time else 'stepped'} drive collection"
    return ""


class _Unfolder:
    def __init__(self, index: ItemIndex, folds: Folds) -> None:
        self._index = index
        self._folds = folds
        self._shown: set[Address] = set()
        self._count = 0

    def heading(self, item: Item, parent: DiagramRow | None, above: Sequence[Address]) -> DiagramRow:
        row = self._row(item, parent)
        if item.kind != "collection":
            uses = self._index.uses[item.address]
            row.usage = {0: "not used", 1: "used once"}.get(uses, f"used {uses} times")
            above = (*above, item.address)
            self._shown.add(item.address)
        sizes = Counter(child.rank for child in item.children)
        # A muted element takes no rank, so the numbers are those of the plan that runs.
        live = dict.fromkeys(child.rank for child in item.children if child.muted == item.muted)
        numbers = {rank: str(number) for number, rank in enumerate(live, 1)}
        for child in item.children:
            row.children.append(member := self._member(child, row, above))
            if child.kind != "step":
                member.rank = "" if member.muted else numbers[child.rank]
                member.tied = sizes[child.rank] > 1
        return row

    def _row(self, item: Item, parent: DiagramRow | None) -> DiagramRow:
        self._count += 1
        path = (*(parent.path if parent else ()), key_of(item.address))
        row = DiagramRow(item, path, parent, name_of(item), limit=_limit(item))
        row.silenced = item.muted or bool(parent and parent.silenced)
        row.clauses = tuple(
            ClauseChip(*_words(self._index.spelt(test), test.sense.text), muted, item, position)
            for position, (test, muted) in enumerate(self._index.tests_of(item))
        )
        return row

    def _member(self, item: Item, parent: DiagramRow, above: Sequence[Address]) -> DiagramRow:
        row = self._row(item, parent)
        if isinstance(item.node, Condition):
            return row
        definition = self._index.leads_to(item)
        if definition is None:
            row.target = Target(target_of(item))
            return row
        address = definition.address
        kind: Literal["competence", "pattern"] = "competence" if address.kind == "competence" else "pattern"
        row.target = Target(address.name, kind, definition, self._index.uses[address], address in above)
        affordable = address not in self._shown or self._count < _REPEAT_BUDGET
        by_depth = len(above) < self._folds.depth and affordable and address not in above
        if len(above) < MAX_DEPTH and self._folds.chosen.get(row.path, by_depth):
            row.children.append(self.heading(definition, row, above))
        return row
