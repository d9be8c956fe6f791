"""Writes values, calls and conditions in one standard spelling, whatever their layout in the plan."""

from collections.abc import Hashable

from posh.plan.model import (
    Call,
    Competence,
    Compound,
    Condition,
    Definition,
    Guard,
    Name,
    Step,
    Value,
    Variable,
)
from posh.plan.traversal import conditions_of, vars_of
from posh.values import spell_value


def spell(node: Step | Value | Variable) -> str:
    """A node in the plan's own notation: `make(drone, n=$n)`, or `(or (a) (b 2 >))`."""
    match node:
        case Value():
            return spell_value(node.value)
        case Variable():
            return f"${node.name}"
        case Name() if node.arguments:
            given = (
                (f"{one.keyword.text}=" if one.keyword else "") + spell(one.value) for one in node.arguments
            )
            return f"{node.text}({', '.join(given)})"
        case Name():
            return node.text
        case Compound():
            return f"({' '.join([node.operator, *map(spell, node.operands)])})"
        case Condition():
            test = f" {_operand(node.value)} {node.symbol}" if node.value else ""
            return f"({spell(node.sense)}{test})"


def spell_infix(node: Step) -> str:
    """A node as one would say it: `a or (b > 2 and not c)`."""
    if isinstance(node, Compound):
        parts = [
            f"({spell_infix(one)})"
            if isinstance(one, Compound) and one.operator != "not"
            else spell_infix(one)
            for one in node.operands
        ]
        return f"not {''.join(parts)}" if node.operator == "not" else f" {node.operator} ".join(parts)
    if isinstance(node, Name):
        return spell(node)
    return f"{spell(node.sense)} {node.symbol} {_operand(node.value)}" if node.value else spell(node.sense)


def _operand(node: Value | Variable | Call) -> str:
    # Without its brackets, a sense would read as a word.
    return f"{node.text}()" if isinstance(node, Call) and not node.arguments else spell(node)


def step_key(step: Step) -> Hashable:
    """A key that is equal for two steps or conditions that do the same, however they are spelt."""
    if isinstance(step, Compound):
        return step.operator, *map(step_key, step.operands)
    if isinstance(step, Name):
        return spell(step)
    if isinstance(step.value, Value):
        return (spell(step.sense),), step.symbol, (step.value.value,)
    return (spell(step.sense),), step.symbol, step.value and spell(step.value)


def guard_key(guard: Guard | None) -> Hashable:
    """A key that is equal for two triggers or goals that make the same tests in the same order."""
    return tuple(map(step_key, conditions_of(guard)))


def definition_key(definition: Definition) -> Hashable:
    """A key for all that bears on how a definition runs, so not its layout, labels, notes or time-out."""
    parameters = tuple((var.variable.name, var.default and spell(var.default)) for var in vars_of(definition))
    if isinstance(definition, Competence):
        elements = tuple(
            (guard_key(one.trigger), spell(one.target), one.limit) for one in definition.elements
        )
        return "competence", parameters, guard_key(definition.goal), elements
    return "pattern", parameters, tuple(map(step_key, definition.steps))
