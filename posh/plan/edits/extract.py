"""Extracts drives or elements into a new competence, and leaves one that leads to it."""

from collections.abc import Sequence
from itertools import groupby

from posh.diagnostics import quoted
from posh.plan.edits.add import TIME_OUT, member_fragment
from posh.plan.edits.core.addresses import MEMBERS, Address, Place
from posh.plan.edits.core.items import Item, outline
from posh.plan.edits.core.scope import parameters_used
from posh.plan.edits.core.slots import Slot, own_slot, rank_slot
from posh.plan.edits.core.transaction import Edit, Transaction, siblings
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.periods import parse_period, show_period
from posh.plan.edits.infix.printer import show_literally
from posh.plan.edits.infix.validation import validate_name
from posh.plan.edits.insert import (
    empty_form,
    in_group,
    insert,
    insert_definition,
    resolve,
    ungrouped_fragment,
)
from posh.plan.edits.references import validate_unused
from posh.plan.edits.text.fragments import Fragment
from posh.plan.model import Compound, Expression, Plan
from posh.plan.reader import parse_plan
from posh.plan.traversal import conditions_of


def extract_competence(plan: Plan, addresses: Sequence[Address], name: str) -> Edit:
    """Make a competence of neighbouring drives or elements, with their groups, triggers and comments.

    The one left in their place is selected, and passes on any parameters that they use. Its trigger holds
    when one of theirs does. Version 1 has no `or`, so there it is only the clauses that they all share.
    """
    tx, name = Transaction(plan), validate_name(name)
    validate_unused(plan, name)
    for address in addresses:
        tx.find(address, *MEMBERS)
        tx.split_muted_group(address, even_alone=True)
    items = sorted({tx.find(address) for address in addresses}, key=lambda item: item.entry.start)
    if not items:
        raise EditError("select the drives or elements that are to make the competence")
    first = siblings(items[0]).index(items[0])
    if list(siblings(items[0])[first : first + len(items)]) != items:
        raise EditError("a competence can only be made of drives or elements that are next to each other")
    if once := next((item for item in items if getattr(item.node, "once", None)), None):
        raise EditError(
            f"an element cannot run only once, so first take 'once' off {quoted(once.address.name)}"
        )
    passed = ", ".join(f"${parameter}" for parameter in parameters_used(items))
    caller = _calling_member(tx, [item for item in items if not item.muted], name, passed and f"({passed})")
    competence = _competence(tx, items, name, passed and f" vars({passed})")
    slots = _slots(items)
    if slots[0].layout == "group":
        caller = in_group(tx, caller, items[0])
    for slot in reversed(slots[1:]):
        tx.rewrite(slot, [])
    selected = tx.address_at(tx.rewrite(slots[0], [caller])[0], *MEMBERS)
    insert_definition(tx, "competence", competence)
    return tx.commit(selected)


def _calling_member(tx: Transaction, live: Sequence[Item], name: str, arguments: str) -> Fragment:
    periods = {show_period(getattr(item.node, "period", None)) for item in live}
    if len(periods) > 1:
        raise EditError("elements have no periods, so first give these drives the same one")
    period = parse_period(periods.pop()) if periods else None
    triggers = [conditions_of(item.node.trigger) for item in live]
    trigger = _any_of(triggers, exactly=tx.plan.version > 1) if triggers else []
    return member_fragment(tx, name, name + arguments, trigger, period.lap if period else "")


def _any_of(triggers: Sequence[Sequence[Expression]], exactly: bool) -> list[Expression]:
    """The clauses that the triggers share, and then, to hold `exactly` when one does, an `or` of the rest."""
    shared = set.intersection(*({show_literally(clause) for clause in trigger} for trigger in triggers))
    rests = [tuple(one for one in trigger if show_literally(one) not in shared) for trigger in triggers]
    clauses = [clause for clause in triggers[0] if show_literally(clause) in shared]
    if exactly and all(rests):
        branches = [Compound(rest[0].span, "and", rest) if rest[1:] else rest[0] for rest in rests]
        clauses.append(Compound(branches[0].span, "or", tuple(branches)))
    return clauses


def _competence(tx: Transaction, items: Sequence[Item], name: str, parameters: str) -> Fragment:
    """The new competence's text. It is built in a plan of its own, which is quick to parse again."""
    empty = empty_form(tx, f"C {name}{parameters} {TIME_OUT} (goal ())", "elements")
    scratch = Transaction(parse_plan(tx.newline.join([f"; lap: {tx.plan.version}", "(", empty.body, ")"])))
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
