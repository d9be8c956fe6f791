"""Reads single tokens: names, numbers, values, predicates and strings."""

import math
import re
import unicodedata

from posh.diagnostics import Report, quoted, suggest
from posh.plan.model import COMPARISONS, Name, Number, Predicate, Text, Value, Variable
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.sexpr import span_of
from posh.source import Span
from posh.values import Scalar

_PREDICATES = {symbol: symbol for symbol in COMPARISONS} | {
    "=": "==",
    "eq": "==",
    "lt": "<",
    "gt": ">",
    "not": "!=",
    "!": "!=",
}
_MISTAKEN_PREDICATES = {"=>": ">=", "=<": "<=", "<>": "!=", "/=": "!=", "≥": ">=", "≤": "<=", "≠": "!="}
CONSTANTS: dict[str, Scalar] = {"true": True, "false": False, "nil": None}
_APOSTROPHES = "'\u2018\u2019"
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_WITH_COMMA = re.compile(r"[-+]?[0-9.]*,[0-9][0-9,.]*")


def is_name(text: str) -> bool:
    """Whether the text is a letter followed by letters, digits, `_` or `-`."""
    return bool(_PLAIN_NAME.fullmatch(text)) or (text[:1].isalpha() and all(map(_continues_name, text)))


def is_predicate(token: Token) -> bool:
    """Whether the token is one of the spellings of a comparison."""
    return token.lower() in _PREDICATES


def is_sign(token: Token) -> bool:
    """Whether the token can only be meant as a predicate, as `>` can. `eq` could also be a name."""
    return token in _MISTAKEN_PREDICATES or (is_predicate(token) and not token.isalpha())


def _continues_name(char: str) -> bool:
    # Many scripts write their vowels as combining marks, which are not letters to Python.
    return char.isalnum() or char in "_-" or unicodedata.category(char).startswith("M")


def _composed(text: str) -> str:
    """The text in NFC, so that an accent gives the same name however it is stored."""
    return unicodedata.normalize("NFC", str(text))


def read_name(token: Token, report: Report) -> Name:
    """Read a name, and report it if it is malformed."""
    name = Name(span_of(report.source, token), _composed(token))
    if not is_name(name.text):
        stray = next((char for char in name.text if not _continues_name(char)), None)
        cause = f"it has {quoted(stray)} in it" if stray else "it does not start with a letter"
        fix = "a name is a letter, then letters, digits, '_' or '-'"
        if name.text.startswith("$"):
            fix = "a constant or a parameter holds only a value, so name the action or definition itself"
        elif all(map(is_name, name.text.split("."))):
            fix += "; if this is a yaPOSH plan, convert it with 'posh import'"
        report.error(name.span, "bad-name", f"{quoted(token)} is not a name: {cause}", fix)
    return name


def read_variable(token: Token, report: Report) -> Variable:
    """Read the `$name` of a constant or a parameter."""
    span, name = span_of(report.source, token), _composed(token.removeprefix("$"))
    if not is_name(name):
        fix = "write '$' and a letter, then letters, digits, '_' or '-'"
        if any(sign in name for sign in "+*/"):
            fix = "a plan has no arithmetic, so work it out in a sense or an action"
        report.error(span, "bad-name", f"{quoted(token)} is not the name of a constant or a parameter", fix)
    elif not token.startswith("$"):
        message = "the name of a constant or a parameter starts with '$'"
        report.error(span, "bad-name", message, f"write {quoted(f'${name}')}")
    return Variable(span, name)


def read_label(token: Token, report: Report) -> Name:
    """Read a label. Unlike a name it may start with a digit, as some in real plans do."""
    if token[0].isdigit() and all(map(_continues_name, token)):
        return Name(span_of(report.source, token), _composed(token))
    return read_name(token, report)


def read_number(token: Token, report: Report) -> Number:
    """Read a number, and report it if it is malformed."""
    return number_at(span_of(report.source, token), token, report)


def number_at(span: Span, token: str, report: Report) -> Number:
    """Read a number. After reporting an error it gives 1, which causes no further errors."""
    text = token.replace("\u2212", "-")
    if _WITH_COMMA.fullmatch(text):
        fix = "write decimals with a point, and thousands with no separator"
        report.error(span, "bad-number", f"the number {quoted(token)} has a comma in it", fix)
    elif not NUMBER.fullmatch(text):
        report.error(span, "bad-number", f"{quoted(token)} is not a number", "write it like 3, -1 or 0.5")
    elif len(text) > 400 or not math.isfinite(float(text)):
        report.error(span, "bad-number", f"the number {quoted(token)} is too large or too long")
    else:
        return Number(span, int(text) if text.lstrip("+-").isdigit() else float(text))
    return Number(span, 1)


def read_text(token: Token, report: Report) -> Text:
    """Read a string, without its quotes."""
    return Text(span_of(report.source, token), token[1:-1])


def read_value(token: Token, report: Report) -> Value:
    """Read the number, string or word that a sense is compared with."""
    span = span_of(report.source, token)
    if token.kind == "NUMBER":
        return Value(span, read_number(token, report).value)
    if token.kind == "STRING":
        return Value(span, token[1:-1])
    if token.lower() in CONSTANTS:
        return Value(span, CONSTANTS[token.lower()])
    word = _composed(token[1:] if token[0] in _APOSTROPHES else token)
    if not is_name(word):
        fix = "a value is a number, a word, 'word, true, false or nil"
        report.error(span, "bad-value", f"{quoted(token)} is not a value", fix)
    return Value(span, word)


def read_predicate(token: Token, report: Report) -> Predicate:
    """Read a comparison, and report it if it is unknown."""
    span = span_of(report.source, token)
    if not is_predicate(token):
        fix = suggest(_MISTAKEN_PREDICATES.get(token)) or "use one of ==, !=, <, >, <= and >="
        report.error(span, "unknown-predicate", f"{quoted(token)} is not a predicate", fix)
    return Predicate(span, _PREDICATES.get(token.lower(), "=="))
