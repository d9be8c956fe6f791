"""Resolves a Place to a point in the text, and inserts fragments there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from posh.plan.edits.core.addresses import (
    COLLECTION,
    DEFINITIONS,
    GUARDED,
    MEMBERS,
    TOP_LEVEL,
    Address,
    Kind,
    Place,
)
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.slots import Slot, is_spaced, own_slot, rank_slot, trailer_end
from posh.plan.edits.core.transaction import Transaction, describe
from posh.plan.edits.errors import EditError
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import (
    form_end,
    indent_step,
    indentation,
    line_after,
    on_one_line,
    starts_line,
    tokens,
)
from posh.plan.model import Node

_HOLDS: dict[Kind, Kind] = {
    "collection": "drive",
    "competence": "element",
    "pattern": "step",
    "trigger": "clause",
    "goal": "clause",
}


@dataclass(frozen=True, slots=True)
class InsertionPoint:
    """A point beside `anchor`, or else in the empty list of `parent`, for an item of this `kind`."""

    kind: Kind
    parent: Item | None
    anchor: Item | None
    before: bool = False
    joining: bool = False

    @property
    def slot(self) -> Slot | None:
        return (own_slot if self.joining else rank_slot)(self.anchor) if self.anchor else None


def compatible_kinds(kind: Kind) -> tuple[Kind, ...]:
    """The kinds that can stand where this one does."""
    return next((kinds for kinds in (MEMBERS, TOP_LEVEL) if kind in kinds), (kind,))


def resolve(tx: Transaction, place: Place, kind: Kind) -> InsertionPoint:
    """The insertion point for an item of this kind. Any list that it needs is added to the text first."""
    address, where = place.anchor, place.where
    if kind == "clause" and address.kind in GUARDED:
        address, where = address.guard, "first" if where == "first" else "last"
    inside = where in ("first", "last")
    there = _HOLDS.get(address.kind) if inside else address.kind
    if there is None or there not in compatible_kinds(kind):
        raise EditError(f"no {kind} can go {'into' if inside else 'beside'} the {describe(address)}")
    if kind == "clause":
        guard = address if inside else address.parent
        ensure_list_of_clauses(tx, guard or address)
    if not inside:
        joining = where.startswith("join") and kind in MEMBERS
        anchor = tx.split_muted_group(address, even_alone=True) if joining else tx.find(address)
        return InsertionPoint(there, anchor.parent, anchor, where.endswith("before"), joining)
    if address == COLLECTION:
        ensure_collection(tx)
    parent = tx.find_live(address)
    if parent.kind == "competence" and parent.node.body is None:
        last = _last_before(parent.node.span.start, parent.node.span.end - 1, tx, parent.node.note)
        tx.replace(last, last, " (elements)")
        parent = tx.find_live(address)
    children = parent.children
    return InsertionPoint(
        there, parent, children[0 if where == "first" else -1] if children else None, where == "first"
    )


def _last_before(start: int, end: int, tx: Transaction, node: Node | None) -> int:
    return list(tokens(tx.text, start, node.span.start if node else end))[-1].end()


def insert(
    tx: Transaction, point: InsertionPoint, fragment: Fragment, grouped: bool = False
) -> tuple[int, int]:
    """Insert a fragment. `grouped` says that it already has a group's brackets.

    Returns where it starts, and how far its anchor has moved.
    """
    slot = point.slot
    if point.kind in MEMBERS and not point.joining and not grouped:
        fragment = in_group(tx, fragment, point.anchor)
    if slot is None:
        return _insert_first(tx, point, fragment), 0
    fragments = [fragment, tx.fragment_at(slot)] if point.before else [tx.fragment_at(slot), fragment]
    starts = tx.rewrite(slot, fragments, is_spaced(tx.text, slot, point.before))
    new, old = starts if point.before else reversed(starts)
    return new, old - slot.start


def in_group(tx: Transaction, fragment: Fragment, neighbour: Item | None) -> Fragment:
    """The fragment in a priority group of its own, laid out like its neighbour's."""
    if neighbour is None:
        return fragment.in_group("", "")
    like = tx.fragment_at(rank_slot(neighbour)).unmuted()
    return fragment.in_group(like.body, like.margin)


def _insert_first(tx: Transaction, point: InsertionPoint, fragment: Fragment) -> int:
    """Give a list its first item."""
    text, owner = tx.text, point.parent.node if point.parent else None
    if point.kind == "clause" and owner:
        at = list(tokens(text, owner.span.start, owner.span.end))[2].end()
        slot = Slot(at, at, at, at, "inline")
        return tx.rewrite(slot, [replace(fragment, trailer=fragment.trailer + tx.fragment_at(slot).trailer)])[
            0
        ]
    span = owner.body if owner else tx.plan.span
    outer = indentation(text, span.start)
    closing = span.end - 1
    if not starts_line(text, closing):
        tx.replace(closing, closing, tx.newline + outer)
    at = list(tokens(text, span.start, closing))[-1].end()
    at += len(line_after(tx.text, at))
    lead = tx.newline * (2 if not owner and tx.plan.documentation else 1) + outer + indent_step(text)
    tx.replace(at, at, lead)
    at += len(lead)
    return tx.rewrite(Slot(at, at, at, at, "group"), [fragment])[0]


