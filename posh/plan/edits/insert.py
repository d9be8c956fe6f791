"""Turns a Place into a spot in the text, and sets chunks down there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from posh.plan.edits.core.addresses import COLLECTION, Address, Kind, Place
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.slots import Slot, is_spaced, own_slot, rank_slot, stop_of
from posh.plan.edits.core.transaction import EditError, Transaction, describe
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import form_end, indent_step, indentation, line_after, starts_line, tokens
from posh.plan.model import Node

MEMBERS: tuple[Kind, ...] = ("drive", "element")
DEFINITIONS: tuple[Kind, ...] = ("competence", "pattern")
GUARDS: tuple[Kind, ...] = ("trigger", "goal")
GUARDED: tuple[Kind, ...] = ("collection", "competence", *MEMBERS)
LISTED: tuple[Kind, ...] = (*MEMBERS, *DEFINITIONS, "step", "clause")
_HOLDS: dict[Kind, Kind] = {
    "collection": "drive",
    "competence": "element",
    "pattern": "step",
    "trigger": "clause",
    "goal": "clause",
}


@dataclass(frozen=True, slots=True)
class Spot:
    """Beside `anchor`, or else in the empty list of `parent`. `kind` is what an item there would be."""

    kind: Kind
    parent: Item | None
    anchor: Item | None
    before: bool = False
    joining: bool = False

    @property
    def slot(self) -> Slot | None:
        return (own_slot if self.joining else rank_slot)(self.anchor) if self.anchor else None


def family(kind: Kind) -> tuple[Kind, ...]:
    """The kinds that can stand where this one does."""
    return next((kinds for kinds in (MEMBERS, (*DEFINITIONS, "collection")) if kind in kinds), (kind,))


def resolve(draft: Transaction, place: Place, kind: Kind) -> Spot:
    """The spot for an item of this kind. Any list that it needs is made first, and the draft read again."""
    address, where = place.anchor, place.where
    if kind == "clause" and address.kind in GUARDED:
        address, where = address.guard, "first" if where == "first" else "last"
    inside = where in ("first", "last")
    there = _HOLDS.get(address.kind) if inside else address.kind
    if there is None or there not in family(kind):
        raise EditError(f"no {kind} can go {'into' if inside else 'beside'} the {describe(address)}")
    if kind == "clause":
        guard = address if inside else address.parent
        ensure_list_of_clauses(draft, guard or address)
    if not inside:
        joining = where.startswith("join") and kind in MEMBERS
        anchor = draft.separate(address, even_alone=True) if joining else draft.find(address)
        return Spot(there, anchor.parent, anchor, where.endswith("before"), joining)
    if address == COLLECTION:
        ensure_collection(draft)
    parent = draft.live(address)
    if parent.kind == "competence" and parent.node.body is None:
        last = _last_before(parent.node.span.start, parent.node.span.end - 1, draft, parent.node.note)
        draft.replace(last, last, " (elements)")
        parent = draft.live(address)
    children = parent.children
    return Spot(
        there, parent, children[0 if where == "first" else -1] if children else None, where == "first"
    )


def _last_before(start: int, end: int, draft: Transaction, node: Node | None) -> int:
    return list(tokens(draft.text, start, node.span.start if node else end))[-1].end()


def put(draft: Transaction, spot: Spot, chunk: Fragment, grouped: bool = False) -> tuple[int, int]:
    """Set a chunk down; `grouped` if it has a group's brackets already.

    Returns where it starts, and how far its anchor has moved.
    """
    slot = spot.slot
    if spot.kind in MEMBERS and not spot.joining and not grouped:
        chunk = in_group(draft, chunk, spot.anchor)
    if slot is None:
        return _fill(draft, spot, chunk), 0
    chunks = [chunk, draft.lift(slot)] if spot.before else [draft.lift(slot), chunk]
    starts = draft.rewrite(slot, chunks, is_spaced(draft.text, slot, spot.before))
    new, old = starts if spot.before else reversed(starts)
    return new, old - slot.start


def in_group(draft: Transaction, chunk: Fragment, neighbour: Item | None) -> Fragment:
    if neighbour is None:
        return chunk.in_group("", "")
    like = draft.lift(rank_slot(neighbour)).unmuted()
    return chunk.in_group(like.body, like.margin)


def _fill(draft: Transaction, spot: Spot, chunk: Fragment) -> int:
    """Give a list its first item."""
    text, owner = draft.text, spot.parent.node if spot.parent else None
    if spot.kind == "clause" and owner:
        at = list(tokens(text, owner.span.start, owner.span.end))[2].end()
        slot = Slot(at, at, at, at, "inline")
        return draft.rewrite(slot, [replace(chunk, trailer=chunk.trailer + draft.lift(slot).trailer)])[0]
    span = owner.body if owner else draft.plan.span
    outer = indentation(text, span.start)
    closing = span.end - 1
    if not starts_line(text, closing):
        draft.replace(closing, closing, draft.newline + outer)
    at = list(tokens(text, span.start, closing))[-1].end()
    at += len(line_after(draft.text, at))
    lead = draft.newline * (2 if not owner and draft.plan.documentation else 1) + outer + indent_step(text)
    draft.replace(at, at, lead)
    at += len(lead)
    return draft.rewrite(Slot(at, at, at, at, "group"), [chunk])[0]


def put_definitions(draft: Transaction, new: Sequence[tuple[Kind, Fragment]]) -> None:
    """Patterns go before competences, and those before the collection, as Java ABODE has them."""
    for kind in ("pattern", "competence", "collection"):
        chunks = [chunk for its_kind, chunk in new if its_kind == kind]
        if chunks and not outline(draft.reread()):
            _fill(draft, Spot("collection", None, None), chunks.pop(0))
        if not chunks:
            continue
        items = outline(draft.reread())
        alike = [item for item in items if item.kind == kind]
        later = [] if alike else [item for item in items if kind == "pattern" or item.kind == "collection"]
        slot = own_slot(later[0] if later else (alike or items)[-1])
        chunks.insert(len(chunks) if later else 0, draft.lift(slot))
        draft.rewrite(slot, chunks, is_spaced(draft.text, slot, bool(later)))


def put_definition(draft: Transaction, kind: Kind, chunk: Fragment) -> None:
    put_definitions(draft, [(kind, chunk)])


def form_of_lines(draft: Transaction, head: str, keyword: str) -> Fragment:
    """A competence or a collection with an empty list."""
    step = indent_step(draft.text)
    return Fragment(draft.newline.join([f"({head}", f"{step}({keyword}", f"{step})", ")"]))


def ensure_collection(draft: Transaction) -> None:
    if draft.reread().collection is None:
        put_definition(draft, "collection", form_of_lines(draft, "RDC life (goal ())", "drives"))


def ensure_list_of_clauses(draft: Transaction, guard: Address) -> None:
    """Make sure that there is a `(trigger (...))` or `(goal (...))`, with its clauses in one list."""
    owner = draft.live(guard.parent or guard, *GUARDED)
    node, text = owner.node, draft.text
    if owner.guard is None:
        at = (getattr(node, "timeout", None) or getattr(node, "label", None) or node.name).span.end
        nils = nils_after(text, at)
        if owner.kind == "competence" and not node.timeout and nils:
            at = nils.pop(0)[1]
        start, end = nils[0] if nils else (at, at)
        draft.replace(start, end, ("" if nils else " ") + f"({guard.kind} ())")
        return
    old = draft.live(guard).node
    inside = list(tokens(text, old.span.start, old.span.end))[2:-1]
    start, end = (inside[0].start(), inside[-1].end()) if inside else (0, 0)
    one_list = text.startswith("(", start) and form_end(text, start) == end
    if one_list and all(start < clause.entry.start < end for clause in draft.live(guard).children):
        return
    comments = owner.entry.layer.comments_in(old.span.start, old.span.end)
    kept = "".join(comment.text + draft.newline + indentation(text, old.span.start) for comment in comments)
    clauses = (" ".join(token[0] for token in tokens(text, c.span.start, c.span.end)) for c in old.conditions)
    draft.retype(old, f"({guard.kind} ({kept}{' '.join('(' + c.strip('( )') + ')' for c in clauses)}))")


def nils_after(text: str, at: int) -> list[tuple[int, int]]:
    """The `nil`s that stand next, in the place of optional parts."""
    found = []
    for token in tokens(text, at, len(text)):
        if token[0].lower() != "nil":
            break
        found.append(token.span())
    return found


def lift_alone(draft: Transaction, item: Item, kind: Kind) -> Fragment:
    """An item with no group's brackets but all of their comments, fit to be an item of `kind`."""
    slot = own_slot(item)
    chunk = draft.lift(slot)
    last = getattr(item.node, "period", None) or getattr(item.node, "retries", None)
    if last and kind != item.kind:
        # A drive has a period where an element has retries, and neither means anything to the other.
        start, end = last.span.start - slot.start, last.span.end - slot.start
        kept = chunk.body[:start].rstrip(" \t")
        chunk = replace(chunk, body=(chunk.body[:start] if kept[-1] in "\r\n~" else kept) + chunk.body[end:])
    if item.kind == "clause" and not chunk.unmuted().body.startswith("("):
        bracketed = replace(chunk.unmuted(), body=f"({chunk.unmuted().body})")
        chunk = bracketed.muted() if chunk.mark else bracketed
    if item.group and item.group_size == 1:
        group, stop = rank_slot(item), stop_of(draft.text, slot)
        comments = item.group.layer.comments_in(group.top, stop_of(draft.text, group))
        strays = [comment.text for comment in comments if not slot.top <= comment.span.start < stop]
        if strays:
            notes = draft.newline.join([*strays, chunk.notes_at("")])
            chunk = replace(chunk, notes=notes)
    return chunk.with_our_mark()
