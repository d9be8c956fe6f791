"""Expansion: writes out a plan's constants, parameters and used definitions.

The result is an ordinary plan, in which each distinct call of a pattern or competence is a definition of its
own. The checks, the engine, `why` and the diagram all read that one, so they cannot disagree about a call.
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from posh.plan.arguments import definition_signature, pair_arguments
from posh.plan.model import (
    Call,
    Collection,
    Competence,
    Compound,
    Condition,
    Definition,
    Drive,
    Element,
    Guard,
    Name,
    Node,
    Plan,
    Step,
    Value,
    Variable,
)
from posh.plan.notation import spell
from posh.plan.structure import constants_of, definition_in, definitions_of
from posh.plan.traversal import vars_of

# Calls that pass their parameters on in other orders can multiply with every line of a small file.
MAX_INSTANCES = 10_000
MAX_EXPANDED_CHARACTERS = 1_000_000

Operand = Value | Variable
_Scope = Mapping[str, Operand]
_Node = TypeVar("_Node", bound=Node)
_Step = TypeVar("_Step", bound=Step)
_Owner = TypeVar("_Owner", Competence, Collection)


@dataclass(frozen=True, slots=True)
class Instance:
    """One distinct call of a definition: the definition as it is written, and its parameters' values."""

    written: Definition
    values: Mapping[str, Operand]


@dataclass(frozen=True, slots=True)
class Expansion:
    """A plan with its calls written out.

    The definitions of `plan` are the keys of `instances`. One with parameters is named for its call, as in
    `keep(zergling, 40)`, and whatever calls it is a bare name with that text. Each variable is replaced by
    the `Value` node that it stands for, and every other node keeps its span. A variable stays only if it is
    unknown, or is a parameter of a definition that nothing calls. `overflow` is the call that passed a
    limit, if one did.
    """

    plan: Plan
    instances: Mapping[Definition, Instance]
    origins: Mapping[Node, Node] = field(default_factory=dict, repr=False)
    overflow: Name | None = None

    def written(self, node: _Node) -> _Node:
        """Return the node of the text that a node of the expanded plan came from, which may be itself."""
        return cast(_Node, self.origins.get(node, node))


_EXPANSIONS: WeakKeyDictionary[Plan, Expansion] = WeakKeyDictionary()


def expand(plan: Plan) -> Expansion:
    """Return a plan's expansion, with the same nodes each time. A version 1 plan expands to itself."""
    if plan.version < 2:
        return Expansion(plan, {definition: Instance(definition, {}) for definition in plan.definitions})
    return _EXPANSIONS.get(plan) or _EXPANSIONS.setdefault(plan, _Expander(plan).expansion())


