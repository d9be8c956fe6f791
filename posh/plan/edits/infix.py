"""Parses and shows triggers and periods as they are typed: `force_size >= 70 and not busy`, `0.5 s`."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from posh.diagnostics import quoted
from posh.plan.edits.core.transaction import EditError
from posh.plan.edits.validation import validate_name, validate_string
from posh.plan.model import COMPARISONS, Condition, Guard, Name, Period, Scalar, conditions_of, name_in
from posh.plan.syntax.literals import CONSTANTS, NUMBER, is_name

_TOKEN = re.compile(r'"[^"]*"|`[^`]*`|[<>=!≥≤≠]+|&&|\|\||[^\s<>=!≥≤≠"`()&|]+|\S')
_SIGNS = {sign: sign for sign in COMPARISONS} | {"=": "==", "≥": ">=", "≤": "<=", "≠": "!="}
_RESERVED = ("and", "or", "not")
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
class InfixClause:
    """One typed condition. With no `symbol` it tests for truth. `written` is the value's .lap token."""

    sense: str
    symbol: str | None = None
    value: Scalar = None
    written: str = ""

    @property
    def sign(self) -> str:
        """The comparison as it is written in a file."""
        return "=" if self.symbol == "==" else self.symbol or ""

    @property
    def lap(self) -> str:
        """The clause as .lap text."""
        return f"({self.sense} {self.written} {self.sign})" if self.symbol else f"({self.sense})"

    def has_value(self, value: Scalar) -> bool:
        """Whether it compares with this value. Here true is not 1, nor false 0."""
        return self.value == value and isinstance(self.value, bool) == isinstance(value, bool)

    def means(self, old: Condition | Name) -> bool:
        """Whether it makes the same test as a condition or a step of the plan."""
        if isinstance(old, Name) or old.value is None:
            return self.symbol is None and self.sense == name_in(old).text
        return (self.sense, self.symbol) == (old.sense.text, old.symbol) and self.has_value(old.value.value)


@dataclass(frozen=True, slots=True)
class Duration:
    """A typed period, as the two tokens that are written in a file."""

    unit: str
    amount: str

    @property
    def lap(self) -> str:
        """The period as .lap text."""
        return f"({self.unit} {self.amount})"


def parse_guard(text: str) -> tuple[InfixClause, ...]:
    """The clauses of a typed trigger or goal; none for a blank. Raises EditError with a column."""
    words = [(match[0], match.start() + 1) for match in _TOKEN.finditer(text)]
    words = [("", len(text.rstrip()) + 1), *reversed(words)]
    clauses: list[InfixClause] = []
    while len(words) > 1:
        if clauses:
            word, column = words.pop()
            if word.lower() in ("or", "||"):
                raise EditError("all clauses must hold; for 'or', add a second drive or element", column)
            if word.lower() not in ("and", "&&"):
                raise EditError(f"expected 'and' or a comparison such as '>=', not {quoted(word)}", column)
        clauses.append(_clause(words))
    return tuple(clauses)


def parse_clause(text: str) -> InfixClause:
    """The one clause in a typed text. Raises EditError with a column."""
    clauses = parse_guard(text)
    if len(clauses) != 1:
        raise EditError("type one name or comparison here", 1)
    return clauses[0]


def _clause(words: list[tuple[str, int]]) -> InfixClause:
    negated = words[-1][0].lower() in ("not", "!")
    if negated:
        words.pop()
    word, column = words.pop()
    if word in ("(", ")"):
        raise EditError("no brackets are needed; write it like 'drone_count < 9 and not has_lair'", column)
    if not word or word.lower() in _RESERVED or word[0] in "<>=!":
        raise EditError(
            "the name of a sense is missing" + (f" before {quoted(word)}" if word else ""), column
        )
    sense = validate_name(word[1:-1] if word[0] == "`" and word[1:] else word, column)
    sign, column = words[-1]
    if not sign or sign[0] not in "<>=!≥≤≠":
        return InfixClause(sense, "==", 0, "0") if negated else InfixClause(sense)
    if sign not in _SIGNS:
        raise EditError(f"{quoted(sign)} is not a comparison; use ==, !=, <, >, <= or >=", column)
    if negated:
        raise EditError("'not' cannot go with a comparison; use the opposite comparison", column)
    words.pop()
    return InfixClause(sense, _SIGNS[sign], *_value(*words.pop()))


def _value(word: str, column: int) -> tuple[Scalar, str]:
    if not word or word.lower() in _RESERVED:
        raise EditError("the value to compare with is missing", column)
    if word == '"':
        raise EditError("this quote is not closed", column)
    if word[0] == '"':
        try:
            string = validate_string(word[1:-1])
        except EditError as error:
            raise EditError(str(error), column + (error.column or 0)) from None
        return string, string if _is_plain(string) else f'"{string}"'
    if word.lower() in CONSTANTS:
        return CONSTANTS[word.lower()], word.lower()
    if word[0] in "+-." or word[0].isdigit():
        return _number(word, column), word
    name = validate_name(word.removeprefix("'"), column + word.startswith("'"))
    return name, f"'{name}" if name.lower() in CONSTANTS else name


def _number(word: str, column: int) -> int | float:
    if not NUMBER.fullmatch(word):
        raise EditError(f"{quoted(word)} is not a number; write it like 3, -1 or 0.5", column)
    if len(word) > 400 or not math.isfinite(float(word)):
        raise EditError("this number is too large or too long", column)
    return int(word) if word.lstrip("+-").isdigit() else float(word)


def _is_plain(string: str) -> bool:
    return is_name(string) and string.lower() not in (*CONSTANTS, *_RESERVED)


def show_guard(guard: Guard | None) -> str:
    """A trigger or goal in infix form. `parse_guard` reads it back with the same meaning."""
    return " and ".join(map(show_clause, conditions_of(guard)))


def show_clause(clause: Condition | Name) -> str:
    """A clause, or a step of a pattern, in infix form."""
    name = name_in(clause).text
    name = f"`{name}`" if name.lower() in _RESERVED else name
    if isinstance(clause, Name) or clause.value is None:
        return name
    value = clause.value.value
    if type(value) in (int, float) and value == 0 and clause.symbol == "==":
        return f"not {name}"
    return f"{name} {clause.symbol} {show_value(value)}"


def show_value(value: Scalar) -> str:
    """A condition's value as it is typed."""
    if isinstance(value, str):
        return value if _is_plain(value) else f'"{value}"'
    return "nil" if value is None else repr(value).lower().removesuffix(".0")


def parse_period(text: str) -> Duration | None:
    """Read `0.5 s`, `250 ms`, `10 hz` or `3 ticks`; None for a blank. Raises EditError with a column."""
    match = re.fullmatch(r"\s*([-+0-9.,]*(?:[eE][-+]?[0-9]+)?)\s*(.*)", text.rstrip(), re.DOTALL)
    if not match or not text.strip():
        return None
    amount, word, column = match[1], match[2].lower(), match.start(1) + 1
    if not amount:
        raise EditError("a period starts with a number, as in '0.5 s'", column)
    number = _number(amount, column)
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
