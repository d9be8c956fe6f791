"""Copies pieces of a plan to the clipboard's format, and pastes them.

A piece on the clipboard is .lap text: a header line, the definitions that the piece depends on, and
then the piece. Text with no header, such as a drive copied from a file, can be pasted too.
"""

import re
from dataclasses import fields
from typing import Any

from posh.diagnostics import PlanError, quoted
from posh.plan.edits.core.addresses import COLLECTION, GUARDS, LISTED, MEMBERS, Address, Kind, Place
from posh.plan.edits.core.commented_out import WRAPPERS, Shape, only_form
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.transaction import Edit, EditError, Transaction
from posh.plan.edits.guards import set_guard
from posh.plan.edits.infix import show_clause, show_guard
from posh.plan.edits.insert import insert, insert_definitions, resolve, ungrouped_fragment
from posh.plan.edits.references import called_from, definitions_in, names_called, rename_all, unused_name
from posh.plan.edits.remove import detachable
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import COMMENT, form_end, indent_step, tokens
from posh.plan.edits.validation import validate_prose
from posh.plan.model import Condition, Guard, Name, Node, Period, Plan
from posh.plan.reader import parse_plan

VERSION = 1
_HEADER = re.compile(r"\s*; lap piece ([0-9]{1,9}): (\w+)[^\S\n]*\n")
_SHAPES: dict[str, Shape] = {
    "competence": "definition",
    "pattern": "definition",
    "drive": "drive",
    "element": "element",
    "step": "step",
    "clause": "clause",
    "trigger": "trigger",
    "goal": "goal",
}
_HEADERLESS_SHAPES: tuple[Shape, ...] = (
    "definition",
    "trigger",
    "goal",
    "drives",
    "elements",
    "drive",
    "element",
)
_DEFINING = re.compile(rf"(?:\s|{COMMENT})*+(?=\(\s*(?:AP|C)\s)", re.IGNORECASE)


def copy(plan: Plan, address: Address) -> str:
    """The clipboard text for an item and the definitions that it needs. A muted one is copied unmuted."""
    tx = Transaction(plan)
    item = tx.find(address, *LISTED, *GUARDS)
    if item.kind not in GUARDS:
        item = detachable(tx, address, even_alone=True)
    step = indent_step(plan.text)
    fragments = [ungrouped_fragment(tx, each, each.kind) for each in (*called_from(tx.plan, item), item)]
    plain = [fragment.unmuted().restyled(step, "  ", "\n") for fragment in fragments]
    forms = "\n\n".join(fragment.notes_at("") + fragment.body + fragment.trailer for fragment in plain)
    return f"; lap piece {VERSION}: {item.kind}\n{forms}\n"


def paste(plan: Plan, text: str, at: Address | Place | None = None) -> Edit:
    """Put a piece at a place, or after or into the selected item; with neither, a drive goes last.

    A definition that the plan already has, but for layout and comments, is reused. One whose name means
    something else here is renamed, and so is a label that a sibling has.
    A trigger or a goal replaces that of the selected item.
    """
    tx = Transaction(plan)
    source, piece, whole = _read_piece(text)
    if piece.kind in GUARDS:
        if at is None:
            raise EditError(f"select what is to have this {piece.kind}")
        address = at.anchor if isinstance(at, Place) else at
        return set_guard(
            plan, address.parent or address if address.kind == "clause" else address, show_guard(piece.node)
        )
    wrapper = piece.parent and (piece.parent.parent or piece.parent)
    dependencies = [item for item in outline(source) if item is not wrapper]
    reused = _reusable(plan, dependencies)
    names = _new_names(plan, source, [item for item in dependencies if item.address.name not in reused])
    if whole:
        _validate_no_capture(plan, source)
    renaming = Transaction(source)
    rename_all(renaming, names)
    point = resolve(tx, _place_for(piece.kind, at), piece.kind) if wrapper else None
    neighbours = point.parent.children if point and point.parent else ()
    if piece.group and any(other.address.name == piece.address.name for other in neighbours):
        label = renaming.find(piece.address).node.label
        renaming.replace_node(label, unused_name(plan.text, label.text))
    items = outline(renaming.reread())
    step = indent_step(plan.text)

    def fragment_of(item: Item, kind: Kind) -> Fragment:
        return ungrouped_fragment(renaming, item, kind).restyled(indent_step(source.text), step, tx.newline)

    selected = Address(piece.kind, names.get(piece.address.name, piece.address.name))
    if point:
        start, _ = insert(tx, point, fragment_of(_piece_in(items[-1], piece.kind), point.kind))
        selected = tx.commit_at(start, point.kind).selected or selected
    fresh = [items[item.rank] for item in dependencies if item.address.name not in reused]
    insert_definitions(tx, [(item.kind, fragment_of(item, item.kind)) for item in fresh])
    return tx.commit(selected)