class _Expander:
    """Makes the instances that a plan's drives and its own definitions lead to."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._definitions = definitions_of(plan)
        self._signatures = {one: definition_signature(one) for one in self._definitions.values()}
        self._constants: _Scope = {name: constant.value for name, constant in constants_of(plan).items()}
        self._names: dict[tuple[object, ...], str] = {}
        self._waiting: deque[tuple[str, Instance]] = deque()
        self._instances: dict[Definition, Instance] = {}
        self._origins: dict[Node, Node] = {}
        self._count = self._characters = 0
        self._overflow: Name | None = None

    def expansion(self) -> Expansion:
        plan = self._plan
        collection = plan.collection and self._owner(plan.collection, {})
        own = [one for one in plan.definitions if one in self._signatures]
        called = self._finish()
        # What no drive reaches is expanded too, so that it can be checked and drawn.
        for definition in sorted(own, key=lambda one: bool(vars_of(one))):
            if definition not in called:
                self._instance(definition, definition.name, {})
                called |= self._finish()
        ordered = sorted(self._instances, key=lambda one: (one.span.file, one.span.start))
        expanded = replace(
            plan, definitions=tuple(ordered), collection=collection, constants=(), uses=(), imported=()
        )
        return Expansion(expanded, self._instances, self._origins, self._overflow)

    def _finish(self) -> set[Definition]:
        """Write out the waiting instances and those that they lead to, and return their definitions."""
        done = set()
        while self._waiting and not self._overflow:
            name, instance = self._waiting.popleft()
            written = instance.written
            definition = self._definition(written, instance.values)
            if written.vars:
                definition = self._changed(definition, name=self._changed(written.name, text=name), vars=None)
            self._instances[definition] = instance
            done.add(written)
        return done

    def _instance(self, definition: Definition, call: Name, scope: _Scope) -> str:
        """Return the name of the instance that a call makes, and see that it is written out."""
        given = {
            formal.name: self._operand(argument.value, scope)
            for argument, formal in pair_arguments(call, self._signatures[definition])
            if formal
        }
        values = {
            var.variable.name: given.get(var.variable.name)
            or (self._operand(var.default, {}) if var.default else var.variable)
            for var in vars_of(definition)
        }
        # The types tell 1 from 1.0 and true.
        alike = (
            (type(one.value), one.value) if isinstance(one, Value) else one.name for one in values.values()
        )
        if (key := (definition, *alike)) not in self._names:
            name = definition.name.text
            if values:
                name += f"({', '.join(map(spell, values.values()))})"
                self._count += 1
                self._characters += len(name) + definition.span.end - definition.span.start
                if self._count > MAX_INSTANCES or self._characters > MAX_EXPANDED_CHARACTERS:
                    self._overflow = self._overflow or call
            self._names[key] = name
            self._waiting.append((name, Instance(definition, values)))
        return self._names[key]

    def _definition(self, definition: Definition, scope: _Scope) -> Definition:
        if isinstance(definition, Competence):
            return self._owner(definition, scope)
        steps = tuple(
            self._target(step, definition_in(definition, step, self._definitions), scope)
            if isinstance(step, Name)
            else self._step(step, scope)
            for step in definition.steps
        )
        return self._changed(definition, steps=steps)

    def _owner(self, owner: _Owner, scope: _Scope) -> _Owner:
        groups = tuple(
            self._changed(group, members=tuple(self._member(member, scope) for member in group.members))
            for group in owner.groups
        )
        return self._changed(owner, goal=self._guard(owner.goal, scope), groups=groups)

    def _member(self, member: Drive | Element, scope: _Scope) -> Drive | Element:
        target = self._target(member.target, self._definitions.get(member.target.text), scope)
        return self._changed(member, trigger=self._guard(member.trigger, scope), target=target)

    def _guard(self, guard: Guard | None, scope: _Scope) -> Guard | None:
        if guard is None:
            return None
        return self._changed(guard, conditions=tuple(self._step(one, scope) for one in guard.conditions))

    def _target(self, call: Name, definition: Definition | None, scope: _Scope) -> Name:
        if definition is None or self._overflow:
            return self._step(call, scope)
        name = self._instance(definition, call, scope)
        if name == call.text:
            return call
        self._origins[instance := Name(call.span, name)] = call
        return instance

    def _step(self, step: _Step, scope: _Scope) -> _Step:
        if type(step) is Name:
            return step
        changes: dict[str, object] = {}
        if isinstance(step, Compound):
            changes["operands"] = tuple(self._step(one, scope) for one in step.operands)
        elif isinstance(step, Call):
            changes["given"] = tuple(
                self._changed(one, value=self._operand(one.value, scope)) for one in step.given
            )
        elif isinstance(step, Condition):
            changes["sense"] = self._step(step.sense, scope)
            if isinstance(other := step.value, Call | Variable):
                changes["value"] = (
                    self._step(other, scope) if isinstance(other, Call) else self._operand(other, scope)
                )
        return self._changed(step, **changes)

    def _operand(self, operand: Operand, scope: _Scope) -> Operand:
        if isinstance(operand, Value):
            return operand
        return scope.get(operand.name) or self._constants.get(operand.name, operand)

    def _changed(self, node: _Node, **changes: Any) -> _Node:
        """Return the node with these fields, or the very node if it already has them."""
        for name, value in changes.items():
            if getattr(node, name) != value:
                changed = replace(node, **changes)
                self._origins[changed] = self._origins.get(node, node)
                return changed
        return node
