"""Resolves the names in a plan against its definitions and a library, and reports those that do not fit."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Literal

from posh.diagnostics import Fix, Report, Severity, nearest_name, quoted, source_fix, suggest
from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.catalogue import Catalogue
from posh.library.primitive import Kind
from posh.library.signature import NO_ARGUMENTS, Signature, convert, signature_of
from posh.plan.arguments import NameSets, check_call
from posh.plan.expansion import expand
from posh.plan.model import ActionPattern, Collection, Definition, Name, Owner, Plan, Step, Value
from posh.plan.muted import MutedNames
from posh.plan.structure import definition_in, definitions_of, owners_in_play, reachable, variable_names
from posh.plan.traversal import calls_in, owners_in, steps_in

Meaning = Definition | Literal["sense", "action"]
Functions = Mapping[str, Callable[..., object]]

_LIST_NAMES = source_fix("'posh list primitives' shows the names that there are")


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The names that a library offers, without the built-in ones.

    `signatures` has those of the primitives that take arguments, and `name_sets` has the world's.
    """

    senses: frozenset[str]
    actions: frozenset[str]
    signatures: frozenset[tuple[Kind, str, Signature]] = frozenset()
    name_sets: tuple[tuple[str, tuple[str, ...]], ...] = ()


def vocabulary_of(senses: Functions, actions: Functions, name_sets: NameSets | None = None) -> Vocabulary:
    """Return the vocabulary of some functions or bound methods, given by name."""
    tables: dict[Kind, Functions] = {"sense": senses, "action": actions}
    offered = [
        (kind, name, signature_of(one)) for kind, table in tables.items() for name, one in table.items()
    ]
    return _vocabulary(offered, name_sets or {})


def vocabulary_from(catalogue: Catalogue) -> Vocabulary:
    """Return the vocabulary of a catalogue."""
    return _vocabulary(
        [(one.kind, one.name, one.signature) for one in catalogue if one.owner], catalogue.name_sets
    )


def _vocabulary(offered: list[tuple[Kind, str, Signature]], name_sets: NameSets) -> Vocabulary:
    return Vocabulary(
        frozenset(name for kind, name, _ in offered if kind == "sense"),
        frozenset(name for kind, name, _ in offered if kind == "action"),
        frozenset(entry for entry in offered if entry[2].parameters),
        tuple((name, tuple(members)) for name, members in name_sets.items()),
    )


def arguments_for(
    function: Callable[..., object], call: Name
) -> tuple[tuple[object, ...], dict[str, object]]:
    """Return the arguments and keywords to call a primitive with, for a checked call in an expanded plan."""
    given = [(one.keyword, one.value.value) for one in call.arguments if isinstance(one.value, Value)]
    keywords = {keyword.text: value for keyword, value in given if keyword}
    return convert(function, [value for keyword, value in given if not keyword], keywords)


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

    def step(self, pattern: ActionPattern, step: Step) -> Meaning | None:
        """What a step of a pattern means, or None if it is unknown."""
        if not isinstance(step, Name):
            return "sense" if all(sense.text in self.senses for sense in calls_in([step])) else None
        if definition := definition_in(pattern, step, self.definitions):
            return definition
        name = step.text
        # A library's action beats a built-in sense; otherwise the sense comes first.
        prefer_action = name == pattern.name.text.partition("(")[0] or name not in self._offered.senses
        if name in self.actions and prefer_action:
            return "action"
        return "sense" if name in self.senses else None

    def primitives(self, owner: Owner) -> Iterator[tuple[Kind, Name]]:
        """Each call of a known primitive in a definition or the collection, after its kind."""
        for step in steps_in(owner):
            if not isinstance(step, Name):
                yield from (("sense", sense) for sense in calls_in([step]) if sense.text in self.senses)
                continue
            meaning = self.step(owner, step) if isinstance(owner, ActionPattern) else self.target(step)
            if isinstance(meaning, str):
                yield meaning, step


