"""Declaring parameters: the numbers of a behaviour that a plan may set."""

import inspect
import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import overload

from posh.library.errors import LibraryError

Amount = float | tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Parameter:
    """A declared parameter. By the type of `default`, it is a whole number, a number or a row of numbers."""

    default: Amount
    low: float
    high: float
    description: str
    location: tuple[str, int]

    @property
    def defaults(self) -> tuple[float, ...]:
        """The default as a row of numbers."""
        return self.default if isinstance(self.default, tuple) else (self.default,)

    @property
    def whole(self) -> bool:
        """Whether it must be a whole number."""
        return isinstance(self.default, int)

    @property
    def range(self) -> str:
        """The allowed range in words, or an empty string if there is no bound."""
        low, high = (f"{end:.15g}" if math.isfinite(end) else "" for end in (self.low, self.high))
        if low and high:
            return f"from {low} to {high}"
        return f"at least {low}" if low else f"at most {high}" if high else ""

    def amount(self, numbers: Iterable[float]) -> Amount:
        """Return the attribute's value for the numbers that a plan gives."""
        floats = tuple(map(float, numbers))
        return floats if isinstance(self.default, tuple) else int(floats[0]) if self.whole else floats[0]

    def __get__(self, instance: object, owner: type | None = None) -> Amount:
        # With no __set__, a plan's value in the instance comes first, and is read as fast as any attribute.
        return self.default


@overload
def parameter(default: int, *, low: float = ..., high: float = ..., description: str = ...) -> int: ...
@overload
def parameter(default: float, *, low: float = ..., high: float = ..., description: str = ...) -> float: ...
@overload
def parameter(
    default: Iterable[float], *, low: float = ..., high: float = ..., description: str = ...
) -> tuple[float, ...]: ...
def parameter(
    default: float | Iterable[float], *, low: float = -math.inf, high: float = math.inf, description: str = ""
) -> object:
    """Declare, in a Behaviour's class, a number or a row of numbers that a plan may set and tuning search.

    It is whole if `default` is an int. A row is a tuple of floats, and `low` and `high` bound each of them.
    A plan's value arrives when an agent is made or swapped, which is after `__init__`.
    Raises LibraryError unless all are numbers, `low < high`, and the default is finite and in range.
    """
    is_row = isinstance(default, Iterable) and not isinstance(default, (str, bytes))
    numbers: list[float] = list(default) if is_row else [default]  # type: ignore[arg-type, list-item]
    for number in (*numbers, low, high):
        if isinstance(number, bool) or not isinstance(number, Real) or math.isnan(number):
            raise LibraryError(f"a parameter takes numbers, and {number!r} is not one")
    if not numbers:
        raise LibraryError("a parameter needs at least one number")
    if not low < high:
        raise LibraryError(f"a parameter needs low < high, not {low} and {high}")
    amount: Amount = tuple(map(float, numbers))
    if not is_row:
        amount = int(numbers[0]) if isinstance(default, Integral) else float(numbers[0])
    caller = frame.f_back if (frame := inspect.currentframe()) else None
    location = (caller.f_code.co_filename, caller.f_lineno) if caller else ("", 0)
    declared = Parameter(amount, float(low), float(high), description, location)
    for number in declared.defaults:
        if not (low <= number <= high and math.isfinite(number)):
            raise LibraryError(f"a parameter's default must be {declared.range or 'finite'}, not {number:g}")
    return declared


def parameters_of(owner: type) -> dict[str, Parameter]:
    """Return a class's parameters, inherited ones included, by the names that a plan uses: `Driver.gap`."""
    attributes = {name: one for base in reversed(owner.__mro__) for name, one in vars(base).items()}
    return {f"{owner.__name__}.{name}": one for name, one in attributes.items() if isinstance(one, Parameter)}
