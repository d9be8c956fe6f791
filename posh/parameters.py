"""Parameters: a behaviour declares them, and a plan's header sets them."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from posh.diagnostics import PlanError, Report, has_errors
from posh.library.library import Provider, behaviours_in
from posh.library.parameter import Parameter, parameter, parameters_of
from posh.plan.checks.parameters import check_parameters
from posh.plan.model import Plan

__all__ = ["parameter"]

# The attributes that a plan's values replace are kept in the behaviour, since several agents may share one.
_HIDDEN = "_posh_hidden_values"


def validate_parameters(plan: Plan, declared: Mapping[str, Parameter]) -> None:
    """Raise PlanError unless every parameter that the plan sets is declared, and fits."""
    check_parameters(plan, declared, report := Report(plan.source))
    if has_errors(report.diagnostics):
        raise PlanError(report.diagnostics)


class ParameterSetter:
    """Sets a plan's parameters in one agent's behaviours. Of two classes of one name, the later wins."""

    def __init__(self, providers: Iterable[Provider]) -> None:
        self._behaviours = behaviours_in(providers)
        self._applied: Plan | None = None

    @cached_property
    def _declared(self) -> dict[str, tuple[type, Parameter]]:
        kinds = dict.fromkeys(map(type, self._behaviours))
        return {name: (kind, one) for kind in kinds for name, one in parameters_of(kind).items()}

    def check(self, plan: Plan) -> None:
        """Raise PlanError unless all that the plan sets can be set."""
        if plan.parameters:
            validate_parameters(plan, {name: one for name, (_, one) in self._declared.items()})

    def apply(self, plan: Plan) -> None:
        """Set a plan's values, and undo the last plan's. Names that no behaviour has are ignored."""
        if plan is self._applied:
            return
        self._applied = plan
        for behaviour in self._behaviours:
            try:  # not through `vars`, which would slow every later read of the behaviour's attributes
                object.__getattribute__(behaviour, _HIDDEN)
            except AttributeError:
                continue
            attributes = vars(behaviour)
            for name, hidden in attributes.pop(_HIDDEN, {}).items():
                attributes.pop(name, None)
                if hidden is not None:
                    attributes[name] = hidden
        for setting in plan.parameters:
            if setting.name.text not in self._declared:
                continue
            kind, declared = self._declared[setting.name.text]
            name = setting.name.text.rpartition(".")[2]
            amount = declared.amount(number.value for number in setting.numbers)
            for attributes in (vars(one) for one in self._behaviours if type(one) is kind):
                attributes.setdefault(_HIDDEN, {})[name] = attributes.get(name)
                attributes[name] = amount