def check_names(plan: Plan, vocabulary: Vocabulary, report: Report) -> None:
    """Report unknown and misused names and arguments: as errors if a drive reaches them, or as warnings."""
    checker = _NameChecker(plan, Scope(plan, vocabulary), report)
    for owner, severity in _with_severity(plan, owners_in_play(plan)):
        checker.owner(owner, severity)
    if plan.version > 1 or vocabulary.signatures:
        _check_arguments(plan, vocabulary, report)


def _with_severity(plan: Plan, owners: Iterable[Owner]) -> list[tuple[Owner, Severity]]:
    in_use = {plan.collection, *reachable(plan)}
    return [(owner, "error" if owner in in_use else "warning") for owner in owners]


def _check_arguments(plan: Plan, vocabulary: Vocabulary, report: Report) -> None:
    expanded = expand(plan).plan
    check = partial(check_call, variables=variable_names(plan), version=plan.version)
    scope, name_sets = Scope(expanded, vocabulary), dict(vocabulary.name_sets)
    signatures = {(kind, name): signature for kind, name, signature in vocabulary.signatures}
    # Errors come first, since a place that several calls lead to is reported only once.
    for owner, severity in sorted(_with_severity(expanded, owners_in(expanded)), key=lambda pair: pair[1]):
        for kind, call in scope.primitives(owner):
            if not report.is_full(severity):
                check(call, signatures.get((kind, call.text), NO_ARGUMENTS), report, severity, name_sets)


class _NameChecker:
    """Reports the names that a scope cannot resolve."""

    def __init__(self, plan: Plan, scope: Scope, report: Report) -> None:
        self._plan, self._scope = plan, scope
        self._report = report
        self._targets = scope.actions.union(scope.definitions)

    def owner(self, owner: Owner, severity: Severity) -> None:
        if not isinstance(owner, Collection):
            self._check_hiding(owner)
        for step in steps_in(owner):
            if not isinstance(step, Name):
                for sense in calls_in([step]):
                    self._sense(sense, severity)
            elif isinstance(owner, ActionPattern):
                self._step(owner, step, severity)
            else:
                self._target(step, severity)

    def _step(self, pattern: ActionPattern, step: Name, severity: Severity) -> None:
        if self._scope.step(pattern, step) or self._report.is_full(severity):
            return
        if step.text == pattern.name.text and step.arguments:
            message = f"the pattern {quoted(step.text)} calls itself without end, as there is no such action"
            self._report.add(severity, step.name_span, "pattern-cycle", message, "use a competence to repeat")
        else:
            known = self._scope.senses | (self._targets - {pattern.name.text})
            self._unknown(step, "action or sense", known, severity)

    def _target(self, name: Name, severity: Severity) -> None:
        scope = self._scope
        if scope.target(name):
            return
        if name.text in scope.senses:
            message = f"{quoted(name.text)} is a sense, where an action, pattern or competence is needed"
            self._report.add(severity, name.name_span, "not-an-action", message, "test it in the trigger")
        else:
            self._unknown(name, "action, pattern or competence", self._targets, severity)

    def _sense(self, name: Name, severity: Severity) -> None:
        if name.text in self._scope.senses:
            return
        if meaning := self._scope.target(name):
            what = "an action" if isinstance(meaning, str) else f"a {meaning.noun}"
            message = f"{quoted(name.text)} is {what}, where a sense is needed"
            fix = _suggestion(name.text, self._scope.senses) or "make it a target, and test a sense here"
            self._report.add(severity, name.name_span, "not-a-sense", message, fix)
        else:
            self._unknown(name, "sense", self._scope.senses, severity)

    def _unknown(self, name: Name, wanted: str, known: frozenset[str], severity: Severity) -> None:
        if not self._report.is_full(severity):
            unused = ", in a definition that no drive reaches" if severity == "warning" else ""
            message = f"unknown {wanted} {quoted(name.text)}{unused}"
            fix = _suggestion(name.text, known) or self._muted.use_fix or _LIST_NAMES
            message, fix = self._muted.problem(name.text) or (message, fix)
            self._report.add(severity, name.name_span, "unknown-name", message, fix)

    @cached_property
    def _muted(self) -> MutedNames:
        return MutedNames(self._plan)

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
