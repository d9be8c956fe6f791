"""Goes through the parts of a plan: its guards, conditions, calls and values."""

from collections.abc import Iterable, Iterator
from typing import Literal

from posh.plan.model import (
    ActionPattern,
    Compound,
    Condition,
    Definition,
    Expression,
    Guard,
    Name,
    Owner,
    Plan,
    Step,
    Value,
    Var,
    Variable,
)


def name_in(step: Condition | Name) -> Name:
    """The name of a condition's sense, or the step itself if it is a bare name."""
    return step.sense if isinstance(step, Condition) else step


def conditions_of(guard: Guard | None) -> tuple[Expression, ...]:
    """A guard's conditions, or none if there is no guard."""
    return guard.conditions if guard else ()


def vars_of(definition: Definition) -> tuple[Var, ...]:
    """A definition's parameters."""
    return definition.vars.members if definition.vars else ()


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """These steps or conditions, and all the conditions within them, in the order of the text."""
    for step in steps:
        yield step
        if isinstance(step, Compound):
            yield from walk(step.operands)


def leaves(steps: Iterable[Step]) -> Iterator[Condition]:
    """The simple conditions among or within these steps or conditions, in the order of the text."""
    return (step for step in walk(steps) if isinstance(step, Condition))


def steps_in(owner: Owner) -> Iterator[Step]:
    """A pattern's steps, or else the owner's goal, triggers and targets, in the order of the text."""
    if isinstance(owner, ActionPattern):
        yield from owner.steps
        return
    yield from conditions_of(owner.goal)
    for group in owner.groups:
        for member in group.members:
            yield from conditions_of(member.trigger)
            yield member.target


def calls_in(steps: Iterable[Step]) -> Iterator[Name]:
    """Every sense, action and definition that these name, with brackets or without."""
    for step in walk(steps):
        if not isinstance(step, Compound):
            yield from step.senses if isinstance(step, Condition) else (step,)


def operands_in(steps: Iterable[Step]) -> Iterator[Value | Variable]:
    """Every value and variable that these pass as an argument or compare a sense with."""
    for step in steps:
        if isinstance(step, Compound):
            yield from operands_in(step.operands)
            continue
        for call in step.senses if isinstance(step, Condition) else (step,):
            for argument in call.arguments:
                yield argument.value
        if isinstance(step, Condition) and isinstance(step.value, (Value, Variable)):
            yield step.value


def owners_in(plan: Plan) -> tuple[Owner, ...]:
    """A plan's own definitions, and then its drive collection."""
    return (*plan.definitions, plan.collection) if plan.collection else plan.definitions


def guards_of(owner: Owner) -> Iterator[tuple[Literal["goal", "trigger"], Guard]]:
    """The goal and the triggers of a definition or the collection, each after its keyword."""
    if isinstance(owner, ActionPattern):
        return
    if owner.goal:
        yield "goal", owner.goal
    for group in owner.groups:
        yield from (("trigger", member.trigger) for member in group.members if member.trigger)


def conditions_in(plan: Plan) -> Iterator[Condition]:
    """Every simple condition of a plan's own text, in its guards and its patterns."""
    return leaves(step for owner in owners_in(plan) for step in steps_in(owner))