def _read_piece(text: str) -> tuple[Plan, Item, bool]:
    """The text wrapped into a plan, the piece in that, and whether it came with all its definitions."""
    text = validate_prose(text)
    shapes = _HEADERLESS_SHAPES
    if header := _HEADER.match(text):
        if int(header[1]) > VERSION:
            raise EditError("this piece was copied from a newer version of the editor")
        text, shapes = text[header.end() :], (_SHAPES[header[2]],) if header[2] in _SHAPES else ()
    for shape in shapes:
        split = len(text) if shape == "definition" else _end_of_definitions(text)
        before, after = WRAPPERS[shape]
        # The wrapper's own definition must not be confused with one of the piece's.
        before = before.replace(" x", " " + unused_name(text, "x"), 1)
        try:
            alone = parse_plan(f"{before}\n{text[split:]}\n{after}")
            source = parse_plan(f"(\n{text[:split]}\n{before[1:]}\n{text[split:]}\n{after}")
        except PlanError:
            continue
        if shape == "definition" and source.definitions and not source.collection:
            if len(list(tokens(source.text, source.span.end, len(source.text)))) == 0:
                return source, outline(source)[-1], bool(header)
        elif (
            only_form(alone, shape)
            and (piece := _piece_in(outline(source)[-1], shape))
            and (piece.group_size == 1 and (header or piece.kind in GUARDS or piece.guard))
        ):
            return source, piece, bool(header)
    raise EditError("this is not a piece of a plan; copy a drive, an element, a step or a definition")


def _end_of_definitions(text: str) -> int:
    """Where the leading definitions end: before the last form at the latest, as a drive may be called `c`."""
    at = 0
    while (opening := _DEFINING.match(text, at)) and (end := form_end(text, opening.end())):
        if not any(tokens(text, end, len(text))):
            break
        at = end + len(text[end:].partition("\n")[0]) if re.match(r"[^\S\n]*[;#]", text[end:]) else end
    return at


def _piece_in(wrapper: Item, shape: str) -> Any:
    if shape in ("goal", "clause"):
        return (
            wrapper.guard if shape == "goal" else wrapper.guard and next(iter(wrapper.guard.children), None)
        )
    first = next(iter(wrapper.children), None)
    return first and first.guard if shape == "trigger" else first


def _meaning(part: Any) -> Any:
    """A value that is equal for nodes that mean the same, wherever they are and however they are spelt."""
    if isinstance(part, Condition):
        return ("test", show_clause(part))
    if isinstance(part, Guard):
        return show_guard(part) or None
    if isinstance(part, Period):
        return part.length or None
    if isinstance(part, Name):
        return part.text
    if isinstance(part, tuple):
        return [_meaning(each) for each in part if getattr(each, "members", True)]
    if not isinstance(part, Node):
        return part
    said = (key.name for key in fields(part) if key.name not in ("span", "body", "note", "retries"))
    return [getattr(part, "limit", None), *(_meaning(getattr(part, name)) for name in said)]


def _reusable(plan: Plan, dependencies: list[Item]) -> set[str]:
    """The names of the definitions that the plan already has, along with all that they lead to."""
    here = {item.address.name: item for item in outline(plan) if not item.muted}
    called = {item.address.name: names_called(item) for item in dependencies}
    same = {
        name
        for item in dependencies
        if (other := here.get(name := item.address.name))
        and (other.kind, _meaning(other.node)) == (item.kind, _meaning(item.node))
    }
    while differing := {name for name in same if (called[name] & called.keys()) - same}:
        same -= differing
    return same


def _new_names(plan: Plan, source: Plan, fresh: list[Item]) -> dict[str, str]:
    taken = definitions_in(plan).keys() | {name for item in outline(plan) for name in names_called(item)}
    names: dict[str, str] = {}
    for item in fresh:
        if (name := item.address.name) in taken:
            names[name] = unused_name(" ".join([plan.text, source.text, *names.values()]), name)
    return names


def _validate_no_capture(plan: Plan, source: Plan) -> None:
    """Raise EditError if a name that is an action in the piece would mean a definition in this plan."""
    called = {name for item in outline(source) for name in names_called(item)}
    actions = called - definitions_in(source).keys()
    for name in sorted(actions & definitions_in(plan).keys()):
        other = definitions_in(plan)[name]
        if not any(step.kind == "step" and step.address.name == name for step in other.children):
            raise EditError(
                f"the piece uses the action {quoted(name)}, but here that is a {other.kind}; rename it"
            )


def _place_for(kind: Kind, at: Address | Place | None) -> Place:
    if isinstance(at, Place):
        return at
    holders = {"step": ("pattern",), "clause": (*GUARDS, *MEMBERS, "competence", "collection")}
    address = at
    while address:
        if address.kind == kind or (kind in MEMBERS and address.kind in MEMBERS):
            return Place(address, "after")
        if address.kind in holders.get(kind, ("collection", "competence")):
            return Place(address)
        address = address.parent
    if kind not in MEMBERS:
        raise EditError(f"select where this {kind} is to go")
    return Place(COLLECTION)
