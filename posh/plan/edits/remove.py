"""Deleting and muting.

A collection or a competence may be left empty: the plan loads, with a warning. A pattern may not, so the
built-in action `idle` takes the place of its last step. Whatever led to a removed definition is left as it
is, and shows as an unknown name.
"""

import re
from dataclasses import replace

from posh.plan.edits.core.addresses import Address
from posh.plan.edits.core.commented_out import INSTEAD
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.slots import Slot, own_slot, whole_slot
from posh.plan.edits.core.transaction import Edit, EditError, Transaction, describe, siblings
from posh.plan.edits.guards import set_guard
from posh.plan.edits.insert import GUARDS, LISTED, ensure_list_of_clauses
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import margin
from posh.plan.model import Plan
from posh.source import Span

_STAND_IN = re.compile(re.escape(INSTEAD) + r"\s+idle(?![^\s();#])")


def delete(plan: Plan, address: Address) -> Edit:
    """With its note and its comments. A trigger or a goal is emptied."""
    draft = Transaction(plan)
    item = draft.find(address, *LISTED, *GUARDS)
    if item.kind in GUARDS:
        if not item.muted:
            return replace(set_guard(plan, address, ""), selected=address.parent)
        draft.replace(item.entry.start, _live_guard(item).start, "")
        return draft.done(address.parent)
    item = loosened(draft, address)
    if is_last_step(item) and address.name == "idle":
        raise EditError("a pattern needs at least one step; delete the pattern instead")
    index = (siblings(item) or outline(draft.plan)).index(item)
    draft.rewrite(whole_slot(item), what_is_left(item))
    draft.reread()
    rest = draft.find(address.parent).children if address.parent else outline(draft.plan)
    return draft.done(rest[min(index, len(rest) - 1)].address if rest else address.parent)


def loosened(draft: Transaction, address: Address, even_alone: bool = False) -> Item:
    """An item that can be taken out of its list with no effect on its neighbours."""
    draft.find(address, *LISTED)
    if address.kind == "clause" and address.parent:
        ensure_list_of_clauses(draft, address.parent)
    return draft.separate(address, even_alone)


def is_last_step(item: Item) -> bool:
    return item.kind == "step" and [step for step in siblings(item) if not step.muted] == [item]


def what_is_left(item: Item) -> list[Fragment]:
    return [Fragment("idle")] if is_last_step(item) else []


def mute(plan: Plan, address: Address) -> Edit:
    """Turn it into a comment. A muted trigger always holds, and a muted goal never does."""
    draft = Transaction(plan)
    item = draft.find(address, *LISTED, *GUARDS)
    if item.muted:
        return draft.done(address)
    if item.kind in GUARDS:
        if not item.node.conditions:
            raise EditError(f"this {item.kind} has no clauses to mute")
        _mute_with_stand_in(draft, own_slot(item), f"({item.kind} ())")
    elif is_last_step(item):
        _mute_with_stand_in(draft, own_slot(item), "idle")
    else:
        # Left alone in `(trigger (colour red) (x))`, the first clause would be read as a list of two senses.
        if item.kind != "clause" or _leaves_lone_word(item):
            item = loosened(draft, address)
        slot = whole_slot(item)
        draft.rewrite(slot, [draft.lift(slot).muted()])
    edit = draft.done_at(item.entry.start, item.kind)
    if edit.selected is None or not draft.find(edit.selected).muted:
        raise EditError(f"the {describe(address)} is laid out so that it could not be unmuted; tidy it first")
    return edit


def _leaves_lone_word(item: Item) -> bool:
    rest = [other.node for other in siblings(item) if other is not item and not other.muted]
    return len(rest) == 1 and bool(rest[0].value) and not isinstance(rest[0].value.value, int | float)


def _mute_with_stand_in(draft: Transaction, slot: Slot, stand_in: str) -> None:
    muted = draft.lift(slot).muted().body
    draft.replace(
        slot.start, slot.end, muted + INSTEAD + draft.newline + margin(draft.text, slot.start) + stand_in
    )


def unmute(plan: Plan, address: Address) -> Edit:
    """Straight after `mute`, this gives back the same bytes."""
    draft = Transaction(plan)
    if not draft.find(address).muted:
        return draft.done(address)
    item = draft.separate(address, even_alone=bool(draft.find(address).entry.block))
    slot = own_slot(item) if item.entry.block else whole_slot(item)
    chunk = draft.lift(slot).unmuted()
    if item.kind in GUARDS:
        draft.replace(slot.start, _live_guard(item).end, chunk.body)
    elif item.kind == "step" and (stand_in := _STAND_IN.match(draft.text, slot.end)):
        draft.replace(slot.start, stand_in.end(), chunk.body)
    else:
        draft.rewrite(slot, [chunk])
    return draft.done(address if address.parent else replace(address, nth=0))


def _live_guard(muted: Item) -> Span:
    """The empty trigger or goal that stands in for a muted one."""
    span: Span = getattr(muted.parent and muted.parent.node, muted.kind).span
    return span
