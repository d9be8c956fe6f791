"""Parses and shows periods as they are typed: `0.5 s`, `10 hz`."""

import re
from dataclasses import dataclass
from decimal import Decimal

from posh.diagnostics import quoted
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.parser import parse_number
from posh.plan.edits.infix.printer import show_value
from posh.plan.model import Period

# Each unit as it is written in a file, then as it is shown, then its other spellings.
_UNITS = (
    ("seconds", "s", "sec", "secs", "second"),
    ("minutes", "min", "m", "mins", "minute"),
    ("hours", "h", "hr", "hour"),
    ("ticks", "ticks", "tick", "none"),
    ("hz", "hz", "hertz", "/s"),
    ("pm", "/min", "per-minute"),
)
UNITS = {spelling: spellings for spellings in _UNITS for spelling in spellings}


@dataclass(frozen=True, slots=True)
class Duration:
    """A typed period, as the two tokens that are written in a file."""

    unit: str
    amount: str

    @property
    def lap(self) -> str:
        """The period as .lap text."""
        return f"({self.unit} {self.amount})"


def parse_period(text: str) -> Duration | None:
    """Read `0.5 s`, `250 ms`, `10 hz` or `3 ticks`; None for a blank. Raises EditError with a column."""
    match = re.fullmatch(r"\s*([-+0-9.,]*(?:[eE][-+]?[0-9]+)?)\s*(.*)", text.rstrip(), re.DOTALL)
    if not match or not text.strip():
        return None
    amount, word, column = match[1], match[2].lower(), match.start(1) + 1
    if not amount:
        raise EditError("a period starts with a number, as in '0.5 s'", column)
    number = parse_number(amount, column)
    if number < 0:
        raise EditError("a period cannot be negative", column)
    if word == "ms":
        return Duration("seconds", format(Decimal(repr(number)).scaleb(-3).normalize(), "f"))
    if word not in UNITS:
        problem = f"{quoted(match[2])} is not a unit" if word else "the unit is missing"
        raise EditError(f"{problem}; use ms, s, min, h, ticks, hz or /min", match.start(2) + 1)
    if number == 0 and UNITS[word][0] in ("hz", "pm"):
        raise EditError("a rate must be above 0", column)
    return Duration(UNITS[word][0], amount)


def show_period(period: Period | None) -> str:
    """A period as it is typed. A length of 0 is the same as no period, and both are blank."""
    if period is None or period.amount.value == 0:
        return ""
    unit = UNITS[period.unit.text][1] if period.unit.text in UNITS else period.unit.text
    return f"{show_value(period.amount.value)} {unit}"
