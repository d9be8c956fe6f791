"""Turns a plan into a program: a function that chooses a drive, and a table of the steps that drives take."""

from functools import lru_cache
from graphlib import TopologicalSorter

from posh.diagnostics import PlanError, Report, has_errors, in_order
from posh.engine.codegen import CodeWriter
from posh.engine.events import LogSchema
from posh.engine.program import ACHIEVED, FAILED, ROOT, Features, Program, ProgramDrive, ProgramStep
from posh.plan.expansion import expand
from posh.plan.model import (
    ActionPattern,
    Collection,
    Competence,
    Definition,
    Drive,
    Element,
    Guard,
    Name,
    Plan,
    Step,
)
from posh.plan.resolver import Scope, Vocabulary, check_names
from posh.plan.structure import definition_in, nesting_of, reachable
from posh.plan.traversal import calls_in, conditions_of

_PLAIN = Features()


@lru_cache(maxsize=32)
def compile_plan(plan: Plan, vocabulary: Vocabulary, features: Features = _PLAIN) -> Program:
    """Compile a plan. Raises PlanError if a drive can reach an unknown name or a wrong argument."""
    report = Report(plan.source)
    check_names(plan, vocabulary, report)
    warnings = [found for found in plan.warnings if found.code != "no-collection"]
    if plan.collection is None:
        message = "the plan has no drive collection, so an agent cannot run it"
        report.error(plan.span, "no-collection", message, "add (RDC life (drives ...))")
    diagnostics = in_order([*warnings, *report.diagnostics])
    if has_errors(diagnostics):
        raise PlanError(diagnostics)

    expanded = expand(plan).plan
    collection = expanded.collection
    assert collection
    writer = CodeWriter(observed=features.observed)
    compiler = _Compiler(expanded, Scope(expanded, vocabulary), writer, features)
    drives = compiler.collection(collection)
    halted = tuple(writer.code("halted", node) for node in (*collection.drives, collection))
    done = {
        number: writer.code("done", drive) for number, drive in enumerate(collection.drives) if drive.once
    }
    return Program(
        plan=plan,
        expanded=expanded,
        collection=collection,
        warnings=tuple(diagnostics),
        lines=tuple(writer.lines),
        constants=writer.constants,
        primitives=writer.primitives,
        sites=writer.sites,
        steps=tuple(compiler.steps),
        drives=drives,
        schema=LogSchema(plan, tuple(writer.slots), tuple(writer.codes)),
        halted=halted,
        done=done,
        equals=compiler.equals,
        latched=compiler.latched,
        recipe=(compile_plan, (plan, vocabulary, features)),
    )


