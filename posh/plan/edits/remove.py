"""Deletes, mutes and unmutes items.

A collection or a competence may be left empty: the plan loads, with a warning. A pattern may not, so the
built-in action `idle` takes the place of its last step. Whatever led to a removed definition is left as it
is, and shows as an unknown name.
"""

import re
from dataclasses import replace

from posh.plan.edits.core.addresses import GUARDS, LISTED, Address
from posh.plan.edits.core.commented_out import INSTEAD
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.slots import Slot, own_slot, whole_slot
from posh.plan.edits.core.transaction import Edit, EditError, Transaction, describe, siblings
from posh.plan.edits.guards import set_guard
from posh.plan.edits.insert import ensure_list_of_clauses
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import margin
from posh.plan.model import Plan
from posh.source import Span

_PLACEHOLDER = re.compile(re.escape(INSTEAD) + r"\s+idle(?![^\s();#])")


def delete(plan: Plan, address: Address) -> Edit:
    """Delete an item with its note and its comments. A trigger or a goal is emptied."""
    tx = Transaction(plan)
    item = tx.find(address, *LISTED, *GUARDS)
    if item.kind in GUARDS:
        if not item.muted:
            return replace(set_guard(plan, address, ""), selected=address.parent)
        tx.replace(item.entry.start, _live_guard(item).start, "")
        return tx.commit(address.parent)
    item = detachable(tx, address)
    if is_last_step(item) and address.name == "idle":
        raise EditError("a pattern needs at least one step; delete the pattern instead")
    index = (siblings(item) or outline(tx.plan)).index(item)
    tx.rewrite(whole_slot(item), placeholders_for(item))
    tx.reread()
    rest = tx.find(address.parent).children if address.parent else outline(tx.plan)
    return tx.commit(rest[min(index, len(rest) - 1)].address if rest else address.parent)


def detachable(tx: Transaction, address: Address, even_alone: bool = False) -> Item:
    """Find an item, first changing the text so that it can leave its list with no effect on the rest."""
    tx.find(address, *LISTED)
    if address.kind == "clause" and address.parent:
        ensure_list_of_clauses(tx, address.parent)
    return tx.split_muted_group(address, even_alone)


def is_last_step(item: Item) -> bool:
    """Whether an item is the only live step of its pattern."""
    return item.kind == "step" and [step for step in siblings(item) if not step.muted] == [item]


def placeholders_for(item: Item) -> list[Fragment]:
    """What must take an item's place if it leaves: `idle` for a pattern's last step, or else nothing."""
    return [Fragment("idle")] if is_last_step(item) else []


def mute(plan: Plan, address: Address) -> Edit:
    """Comment an item out. A muted trigger always holds, and a muted goal never does."""
    tx = Transaction(plan)
    item = tx.find(address, *LISTED, *GUARDS)
    if item.muted:
        return tx.commit(address)
    if item.kind in GUARDS:
        if not item.node.conditions:
            raise EditError(f"this {item.kind} has no clauses to mute")
        _mute_with_placeholder(tx, own_slot(item), f"({item.kind} ())")
    elif is_last_step(item):
        _mute_with_placeholder(tx, own_slot(item), "idle")
    else:
        # Left alone in `(trigger (colour red) (x))`, the first clause would be read as a list of two senses.
        if item.kind != "clause" or _leaves_lone_word(item):
            item = detachable(tx, address)
        slot = whole_slot(item)
        tx.rewrite(slot, [tx.fragment_at(slot).muted()])
    edit = tx.commit_at(item.entry.start, item.kind)
    if edit.selected is None or not tx.find(edit.selected).muted:
        raise EditError(f"the {describe(address)} is laid out so that it could not be unmuted; tidy it first")
    return edit


def _leaves_lone_word(item: Item) -> bool:
    rest = [other.node for other in siblings(item) if other is not item and not other.muted]
    return len(rest) == 1 and bool(rest[0].value) and not isinstance(rest[0].value.value, int | float)


def _mute_with_placeholder(tx: Transaction, slot: Slot, placeholder: str) -> None:
    muted = tx.fragment_at(slot).muted().body
    tx.replace(slot.start, slot.end, muted + INSTEAD + tx.newline + margin(tx.text, slot.start) + placeholder)


def unmute(plan: Plan, address: Address) -> Edit:
    """Restore a muted item. Straight after `mute`, this gives back the same bytes."""
    tx = Transaction(plan)
    if not tx.find(address).muted:
        return tx.commit(address)
    item = tx.split_muted_group(address, even_alone=bool(tx.find(address).entry.block))
    slot = own_slot(item) if item.entry.block else whole_slot(item)
    fragment = tx.fragment_at(slot).unmuted()
    if item.kind in GUARDS:
        tx.replace(slot.start, _live_guard(item).end, fragment.body)
    elif item.kind == "step" and (placeholder := _PLACEHOLDER.match(tx.text, slot.end)):
        tx.replace(slot.start, placeholder.end(), fragment.body)
    else:
        tx.rewrite(slot, [fragment])
    return tx.commit(address if address.parent else replace(address, nth=0))


def _live_guard(muted: Item) -> Span:
    """The empty trigger or goal that stands in for a muted one."""
    span: Span = getattr(muted.parent and muted.parent.node, muted.kind).span
    return span
