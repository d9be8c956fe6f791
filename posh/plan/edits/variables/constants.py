"""Adds, sets, renames and removes constants. A name may be given with its `$` or without."""

from posh.diagnostics import quoted
from posh.plan.edits.core.addresses import Address
from posh.plan.edits.core.imports import offered_by
from posh.plan.edits.core.items import items_at
from posh.plan.edits.core.slots import own_slot
from posh.plan.edits.core.transaction import Edit, Transaction
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.parser import parse_value, parse_variable
from posh.plan.edits.insert import insert_definition
from posh.plan.edits.references import find_uses, rename, validate_not_defined
from posh.plan.edits.remove import delete
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.patches import Patch
from posh.plan.model import Plan
from posh.plan.notation import spell
from posh.plan.structure import constants_of
from posh.plan.traversal import leaves


def add_constant(plan: Plan, name: str, value: str) -> Edit:
    """Add a constant with a typed value. It takes the place of any of that name in a used file."""
    tx, name = Transaction(plan), parse_variable(name)
    validate_not_defined(plan, f"${name}")
    return tx.commit(insert_constant(tx, name, spell(parse_value(value))))


def insert_constant(tx: Transaction, name: str, written: str) -> Address:
    """Insert `(const $name written)`, and return its address."""
    tx.raise_version()
    insert_definition(tx, "constant", Fragment(f"(const ${name} {written})"))
    return Address("constant", name)


def set_constant(plan: Plan, name: str, value: str) -> Edit:
    """Give a constant a typed value. That of a used file is set in this plan, and the file is left alone."""
    tx, name, written = Transaction(plan), parse_variable(name), spell(parse_value(value))
    old = constants_of(plan).get(name)
    if old in plan.imported:
        return tx.commit(None if written == spell(old.value) else insert_constant(tx, name, written))
    item = tx.find(Address("constant", name))
    if written != spell(item.node.value):
        tx.replace_node(item.node.value, written)
    return tx.commit(item.address)


def rename_constant(plan: Plan, old: str, new: str) -> Edit:
    """Rename a constant and its uses."""
    return rename(plan, f"${parse_variable(old)}", new)


def remove_constant(plan: Plan, name: str) -> Edit:
    """Remove a constant, and write its value wherever it is used.

    If it sets a constant of a used file, its uses stay, and go back to that file's value.
    """
    tx, name = Transaction(plan), parse_variable(name)
    if (other := constants_of(plan).get(name)) in plan.imported:
        raise EditError(
            f"{quoted(f'${name}')} comes from {quoted(other.span.file)}, so it cannot be removed here"
        )
    item = tx.find(Address("constant", name))
    if item.muted or name in constants_of(offered_by(plan, plan.uses)):
        return delete(plan, item.address)
    patches = []
    for use in find_uses(plan, f"${name}"):
        patches.append(Patch(use.span.start, use.span.end, spell(item.node.value)))
        *_, holder = items_at(plan, use.span.start)
        for test in leaves(holder.steps):
            start, end = test.span.start, test.span.end
            # Without brackets, a word would be read as a second sense.
            if test.value and test.value.span == use.span and plan.text[start] != "(":
                patches += [Patch(start, start, "("), Patch(end, end, ")")]
    tx.apply(patches)
    tx.rewrite(own_slot(tx.find(item.address)), [])
    return tx.commit(None)
