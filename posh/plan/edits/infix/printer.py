"""Shows the model's nodes as they are typed. The parser reads each text back with the same meaning."""

from posh.plan.edits.infix.lexer import OPERATORS
from posh.plan.model import Call, Compound, Condition, Definition, Guard, Name, Step, Value, Var, Variable
from posh.plan.notation import spell
from posh.plan.traversal import conditions_of, vars_of
from posh.values import Scalar, spell_value


def show_guard(guard: Guard | None) -> str:
    """A trigger or a goal, as in `gas >= 50 and (night or not busy)`."""
    clauses = conditions_of(guard)
    return " and ".join(
        f"({show_clause(clause)})" if clauses[1:] and _operator(clause) == "or" else show_clause(clause)
        for clause in clauses
    )


def show_clause(clause: Step) -> str:
    """A clause, or a step of a pattern. `(busy 0 =)`, which is how version 1 negates, is `not busy`."""
    if isinstance(clause, Condition) and not clause.sense.arguments:
        sense = _sense(clause.sense)
        if show_literally(clause) == f"{sense} == 0":
            return f"not {sense}"
    return _nested(clause) if _operator(clause) == "and" else show_literally(clause)


def show_literally(step: Step) -> str:
    """The same as `show_clause`, but `not` always stands for `(not ...)`. Equal texts mean equal tests."""
    if isinstance(step, Name):
        return _sense(step)
    if isinstance(step, Condition):
        return _sense(step.sense) + (f" {step.symbol} {show_operand(step.value)}" if step.value else "")
    first, *others = step.operands
    if step.operator == "not":
        return (
            f"not ({show_literally(first)})"
            if isinstance(first, Condition) and first.value
            else f"not {_nested(first)}"
        )
    return f" {step.operator} ".join(map(_nested, step.operands)) if others else show_literally(first)


def _operator(step: Step) -> str | None:
    """The `and` or `or` that joins the parts of a condition, if one does."""
    if not isinstance(step, Compound) or step.operator == "not":
        return None
    return step.operator if step.operands[1:] else _operator(step.operands[0])


def _nested(step: Step) -> str:
    return f"({show_literally(step)})" if _operator(step) else show_literally(step)


def _sense(name: Name) -> str:
    arguments = spell(name).removeprefix(name.text)
    return (f"`{name.text}`" if name.text.lower() in OPERATORS else name.text) + arguments


def show_operand(operand: Value | Variable | Call) -> str:
    """What a sense is compared with: a value, a `$name`, or another sense, which always has brackets."""
    if isinstance(operand, Call):
        return _sense(operand) + ("" if operand.arguments else "()")
    return show_value(operand.value) if isinstance(operand, Value) else spell(operand)


def show_value(value: Scalar) -> str:
    """A value that a sense is compared with. There, 70.0 is the same as 70."""
    if isinstance(value, str):
        return f'"{value}"' if value.lower() in OPERATORS else spell_value(value)
    return spell_value(value).removesuffix(".0")


def show_parameters(definition: Definition) -> str:
    """A definition's parameters, as in `$kind, $n=12`."""
    return ", ".join(map(show_parameter, vars_of(definition)))


def show_parameter(var: Var) -> str:
    """One parameter, with any default."""
    return spell(var.variable) + (f"={spell(var.default)}" if var.default else "")
