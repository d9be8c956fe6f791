"""Unfolds a plan into the tree of rows that a diagram shows, with the text of each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from abode.diagram.chips import ClauseChip, chips_of, one_line
from abode.diagram.folds import MAX_DEPTH, Folds, RowPath, key_of
from abode.diagram.index import DECLARATIONS, DEFINITIONS, ItemIndex, call_of, file_of, name_of
from posh.plan.edits import Address, Item, Kind, show_clause, show_operand, show_parameters, show_period
from posh.plan.model import Collection, Constant, Drive, Element, Expression

# Shared definitions can double the rows at each level. Past this many, repeats are expanded only by hand.
_MAX_ROWS_WITH_REPEATS = 1500


class Target(NamedTuple):
    """The action or definition that a row calls."""

    name: str
    arguments: str = ""  # in their brackets
    kind: Literal["action", "competence", "pattern"] = "action"
    definition: Item | None = None
    uses: int = 0
    recursive: bool = False

    @property
    def text(self) -> str:
        return self.name + self.arguments

    @property
    def file(self) -> str:
        """The key of the used file that defines it, if one does."""
        return file_of(self.definition.address) if self.definition else ""


@dataclass(slots=True, eq=False)
class DiagramRow:
    """One appearance of an item in a diagram. If expanded, its child is the definition that it calls."""

    item: Item
    path: RowPath
    parent: "DiagramRow | None"
    name: str
    rank: str = ""
    tied: bool = False  # it shares its priority
    clauses: tuple[ClauseChip, ...] = ()
    limit: str = ""  # a period or retries; for the collection, its kind
    usage: str = ""
    detail: str = ""  # a definition's parameters in their brackets, or a constant's value
    target: Target | None = None
    silenced: bool = False  # muted, or reached through a muted row
    unreachable: bool = False  # a definition that no drive reaches
    room: float = 0  # for the debugger to show its state
    children: list["DiagramRow"] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        return self.item.kind

    @property
    def file(self) -> str:
        """The key of the used file that it is in, or nothing if it is the plan's own."""
        return file_of(self.item.address)

    @property
    def once(self) -> bool:
        return self.kind == "drive" and self.item.node.once is not None

    @property
    def group(self) -> int:
        """The index of its priority group."""
        return self.item.rank

    @property
    def muted(self) -> bool:
        """Whether it is muted itself, and not just part of a muted definition."""
        return self.item.muted and not (self.item.parent and self.item.parent.muted)

    @property
    def note(self) -> str:
        return self.item.note

    @property
    def foldable(self) -> bool:
        """Whether it calls a definition, or is an unreachable one and so has a fold of its own."""
        return self.unreachable or bool(self.target and self.target.definition)

    def walk(self) -> Iterator["DiagramRow"]:
        """This row and all those beneath it, in reading order."""
        waiting = [self]
        while waiting:
            yield (row := waiting.pop())
            waiting += reversed(row.children)


def unfold(index: ItemIndex, folds: Folds, focus: Item | None = None) -> list[DiagramRow]:
    """Build the root rows: those of the index, or only the definition in focus."""
    builder = _RowBuilder(index, folds)
    roots = [builder.heading(item, None, ()) for item in ([focus] if focus else index.roots)]
    for root in roots:
        root.unreachable = focus is None and root.kind in DEFINITIONS
        if root.unreachable and not folds.overrides.get(root.path, True):
            root.children = []
    return roots


def _limit(item: Item) -> str:
    node = item.node
    if isinstance(node, Drive):
        return show_period(node.period)
    if isinstance(node, Element) and node.limit:
        return "1 try" if node.limit == 1 else f"{node.limit} tries"
    if isinstance(node, Collection):
        return f"{'real-time' if node.real_time else 'stepped'} drive collection"
    return ""


class _RowBuilder:
    """Builds the rows of a collection or a definition, and of those that its folds expand."""

    def __init__(self, index: ItemIndex, folds: Folds) -> None:
        self._index = index
        self._folds = folds
        self._shown: set[Address] = set()
        self._count = 0

    def heading(self, item: Item, parent: DiagramRow | None, above: Sequence[Address]) -> DiagramRow:
        """The row of a collection or a definition. `above` are the definitions that it is within."""
        row = self._row(item, parent)
        if item.kind in DECLARATIONS:
            row.name = one_line(row.name)
            row.detail = one_line(show_operand(item.node.value)) if isinstance(item.node, Constant) else ""
        elif item.kind in DEFINITIONS:
            row.detail = one_line(f"({show_parameters(item.node)})") if item.node.vars else ""
            uses = self._index.uses[item.address]
            unused = "not used" if self._index.plan and self._index.plan.collection else "for other plans"
            row.usage = {0: unused, 1: "used once"}.get(uses, f"used {uses} times")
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
        row.clauses = chips_of(self._index, item)
        return row

    def _member(self, item: Item, parent: DiagramRow, above: Sequence[Address]) -> DiagramRow:
        row = self._row(item, parent)
        if isinstance(item.node, Expression) or (call := call_of(item)) is None:
            return row
        arguments = one_line(show_clause(call)[len(call.text) :]) if call.arguments else ""
        definition = self._index.leads_to(item)
        if definition is None:
            row.target = Target(call.text, arguments)
            return row
        address = definition.address
        kind: Literal["competence", "pattern"] = "competence" if address.kind == "competence" else "pattern"
        row.target = Target(
            call.text, arguments, kind, definition, self._index.uses[address], address in above
        )
        affordable = address not in self._shown or self._count < _MAX_ROWS_WITH_REPEATS
        by_depth = len(above) < self._folds.depth and affordable and address not in above
        if len(above) < MAX_DEPTH and self._folds.overrides.get(row.path, by_depth):
            row.children.append(self.heading(definition, row, above))
        return row
