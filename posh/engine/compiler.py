"""Turns a plan into a program: a function that chooses a drive, and a table of the steps that drives take."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from graphlib import TopologicalSorter
from types import CodeType
from typing import NamedTuple

from posh.diagnostics import Diagnostic, PlanError, Report, has_errors, in_order
from posh.engine.codegen import CallSite, CodeWriter
from posh.engine.events import LogSchema
from posh.library.primitive import Kind
from posh.plan.model import (
    ActionPattern,
    Collection,
    Competence,
    Condition,
    Definition,
    Drive,
    Name,
    Plan,
    conditions_of,
)
from posh.plan.resolver import Scope, Vocabulary, check_names
from posh.plan.structure import definition_in, nesting_of, reachable

# As a drive's pointer, or as the result of a step: at, or back to, the drive's root.
ROOT = -1


class ProgramStep(NamedTuple):
    """One place that a drive's pointer can be at.

    A competence has no `following`: its function answers with the next pointer. The function of any other
    step answers whether to go on to `following`. `entered` is a pattern's code in the observers' log.
    """

    function: str
    following: int | None
    definition: Definition | None
    place: int
    entered: int | None = None


@dataclass(frozen=True, slots=True)
class Program:
    """A compiled plan, which all of its agents share. `roots` has the first step of each drive."""

    plan: Plan
    collection: Collection
    warnings: tuple[Diagnostic, ...]
    functions: tuple[CodeType, ...]
    constants: Mapping[str, object]
    primitives: Mapping[tuple[Kind, str], str]
    sites: Mapping[int, CallSite]
    steps: tuple[ProgramStep, ...]
    roots: tuple[int, ...]
    schema: LogSchema
    equals: Mapping[int, str]  # by a drive's number, the function that tries it among its equals


@lru_cache(maxsize=32)
def compile_plan(plan: Plan, vocabulary: Vocabulary, observed: bool) -> Program:
    """Compile a plan, with logging if `observed`. Raises PlanError if a drive can reach an unknown name."""
    report = Report(plan.source)
    check_names(plan, vocabulary, report)
    warnings = [found for found in plan.warnings if found.code != "no-collection"]
    if plan.collection is None:
        message = "the plan has no drive collection, so an agent cannot run it"
        report.error(plan.span, "no-collection", message, "add (RDC life (drives ...))")
    diagnostics = in_order([*warnings, *report.diagnostics])
    if plan.collection is None or has_errors(diagnostics):
        raise PlanError(diagnostics)

    writer = CodeWriter(observed=observed)
    compiler = _Compiler(plan, Scope(plan, vocabulary), writer)
    roots = compiler.collection(plan.collection)
    module = compile("\n".join(writer.lines), f"<compiled {plan.file!r}>", "exec")
    return Program(
        plan,
        plan.collection,
        tuple(diagnostics),
        tuple(code for code in module.co_consts if isinstance(code, CodeType)),
        writer.constants,
        writer.primitives,
        writer.sites,
        tuple(compiler.steps),
        roots,
        LogSchema(plan, tuple(writer.slots), tuple(writer.codes)),
        compiler.equals,
    )


class _Compiler:
    """Writes the functions of one plan, and lays out its steps.

    Each `while True` that it writes runs once: it is there so that `break` can mean "try the next".
    """

    def __init__(self, plan: Plan, scope: Scope, writer: CodeWriter) -> None:
        self._scope = scope
        self._out = writer
        self._functions = 0
        self.equals: dict[int, str] = {}
        in_use = reachable(plan)
        used = [definition for definition in plan.definitions if definition in in_use]
        spliced = _splice(used, scope)

        # Competences may lead to each other in circles, so all get their numbers before any is written.
        self._starts: dict[Definition, int] = {}
        count = 0
        for definition in used:
            self._starts[definition] = count
            count += len(spliced[definition]) if isinstance(definition, ActionPattern) else 1

        self._items: dict[Name | Condition, str] = {}
        self.steps: list[ProgramStep] = []
        for definition in used:
            if isinstance(definition, Competence):
                self.steps.append(ProgramStep(self._competence(definition), None, definition, 0))
            else:
                self._pattern(definition, spliced[definition])

    def collection(self, collection: Collection) -> tuple[int, ...]:
        """Write `choose`, which gives a ready drive's state, WON or LOST. Returns the drives' roots."""
        out = self._out
        numbers = {drive: number for number, drive in enumerate(collection.drives)}
        # Equals are tried in any order, so each needs a function of its own.
        self.equals = equals = {
            numbers[drive]: self._equal_drive(drive, numbers[drive])
            for group in collection.groups
            for drive in group.members
            if len(group.members) > 1
        }
        with out.block("def choose(now, log)"):
            out.in_order = True
            self._goal(collection, "return WON")
            for group in collection.groups:
                if len(group.members) == 1:
                    self._drive(group.members[0], numbers[group.members[0]])
                elif group.members:
                    out.in_order = False
                    out.line(f"order = [{', '.join(equals[numbers[drive]] for drive in group.members)}]")
                    out.line("shuffle(order)")
                    with out.block("for attempt in order"):
                        out.line("if drive := attempt(now, log): return drive")
            out.line("return LOST")
            out.in_order = False
        return tuple(self._root(drive) for drive in collection.drives)

    def _name(self) -> str:
        self._functions += 1
        return f"f{self._functions}"

    def _goal(self, owner: Collection | Competence, then: str) -> None:
        if conditions_of(owner.goal):
            with self._out.block("while True"):
                for condition in conditions_of(owner.goal):
                    self._out.require(condition, "break")
                self._out.log_event("achieved", owner)
                self._out.line(then)

    def _equal_drive(self, drive: Drive, number: int) -> str:
        name = self._name()
        with self._out.block(f"def {name}(now, log)"):
            self._drive(drive, number)
        return name

    def _drive(self, drive: Drive, number: int) -> None:
        out, state = self._out, f"d{number}"
        with out.block("while True"):
            for condition in conditions_of(drive.trigger):
                out.require(condition, "break")
            if drive.period and drive.period.length:
                period = out.constant(min(drive.period.length, 2**63))  # to fit a float
                with out.block(f"if now - {state}.last_fired < {period}"):
                    out.log_event("waiting", drive, f"{period} - (now - {state}.last_fired)")
                    out.line("break")
                out.line(f"{state}.last_fired = now")
            out.log_event("fired", drive)
            out.line(f"return {state}")

    def _root(self, drive: Drive) -> int:
        if definition := self._scope.definitions.get(drive.target.text):
            return self._starts[definition]
        name = self._name()
        with self._out.block(f"def {name}(drive, log)"):
            self._out.call("action", drive.target, drive.target)
        self.steps.append(ProgramStep(name, ROOT, None, 0))
        return len(self.steps) - 1

    def _competence(self, competence: Competence) -> str:
        out, name = self._out, self._name()
        keys = {
            element: (competence.name.text, number)
            for number, element in enumerate(competence.elements)
            if element.limit
        }
        forget = f"forget(drive, {out.constant(tuple(keys.values()))}); " if keys else ""
        with out.block(f"def {name}(drive, log)"):
            out.log_event("entered", competence)
            self._goal(competence, f"{forget}return {ROOT}")
            for element in competence.elements:
                with out.block("while True"):
                    for condition in conditions_of(element.trigger):
                        out.require(condition, "break")
                    if element.limit:
                        key = out.constant(keys[element])
                        out.line(f"tries = drive.tries.get({key}, 0)")
                        with out.block(f"if tries >= {out.constant(element.limit)}"):
                            out.log_event("spent", element)
                            out.line("break")
                        out.line(f"drive.tries[{key}] = tries + 1")
                    out.log_event("chosen", element)
                    child = self._scope.definitions.get(element.target.text)
                    if child is None:
                        out.call("action", element.target, element.target)
                    out.line(f"return {self._starts[child] if child else ROOT}")
            out.log_event("failed", competence)
            out.line(f"{forget}return {ROOT}")
        return name

    def _pattern(self, pattern: ActionPattern, items: list["_Item"]) -> None:
        entered = self._out.code("entered", pattern)
        for place, (written_in, step) in enumerate(items):
            following = len(self.steps) + 1
            if place == len(items) - 1:
                closing = definition_in(written_in, step, self._scope.definitions)
                following = self._starts[closing] if closing else ROOT
            if step not in self._items:
                self._items[step] = self._item(written_in, step)
            self.steps.append(ProgramStep(self._items[step], following, pattern, place, entered))

    def _item(self, pattern: ActionPattern, step: Name | Condition) -> str:
        out, name, meaning = self._out, self._name(), self._scope.step(pattern, step)
        with out.block(f"def {name}(drive, log)"):
            if isinstance(step, Condition):
                out.require(step, "return False")
            elif isinstance(meaning, str):
                out.call(meaning, step, step)
                out.require_truth(meaning, step, "return False")
            out.line("return True")
        return name


# A step, with the pattern that it is written in.
_Item = tuple[ActionPattern, Name | Condition]


def _splice(used: list[Definition], scope: Scope) -> dict[ActionPattern, list[_Item]]:
    """Return the steps of each pattern, with the patterns inside it written out."""
    nesting = nesting_of(scope.definitions)
    graph = {outer: nesting[outer] for outer in used if isinstance(outer, ActionPattern)}
    spliced: dict[ActionPattern, list[_Item]] = {}
    for pattern in TopologicalSorter(graph).static_order():  # inner patterns first
        spliced[pattern] = []
        for step in pattern.steps:
            inner = definition_in(pattern, step, scope.definitions)
            spliced[pattern] += spliced[inner] if isinstance(inner, ActionPattern) else [(pattern, step)]
    return spliced
