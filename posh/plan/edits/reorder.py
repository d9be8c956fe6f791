"""Moves and duplicates items. An item's note and comments go with it."""

from dataclasses import replace

from posh.plan.edits.core.addresses import DEFINITIONS, MEMBERS, Address, Place
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.scope import validate_same_scope
from posh.plan.edits.core.slots import Slot, own_slot, rank_slot, whole_slot
from posh.plan.edits.core.transaction import Edit, Transaction, siblings
from posh.plan.edits.errors import EditError
from posh.plan.edits.insert import InsertionPoint, compatible_kinds, insert, resolve, ungrouped_fragment
from posh.plan.edits.references import fresh_name
from posh.plan.edits.remove import detachable, placeholders_for
from posh.plan.edits.text.fragments import Fragment
from posh.plan.model import Plan


def move(plan: Plan, address: Address, place: Place) -> Edit:
    """Move an item to any place. A drive may become an element, without its period or `once`, or the reverse.

    A `$name` in it must mean the same there.
    """
    tx = Transaction(plan)
    item = detachable(tx, address)
    if place.anchor == address and (item.group_size == 1 or place.where not in ("before", "after")):
        if place.where in ("first", "last"):
            raise EditError("nothing can be moved into itself")
        return Transaction(plan).commit(address)
    point = resolve(tx, place, item.kind)
    if _is_already_there(tx.find(address), point):
        return Transaction(plan).commit(address)
    grouped = item.kind in MEMBERS and item.group_size == 1 and not point.joining and point.kind == item.kind
    item = detachable(tx, address, even_alone=not grouped)
    point = resolve(tx, place, item.kind)
    if point.parent:
        validate_same_scope(item, point.parent)
    source, target = whole_slot(item), point.slot
    fragment = (
        tx.fragment_at(source).with_standard_mark() if grouped else ungrouped_fragment(tx, item, point.kind)
    )
    left = placeholders_for(item) if point.parent is not item.parent else []
    anchor = point.anchor or point.parent
    if target and target.layout == "group" and target.start <= source.start < target.end:
        start, shift = insert(tx, point, fragment)
        source = source.shifted(shift)
    elif anchor and anchor.entry.start < source.start:
        tx.rewrite(source, left)
        return tx.commit_at(insert(tx, point, fragment, grouped)[0], *compatible_kinds(item.kind))
    else:
        start, _ = insert(tx, point, fragment, grouped)
    length = len(tx.text)
    tx.rewrite(source, left)
    if source.start < start:
        start += len(tx.text) - length
    return tx.commit_at(start, *compatible_kinds(item.kind))


def _is_already_there(item: Item, point: InsertionPoint) -> bool:
    if point.anchor is None or point.parent is not item.parent:
        return False
    side = 1 if point.before else -1
    if point.joining:
        among = siblings(item)
        return point.anchor.rank == item.rank and among.index(point.anchor) == among.index(item) + side
    return item.group_size == 1 and point.anchor.rank in (item.rank, item.rank + side)


def move_up(plan: Plan, address: Address) -> Edit:
    """Move an item above one sibling or whole group, or out of its own group. At the top nothing changes."""
    return _step(plan, address, -1)


def move_down(plan: Plan, address: Address) -> Edit:
    """The same as `move_up`, downwards."""
    return _step(plan, address, 1)


def _neighbour(plan: Plan, item: Item, side: int) -> Item | None:
    among = siblings(item) or outline(plan)
    index = among.index(item) + side
    return among[index] if 0 <= index < len(among) else None


def _step(plan: Plan, address: Address, side: int) -> Edit:
    tx = Transaction(plan)
    item = detachable(tx, address)
    other = _neighbour(tx.plan, item, side)
    if other and other.rank == item.rank:
        return _swap(tx, item, own_slot(item), own_slot(other))
    if item.group_size > 1:
        return move(plan, address, Place(address, "before" if side < 0 else "after"))
    return _swap(tx, item, rank_slot(item), rank_slot(other)) if other else Transaction(plan).commit(address)


def _swap(tx: Transaction, item: Item, own: Slot, other: Slot) -> Edit:
    first, second = sorted((own, other), key=lambda slot: slot.start)
    upper, lower = tx.fragment_at(first).with_standard_mark(), tx.fragment_at(second).with_standard_mark()
    below = tx.rewrite(second, [upper])[0] - len(tx.text)
    above = tx.rewrite(first, [lower])[0]
    return tx.commit_at(above if own is second else below + len(tx.text), item.kind)


def join_group(plan: Plan, address: Address, below: bool = False) -> Edit:
    """Move an item into the priority group above its own, or below. If there is none, nothing changes."""
    tx = Transaction(plan)
    item = tx.find(address, *MEMBERS)
    others = [other for other in siblings(item) if other.rank == item.rank + (1 if below else -1)]
    if not others:
        return tx.commit(address)
    place = Place(others[0].address, "join-before") if below else Place(others[-1].address, "join-after")
    return move(plan, address, place)


def leave_group(plan: Plan, address: Address) -> Edit:
    """Give an item a priority group of its own: above the old one if it was first, and otherwise below."""
    item = Transaction(plan).find(address, *MEMBERS)
    above = _neighbour(plan, item, -1)
    return move(plan, address, Place(address, "after" if above and above.rank == item.rank else "before"))


def duplicate(plan: Plan, address: Address) -> Edit:
    """Insert a copy just after an item, in its group if it shares one, with a new name or label."""
    tx = Transaction(plan)
    item = detachable(tx, address)
    slot = whole_slot(item)
    fragment = tx.fragment_at(slot)
    if item.kind == "use":
        raise EditError("a plan needs to use a file only once")
    if item.kind == "constant":
        span = item.node.variable.span
        fragment = _renamed(fragment, slot, span.start, span.end, fresh_name(plan, f"${address.name}"))
    elif item.kind in (*MEMBERS, *DEFINITIONS):
        name = item.node.label if item.group else item.node.name
        fragment = _renamed(fragment, slot, name.span.start, name.span.end, fresh_name(plan, name.text))
    elif item.kind == "clause":
        fragment = ungrouped_fragment(tx, item, "clause")
    point = InsertionPoint(item.kind, item.parent, item, joining=item.group_size > 1)
    return tx.commit_at(insert(tx, point, fragment.with_standard_mark(), grouped=True)[0], item.kind)


def _renamed(fragment: Fragment, slot: Slot, start: int, end: int, name: str) -> Fragment:
    return replace(
        fragment, body=fragment.body[: start - slot.start] + name + fragment.body[end - slot.start :]
    )
