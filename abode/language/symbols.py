"""Finds what a word in a plan's text stands for, with its description and the place that defines it."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

from abode.diagram.index import file_of
from abode.language.cursor import Cursor, cursor_at
from abode.language.vocabulary import Vocabulary, describe_item
from posh.plan.edits import Item, show_parameters
from posh.plan.traversal import vars_of
from posh.source import Span


@dataclass(frozen=True, slots=True)
class Symbol:
    """What the word `text[start:end]` stands for. A constant's or a parameter's `name` has its `$`.

    `span` declares it in the file with the key `file`. `owner` is the name of a parameter's definition.
    """

    kind: Literal["definition", "constant", "parameter", "primitive", "file", "label"]
    name: str
    start: int
    end: int
    description: str = ""
    span: Span | None = None
    file: str = ""
    owner: str = ""


def symbol_at(vocabulary: Vocabulary, text: str, offset: int) -> Symbol | None:
    """Return the symbol at an offset, or None if there is no word, or nothing is known of it."""
    cursor = cursor_at(text, offset)
    typing, items = cursor.typing, vocabulary.items
    name, place = unicodedata.normalize("NFC", text[typing.start : typing.end]), (typing.start, typing.end)
    if not name:
        return None
    if cursor.role == "file" or cursor.role == "label":
        return Symbol(cursor.role, name, *place)
    if typing.call and typing.kind != "operand" and text[typing.end :].lstrip().startswith("="):
        is_keyword = not cursor.role and typing.call in items.definitions
        if is_keyword and (found := _parameter(items.definitions[typing.call], name, place)):
            return found
    if name.startswith("$"):
        owner = items.definitions.get(cursor.owner.name) if cursor.role != "default" else None
        if owner and (found := _parameter(owner, name, place)):
            return found
        if not (item := items.constants.get(name)):
            return None
        return Symbol(
            "constant", name, *place, describe_item(item), item.node.variable.span, file_of(item.address)
        )
    if _may_be_definition(cursor, name) and (item := items.definitions.get(name)):
        parameters = f"({show_parameters(item.node)})" if vars_of(item.node) else ""
        description = f"{name}{parameters}\n\n{describe_item(item)}"
        return Symbol("definition", name, *place, description, item.node.name.span, file_of(item.address))
    if typing.kind in ("sense", "target", "step") and (entry := vocabulary.libraries.by_name.get(name)):
        heading = f"{name}{entry.signature if entry.signature.parameters else ''}"
        origin = f"{entry.kind.title()} of {entry.group}." if entry.group else f"Built-in {entry.kind}."
        return Symbol("primitive", name, *place, f"{heading}\n\n{entry.description}\n\n{origin}")
    return None


def _may_be_definition(cursor: Cursor, name: str) -> bool:
    """A step with its own pattern's name calls the action of that name."""
    kind = cursor.typing.kind
    return cursor.role == "declaration" or kind == "target" or (kind == "step" and name != cursor.owner.name)


def _parameter(definition: Item, name: str, place: tuple[int, int]) -> Symbol | None:
    bare, owner = name.removeprefix("$"), definition.address.name
    for var in vars_of(definition.node):
        if var.variable.name == bare:
            description = f"A parameter of {owner}({show_parameters(definition.node)})."
            file = file_of(definition.address)
            return Symbol("parameter", f"${bare}", *place, description, var.variable.span, file, owner)
    return None
