"""What a yaPOSH plan means as a whole: the errors that yaPOSH finds on loading, and how its parts connect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from posh.diagnostics import PlanError, Report, in_order, quoted
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.yaposh import Call, Choice, Definition, Sense, YaposhPlan


def senses_in(owner: Definition) -> Iterator[Sense]:
    """The conditions of a definition's goal and triggers."""
    for guard in (owner.goal, *(choice.trigger for choice in owner.choices)):
        yield from guard.members if guard else ()


def calls_in(owner: Definition) -> Iterator[Call]:
    """The calls of a definition's senses and targets."""
    yield from (sense.call for sense in senses_in(owner))
    yield from (choice.target for choice in owner.choices)


def keywords_of(call: Call) -> list[Token]:
    """The $names of a call's named arguments, or of a definition's parameters."""
    return [key for key, _ in call.arguments if key]


class Analysis:
    """A plan's definitions by name, with what follows from the calls between them.

    Making one raises PlanError if yaPOSH would refuse to load the plan.
    """

    def __init__(self, plan: YaposhPlan, report: Report) -> None:
        self._report = report
        self.owners = [*plan.definitions, plan.collection]
        self.definitions: dict[str, Definition] = {one.head.name: one for one in plan.definitions}
        self._check_names(plan)
        order = self._callees_first()
        if report.diagnostics:
            raise PlanError(in_order(report.diagnostics))
        # The steps of each pattern that yaPOSH never reaches, since it stays in a competence or an adopt.
        self.unreached: dict[str, list[Choice]] = {}
        for name in order:
            self._cut_unreached(self.definitions[name])
        self.callers: defaultdict[str, list[tuple[Definition, Call]]] = defaultdict(list)
        for owner in self.owners:
            for choice in owner.choices:
                self.callers[choice.target.name].append((owner, choice.target))
        # The $names that each definition uses or hands down, and does not declare.
        self.inherited: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._find_inherited(plan.definitions)

    def leading_to(self, names: Iterable[str]) -> set[str]:
        """These definitions, and all that lead to one of them."""
        found = set(waiting := list(names))
        while waiting:
            callers = (owner for owner, _ in self.callers[waiting.pop()] if owner is not self.owners[-1])
            waiting += (fresh := {owner.head.name for owner in callers} - found)
            found |= fresh
        return found

    def _check_names(self, plan: YaposhPlan) -> None:
        self._check_unique((one.head.name for one in plan.definitions), "definition")
        for owner in self.owners:
            if owner.keyword.kind != "ap":
                self._check_unique((choice.label for choice in owner.choices), "label")
            self._check_unique(keywords_of(owner.head), "parameter")
            for call in calls_in(owner):
                self._check_unique(keywords_of(call), "argument")
                for (before, _), (key, value) in pairwise(call.arguments):
                    if before and not key:
                        self._error(value, "yaPOSH needs a $name for an argument that follows a named one")

    def _check_unique(self, names: Iterable[Token], noun: str) -> None:
        seen = set()
        for name in names:
            if name in seen:
                self._error(name, f"yaPOSH does not allow the {noun} {quoted(name)} to be repeated")
            seen.add(name)

    def _callees_first(self) -> list[str]:
        """The patterns and competences, each after those that it calls. Only an adopt may close a circle."""
        own = {name: one for name, one in self.definitions.items() if one.keyword.kind != "ad"}
        graph: dict[str, list[str]] = {
            name: [choice.target.name for choice in one.choices if choice.target.name in own]
            for name, one in own.items()
        }
        try:
            return list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            name = own[error.args[1][0]].head.name
            self._error(name, f"{quoted(name)} leads back to itself, which yaPOSH does not allow")
            return []

    def _cut_unreached(self, owner: Definition) -> None:
        for at, step in enumerate(owner.choices if owner.keyword.kind == "ap" else (), 1):
            callee = self.definitions.get(step.target.name)
            if callee and (callee.keyword.kind != "ap" or step.target.name in self.unreached):
                self.unreached[owner.head.name] = owner.choices[at:]
                del owner.choices[at:]

    def _find_inherited(self, definitions: list[Definition]) -> None:
        waiting = [
            (owner, str(value))
            for owner in definitions
            for call in calls_in(owner)
            for _, value in call.arguments
            if value.kind == "VARIABLE"
        ][::-1]
        while waiting:
            owner, variable = waiting.pop()
            name = owner.head.name
            if (
                owner is self.owners[-1]
                or variable in self.inherited[name]
                or variable in keywords_of(owner.head)
            ):
                continue
            self.inherited[name][variable] = None
            waiting += [
                (caller, variable) for caller, call in self.callers[name] if variable not in keywords_of(call)
            ]

    def _error(self, token: Token, message: str) -> None:
        self._report.error(self._report.source.span(token.start, token.end), "bad-yaposh", message)
