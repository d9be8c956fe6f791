"""Follows a plan's values, through constants and parameters, to the senses and actions that they are for."""

from collections import defaultdict
from typing import NamedTuple

from posh import Plan
from posh.library import Catalogue
from posh.library.signature import Formal
from posh.plan.arguments import definition_signature, pair_arguments
from posh.plan.model import Collection, Definition, Value, Var, Variable
from posh.plan.resolver import Scope, vocabulary_from
from posh.plan.structure import calls_of, constants_of, reachable
from posh.plan.traversal import calls_in, leaves, vars_of
from posh_arena.review.numbers import owned_steps


class Site(NamedTuple):
    """Where an operand is written. `owner` is the drive, element or pattern, or the owner of a goal.

    `form` is the definition or the collection, and `callee` is the sense that it is compared with, or what it
    is passed to, as the argument called `argument`.
    """

    owner: str
    form: str
    callee: str
    argument: str | None = None


class Usage(NamedTuple):
    """An end to which a value is put: a comparison by `symbol`, or else a primitive's parameter, `formal`."""

    site: Site
    symbol: str | None = None
    formal: Formal | None = None


class ValueFlow:
    """Where the values go in the part of a plan that its drives reach.

    `sites` has each compared value and argument that is written in place.
    """

    def __init__(self, plan: Plan, catalogue: Catalogue) -> None:
        self.sites: dict[Value, Site] = {}
        self._catalogue, self._scope = catalogue, Scope(plan, vocabulary_from(catalogue))
        self._constants = {name: constant.value for name, constant in constants_of(plan).items()}
        self._ends: defaultdict[Value | Var, list[Usage]] = defaultdict(list)
        self._passed: defaultdict[Value | Var, list[tuple[Var, Site]]] = defaultdict(list)
        for form in filter(None, (*reachable(plan), plan.collection)):
            self._follow(form)

    def usages(self, value: Value) -> list[Usage]:
        """Return all the ends to which a value is put."""
        return [usage for holder in self._holders(value) for usage in self._ends[holder]]

    def sites_of(self, value: Value) -> list[Site]:
        """Return where a value is used or passed, under any name."""
        return [*(usage.site for usage in self.usages(value)), *(site for _, site in self._passed[value])]

    def _holders(self, value: Value) -> set[Value | Var]:
        """Return a value, and the parameters that may come to hold it."""
        found: set[Value | Var] = {value}
        waiting = list(found)
        while waiting:
            fresh = {var for var, _ in self._passed[waiting.pop()]} - found
            found |= fresh
            waiting += fresh
        return found

    def _follow(self, form: Definition | Collection) -> None:
        title = (form.label if isinstance(form, Collection) else form.name).text
        parameters = {} if isinstance(form, Collection) else {var.variable.name: var for var in vars_of(form)}
        tables = {"sense": self._catalogue.senses, "action": self._catalogue.actions}
        signatures = {call: tables[kind][call.text].signature for kind, call in self._scope.primitives(form)}
        definitions = dict(calls_of(form, self._scope.definitions))

        def holder(operand: Value | Variable, site: Site) -> Value | Var:
            if isinstance(operand, Variable):
                return parameters.get(operand.name) or self._constants[operand.name]
            self.sites[operand] = site
            return operand

        for owner, step in owned_steps(form):
            for test in leaves([step]):
                if isinstance(test.value, Value | Variable):
                    site = Site(owner, title, test.sense.text)
                    self._ends[holder(test.value, site)].append(Usage(site, symbol=test.symbol))
            for call in calls_in([step]):
                called, at = definitions.get(call), Site(owner, title, call.text)
                signature = definition_signature(called) if called else signatures[call]
                unfilled = {var.variable.name: var for var in vars_of(called)} if called else {}
                for argument, formal in pair_arguments(call, signature):
                    name = argument.keyword.text if argument.keyword else formal.name if formal else ""
                    given = holder(argument.value, site := at._replace(argument=name))
                    if called:
                        self._passed[given].append((unfilled.pop(name), site))
                    else:
                        self._ends[given].append(Usage(site, formal=formal))
                for name, var in unfilled.items():
                    default = (
                        self._constants[var.default.name]
                        if isinstance(var.default, Variable)
                        else var.default
                    )
                    if default:
                        self._passed[default].append((var, at._replace(argument=name)))
