"""The `$names` that can be used at a place in a plan, and the checks of typed text against that place."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from posh.diagnostics import Report, did_you_mean, quoted
from posh.plan.arguments import check_call, definition_signature
from posh.plan.edits.core.addresses import DEFINITIONS, Address
from posh.plan.edits.core.items import Item, locate, walk
from posh.plan.edits.core.transaction import Transaction
from posh.plan.edits.core.versions import is_new_form, operators_among
from posh.plan.edits.errors import EditError, first_error
from posh.plan.model import Compound, Condition, Name, Plan, Step, Value, Variable
from posh.plan.muted import MutedNames
from posh.plan.structure import constants_of, definitions_of
from posh.plan.traversal import operands_in, vars_of
from posh.source import Source


def parameters_of(item: Item | None) -> tuple[str, ...]:
    """The names of the parameters of the definition that an item is in, or is."""
    if item is None or item.root.kind not in DEFINITIONS:
        return ()
    return tuple(var.variable.name for var in vars_of(item.root.node))


def variables_at(plan: Plan, address: Address) -> tuple[str, ...]:
    """The `$names` that can be used in an item: its definition's parameters, and then the constants."""
    names = (*parameters_of(locate(plan, address.root)), *sorted(constants_of(plan)))
    return tuple(f"${name}" for name in dict.fromkeys(names))


def operands_of(item: Item) -> list[Value | Variable]:
    """The values and `$names` that an item has by itself, apart from its parts. Defaults count."""
    if item.kind in DEFINITIONS:
        return [var.default for var in vars_of(item.node) if var.default]
    return list(operands_in(item.steps))


def variables_within(item: Item) -> Iterator[tuple[Item, Variable, bool]]:
    """Each `$name` within an item: the part that has it, its node, and whether it is a parameter."""
    parameters = parameters_of(item)
    for part in walk([item]):
        for operand in operands_of(part):
            if isinstance(operand, Variable):
                yield part, operand, part.parent is not None and operand.name in parameters


def parameters_used(items: Sequence[Item]) -> list[str]:
    """The parameters that these items use, in their definition's order."""
    used = {one.name for item in items for _, one, is_parameter in variables_within(item) if is_parameter}
    return [name for name in parameters_of(items[0]) if name in used]


def validate_same_scope(item: Item, destination: Item) -> None:
    """Raise EditError unless the item's parameters are the destination's too, and its constants are not."""
    there = parameters_of(destination)
    where = (
        "among the drives"
        if destination.root.kind == "collection"
        else f"in {quoted(destination.root.address.name)}"
    )
    for _, variable, is_parameter in variables_within(item):
        name = quoted(f"${variable.name}")
        if is_parameter and variable.name not in there:
            owner = quoted(item.root.address.name)
            raise EditError(
                f"this uses {name}, a parameter of {owner}, and there is no such parameter {where}"
            )
        if not is_parameter and variable.name in there:
            raise EditError(f"this uses the constant {name}, but {where} that name means a parameter")


def validate_variables(plan: Plan, operands: Sequence[Value | Variable], known: Sequence[str]) -> None:
    """Raise EditError, with its column, for a typed `$name` that is not among those `known`."""
    for variable in operands:
        if isinstance(variable, Variable) and (name := f"${variable.name}") not in known:
            if MutedNames(plan).problem(name):
                raise EditError(
                    f"the constant {quoted(name)} is muted; unmute it first", variable.span.column
                )
            advice = did_you_mean(name, known) or "add the constant first"
            raise EditError(
                f"there is no constant or parameter {quoted(name)}; {advice}", variable.span.column
            )


def accept(tx: Transaction, steps: Sequence[Step], address: Address) -> Sequence[Step]:
    """Check typed steps or clauses for use in an item, and return them as they are to be written.

    A version 1 plan stays in version 1 if that can say them, and is raised otherwise.
    """
    plan = tx.reread()
    validate_variables(plan, list(operands_in(steps)), variables_at(plan, address))
    if plan.version == 1:
        plain = [one for step in steps for one in _in_version_1(step)]
        if not any(map(is_new_form, plain)):
            return plain
        tx.raise_version()
    for name in operators_among(steps):
        raise EditError(
            f"in version 2, {quoted(name.text)} is a word of the language, and cannot be a name",
            name.span.column,
        )
    return steps


def _in_version_1(step: Step) -> Iterator[Step]:
    """The clauses that say the same without `(and ...)` or `(not sense)`, as far as any can."""
    if not isinstance(step, Compound):
        yield step
    elif step.operator == "and":
        for operand in step.operands:
            yield from _in_version_1(operand)
    elif step.operator == "not" and isinstance(test := step.operands[0], Condition) and test.value is None:
        yield replace(test, value=Value(test.span, 0))
    else:
        yield step


def validate_call(plan: Plan, step: Step, text: str, own_name: str = "") -> None:
    """Raise EditError, with a column in `text`, if a typed call does not fit the definition that it names.

    A pattern's `own_name` means the action among its steps.
    """
    if isinstance(step, Name) and step.text != own_name and (called := definitions_of(plan).get(step.text)):
        report = Report(Source(text, plan.file))
        check_call(step, definition_signature(called), report, "error")
        if error := first_error(report.diagnostics):
            raise EditError(error, report.diagnostics[0].column)
