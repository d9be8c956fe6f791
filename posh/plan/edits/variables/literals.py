"""Turns a value that is written in place, such as a threshold or an argument, into a constant."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from posh.diagnostics import quoted
from posh.plan.edits.core.addresses import DEFINITIONS
from posh.plan.edits.core.items import Item, outline, walk
from posh.plan.edits.core.scope import operands_of
from posh.plan.edits.core.transaction import Edit, Transaction
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.parser import parse_variable
from posh.plan.edits.infix.printer import show_operand
from posh.plan.edits.references import fresh_name, validate_not_hidden, validate_unused
from posh.plan.edits.text.patches import replacement
from posh.plan.edits.variables.constants import insert_constant
from posh.plan.model import Name, Plan, Value
from posh.plan.notation import spell
from posh.plan.structure import constants_of
from posh.plan.syntax.literals import is_name
from posh.plan.traversal import calls_in, leaves, vars_of


class _Literal(NamedTuple):
    """A value in an item. Those with one `role` are for the same sense, or the same argument of a call."""

    item: Item
    value: Value
    role: Hashable
    title: str  # a name for what it measures


def literals_in(item: Item) -> tuple[Value, ...]:
    """The values that an item and its trigger or goal compare with, pass or have as defaults, in order."""
    parts = [
        item,
        *walk(item.children if item.kind in ("trigger", "goal") else [item.guard] if item.guard else []),
    ]
    values = (one for part in parts if not part.muted for one in operands_of(part) if isinstance(one, Value))
    return tuple(sorted(values, key=lambda one: one.span.start))


def equal_literals(plan: Plan, value: Value) -> tuple[Value, ...]:
    """The other values that equal this one, and are for the same sense or the same argument."""
    literals = list(_literals(plan))
    others = _chosen(literals, value, equal_too=True)[1:]
    return tuple(literals[at].value for at in others)


def suggest_constant_name(plan: Plan, value: Value) -> str:
    """A `$name` for a value, after what it measures, that the plan does not have yet."""
    literals = list(_literals(plan))
    return fresh_name(plan, f"${literals[_chosen(literals, value)[0]].title}")


def make_constant(plan: Plan, value: Value, name: str, equal_too: bool = False) -> Edit:
    """Put a constant in the place of one of the plan's values, and with `equal_too` of its `equal_literals`.

    The constant is added, unless the plan already has one of that name with that value.
    """
    tx, name, literals = Transaction(plan), parse_variable(name), list(_literals(plan))
    chosen = _chosen(literals, value, equal_too)
    addresses = [literals[at].item.address for at in chosen]
    validate_not_hidden(plan, f"${name}", (address for address in addresses if address.parent))
    existing = constants_of(plan).get(name)
    if existing and show_operand(existing.value) != show_operand(value):
        raise EditError(
            f"there is already a constant called {quoted(f'${name}')}, which is {spell(existing.value)}"
        )
    if not existing:
        validate_unused(plan, f"${name}")
        insert_constant(tx, name, plan.text[value.span.start : value.span.end])
    moved = list(_literals(tx.reread()))
    tx.apply(replacement(tx.text, moved[at].value.span, f"${name}") for at in chosen)
    return tx.commit(addresses[0])


def _chosen(literals: list[_Literal], value: Value, equal_too: bool = False) -> list[int]:
    """The index of a value among the literals, and then with `equal_too` those of its equals."""
    own = next((at for at, one in enumerate(literals) if one.value.span == value.span), None)
    if own is None:
        raise EditError("only a value that this plan compares with or passes can become a constant")
    key = literals[own].role, show_operand(value)
    equal = (at for at, one in enumerate(literals) if (one.role, show_operand(one.value)) == key)
    return [own, *(at for at in equal if equal_too and at != own)]


def _literals(plan: Plan) -> Iterator[_Literal]:
    for item in walk(outline(plan)):
        if not item.muted:
            for value, role, title in _roles(item):
                if isinstance(value, Value):
                    yield _Literal(item, value, role, title)


def _roles(item: Item) -> Iterator[tuple[object, Hashable, str]]:
    if item.kind in DEFINITIONS:
        for var in vars_of(item.node):
            yield var.default, var, f"{item.address.name}_{var.variable.name}"
    for test in leaves(item.steps):
        yield test.value, spell(test.sense), _title(test.sense)
    for call in calls_in(item.steps):
        for position, argument in enumerate(call.arguments):
            keyword = argument.keyword and argument.keyword.text
            # The 6 of `make(zergling, 6)` has nothing to do with that of `make(drone, 6)`.
            others = tuple(
                spell(one.value) for one in call.arguments if one is not argument and _word(one.value)
            )
            title = f"{call.text}_{keyword}" if keyword else _title(call, argument.value)
            yield argument.value, (call.text, keyword or position, others), title


def _title(call: Name, but: object = None) -> str:
    """A name made of a call's own and the words among its arguments, such as `count_zergling`."""
    return "_".join(
        filter(None, [call.text, *(_word(one.value) for one in call.arguments if one.value is not but)])
    )


def _word(operand: object) -> str:
    word = operand.value if isinstance(operand, Value) else None
    return word if isinstance(word, str) and is_name(word) else ""
