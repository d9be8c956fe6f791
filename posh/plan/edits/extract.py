"""Extracts drives or elements into a new competence, and leaves one that leads to it."""

from collections.abc import Sequence
from itertools import groupby

from posh.plan.edits.add import TIME_OUT, member_fragment
from posh.plan.edits.core.addresses import MEMBERS, Address, Place
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.slots import Slot, own_slot, rank_slot
from posh.plan.edits.core.transaction import Edit, EditError, Transaction, siblings
from posh.plan.edits.infix import parse_period, show_clause, show_period
from posh.plan.edits.insert import (
    empty_form,
    in_group,
    insert,
    insert_definition,
    resolve,
    ungrouped_fragment,
)
from posh.plan.edits.references import validate_not_called, validate_not_defined
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.validation import validate_name
from posh.plan.model import Plan, conditions_of
from posh.plan.reader import parse_plan


def extract_competence(plan: Plan, addresses: Sequence[Address], name: str) -> Edit:
    """Make a competence of neighbouring drives or elements, with their groups, triggers and comments.

    The one left in their place is selected. Its trigger is the clauses that all of theirs share, so it may
    hold when none of theirs does: a trigger cannot say 'or'.
    """
    tx, name = Transaction(plan), validate_name(name)
    validate_not_defined(plan, name)
    validate_not_called(plan, name)
    for address in addresses:
        tx.find(address, *MEMBERS)
        tx.split_muted_group(address, even_alone=True)
    items = sorted({tx.find(address) for address in addresses}, key=lambda item: item.entry.start)
    if not items:
        raise EditError("select the drives or elements that are to make the competence")
    first = siblings(items[0]).index(items[0])
    if list(siblings(items[0])[first : first + len(items)]) != items:
        raise EditError("a competence can only be made of drives or elements that are next to each other")
    caller = _calling_member(tx, [item for item in items if not item.muted], name)
    competence = _competence(tx, items, name)
    slots = _slots(items)
    if slots[0].layout == "group":
        caller = in_group(tx, caller, items[0])
    for slot in reversed(slots[1:]):
        tx.rewrite(slot, [])
    selected = tx.commit_at(tx.rewrite(slots[0], [caller])[0], *MEMBERS).selected
    insert_definition(tx, "competence", competence)
    return tx.commit(selected)


def _calling_member(tx: Transaction, live: Sequence[Item], name: str) -> Fragment:
    periods = {show_period(getattr(item.node, "period", None)) for item in live}
    if len(periods) > 1:
        raise EditError("elements have no periods, so first give these drives the same one")
    period = parse_period(periods.pop()) if periods else None
    triggers = [[show_clause(clause) for clause in conditions_of(item.node.trigger)] for item in live] or [[]]
    shared = [clause for clause in triggers[0] if all(clause in trigger for trigger in triggers)]
    return member_fragment(tx, name, name, " and ".join(shared), period.lap if period else "")


def _competence(tx: Transaction, items: Sequence[Item], name: str) -> Fragment:
    """The new competence's text. It is built in a plan of its own, which is quick to parse again."""
    empty = empty_form(tx, f"C {name} {TIME_OUT} (goal ())", "elements")
    scratch = Transaction(parse_plan(f"({tx.newline}{empty.body}{tx.newline})"))
    for before, item in zip((None, *items), items, strict=False):
        place = Place(Address("competence", name))
        if before and before.rank == item.rank:
            place = Place(scratch.find(place.anchor).children[-1].address, "join-after")
        insert(scratch, resolve(scratch, place, "element"), ungrouped_fragment(tx, item, "element"))
    competence = outline(scratch.reread())[0]
    return scratch.fragment_at(own_slot(competence))


def _slots(items: Sequence[Item]) -> list[Slot]:
    slots: list[Slot] = []
    for _, rank in groupby(items, key=lambda item: item.rank):
        members = list(rank)
        whole = len(members) == members[0].group_size
        slots += [rank_slot(members[0])] if whole else map(own_slot, members)
    return slots
