"""The names that a plan can use, and their descriptions."""

from typing import NamedTuple

from abode.diagram.index import ItemIndex, file_of, file_title
from abode.library.introspection import PrimitiveInfo
from abode.library.state import LibraryState
from posh.library.signature import NO_ARGUMENTS, Signature
from posh.plan.arguments import definition_signature
from posh.plan.edits import Item, show_operand


class Vocabulary(NamedTuple):
    """A plan's definitions and constants, and the primitives of its libraries."""

    items: ItemIndex
    libraries: LibraryState

    def signature_of(self, name: str) -> Signature:
        """What a definition or a primitive takes."""
        if definition := self.items.definitions.get(name):
            return definition_signature(definition.node)
        return entry.signature if (entry := self.libraries.by_name.get(name)) else NO_ARGUMENTS


def describe(entry: PrimitiveInfo) -> str:
    """The first paragraph of a primitive's description, followed by its group."""
    summary = " ".join(entry.description.partition("\n\n")[0].split())
    return f"{summary} ({entry.group or 'built in'})".strip()


def describe_item(item: Item) -> str:
    """What a definition or a constant is and where it comes from, followed by its note."""
    origin = file_title(file_of(item.address)) or "this plan"
    value = f": {show_operand(item.node.value)}" if item.kind == "constant" else ""
    return " ".join([f"A {item.kind} of {origin}{value}.", *item.note.split()])
