"""Finds and renames the uses of a name. Muted items are included, so that they work when unmuted."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from posh.diagnostics import quoted
from posh.plan.edits.core.addresses import Address
from posh.plan.edits.core.items import Item, outline, walk
from posh.plan.edits.core.transaction import Edit, EditError, Transaction
from posh.plan.edits.validation import validate_name
from posh.plan.model import Name, Plan, name_in
from posh.source import Span


@dataclass(frozen=True, slots=True)
class Use:
    """One use of a name: the address of its drive, element, step or clause, and the span of the name."""

    address: Address
    span: Span
    muted: bool


def definitions_in(plan: Plan) -> dict[str, Item]:
    """A plan's definitions by name. A muted one counts, unless there is a live one too."""
    items = sorted(outline(plan), key=lambda item: not item.muted)
    return {item.address.name: item for item in items if item.kind != "collection"}


def name_used_by(item: Item) -> Name | None:
    """The target of a drive or an element, the name in a step or a clause, or else None."""
    if item.kind in ("step", "clause"):
        return name_in(item.node)
    return item.node.target if item.group else None


def is_call(item: Item) -> bool:
    """Whether its name would mean a definition, if there were one. A pattern's own name is an action."""
    if item.kind == "step":
        return (
            isinstance(item.node, Name)
            and item.parent is not None
            and item.node.text != item.parent.address.name
        )
    return item.group is not None


def _mentions(plan: Plan, items: Sequence[Item], name: str) -> Iterator[tuple[Item, Name]]:
    for item in items:
        # An accent may be stored in two ways, so only a plain name can be searched for as it is.
        if not name.isascii() or plan.text.find(name, item.entry.start, item.entry.end) >= 0:
            if (used := name_used_by(item)) and used.text == name:
                yield item, used
            yield from _mentions(plan, item.parts, name)


def find_uses(plan: Plan, name: str) -> tuple[Use, ...]:
    """The uses of the definition that has this name, or else of the primitive, in file order."""
    name = unicodedata.normalize("NFC", name)
    defined = name in definitions_in(plan)
    found = _mentions(plan, outline(plan), name)
    uses = [Use(item.address, used.span, item.muted) for item, used in found if is_call(item) or not defined]
    return tuple(sorted(uses, key=lambda use: use.span.start))


def validate_not_defined(plan: Plan, name: str) -> None:
    """Raise EditError if a definition, live or muted, already has this name."""
    if other := definitions_in(plan).get(name):
        kind = f"muted {other.kind}" if other.muted else other.kind
        raise EditError(f"there is already a {kind} called {quoted(name)}")


def validate_not_called(plan: Plan, name: str, but_in: Item | None = None) -> None:
    """Raise EditError if a definition of this name would silently replace an action that is in use."""
    for item, used in _mentions(plan, outline(plan), name):
        if is_call(item) and not (item.kind == "step" and item.parent is but_in):
            raise EditError(f"{quoted(name)} is already in use, on line {used.span.line}")


def rename(plan: Plan, old: str, new: str) -> Edit:
    """Rename a definition and its uses, or else every use of a primitive."""
    tx, new = Transaction(plan), validate_name(new)
    definition, uses = definitions_in(plan).get(old), find_uses(plan, old)
    if not definition and not uses:
        raise EditError(f"the plan has nothing called {quoted(old)}")
    if new != old:
        if definition or any(use.address.kind != "clause" for use in uses):
            validate_not_defined(plan, new)
        if definition:
            validate_not_called(plan, new, definition)
        rename_all(tx, {old: new})
    if definition:
        return tx.commit(Address(definition.kind, new))
    return tx.commit_at(uses[0].span.start, uses[0].address.kind)


def rename_all(tx: Transaction, names: Mapping[str, str]) -> None:
    """Rename the definitions and uses of each key of `names` to its value."""
    plan = tx.reread()
    changes = [(use.span, new) for old, new in names.items() for use in find_uses(plan, old)]
    defined = [item for item in outline(plan) if item.address.name in names]
    changes += [(item.node.name.span, names[item.address.name]) for item in defined]
    for span, new in sorted(changes, key=lambda change: -change[0].start):
        tx.replace(span.start, span.end, new)


def fresh_name(plan: Plan, wanted: str) -> str:
    """`wanted`, or else the first of `wanted-2`, `wanted-3`... that is nowhere in the plan."""
    return unused_name(plan.text, wanted)


def unused_name(text: str, wanted: str) -> str:
    """The same as `fresh_name`, for any text."""
    text = unicodedata.normalize("NFC", text)
    stem, name, number = re.sub(r"-[0-9]+$", "", wanted), wanted, 1
    while re.search(rf"{re.escape(name)}(?![\w-])(?<![\w-]{re.escape(name)})", text):
        number += 1
        name = f"{stem}-{number}"
    return name


def called_from(plan: Plan, item: Item) -> list[Item]:
    """The definitions that an item depends on, directly or not, in file order."""
    definitions, found, waiting = definitions_in(plan), {item}, [item]
    while waiting:
        fresh = {definitions[name] for name in names_called(waiting.pop()) if name in definitions} - found
        found |= fresh
        waiting += fresh
    return [other for other in outline(plan) if other in found and other is not item]


def names_called(item: Item) -> set[str]:
    """The names in an item and its parts that may refer to definitions."""
    return {used.text for part in walk([item]) if is_call(part) and (used := name_used_by(part))}
