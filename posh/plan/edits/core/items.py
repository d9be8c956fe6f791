"""A plan as the editor sees it: a tree of addressed items, with the muted ones in their places."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from posh.plan.edits.core.addresses import Address, Kind
from posh.plan.edits.core.commented_out import MutedForm, Shape, TextLayer, muted_forms_in, top_level_forms
from posh.plan.edits.text.fragments import MARK
from posh.plan.edits.text.lines import BLANK, BREAK, with_plain_breaks
from posh.plan.model import (
    ActionPattern,
    Collection,
    Comment,
    Competence,
    Compound,
    Condition,
    Constant,
    Name,
    Node,
    Plan,
    Step,
    Use,
)

_ONE_BREAK = re.compile(f"{BLANK}*{BREAK}{BLANK}*")


@dataclass(frozen=True, slots=True)
class ListEntry:
    """A live or muted form in a list, in the text of `layer`. The one before it ends at `previous_end`."""

    node: Any
    block: MutedForm | None
    layer: TextLayer
    previous_end: int

    @property
    def start(self) -> int:
        return self.block.start if self.block else int(self.node.span.start)

    @property
    def end(self) -> int:
        return int(self.node.span.end)

    @property
    def inside(self) -> TextLayer:
        """The layer that holds what is inside the form."""
        return self.block.layer if self.block else self.layer

    @property
    def above(self) -> list[Comment]:
        """The lines of comment directly above the form."""
        found, below = [], self.start
        for comment in reversed(self.layer.comments_in(self.previous_end, self.start)):
            touches = _ONE_BREAK.fullmatch(self.layer.between(comment.span.end, below))
            if not touches or not self.layer.starts_line(comment.span.start):
                break
            found.append(comment)
            below = comment.span.start
        return found[::-1]


@dataclass(frozen=True, eq=False, repr=False)
class Item:
    """One row for the editor to draw. `node` is from the model, and has true spans even when muted.

    `muted` is also true of everything inside a muted item. `rank` counts from 0, muted items included;
    drives or elements of one priority group share theirs.
    """

    address: Address
    parent: "Item | None"
    rank: int
    entry: ListEntry
    group: ListEntry | None = None
    group_size: int = 1

    def __repr__(self) -> str:
        return f"<Item {self.address}>"

    @property
    def kind(self) -> Kind:
        return self.address.kind

    @property
    def node(self) -> Any:
        """Its node in the model, such as a Drive, a Guard or a Constant. An `or` is one clause or step."""
        return self.entry.node

    @property
    def root(self) -> "Item":
        """The top-level item that it is in, or is."""
        return self.parent.root if self.parent else self

    @property
    def steps(self) -> tuple[Step, ...]:
        """What it runs or tests, apart from its parts: its target, or the step or clause that it is."""
        return (self.node.target,) if self.group else (self.node,) if self.kind in ("step", "clause") else ()

    @property
    def muted_itself(self) -> bool:
        """Whether it or its group is muted, rather than something that contains it."""
        return bool(self.entry.block or (self.group and self.group.block))

    @property
    def muted(self) -> bool:
        return self.muted_itself or bool(self.parent and self.parent.muted)

    @property
    def head(self) -> ListEntry:
        """The entry that its note stands above: its own, or that of the group that it leads."""
        group, own = self.group, self.entry
        if group is None or group.inside.between(group.node.span.start + 1, own.start).strip():
            return own
        if group.node.span.line == own.node.span.line:
            return group if group.layer.starts_line(group.start) else own
        return group if group.above else own

    @cached_property
    def note(self) -> str:
        """The `;` lines above it, and then the string that a form may end with."""
        lines = [re.sub(r"^[;#]+ ?", "", comment.text).rstrip() for comment in self.head.above]
        string = getattr(self.node, "note", None)
        lines += [line.strip() for line in with_plain_breaks(string.text).split("\n")] if string else []
        return "\n".join(lines)

    @cached_property
    def guard(self) -> "Item | None":
        """Its trigger or goal, whose children are the clauses."""
        shape: Shape = "trigger" if self.kind in ("drive", "element") else "goal"
        live, layer, start = getattr(self.node, shape, None), self.entry.inside, self.node.span.start
        if live is None:
            return None
        blocks = [] if live.conditions else muted_forms_in(layer, start, live.span.start, shape)
        block = next((block for block in blocks if block.mark == MARK), None)
        return Item(
            self.address.guard, self, 0, ListEntry(block.node if block else live, block, layer, start)
        )

    @cached_property
    def children(self) -> tuple["Item", ...]:
        """Its drives, elements, steps or clauses, in order."""
        node, layer = self.node, self.entry.inside
        if isinstance(node, ActionPattern):
            return self._steps_or_clauses(
                "step", _entries(layer, node.body.start, node.body.end, node.steps, "step")
            )
        if self.kind in ("trigger", "goal"):
            span = node.span
            return self._steps_or_clauses(
                "clause", _entries(layer, span.start, span.end, node.conditions, "clause")
            )
        if isinstance(node, Collection | Competence) and node.body:
            shape: Shape = "drives" if isinstance(node, Collection) else "elements"
            return tuple(self._members(_entries(layer, node.body.start, node.body.end, node.groups, shape)))
        return ()

    def _steps_or_clauses(self, kind: Kind, entries: list[ListEntry]) -> tuple["Item", ...]:
        seen: Counter[tuple[Kind, str]] = Counter()
        return tuple(
            Item(_next_address(seen, kind, _name_of(entry.node), self.address), self, rank, entry)
            for rank, entry in enumerate(entries)
        )

    def _members(self, groups: list[ListEntry]) -> Iterator["Item"]:
        shape: Any = "drive" if self.kind == "collection" else "element"
        seen: Counter[tuple[Kind, str]] = Counter()
        rank = 0
        for group in groups:
            span = group.node.span
            members = _entries(group.inside, span.start, span.end, group.node.members, shape)
            for member in members:
                address = _next_address(seen, shape, member.node.label.text, self.address)
                yield Item(address, self, rank, member, group, len(members))
            rank += bool(members)

    @property
    def parts(self) -> tuple["Item", ...]:
        """Its trigger or goal, if it has one, and then its children."""
        return (self.guard, *self.children) if self.guard else self.children


def _name_of(node: Any) -> str:
    """The name in the address of a step, a clause, a use, a constant or a definition."""
    match node:
        case Compound(operator=name) | Condition(sense=Name(text=name)) | Name(text=name):
            return name
        case Use():
            return node.file.text
        case Constant():
            return node.variable.name
    return str(node.name.text)


def _next_address(seen: Counter[tuple[Kind, str]], kind: Kind, name: str, parent: Address | None) -> Address:
    seen[kind, name] += 1
    return Address(kind, name, seen[kind, name] - 1, parent)


def _entries(layer: TextLayer, start: int, end: int, live: Sequence[Node], shape: Shape) -> list[ListEntry]:
    entries, commented = [], bool(layer.comments_in(start, end))
    for node in (*live, None):
        if commented:
            for block in muted_forms_in(layer, start, node.span.start if node else end, shape):
                entries.append(ListEntry(block.node, block, layer, start))
                start = block.end
        if node:
            entries.append(ListEntry(node, None, layer, start))
            start = node.span.end
    return entries


@lru_cache(maxsize=8)
def outline(plan: Plan) -> tuple[Item, ...]:
    """The uses, constants and definitions, muted ones too, and the collection, in file order."""
    layer = TextLayer(plan.text, plan.comments, plan.version)
    entries = _entries(layer, plan.span.start, plan.span.end, top_level_forms(plan), "definition")
    seen: Counter[tuple[Kind, str]] = Counter()
    # A live definition is always number 0, so that a name is enough to make its address.
    addresses = {}
    for entry in sorted(entries, key=lambda entry: entry.block is not None):
        if isinstance(entry.node, Collection):
            addresses[entry.start] = Address("collection")
        else:
            kind: Kind = "use" if isinstance(entry.node, Use) else entry.node.noun
            addresses[entry.start] = _next_address(seen, kind, _name_of(entry.node), None)
    return tuple(Item(addresses[entry.start], None, rank, entry) for rank, entry in enumerate(entries))


def locate(plan: Plan, address: Address) -> Item | None:
    """The item at an address, or None if the plan has none there."""
    if address.parent is None:
        among = outline(plan)
    else:
        among = parent.parts if (parent := locate(plan, address.parent)) else ()
    return next(
        (item for item in among if item.address.name == address.name and item.address == address), None
    )


def items_at(plan: Plan, offset: int) -> Iterator[Item]:
    """The items that hold an offset, outermost first. A group's bracket counts as its first member's."""
    among = outline(plan)
    while item := next((item for item in among if _holds(item, offset)), None):
        yield item
        among = item.parts


def _holds(item: Item, offset: int) -> bool:
    return (item.group or item.entry).start <= offset < item.entry.end


def address_at(plan: Plan, offset: int) -> Address | None:
    """The address of the innermost item at an offset in the text, or None."""
    return next((item.address for item in reversed(list(items_at(plan, offset)))), None)


def walk(items: Sequence[Item]) -> Iterator[Item]:
    """These items and all that is in them, in file order."""
    for item in items:
        yield item
        yield from walk(item.parts)
