"""Deletes, mutes and unmutes items.

A collection or a competence may be left empty: the plan loads, with a warning. A pattern may not, so the
built-in action `idle` takes the place of its last step. Whatever led to a removed definition is left as it
is, and the checks report it. A plan with an unknown constant does not load, so one that is in use must stay.
"""

import re
from dataclasses import replace

from posh.diagnostics import quoted
from posh.plan.edits.core.addresses import GUARDS, LISTED, Address
from posh.plan.edits.core.commented_out import INSTEAD
from posh.plan.edits.core.imports import offered_by
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.slots import Slot, own_slot, whole_slot
from posh.plan.edits.core.transaction import Edit, Transaction, describe, siblings
from posh.plan.edits.errors import EditError
from posh.plan.edits.guards import set_guard
from posh.plan.edits.insert import ensure_list_of_clauses
from posh.plan.edits.references import find_uses
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import margin
from posh.plan.model import Call, Condition, Plan, Value
from posh.plan.structure import constants_of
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
    _validate_not_needed(plan, item)
    item = detachable(tx, address)
    if is_last_step(item) and address.name == "idle":
        raise EditError("a pattern needs at least one step; delete the pattern instead")
    index = (siblings(item) or outline(tx.plan)).index(item)
    tx.rewrite(whole_slot(item), placeholders_for(item))
    tx.reread()
    rest = tx.find(address.parent).children if address.parent else outline(tx.plan)
    return tx.commit(rest[min(index, len(rest) - 1)].address if rest else address.parent)


def _validate_not_needed(plan: Plan, item: Item) -> None:
    """Raise EditError if the plan uses a constant that it has only by this item, a constant or a use."""
    if item.kind not in ("constant", "use") or item.muted:
        return
    others = offered_by(plan, [use for use in plan.uses if use is not item.node])
    kept = {*constants_of(others), *(one.variable.name for one in plan.constants if one is not item.node)}
    for name in sorted(constants_of(plan).keys() - kept):
        if use := next((use for use in find_uses(plan, f"${name}") if not use.muted), None):
            raise EditError(
                f"line {use.span.line} needs the constant {quoted(f'${name}')}; change that first"
            )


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
    _validate_not_needed(plan, item)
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
    value = rest[0].value if len(rest) == 1 and isinstance(rest[0], Condition) else None
    return isinstance(value, Call) or (isinstance(value, Value) and not isinstance(value.value, int | float))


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
