"""Turns what primitives return into plain data. It may be anything, and may change after it is read."""

import re
import reprlib
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real

from posh.library.errors import unprefixed
from posh.values import Scalar

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")  # which would differ from run to run
_BRIEF = reprlib.Repr()
_BRIEF.maxother = _BRIEF.maxstring = 200


@dataclass(frozen=True, slots=True)
class Described:
    """A description that is stored in place of a value that is no number, string, truth value or None."""

    text: str
    truth: bool

    def __bool__(self) -> bool:
        return self.truth


Reading = Scalar | Described


def is_storable(value: object) -> bool:
    """Return whether a value can be stored as it is."""
    kind = type(value)
    if kind is int:
        return -(2**63) <= value < 2**63  # type: ignore[operator]
    return kind is bool or kind is float or value is None or (kind is str and str(value).isascii())


def to_storable(value: object) -> Scalar | tuple[str, bool]:
    """Return a value as a plain constant, or else as its description and its truth."""
    try:
        if getattr(value, "ndim", None) == 0:  # one of numpy's numbers
            value = value.item()  # type: ignore[attr-defined]
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return _encodable(str.__str__(value))
        if isinstance(value, Integral) and is_storable(int(value)):
            return int(value)
        if isinstance(value, Real | Decimal):
            return float(value)
        return _encodable(unprefixed(_ADDRESS.sub("", _BRIEF.repr(value)))), bool(value)
    except Exception:  # the user's own methods, which the match itself might never have called
        return f"<{type(value).__name__}>", True


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
