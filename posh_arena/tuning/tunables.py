"""Finds the numbers in a plan that can be tuned, and the default range of each."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from posh import Plan
from posh.library import Catalogue
from posh.library.parameter import Parameter
from posh.library.signature import Formal
from posh.plan.model import Drive, Value
from posh.plan.structure import constants_of
from posh.plan.syntax.periods import is_rate
from posh.plan.traversal import vars_of
from posh.source import Span
from posh_arena.tuning.usage import Usage, ValueFlow

TunableKind = Literal["threshold", "argument", "constant", "default", "period", "parameter"]

_REACH = 4  # a range that nobody gave goes up to this many times the value
_MIN_WHOLE_RANGE = 10


@dataclass(frozen=True, slots=True)
class Tunable:
    """A number in a plan that can be tuned, or a parameter's row of them.

    It has no `spans` if the plan does not set it, as it need not set a parameter or a used file's constant.
    """

    name: str
    kind: TunableKind
    groups: frozenset[str]  # the other names that select it
    values: tuple[float, ...]
    spans: tuple[Span, ...]
    whole: bool
    low: float
    high: float
    allowed: tuple[float, float] = -math.inf, math.inf  # what no bounds may go beyond
    by_default: bool = True  # whether it is tuned without being named
    is_row: bool = False
    may_be_fraction: bool = False  # whether it is whole only because it is written without a point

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
    """Return a plan's tunables in the order of its text, then those that it does not set."""
    found = sorted(
        [*_in_body(plan, catalogue), *_parameters(plan, catalogue)],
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
    flow = ValueFlow(plan, catalogue)
    for value, name, kind, groups in _named_values(plan, flow):
        if tunable := _number(value, name, kind, flow.usages(value), catalogue):
            yield replace(tunable, groups=frozenset({*groups, f"{kind}s"}))
    if plan.collection:
        for drive in plan.collection.drives:
            yield from _period(drive, plan.collection.label.text)


def _named_values(plan: Plan, flow: ValueFlow) -> Iterator[tuple[Value, str, TunableKind, set[str]]]:
    """Yield each value that the plan itself can change, with its name, its kind and what else selects it."""
    for name, constant in sorted(constants_of(plan).items()):
        users = {
            word for site in flow.sites_of(constant.value) for word in (site.owner, site.form, site.callee)
        }
        yield constant.value, f"${name}", "constant", {name, *users}
    for definition in plan.definitions:
        title = definition.name.text
        for var in vars_of(definition):
            if isinstance(var.default, Value):
                users = {word for site in flow.sites_of(var.default) for word in (site.owner, site.callee)}
                yield var.default, f"{title}.{var.variable.name}", "default", {title, *users}
    for value, (owner, form, callee, argument) in flow.sites.items():
        if not value.span.file:
            name = ".".join(filter(None, (owner, callee, argument)))
            yield (
                value,
                name,
                "argument" if argument else "threshold",
                {owner, form, callee, f"{owner}.{callee}"},
            )


def _number(
    node: Value, name: str, kind: TunableKind, usages: list[Usage], catalogue: Catalogue
) -> Tunable | None:
    """Return the tunable for a value with these usages, or None unless it is an amount of something."""
    value, formals = node.value, [usage.formal for usage in usages if usage.formal]
    types = [_types_of(usage, catalogue) for usage in usages]
    # A number that must be one of a few, or is only tested for equality, names something.
    amounts = [
        kinds
        for usage, kinds in zip(usages, types, strict=True)
        if usage.symbol not in ("==", "!=") and kinds != {"bool"}
    ]
    if isinstance(value, bool | str | None) or not amounts or any(_is_choice(one) for one in formals):
        return None
    must_be_whole = any("int" in one.types and "float" not in one.types for one in formals)
    value = int(value) if must_be_whole else value
    # `(has_pool 0 >)` is a test of truth in older plans, and only an annotation can say that it is not.
    is_amount = (
        value not in (0, 1) or isinstance(value, float) or any(kinds & {"int", "float"} for kinds in amounts)
    )
    low, high = _positive_range(value) if formals and value > 0 else _default_range(value)
    spans = () if node.span.file else (node.span,)
    by_default = is_amount and len(amounts) == len(usages)
    return Tunable(
        name,
        kind,
        frozenset(),
        (value,),
        spans,
        isinstance(value, int),
        low,
        high,
        by_default=by_default,
        may_be_fraction=not must_be_whole,
    )


def _types_of(usage: Usage, catalogue: Catalogue) -> set[str]:
    return (
        set(usage.formal.types) if usage.formal else _type_names(catalogue.senses[usage.site.callee].returns)
    )


def _is_choice(formal: Formal) -> bool:
    return bool(formal.choices) and not {"int", "float"}.intersection(formal.types)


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


def _positive_range(value: float) -> tuple[float, float]:
    """Return a range that stays above 0, where a period or an argument is likely to make no sense."""
    return min(value, 1) if isinstance(value, int) else value / 10, _default_range(value)[1]


def _period(drive: Drive, form: str) -> Iterator[Tunable]:
    if drive.period is None:
        return
    label, amount = drive.label.text, drive.period.amount
    whole = isinstance(amount.value, int)
    low, high = _positive_range(amount.value)
    allowed = math.ulp(0) if is_rate(drive.period) else 0, math.inf
    groups = frozenset({label, form, "periods"})
    yield Tunable(
        f"{label}.period",
        "period",
        groups,
        (amount.value,),
        (amount.span,),
        whole,
        low,
        high,
        allowed,
        may_be_fraction=True,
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