class _Compiler:
    """Writes the functions of one expanded plan, and lays out its steps.

    Each `while True` that it writes runs once: it is there so that `break` can mean "try the next".
    """

    def __init__(self, plan: Plan, scope: Scope, writer: CodeWriter, features: Features) -> None:
        self._scope, self._out, self._features = scope, writer, features
        self._functions = 0
        self.equals: dict[int, str] = {}
        self.latched: dict[int, str] = {}
        self._has_once = any(drive.once for drive in plan.collection.drives) if plan.collection else False
        in_use = reachable(plan)
        used = [definition for definition in plan.definitions if definition in in_use]
        spliced = _splice(used, scope)

        # Competences may lead to each other in circles, so all get their numbers before any is written.
        self._starts: dict[Definition, int] = {}
        count = 0
        for definition in used:
            self._starts[definition] = count
            count += len(spliced[definition]) if isinstance(definition, ActionPattern) else 1

        self._items: dict[_Item, str] = {}
        self.steps: list[ProgramStep] = []
        for definition in used:
            if isinstance(definition, Competence):
                targets = tuple(element.target for element in definition.elements)
                self.steps.append(ProgramStep(self._competence(definition), None, definition, 0, targets))
            else:
                self._pattern(definition, spliced[definition])

    def collection(self, collection: Collection) -> tuple[ProgramDrive, ...]:
        """Write `choose`, which gives a ready drive's state, WON or LOST. Returns the drives."""
        out = self._out
        numbers = {drive: number for number, drive in enumerate(collection.drives)}
        priorities = {drive: at for at, group in enumerate(collection.groups) for drive in group.members}
        for drive, number in numbers.items():
            # Equals are tried in any order, so each needs a function of its own.
            if len(collection.groups[priorities[drive]].members) > 1:
                self.equals[number] = self._name()
                with out.block(f"def {self.equals[number]}(now, log)"):
                    out.line("resting = None", halting=True)
                    self._drive(drive, number)
            senses = {sense.text for sense in calls_in(conditions_of(drive.trigger))}
            if senses & self._features.latched:
                self.latched[number] = self._readiness(drive, number)
        with out.block("def choose(now, log)"):
            out.in_order = True
            out.line("resting = None", halting=True)  # the last drive to be triggered and not yet due
            out.line("if drives.replaced: drives.halt_replaced(log)", halting=True)
            if conditions_of(collection.goal):
                with out.block("while True"):
                    self._goal(collection)
                    out.line("drives.halt_all('won', log)", halting=True)
                    out.line("return WON")
            for priority, group in enumerate(collection.groups):
                if callers := self._features.callers:
                    out.line("".join(f"c{one}.priority = " for one in range(callers)) + str(priority))
                if len(group.members) == 1:
                    self._drive(group.members[0], numbers[group.members[0]])
                elif group.members:
                    out.in_order = False
                    out.line(f"order = [{', '.join(self.equals[numbers[one]] for one in group.members)}]")
                    out.line("shuffle(order)")
                    with out.block("for attempt in order"):
                        out.line("if drive := attempt(now, log): return drive")
            out.line("return LOST")
            out.in_order = False
        return tuple(ProgramDrive(priorities[one], self._root(one), bool(one.once)) for one in numbers)

    def _name(self) -> str:
        self._functions += 1
        return f"f{self._functions}"

    def _require(self, guard: Guard | None, otherwise: str = "break") -> None:
        for condition in conditions_of(guard):
            self._out.require(condition, otherwise)

    def _goal(self, owner: Collection | Competence) -> None:
        self._require(owner.goal)
        self._out.log_event("achieved", owner)

    def _drive(self, drive: Drive, number: int) -> None:
        out, state = self._out, f"d{number}"
        with out.block("while True"):
            if drive.once:
                with out.block(f"if {state}.done"):
                    out.log_event("spent", drive)
                    out.line("break")
            self._require(drive.trigger)
            if period := self._period(drive):
                with out.block(f"if now - {state}.last_fired < {period}"):
                    out.log_event("waiting", drive, f"{period} - (now - {state}.last_fired)")
                    out.line(f"resting = {state}", halting=True)
                    out.line("break")
            out.line(f"if drives.exclusive: drives.pre_empt({state}, log)", halting=True)
            if period:
                out.line(f"{state}.last_fired = now")
            out.log_event("fired", drive)
            out.line(f"return {state}")
        is_stopped = f"{state}.running and resting is not {state}" if period else f"{state}.running"
        out.line(f"if {is_stopped}: drives.halt({state}, 'trigger', log)", halting=True)

    def _readiness(self, drive: Drive, number: int) -> str:
        """Write a function that tells whether a drive is ready, and neither logs nor fires it."""
        out, name = self._out, self._name()
        out.observed = False
        with out.block(f"def {name}(now)"):
            out.line(f"if d{number}.done: return False")
            self._require(drive.trigger, "return False")
            out.line(f"return now - d{number}.last_fired >= {self._period(drive) or 0}")
        out.observed = self._features.observed
        return name

    def _period(self, drive: Drive) -> str | None:
        length = drive.period.length if drive.period else 0
        return self._out.constant(min(length, 2**63)) if length else None  # to fit a float

    def _root(self, drive: Drive) -> int:
        if definition := self._scope.definitions.get(drive.target.text):
            return self._starts[definition]
        name = self._name()
        with self._out.block(f"def {name}(drive, log)"):
            self._out.act(drive.target, "return False")
            if drive.once:
                self._out.require_truth("action", drive.target, "return False")
                self._out.line("return True")
        self.steps.append(ProgramStep(name, ROOT, None, 0, (drive.target,)))
        return len(self.steps) - 1

    def _competence(self, competence: Competence) -> str:
        out, name = self._out, self._name()
        keys = tuple((competence.name.text, at) for at, one in enumerate(competence.elements) if one.limit)
        forget = f"forget(drive, {out.constant(keys)}); " if keys else ""
        with out.block(f"def {name}(drive, log)"):
            out.log_event("entered", competence)
            if conditions_of(competence.goal):
                with out.block("while True"):
                    self._goal(competence)
                    out.line("if drive.running: drives.halt(drive, 'goal', log)", halting=True)
                    out.line(f"{forget}return {ACHIEVED}")
            for number, element in enumerate(competence.elements):
                with out.block("while True"):
                    self._element(element, (competence.name.text, number))
            out.line("if drive.running: drives.halt(drive, 'element', log)", halting=True)
            out.log_event("failed", competence)
            out.line(f"{forget}return {FAILED}")
        return name

    def _element(self, element: Element, key: tuple[str, int]) -> None:
        out, number = self._out, key[1]
        self._require(element.trigger)
        if element.limit:
            counted = out.constant(key)
            with out.block(f"if not drive.running or drive.running.element != {number}"):
                out.line(f"tries = drive.tries.get({counted}, 0)")
                with out.block(f"if tries >= {out.constant(element.limit)}"):
                    out.log_event("spent", element)
                    out.line("break")
                out.line(f"drive.tries[{counted}] = tries + 1")
        other_runs = f"drive.running and drive.running.element != {number}"
        out.line(f"if {other_runs}: drives.halt(drive, 'element', log)", halting=True)
        out.log_event("chosen", element)
        if child := self._scope.definitions.get(element.target.text):
            out.line(f"return {self._starts[child]}")
            return
        out.act(element.target, f"return {FAILED}", number)
        if self._has_once:  # nothing else tests an element's result, so it need not have a truth value
            with out.block("if drive.once"):
                out.require_truth("action", element.target, f"return {FAILED}")
        out.line(f"return {ROOT}")

    def _pattern(self, pattern: ActionPattern, items: list["_Item"]) -> None:
        entered = self._out.code("entered", pattern)
        for place, item in enumerate(items):
            written_in, step = item
            following = len(self.steps) + 1
            if place == len(items) - 1:
                closing = definition_in(written_in, step, self._scope.definitions)
                following = self._starts[closing] if closing else ROOT
            if item not in self._items:
                self._items[item] = self._item(written_in, step)
            targets = (step,) if isinstance(step, Name) else ()
            self.steps.append(ProgramStep(self._items[item], following, pattern, place, targets, entered))

    def _item(self, pattern: ActionPattern, step: Step) -> str:
        out, name = self._out, self._name()
        with out.block(f"def {name}(drive, log)"):
            if not isinstance(step, Name):
                out.require(step, "return False")
            elif (meaning := self._scope.step(pattern, step)) == "sense":
                out.read(step, step)
                out.require_truth("sense", step, "return False")
            elif meaning == "action":
                out.act(step, "return False")
                out.require_truth("action", step, "return False")
            out.line("return True")
        return name


# A step, with the pattern that it is written in.
_Item = tuple[ActionPattern, Step]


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
