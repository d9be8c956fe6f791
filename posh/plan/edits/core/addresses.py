"""Addresses: names for the parts of a plan that stay valid across edits, as its nodes do not."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "use",
    "constant",
    "pattern",
    "step",
    "competence",
    "element",
    "collection",
    "drive",
    "trigger",
    "goal",
    "clause",
]
Where = Literal["before", "after", "join-before", "join-after", "first", "last"]

MEMBERS: tuple[Kind, ...] = ("drive", "element")
DEFINITIONS: tuple[Kind, ...] = ("competence", "pattern")
TOP_LEVEL: tuple[Kind, ...] = (
    "use",
    "constant",
    "pattern",
    "competence",
    "collection",
)  # in their usual order
GUARDS: tuple[Kind, ...] = ("trigger", "goal")
GUARDED: tuple[Kind, ...] = ("collection", "competence", *MEMBERS)
LISTED: tuple[Kind, ...] = (*MEMBERS, *DEFINITIONS, "use", "constant", "step", "clause")


@dataclass(frozen=True, slots=True)
class Address:
    """The identity of an item: its name within its parent. `nth` counts siblings of one name, muted too.

    It stays good while other items come, go and move, and while its own item is muted. A step or a clause
    is named after its action, its sense, or its `or`, `and` or `not`. A constant's name has no `$`, and a
    use is named after its file. `str(address)` is unique in a plan, and fit to store.
    """

    kind: Kind
    name: str = ""
    nth: int = 0
    parent: "Address | None" = None

    @property
    def guard(self) -> "Address":
        """The address of this item's trigger or goal, whether or not it has one."""
        if self.kind in ("trigger", "goal"):
            return self
        return Address("trigger" if self.kind in ("drive", "element") else "goal", parent=self)

    @property
    def root(self) -> "Address":
        """The address of the top-level item that this one is in, or is."""
        return self.parent.root if self.parent else self

    def __str__(self) -> str:
        own = self.kind + (f":{self.name}" if self.name else "") + (f"#{self.nth + 1}" if self.nth else "")
        return f"{self.parent}/{own}" if self.parent else own


COLLECTION = Address("collection")


@dataclass(frozen=True, slots=True)
class Place:
    """Where an item is to go.

    `before` and `after` put it beside the sibling `anchor`; a drive or an element gets a rank of its own,
    above or below the anchor's whole priority group. `join-before` and `join-after` put it into that group.
    With `first` and `last` the anchor is the parent: the collection, a definition, a trigger or a goal.
    """

    anchor: Address
    where: Where = "last"