def insert_definitions(tx: Transaction, new: Sequence[tuple[Kind, Fragment]]) -> None:
    """Insert top-level forms, each after the last of its kind, or else in the order of TOP_LEVEL."""
    for kind in TOP_LEVEL:
        fragments = [fragment for its_kind, fragment in new if its_kind == kind]
        if fragments and not outline(tx.reread()):
            _insert_first(tx, InsertionPoint("collection", None, None), fragments.pop(0))
        if fragments and all(item.kind != kind for item in outline(tx.reread())):
            items = outline(tx.plan)
            later = next((item for item in items if item.kind in TOP_LEVEL[TOP_LEVEL.index(kind) :]), None)
            slot, first = own_slot(neighbour := later or items[-1]), fragments.pop(0)
            # A blank line sets the uses and the constants apart.
            is_section = not {kind, neighbour.kind}.isdisjoint(("use", "constant")) and starts_line(
                tx.text, slot.start
            )
            pair = [first, tx.fragment_at(slot)] if later else [tx.fragment_at(slot), first]
            tx.rewrite(slot, pair, is_section or is_spaced(tx.text, slot, bool(later)))
        if fragments:
            slot = own_slot([item for item in outline(tx.reread()) if item.kind == kind][-1])
            spaced = kind in DEFINITIONS and is_spaced(tx.text, slot, before=False)
            tx.rewrite(slot, [tx.fragment_at(slot), *fragments], spaced)


def insert_definition(tx: Transaction, kind: Kind, fragment: Fragment) -> None:
    """Insert one top-level form."""
    insert_definitions(tx, [(kind, fragment)])


def empty_form(tx: Transaction, head: str, keyword: str) -> Fragment:
    """The text of a competence or a collection with an empty list."""
    step = indent_step(tx.text)
    return Fragment(tx.newline.join([f"({head}", f"{step}({keyword}", f"{step})", ")"]))


def ensure_collection(tx: Transaction) -> None:
    """Add an empty drive collection if the plan has none."""
    if tx.reread().collection is None:
        insert_definition(tx, "collection", empty_form(tx, "RDC life (goal ())", "drives"))


def ensure_list_of_clauses(tx: Transaction, guard: Address) -> None:
    """Make sure that there is a `(trigger (...))` or `(goal (...))`, with its clauses in one list."""
    owner = tx.find_live(guard.parent or guard, *GUARDED)
    node, text = owner.node, tx.text
    if owner.guard is None:
        heads = (node.name, node.vars, node.timeout) if owner.kind == "competence" else (node.label,)
        at = max(head.span.end for head in heads if head)
        nils = nil_spans_after(text, at)
        if owner.kind == "competence" and not node.timeout and nils:
            at = nils.pop(0)[1]
        start, end = nils[0] if nils else (at, at)
        tx.replace(start, end, ("" if nils else " ") + f"({guard.kind} ())")
        return
    old = tx.find_live(guard).node
    inside = list(tokens(text, old.span.start, old.span.end))[2:-1]
    start, end = (inside[0].start(), inside[-1].end()) if inside else (0, 0)
    one_list = text.startswith("(", start) and form_end(text, start) == end
    if one_list and all(start < clause.entry.start < end for clause in tx.find_live(guard).children):
        return
    comments = owner.entry.layer.comments_in(old.span.start, old.span.end)
    kept = "".join(comment.text + tx.newline + indentation(text, old.span.start) for comment in comments)
    clauses = (on_one_line(text[one.span.start : one.span.end]) for one in old.conditions)
    listed = " ".join(one if one.startswith("(") else f"({one})" for one in clauses)
    tx.replace_node(old, f"({guard.kind} ({kept}{listed}))")


def nil_spans_after(text: str, at: int) -> list[tuple[int, int]]:
    """The start and end of each `nil` that follows `at`, in the place of an optional part."""
    found = []
    for token in tokens(text, at, len(text)):
        if token[0].lower() != "nil":
            break
        found.append(token.span())
    return found


def ungrouped_fragment(tx: Transaction, item: Item, kind: Kind) -> Fragment:
    """An item's text, without its group's brackets but with their comments, as an item of `kind`."""
    slot = own_slot(item)
    fragment = tx.fragment_at(slot)
    # A drive has `once` and a period where an element has retries, and none means anything to the other.
    extras = [getattr(item.node, name, None) for name in ("once", "period", "retries") if kind != item.kind]
    for last in sorted(filter(None, extras), key=lambda node: -node.span.start):
        start, end = last.span.start - slot.start, last.span.end - slot.start
        kept = fragment.body[:start].rstrip(" \t")
        kept = fragment.body[:start] if kept[-1] in "\r\n~" else kept
        fragment = replace(fragment, body=kept + fragment.body[end:])
    if item.kind == "clause" and not fragment.unmuted().body.startswith("("):
        bracketed = replace(fragment.unmuted(), body=f"({fragment.unmuted().body})")
        fragment = bracketed.muted() if fragment.mark else bracketed
    if item.group and item.group_size == 1:
        group, stop = rank_slot(item), trailer_end(tx.text, slot)
        comments = item.group.layer.comments_in(group.top, trailer_end(tx.text, group))
        strays = [comment.text for comment in comments if not slot.top <= comment.span.start < stop]
        if strays:
            notes = tx.newline.join([*strays, fragment.notes_at("")])
            fragment = replace(fragment, notes=notes)
    return fragment.with_standard_mark()
