"""Finds the numbers in a plan that can be tuned, and the default range of each."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from posh import Plan
from posh.library import Catalogue
from posh.library.parameter import Parameter
from posh.plan.model import ActionPattern, Competence, Condition, Drive, conditions_of
from posh.plan.structure import reachable
from posh.plan.syntax.periods import is_rate
from posh.source import Span

_REACH = 4  # a range that nobody gave goes up to this many times the value
_MIN_WHOLE_RANGE = 10


@dataclass(frozen=True, slots=True)
class Tunable:
    """A number in a plan that can be tuned, or a parameter's row of them.

    It has no `spans` if it is a parameter that the plan does not set.
    """

    name: str
    kind: Literal["threshold", "period", "parameter"]
    groups: frozenset[str]  # the other names that select it
    values: tuple[float, ...]
    spans: tuple[Span, ...]
    whole: bool
    low: float
    high: float
    allowed: tuple[float, float] = -math.inf, math.inf  # what no bounds may go beyond
    by_default: bool = True  # whether it is tuned without being named
    is_row: bool = False

    @property
    def line(self) -> int | None:
        """Its line in the plan, or None."""
        return self.spans[0].line if self.spans else None

    def as_value(self, values: tuple[float, ...]) -> float | list[float]:
        """Return values for it as users see them: a list for a row, and otherwise one number."""
        return list(values) if self.is_row else values[0]

    def as_dict(self) -> dict[str, Any]:
        """Return its row of `posh tune --list --json`."""
        where = {"name": self.name, "kind": self.kind, "line": self.line, "value": self.as_value(self.values)}
        return where | {"whole": self.whole, "low": self.low, "high": self.high}


def find_tunables(plan: Plan, catalogue: Catalogue) -> list[Tunable]:
    """Return a plan's tunables in the order of its text, then the parameters that it does not set."""
    found = sorted(
        [*_parameters(plan, catalogue), *_in_body(plan, catalogue)],
        key=lambda tunable: tunable.spans[0].start if tunable.spans else math.inf,
    )
    counts, seen = Counter(tunable.name for tunable in found), Counter[str]()
    for at, tunable in enumerate(found):
        if counts[tunable.name] > 1:
            seen[tunable.name] += 1
            found[at] = replace(
                tunable,
                name=f"{tunable.name}.{seen[tunable.name]}",
                groups=tunable.groups | {tunable.name},
            )
    return found


def _in_body(plan: Plan, catalogue: Catalogue) -> Iterator[Tunable]:
    in_use = reachable(plan)
    for form in (*(one for one in plan.definitions if one in in_use), plan.collection):
        if form is None:
            continue
        if isinstance(form, ActionPattern):
            tests = [step for step in form.steps if isinstance(step, Condition)]
            yield from _thresholds(tests, form.name.text, form.name.text, catalogue)
            continue
        title = (form.name if isinstance(form, Competence) else form.label).text
        yield from _thresholds(list(conditions_of(form.goal)), title, title, catalogue)
        for member in form.elements if isinstance(form, Competence) else form.drives:
            yield from _thresholds(list(conditions_of(member.trigger)), member.label.text, title, catalogue)
            if isinstance(member, Drive):
                yield from _period(member, title)


def _thresholds(tests: list[Condition], owner: str, form: str, catalogue: Catalogue) -> Iterator[Tunable]:
    for test in tests:
        value, name = test.value.value if test.value else None, test.sense.text
        if test.value is None or isinstance(value, bool | str | None) or test.symbol in ("==", "!="):
            continue
        sense = catalogue.senses[name]
        kinds = _type_names(sense.returns)
        if kinds == {"bool"}:
            continue
        # `(has_pool 0 >)` is a test of truth in older plans, and only an annotation can say that it is not.
        by_default = value not in (0, 1) or isinstance(value, float) or bool(kinds & {"int", "float"})
        low, high = _default_range(value)
        groups = frozenset({owner, form, name, "thresholds"})
        spans, whole = (test.value.span,), isinstance(value, int)
        yield Tunable(
            f"{owner}.{name}", "threshold", groups, (value,), spans, whole, low, high, by_default=by_default
        )


def _type_names(returns: object) -> set[str]:
    """Return the names of the types in an annotation, which may be text."""
    options = returns.split("|") if isinstance(returns, str) else get_args(returns) or [returns]
    names = (
        one.strip() if isinstance(one, str) else getattr(one, "__name__", type(one).__name__)
        for one in options
    )
    return set(names) - {"None", "NoneType"}


def _default_range(value: float) -> tuple[float, float]:
    reach = _REACH * abs(value)
    if isinstance(value, int):
        reach = max(reach, _MIN_WHOLE_RANGE)
    elif not value:
        return -1.0, 1.0
    return -reach if value < 0 else 0, reach


def _period(drive: Drive, form: str) -> Iterator[Tunable]:
    if drive.period is None:
        return
    label, amount = drive.label.text, drive.period.amount
    whole = isinstance(amount.value, int)
    low, high = min(amount.value, 1) if whole else amount.value / 10, _default_range(amount.value)[1]
    allowed = math.ulp(0) if is_rate(drive.period) else 0, math.inf
    groups = frozenset({label, form, "periods"})
    yield Tunable(
        f"{label}.period", "period", groups, (amount.value,), (amount.span,), whole, low, high, allowed
    )


def _parameters(plan: Plan, catalogue: Catalogue) -> Iterator[Tunable]:
    given = {setting.name.text: setting.numbers for setting in plan.parameters}
    for name, declared in (catalogue.parameters or {}).items():
        numbers = given.get(name, ())
        amount = declared.amount([number.value for number in numbers] or declared.defaults)
        values = amount if isinstance(amount, tuple) else (amount,)
        yield Tunable(
            name,
            "parameter",
            frozenset({name.rpartition(".")[0], *(["parameters"] if numbers else [])}),
            values,
            tuple(number.span for number in numbers),
            declared.whole,
            *_declared_range(declared, values),
            allowed=(declared.low, declared.high),
            by_default=bool(numbers),
            is_row=isinstance(amount, tuple),
        )


def _declared_range(declared: Parameter, values: tuple[float, ...]) -> tuple[float, float]:
    reach = max(_REACH * max(map(abs, values)), _MIN_WHOLE_RANGE if declared.whole else 1)
    low = declared.low if math.isfinite(declared.low) else -reach
    high = declared.high if math.isfinite(declared.high) else reach
    return (math.ceil(low), math.floor(high)) if declared.whole else (low, high)
