"""Finds and renames the uses of a name. Muted items are included, so that they work when unmuted.

A constant's name has its `$` here, which keeps it apart from a definition's.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from posh.diagnostics import quoted
from posh.plan.edits.core.addresses import DEFINITIONS, Address
from posh.plan.edits.core.imports import file_with
from posh.plan.edits.core.items import Item, outline, walk
from posh.plan.edits.core.scope import parameters_of, variables_within
from posh.plan.edits.core.transaction import Edit, Transaction
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.parser import parse_variable
from posh.plan.edits.infix.validation import validate_name
from posh.plan.edits.text.patches import Patch
from posh.plan.model import Name, Plan
from posh.plan.structure import declared_name
from posh.plan.syntax.calls import OPERATORS
from posh.plan.traversal import calls_in
from posh.source import Span


@dataclass(frozen=True, slots=True)
class Reference:
    """One use of a name: the address of the item that has it, and the span of the name."""

    address: Address
    span: Span
    muted: bool


def declarations_in(plan: Plan) -> dict[str, Item]:
    """A plan's own definitions and constants by name. A muted one counts, unless there is a live one too."""
    items = sorted(outline(plan), key=lambda item: not item.muted)
    return {declared_name(item.node): item for item in items if item.kind in (*DEFINITIONS, "constant")}


def call_in(item: Item) -> Name | None:
    """An item's target or step, if that would mean a definition of its name. A pattern's own is an action."""
    if item.kind == "step":
        return item.node if isinstance(item.node, Name) and item.node.text != item.root.address.name else None
    return item.node.target if item.group else None


def names_needed(item: Item) -> set[str]:
    """The names in an item and its parts that may refer to definitions or constants."""
    calls = {call.text for part in walk([item]) if (call := call_in(part))}
    return calls | {f"${one.name}" for _, one, is_parameter in variables_within(item) if not is_parameter}


def mentions(plan: Plan, name: str, items: Sequence[Item] | None = None) -> Iterator[tuple[Item, Name]]:
    """Each sense, step or target of this name, with its item."""
    for item in outline(plan) if items is None else items:
        # An accent may be stored in two ways, so only a plain name can be searched for as it is.
        if not name.isascii() or plan.text.find(name, item.entry.start, item.entry.end) >= 0:
            yield from ((item, used) for used in calls_in(item.steps) if used.text == name)
            yield from mentions(plan, name, item.parts)


def find_uses(plan: Plan, name: str) -> tuple[Reference, ...]:
    """The uses of the `$constant` or the definition of this name, or else of the primitive, in file order."""
    name = unicodedata.normalize("NFC", name)
    if name.startswith("$"):
        variables = (found for item in outline(plan) for found in variables_within(item))
        places = [
            (item, one.span)
            for item, one, is_parameter in variables
            if one.name == name[1:] and not is_parameter
        ]
    else:
        defined = name in declarations_in(plan) or name in map(declared_name, plan.imported)
        places = [
            (item, used.name_span) for item, used in mentions(plan, name) if call_in(item) or not defined
        ]
    uses = (Reference(item.address, span, item.muted) for item, span in places)
    return tuple(sorted(uses, key=lambda use: use.span.start))


def validate_not_defined(plan: Plan, name: str) -> None:
    """Raise EditError if a definition or a constant of this file, live or muted, already has this name."""
    if other := declarations_in(plan).get(name):
        kind = f"muted {other.kind}" if other.muted else other.kind
        raise EditError(f"there is already a {kind} called {quoted(name)}")


def validate_unused(plan: Plan, name: str, but_in: Item | None = None) -> None:
    """Raise EditError if a new definition or constant of this name would silently take another's place."""
    validate_not_defined(plan, name)
    for item, used in mentions(plan, name):
        if call_in(item) and not (item.kind == "step" and item.parent is but_in):
            raise EditError(f"{quoted(name)} is already in use, on line {used.span.line}")
    if file := file_with(plan, name):
        raise EditError(f"{quoted(name)} is already in use, in {quoted(file)}")


