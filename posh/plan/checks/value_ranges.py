"""Value ranges: the values that a sense can give, and those of them that pass a condition.

The constants that a plan compares a sense with cut all values into a few classes, which no condition in
that plan can tell apart: each constant, and each gap between two. A set of classes is an integer's bits,
so "implies" and "contradicts" are exact, and cost one `&`.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

from posh.library import Catalogue
from posh.library.builtins import BUILT_IN_SENSES
from posh.plan.model import Condition, Guard, Plan, Scalar, conditions_of
from posh.plan.model import conditions_in as conditions_in

# For each sense that a guard narrows, the classes of its values that pass.
Constraints = dict[str, int]

_NONE, _OTHER_TRUE, _OTHER_FALSE = 1, 2, 4
_TYPES = {kind.__name__: kind for kind in (bool, int, float, str)}
_WORDS: dict[object, str] = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class _OrderedValues:
    """Sorted constants of one type, as bits from `start` upwards: a gap, a constant, a gap, and so on."""

    def __init__(self, values: list[float] | list[str], start: int) -> None:
        self.bits: dict[object, int] = {value: start + 2 * index + 1 for index, value in enumerate(values)}
        self.end = start + 2 * len(values) + 1
        self.all = (1 << self.end) - (1 << start)

    def at(self, value: object) -> int:
        """The bit of one constant."""
        return 1 << self.bits[value]


class ValueClasses:
    """The classes of one sense's values. `possible` are those that its annotation allows."""

    def __init__(self, constants: Iterable[Scalar], returns: object) -> None:
        options = list(_options(returns))
        known = {*constants, *(option for option in options if isinstance(option, (int, str)))}
        numbers = sorted({0, 1, *(value for value in known if isinstance(value, (int, float)))})
        self._numbers = _OrderedValues(numbers, _OTHER_FALSE.bit_length())
        self._texts = _OrderedValues(
            sorted({"", *(v for v in known if isinstance(v, str))}), self._numbers.end
        )
        self._anything = (1 << self._texts.end) - 1
        self.possible = 0
        for option in options:
            self.possible |= self._whole(numbers) if option is int else self._allowed_by(option)
        typed = self.possible != self._anything
        self.description = " or ".join(_WORDS.get(o) or _spelling(o) for o in options) if typed else None

    def passing(self, condition: Condition) -> int:
        """The possible classes for which a condition holds."""
        if condition.value is None:
            return self.possible & ~(_NONE | _OTHER_FALSE | self._numbers.at(0) | self._texts.at(""))
        value, symbol = condition.value.value, condition.symbol
        equal = self._exactly(value)
        if symbol in ("==", "!="):
            return self.possible & (equal if symbol == "==" else ~equal)
        if value is None:
            return 0
        ordered = self._texts if isinstance(value, str) else self._numbers
        below = equal - 1
        side = {"<": below, "<=": below | equal, ">": ~(below | equal), ">=": ~below}[symbol]
        return self.possible & ordered.all & side

    def _exactly(self, value: object) -> int:
        return (
            _NONE if value is None else (self._texts if isinstance(value, str) else self._numbers).at(value)
        )

    def _allowed_by(self, option: object) -> int:
        if option is None or isinstance(option, (int, str)):
            return self._exactly(option)
        if option is bool:
            return self._numbers.at(0) | self._numbers.at(1)
        return self._numbers.all if option is float else self._texts.all if option is str else self._anything

    def _whole(self, values: list[float]) -> int:
        """The classes with a whole number in them: no fractions, and no gaps such as that from 3 to 4."""
        mask = self._numbers.all
        for index, value in enumerate(values):
            if value != math.floor(value):
                mask &= ~self._numbers.at(value)
            if index and math.floor(values[index - 1]) + 1 >= value:
                mask &= ~(self._numbers.at(value) >> 1)
        return mask


def _options(returns: object) -> Iterator[object]:
    """An annotation as plain types and single values. `object` stands for whatever we cannot reason about."""
    origin, inner = get_origin(returns), get_args(returns)
    if origin in (Union, UnionType):
        for each in inner:
            yield from [None] if each is NoneType else _options(each)
    elif origin is Literal:
        yield from (each if type(each) in (bool, int, str, NoneType) else object for each in inner)
    elif isinstance(returns, str):
        yield _TYPES.get(returns, object)
    else:
        yield returns if returns in _TYPES.values() else object


def _spelling(value: object) -> str:
    return "nil" if value is None else repr(value)


class ValueRanges:
    """The value classes of every sense that one plan tests."""

    def __init__(self, plan: Plan, catalogue: Catalogue | None) -> None:
        constants: dict[str, set[Scalar]] = defaultdict(set)
        for condition in conditions_in(plan):
            constants[condition.sense.text].add(condition.value.value if condition.value else None)
        senses = catalogue.senses if catalogue else {}
        self.built_in = {name for name in BUILT_IN_SENSES if name not in senses or not senses[name].owner}
        self.classes: dict[str, ValueClasses] = {}
        for name, values in constants.items():
            if name in self.built_in:
                returns: object = Literal[True] if BUILT_IN_SENSES[name]() else Literal[False]
            else:
                returns = senses[name].returns if name in senses else None
            self.classes[name] = ValueClasses(values, returns)

    def passing(self, condition: Condition) -> int:
        """The possible classes of its sense for which a condition holds."""
        return self.classes[condition.sense.text].passing(condition)

    def possible(self, sense: str) -> int:
        """The classes that a sense's annotation allows."""
        return self.classes[sense].possible

    def constraints(self, guard: Guard | None) -> Constraints | None:
        """The constraints under which all of a guard's conditions hold, or None if they never can."""
        found: Constraints = {}
        for condition in conditions_of(guard):
            sense = condition.sense.text
            found[sense] = found.get(sense, -1) & self.passing(condition)
        if not all(found.values()):
            return None
        return {sense: passing for sense, passing in found.items() if passing != self.possible(sense)}
