"""What is known of the senses that a plan tests, and its conditions as formulas over them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from posh.library import Catalogue
from posh.library.builtins import BUILT_IN_SENSES
from posh.plan.checks.logic import ALWAYS, NEVER, Formula, Masks, Solver, Subject, all_of, any_of
from posh.plan.checks.value_ranges import ValueClasses
from posh.plan.model import Compound, Condition, Expression, Plan, Value
from posh.plan.notation import spell
from posh.plan.traversal import conditions_in
from posh.values import Scalar

# How one value stands to another. Some have no order: nil equals nil, but is not "at most" nil.
_BELOW, _LEVEL, _ABOVE, _SAME_UNORDERED, _UNLIKE = 1, 2, 4, 8, 16
_ORDERED = _BELOW | _LEVEL | _ABOVE
_ANY_ORDER = _ORDERED | _SAME_UNORDERED | _UNLIKE
_ORDERS = {
    "==": _LEVEL | _SAME_UNORDERED,
    "!=": _BELOW | _ABOVE | _UNLIKE,
    "<": _BELOW,
    "<=": _BELOW | _LEVEL,
    ">": _ABOVE,
    ">=": _ABOVE | _LEVEL,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _subject_of(condition: Condition) -> Subject:
    """Return what a condition tests: the call of its sense, or else the pair of things that it compares."""
    sense = spell(condition.sense)
    if condition.value is None or isinstance(condition.value, Value):
        return sense
    other = spell(condition.value)
    return min(sense, other), max(sense, other)


class Senses:
    """The values that can be given by each call of a sense in one expanded plan."""

    def __init__(self, plan: Plan, catalogue: Catalogue | None) -> None:
        constants: dict[tuple[str, str], set[Scalar]] = defaultdict(set)
        conditions = list(conditions_in(plan))
        for condition in conditions:
            for sense in condition.senses:
                value = condition.value.value if isinstance(condition.value, Value) else None
                constants[sense.text, spell(sense)].add(value)
        senses = catalogue.senses if catalogue else {}
        self.built_in = {name for name in BUILT_IN_SENSES if name not in senses or not senses[name].owner}
        returns = {name: senses[name].returns for name in senses.keys() & {name for name, _ in constants}}
        returns |= {
            name: Literal[True] if BUILT_IN_SENSES[name]() else Literal[False] for name in self.built_in
        }
        self.classes = {
            call: ValueClasses(values, returns.get(name)) for (name, call), values in constants.items()
        }
        self._tests = {condition: self._test(condition) for condition in conditions}
        pairs = {subject for subject, _ in self._tests.values() if isinstance(subject, tuple)}
        self._has_pairs = bool(pairs)
        self._possible: dict[Subject, int] = {call: one.possible for call, one in self.classes.items()}
        self._possible |= {pair: self._orders(pair, {}) for pair in pairs}
        self.satisfiable = Solver(self._possible, self._consistent).satisfiable

    def formula(self, conditions: Iterable[Expression], *, holds: bool = True) -> Formula:
        """Return the formula for all of these conditions holding or, unless `holds`, for one failing."""
        return (all_of if holds else any_of)([self._formula(condition, holds) for condition in conditions])

    def _formula(self, condition: Expression, holds: bool) -> Formula:
        if isinstance(condition, Compound):
            if condition.operator == "or":
                return (any_of if holds else all_of)(
                    [self._formula(one, holds) for one in condition.operands]
                )
            return self.formula(condition.operands, holds=holds == (condition.operator == "and"))
        subject, passing = self._tests[condition]
        mask = self._possible[subject] & (passing if holds else ~passing)
        return NEVER if not mask else ALWAYS if mask == self._possible[subject] else Formula({subject: mask})

    def _test(self, condition: Condition) -> tuple[Subject, int]:
        """Return a condition's subject, and those of its values for which it holds."""
        subject, symbol = _subject_of(condition), condition.symbol
        if isinstance(subject, str):
            return subject, self.classes[subject].passing(condition)
        in_order = subject[0] == spell(condition.sense)
        return subject, _ORDERS[symbol if in_order else _MIRRORED.get(symbol, symbol)]

    def verdict(self, condition: Condition) -> bool | None:
        """Return whether a condition always holds or never does, or None if that depends on its senses."""
        formula = self._formula(condition, True)
        return None if formula.masks else formula is ALWAYS

    def _consistent(self, values: Masks) -> bool:
        pairs = values.items() if self._has_pairs else ()
        return all(mask & self._orders(pair, values) for pair, mask in pairs if isinstance(pair, tuple))

    def _orders(self, pair: tuple[str, str], values: Masks) -> int:
        """Return how the first of a pair can stand to the second, given the values that each has left."""
        first, second = (
            self.classes[one].bounds(values.get(one, -1)) if one in self.classes else None for one in pair
        )
        if pair[0] == pair[1]:
            return _LEVEL if first else _LEVEL | _SAME_UNORDERED
        if not (first and second):
            return _ANY_ORDER
        (low, high), (other_low, other_high) = first, second
        level = low <= other_high and other_low <= high
        return _BELOW * (low[0] < other_high[0]) | _LEVEL * level | _ABOVE * (high[0] > other_low[0])