def validate_not_hidden(plan: Plan, name: str, addresses: Iterable[Address]) -> None:
    """Raise EditError if, at any of these addresses, a `$name` would mean a parameter."""
    roots = {address.root for address in addresses}
    for item in outline(plan):
        if item.address in roots and name[1:] in parameters_of(item):
            raise EditError(f"in {quoted(item.address.name)}, {quoted(name)} already means a parameter")


def parse_new_name(plan: Plan, old: str, typed: str) -> str:
    """The name that was typed in place of `old`, with a `$` if that has one. Raises EditError."""
    new = f"${parse_variable(typed)}" if old.startswith("$") else validate_name(typed)
    if new != old and plan.version > 1 and new.lower() in OPERATORS:
        raise EditError(f"{quoted(new)} is a word of the language, so choose another name")
    return new


def rename(plan: Plan, old: str, new: str) -> Edit:
    """Rename a definition or a `$constant` and its uses, or else every use of a primitive."""
    tx, new = Transaction(plan), parse_new_name(plan, old, new)
    declared, uses = declarations_in(plan).get(old), find_uses(plan, old)
    if not declared and (other := next((one for one in plan.imported if declared_name(one) == old), None)):
        raise EditError(f"{quoted(old)} comes from {quoted(other.span.file)}, so it cannot be renamed here")
    if not declared and not uses:
        raise EditError(f"the plan has nothing called {quoted(old)}")
    if new != old:
        if declared:
            _validate_new_name(plan, declared, new, uses)
        elif any(use.address.kind != "clause" for use in uses):
            validate_not_defined(plan, new)
            if new in map(declared_name, plan.imported):
                validate_unused(plan, new)
        rename_all(tx, {old: new})
    if declared:
        return tx.commit(Address(declared.kind, new.removeprefix("$")))
    return tx.commit_at(uses[0].span.start, uses[0].address.kind)


def _validate_new_name(plan: Plan, declared: Item, new: str, uses: Sequence[Reference]) -> None:
    validate_unused(plan, new, declared)
    if declared.kind == "constant":
        validate_not_hidden(plan, new, (use.address for use in uses if use.address.parent))
    if not declared.muted and (file := file_with(plan, old := declared_name(declared.node))):
        raise EditError(f"{quoted(file)} uses the name {quoted(old)} too, and would no longer get this one")


def rename_all(tx: Transaction, names: Mapping[str, str]) -> None:
    """Rename the definitions, constants and uses of each key of `names` to its value."""
    tx.apply(renaming_patches(tx.reread(), names))


def renaming_patches(plan: Plan, names: Mapping[str, str]) -> list[Patch]:
    """The patches that `rename_all` makes, all with the offsets of the text as it is."""
    changes = [(use.span, new) for old, new in names.items() for use in find_uses(plan, old)]
    for item in outline(plan):
        if item.kind in (*DEFINITIONS, "constant") and (new := names.get(declared_name(item.node))):
            changes.append(((item.node.variable if item.kind == "constant" else item.node.name).span, new))
    return [Patch(span.start, span.end, new) for span, new in changes]


def fresh_name(plan: Plan, wanted: str) -> str:
    """`wanted`, or else the first of `wanted-2`, `wanted-3`... that is nowhere in the plan or its files."""
    return unused_name(" ".join([plan.text, *plan.used_texts.values()]), wanted)


def unused_name(text: str, wanted: str) -> str:
    """The same as `fresh_name`, for any text."""
    text, name, number = unicodedata.normalize("NFC", text), wanted, 1
    while re.search(rf"{re.escape(name)}(?![\w-])(?<![\w-]{re.escape(name)})", text):
        number += 1
        name = f"{stem_of(wanted)}-{number}"
    return name


def stem_of(name: str) -> str:
    """A name without the number that `fresh_name` may have given it."""
    return re.sub(r"-[0-9]+$", "", name)
