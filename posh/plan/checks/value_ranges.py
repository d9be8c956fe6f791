"""Value ranges: the values that a sense can give, and those of them that pass a condition.

The constants that a plan compares a sense with cut all values into a few classes, which no condition in
that plan can tell apart: each constant, and each gap between two. A set of classes is an integer's bits,
so "implies" and "contradicts" are exact, and cost one `&`.
"""

import math
from collections.abc import Iterable, Iterator
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

from posh.plan.model import Condition, Value
from posh.values import Scalar

# A number, and 1 or -1 for just above or below it.
Bound = tuple[float, int]

_NONE, _OTHER_TRUE, _OTHER_FALSE = 1, 2, 4
_TYPES = {kind.__name__: kind for kind in (bool, int, float, str)}
_WORDS: dict[object, str] = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class _OrderedValues:
    """Sorted constants of one type, as bits from `start` upwards: a gap, a constant, a gap, and so on."""

    def __init__(self, values: list[float] | list[str], start: int) -> None:
        self.bits: dict[object, int] = {value: start + 2 * index + 1 for index, value in enumerate(values)}
        self.start = start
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
        self._sorted = numbers
        self.is_float = float in options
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
        """The possible classes for which a condition holds, if it compares with a value or with nothing."""
        if not isinstance(condition.value, Value):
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

    def bounds(self, classes: int) -> tuple[Bound, Bound] | None:
        """The least and the greatest value in those classes that are possible, if they hold only numbers."""
        classes &= self.possible
        if not classes or classes & ~self._numbers.all:
            return None
        # Counted from here, the constants are at odd places, and the gaps at even ones.
        first, last = (bits.bit_length() - self._numbers.start - 1 for bits in (classes & -classes, classes))
        low = self._sorted[(first - 1) // 2] if first else -math.inf
        high = self._sorted[last // 2] if last // 2 < len(self._sorted) else math.inf
        return (low, 1 - first % 2), (high, last % 2 - 1)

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
