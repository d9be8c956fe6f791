"""Resolves the names in a plan against its definitions and a library, and reports the unknown ones."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from posh.diagnostics import Fix, Report, Severity, nearest_name, quoted, source_fix, suggest
from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.plan.model import ActionPattern, Competence, Condition, Definition, Guard, Name, Plan, conditions_of
from posh.plan.structure import definition_in, definitions_of, reachable

Meaning = Definition | Literal["sense", "action"]

_LIST_NAMES = source_fix("'posh list primitives' shows the names that there are")


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The names that a library offers, without the built-in ones."""

    senses: frozenset[str]
    actions: frozenset[str]


class Scope:
    """The names that a plan can use. The checks and the engine share it, so that they cannot disagree."""

    def __init__(self, plan: Plan, vocabulary: Vocabulary) -> None:
        self.definitions = definitions_of(plan)
        self.senses = vocabulary.senses.union(BUILT_IN_SENSES)
        self.actions = vocabulary.actions.union(BUILT_IN_ACTIONS)
        self._offered = vocabulary

    def target(self, name: Name) -> Definition | Literal["action"] | None:
        """What the target of a drive or an element means, or None if it is unknown."""
        return self.definitions.get(name.text) or ("action" if name.text in self.actions else None)

    def step(self, pattern: ActionPattern, step: Name | Condition) -> Meaning | None:
        """What a step of a pattern means, or None if it is unknown."""
        if isinstance(step, Condition):
            return "sense" if step.sense.text in self.senses else None
        if definition := definition_in(pattern, step, self.definitions):
            return definition
        name = step.text
        # A library's action beats a built-in sense; otherwise the sense comes first.
        prefer_action = name == pattern.name.text or name not in self._offered.senses
        if name in self.actions and prefer_action:
            return "action"
        return "sense" if name in self.senses else None


def check_names(plan: Plan, vocabulary: Vocabulary, report: Report) -> None:
    """Report unknown and misused names: as errors where a drive can reach them, or else as warnings."""
    checker = _NameChecker(Scope(plan, vocabulary), report)
    in_use = reachable(plan)
    for definition in plan.definitions:
        checker.definition(definition, "error" if definition in in_use else "warning")
    if plan.collection:
        checker.guard(plan.collection.goal, "error")
        for drive in plan.collection.drives:
            checker.guard(drive.trigger, "error")
            checker.target(drive.target, "error")


class _NameChecker:
    """Reports the names that a scope cannot resolve."""

    def __init__(self, scope: Scope, report: Report) -> None:
        self._scope = scope
        self._report = report
        self._targets = scope.actions.union(scope.definitions)

    def definition(self, definition: Definition, severity: Severity) -> None:
        self._check_hiding(definition)
        if isinstance(definition, Competence):
            self.guard(definition.goal, severity)
            for element in definition.elements:
                self.guard(element.trigger, severity)
                self.target(element.target, severity)
            return
        scope = self._scope
        for step in definition.steps:
            if isinstance(step, Condition):
                self._sense(step.sense, severity)
            elif scope.step(definition, step) is None and not self._report.is_full(severity):
                known = scope.senses | (self._targets - {definition.name.text})
                self._unknown(step, "action or sense", known, severity)

    def guard(self, guard: Guard | None, severity: Severity) -> None:
        for condition in conditions_of(guard):
            self._sense(condition.sense, severity)

    def target(self, name: Name, severity: Severity) -> None:
        scope = self._scope
        if scope.target(name):
            return
        if name.text in scope.senses:
            message = f"{quoted(name.text)} is a sense, where an action, pattern or competence is needed"
            self._report.add(severity, name.span, "not-an-action", message, "test it in the trigger")
        else:
            self._unknown(name, "action, pattern or competence", self._targets, severity)

    def _sense(self, name: Name, severity: Severity) -> None:
        if name.text in self._scope.senses:
            return
        if meaning := self._scope.target(name):
            what = "an action" if isinstance(meaning, str) else f"a {meaning.noun}"
            message = f"{quoted(name.text)} is {what}, where a sense is needed"
            fix = _suggestion(name.text, self._scope.senses) or "make it a target, and test a sense here"
            self._report.add(severity, name.span, "not-a-sense", message, fix)
        else:
            self._unknown(name, "sense", self._scope.senses, severity)

    def _unknown(self, name: Name, wanted: str, known: frozenset[str], severity: Severity) -> None:
        if not self._report.is_full(severity):
            unused = ", in a definition that no drive reaches" if severity == "warning" else ""
            message = f"unknown {wanted} {quoted(name.text)}{unused}"
            fix = _suggestion(name.text, known) or _LIST_NAMES
            self._report.add(severity, name.span, "unknown-name", message, fix)

    def _check_hiding(self, definition: Definition) -> None:
        name, scope = definition.name, self._scope
        if name.text not in scope.actions and name.text not in scope.senses:
            return
        steps = definition.steps if isinstance(definition, ActionPattern) else ()
        if name.text in scope.actions and any(isinstance(s, Name) and s.text == name.text for s in steps):
            return  # a wrapper, named after the action that it calls
        kind = "action" if name.text in scope.actions else "sense"
        message = f"the {definition.noun} {quoted(name.text)} hides the {kind} of the same name"
        self._report.warning(name.span, "hides-primitive", message, f"rename the {definition.noun}")


@lru_cache(maxsize=256)
def _suggestion(word: str, known: frozenset[str]) -> Fix | None:
    """Cached, because the search is slow and the editor asks again after every edit."""
    return suggest(nearest_name(word, known))
