"""Moving and duplicating. An item's note and comments go with it."""

from dataclasses import replace

from posh.plan.edits.core.addresses import Address, Place
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.slots import Slot, own_slot, rank_slot, whole_slot
from posh.plan.edits.core.transaction import Edit, EditError, Transaction, siblings
from posh.plan.edits.insert import DEFINITIONS, MEMBERS, Spot, family, lift_alone, put, resolve
from posh.plan.edits.references import fresh_name
from posh.plan.edits.remove import loosened, what_is_left
from posh.plan.edits.text.fragments import Fragment
from posh.plan.model import Plan


def move(plan: Plan, address: Address, place: Place) -> Edit:
    """To any place, in another parent too. A drive may become an element, less its period, and back."""
    draft = Transaction(plan)
    item = loosened(draft, address)
    if place.anchor == address and (item.group_size == 1 or place.where not in ("before", "after")):
        if place.where in ("first", "last"):
            raise EditError("nothing can be moved into itself")
        return Transaction(plan).done(address)
    spot = resolve(draft, place, item.kind)
    if _is_already_there(draft.find(address), spot):
        return Transaction(plan).done(address)
    grouped = item.kind in MEMBERS and item.group_size == 1 and not spot.joining and spot.kind == item.kind
    item = loosened(draft, address, even_alone=not grouped)
    spot = resolve(draft, place, item.kind)
    source, target = whole_slot(item), spot.slot
    chunk = draft.lift(source).with_our_mark() if grouped else lift_alone(draft, item, spot.kind)
    left = what_is_left(item) if spot.parent is not item.parent else []
    anchor = spot.anchor or spot.parent
    if target and target.layout == "group" and target.start <= source.start < target.end:
        start, shift = put(draft, spot, chunk)
        source = source.shifted(shift)
    elif anchor and anchor.entry.start < source.start:
        draft.rewrite(source, left)
        return draft.done_at(put(draft, spot, chunk, grouped)[0], *family(item.kind))
    else:
        start, _ = put(draft, spot, chunk, grouped)
    length = len(draft.text)
    draft.rewrite(source, left)
    return draft.done_at(start + (len(draft.text) - length) * (source.start < start), *family(item.kind))


def _is_already_there(item: Item, spot: Spot) -> bool:
    if spot.anchor is None or spot.parent is not item.parent:
        return False
    side = 1 if spot.before else -1
    if spot.joining:
        among = siblings(item)
        return spot.anchor.rank == item.rank and among.index(spot.anchor) == among.index(item) + side
    return item.group_size == 1 and spot.anchor.rank in (item.rank, item.rank + side)


def move_up(plan: Plan, address: Address) -> Edit:
    """Past one sibling or whole rank; from the edge of a group, out of it. At the top nothing changes."""
    return _step(plan, address, -1)


def move_down(plan: Plan, address: Address) -> Edit:
    return _step(plan, address, 1)


def _neighbour(plan: Plan, item: Item, side: int) -> Item | None:
    among = siblings(item) or outline(plan)
    index = among.index(item) + side
    return among[index] if 0 <= index < len(among) else None


def _step(plan: Plan, address: Address, side: int) -> Edit:
    draft = Transaction(plan)
    item = loosened(draft, address)
    other = _neighbour(draft.plan, item, side)
    if other and other.rank == item.rank:
        return _swap(draft, item, own_slot(item), own_slot(other))
    if item.group_size > 1:
        return move(plan, address, Place(address, "before" if side < 0 else "after"))
    return _swap(draft, item, rank_slot(item), rank_slot(other)) if other else Transaction(plan).done(address)


def _swap(draft: Transaction, item: Item, own: Slot, other: Slot) -> Edit:
    first, second = sorted((own, other), key=lambda slot: slot.start)
    upper, lower = draft.lift(first).with_our_mark(), draft.lift(second).with_our_mark()
    below = draft.rewrite(second, [upper])[0] - len(draft.text)
    above = draft.rewrite(first, [lower])[0]
    return draft.done_at(above if own is second else below + len(draft.text), item.kind)


def join_group(plan: Plan, address: Address, below: bool = False) -> Edit:
    """Share the rank above its own, or the one below. If there is none, nothing changes."""
    draft = Transaction(plan)
    item = draft.find(address, *MEMBERS)
    others = [other for other in siblings(item) if other.rank == item.rank + (1 if below else -1)]
    if not others:
        return draft.done(address)
    place = Place(others[0].address, "join-before") if below else Place(others[-1].address, "join-after")
    return move(plan, address, place)


def leave_group(plan: Plan, address: Address) -> Edit:
    """Take a rank of its own: above the group if it leads the group, and otherwise below."""
    item = Transaction(plan).find(address, *MEMBERS)
    above = _neighbour(plan, item, -1)
    return move(plan, address, Place(address, "after" if above and above.rank == item.rank else "before"))


def duplicate(plan: Plan, address: Address) -> Edit:
    """The copy goes just after it, in its group if it shares one, with a fresh name or label."""
    draft = Transaction(plan)
    item = loosened(draft, address)
    slot = whole_slot(item)
    chunk = draft.lift(slot)
    if item.kind in (*MEMBERS, *DEFINITIONS):
        name = item.node.label if item.group else item.node.name
        chunk = _renamed(chunk, slot, name.span.start, name.span.end, fresh_name(plan, name.text))
    elif item.kind == "clause":
        chunk = lift_alone(draft, item, "clause")
    spot = Spot(item.kind, item.parent, item, joining=item.group_size > 1)
    return draft.done_at(put(draft, spot, chunk.with_our_mark(), grouped=True)[0], item.kind)


def _renamed(chunk: Fragment, slot: Slot, start: int, end: int, name: str) -> Fragment:
    return replace(chunk, body=chunk.body[: start - slot.start] + name + chunk.body[end - slot.start :])
