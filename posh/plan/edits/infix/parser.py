"""Parses what is typed, such as `count(zergling) < $lings or not busy`, into the plan model's nodes.

`not` binds more tightly than `and`, and `and` than `or`. The nodes' spans are in the typed text. Every
function raises EditError, with a column, for a text that it cannot read.
"""

import math
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NoReturn, TypeVar

from posh.diagnostics import quoted
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.lexer import OPERATORS, QUOTES, SIGNS, Token, TokenKind, tokenise
from posh.plan.edits.infix.validation import validate_name, validate_string
from posh.plan.model import (
    Argument,
    Call,
    Compound,
    Condition,
    Expression,
    Name,
    Predicate,
    Step,
    Value,
    Var,
    Variable,
)
from posh.plan.syntax.conditions import MAX_NESTING
from posh.plan.syntax.literals import CONSTANTS, NUMBER
from posh.source import Span

_THOUSANDS = re.compile(r"[-+]?[0-9.]+,[0-9][0-9,.]*")
_ARITHMETIC = "+-*/%^"
_Node = TypeVar("_Node")


def parse_guard(text: str) -> tuple[Expression, ...]:
    """The clauses of a trigger or a goal, which are what `and` joins outside any brackets."""
    parser = _Parser(text)
    if not text.strip():
        return ()
    alternatives = parser.alternatives()
    parser.finish("'and', 'or' or a comparison such as '>='")
    return tuple(alternatives[0]) if len(alternatives) == 1 else (_either(alternatives),)


def parse_step(text: str) -> Step:
    """A step of a pattern: an action or a sense with any arguments, or else a condition."""
    if not (clauses := parse_guard(text)):
        raise EditError("type an action or a test here", 1)
    step = _joined("and", list(clauses))
    # Only a name without a condition's brackets can be an action as well as a sense.
    return step.sense if isinstance(step, Condition) and step.value is None else step


def parse_target(text: str) -> Name:
    """The target of a drive or an element: a name, with any arguments."""
    if "(" not in text:
        if len(words := text.replace(",", " ").split()) > 1:
            call = quoted(f"{words[0]}({', '.join(words[1:])})")
            raise EditError(f"a name is one word, and any arguments go in brackets, as in {call}")
        return Name(_span(0, len(text)), validate_name(text))
    parser = _Parser(text)
    target = parser.call(validate_name(text.partition("(")[0]))
    parser.finish("nothing after the target's brackets")
    return target


def parse_value(text: str) -> Value:
    """The value of a constant."""
    parser = _Parser(text)
    value = parser.lone_operand("the value")
    if isinstance(value, Variable):
        raise EditError("a constant holds a value, and cannot name another constant", value.span.column)
    parser.finish("nothing after the value (a value with spaces needs quotes)")
    return value


def parse_parameters(text: str) -> tuple[Var, ...]:
    """A definition's parameters, as in `$kind, $n=12`. The `$` of a parameter may be left out."""
    parser = _Parser(text)
    found = parser.listed(parser.parameter, "end")
    _validate_distinct([(var.variable.name, var.span) for var in found], "there is already a parameter {}")
    return found


def parse_variable(text: str, column: int = 1) -> str:
    """The name of a constant or a parameter, which may be typed with its `$` or without."""
    before, sign, name = text.partition("$") if text.lstrip().startswith("$") else ("", "", text)
    return validate_name(name, column + len(before + sign))


def parse_number(word: str, column: int) -> int | float:
    """The number in a word that starts at `column`."""
    if not NUMBER.fullmatch(plain := word.replace("\u2212", "-")):
        raise EditError(f"{quoted(word)} is not a number; write it like 3, -1 or 0.5", column)
    if len(word) > 400 or not math.isfinite(float(plain)):
        raise EditError("this number is too large or too long", column)
    return int(plain) if plain.lstrip("+-").isdigit() else float(plain)


class _Parser:
    """A recursive descent over the tokens of one typed text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = tokenise(text)
        self._at = self._depth = 0

    def alternatives(self) -> list[list[Expression]]:
        """Read what `or` joins. Each alternative is a list of what `and` joins."""
        found = [[self._factor()]]
        while operator := self._accept("and", "or"):
            found += [[]] if operator.kind == "or" else []
            found[-1].append(self._factor())
        return found

    def _factor(self) -> Expression:
        first = self._accept("not", "(")
        if first is None:
            return self._condition()
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise EditError(f"conditions may be nested at most {MAX_NESTING} deep", first.column)
        if first.kind == "not":
            operand = self._factor()
            found: Expression = Compound(self._since(first), "not", (operand,))
        else:
            found = _either(self.alternatives())
            self._close(first, "'and', 'or', ')' or a comparison such as '>='")
        self._depth -= 1
        return found

    def _condition(self) -> Condition:
        first = self._ahead()
        if first.kind not in ("word", "string"):
            before = f" before {quoted(first.text)}" if first.text else ""
            raise EditError(f"the name of a sense is missing{before}", first.column)
        if first.kind == "string" or first.text[0] == "$" or _is_numeric(first.text):
            advice = f"put a sense first, as in {quoted(f'gas > {first.text}')}"
            raise EditError(f"{quoted(first.text)} is a value, and not a test; {advice}", first.column)
        sense = self.call(_name(first))
        if not (sign := self._accept("sign")):
            return Condition(sense.span, sense)
        if sign.text not in SIGNS:
            raise EditError(
                f"{quoted(sign.text)} is not a comparison; use ==, !=, <, >, <= or >=", sign.column
            )
        other = self._other_side()
        if self._ahead().kind == "sign":
            raise EditError("make one comparison at a time, and join them with 'and'", self._ahead().column)
        predicate = Predicate(_span(sign.start, sign.end), SIGNS[sign.text])
        return Condition(self._since(first), sense, other, predicate)

    def _other_side(self) -> Value | Variable | Call:
        word = self._ahead()
        if word.kind == "word" and self._ahead(1).kind == "(" and not _is_numeric(word.text):
            self._at += 1
            return self._with_arguments(_name(word), word)
        return self.lone_operand("the value to compare with")

    def call(self, name: str) -> Name:
        """Read a name, which has been checked, and any arguments. Empty brackets add nothing to it."""
        first = self._ahead()
        self._at += 1
        call = self._with_arguments(name, first) if self._ahead().kind == "(" else None
        return call if call and call.arguments else Name(self._since(first), name)

    def _with_arguments(self, name: str, first: Token) -> Call:
        arguments = self.listed(self._argument, ")")
        for before, argument in pairwise(arguments):
            if before.keyword and not argument.keyword:
                message = (
                    f"this argument needs a keyword, as it comes after {quoted(before.keyword.text + '=')}"
                )
                raise EditError(message, argument.span.column)
        _validate_distinct(
            [(one.keyword.text, one.span) for one in arguments if one.keyword], "{} is given twice"
        )
        return Call(self._since(first), name, arguments, _span(first.start, first.end))

    def listed(self, read: Callable[[], _Node], closer: Literal[")", "end"]) -> tuple[_Node, ...]:
        """Read a list with commas, which is in brackets or else runs to the end."""
        opener = self._accept("(") if closer == ")" else None
        found = [] if self._ahead().kind in (closer, "end") else [read()]
        while found and self._accept(",") and self._ahead().kind not in (closer, "end"):
            found.append(read())
        if opener:
            self._close(opener, "',' or ')'")
        else:
            self.finish("','")
        return tuple(found)

    def _argument(self) -> Argument:
        first, keyword = self._ahead(), None
        if self._ahead(1).text == "=" and first.kind != "sign":
            keyword = Name(_span(first.start, first.end), parse_variable(first.text, first.column))
            self._at += 2
        value = self._operand("an argument", in_list=True)
        if self._ahead().kind == "(":
            raise EditError("an argument is a value or a $name, and cannot be a call", value.span.column)
        return Argument(self._since(first), keyword, value)

    def parameter(self) -> Var:
        """Read `$name` or `$name=VALUE`."""
        first = self._accept("word", *OPERATORS) or self._unexpected("the name of a parameter")
        variable = Variable(self._since(first), parse_variable(first.text, first.column))
        default = None
        if self._ahead().text == "=":
            self._at += 1
            default = self._operand("the default", in_list=True)
        return Var(self._since(first), variable, default)

    def lone_operand(self, what: str) -> Value | Variable:
        """Read a value or a `$name` that is in no list, so that a comma cannot end it."""
        if number := _THOUSANDS.match(self._text, self._ahead().start):
            parse_number(number[0], self._ahead().column)
        return self._operand(what)

    def _operand(self, what: str, in_list: bool = False) -> Value | Variable:
        token = self._accept("word", "string", *(OPERATORS if in_list else ()))
        if token is None:
            raise EditError(f"{what} is missing", self._ahead().column)
        word, span = token.text, self._since(token)
        if token.kind == "string":
            return Value(span, _string(token))
        if word[0] == "$":
            return Variable(span, parse_variable(word, token.column))
        if word.lower() in CONSTANTS:
            return Value(span, CONSTANTS[word.lower()])
        if _is_numeric(word):
            return Value(span, parse_number(word, token.column))
        marked = word[0] == "'"
        return Value(span, validate_name(word[marked:], token.column + marked))

    def finish(self, expected: str) -> None:
        """Check that the text has ended. `expected` is what else could have come."""
        if (token := self._ahead()).kind == ")":
            raise EditError("this bracket closes nothing", token.column)
        if token.kind != "end":
            self._unexpected(expected)

    def _close(self, opener: Token, expected: str) -> None:
        if self._ahead().kind == "end":
            raise EditError("this bracket is not closed", opener.column)
        if not self._accept(")"):
            self._unexpected(expected)

    def _unexpected(self, expected: str) -> NoReturn:
        token = self._ahead()
        if token.text and token.text in _ARITHMETIC:
            raise EditError("a plan has no arithmetic; work it out in a sense", token.column)
        raise EditError(f"expected {expected}" + (token.text and f", not {quoted(token.text)}"), token.column)

    def _ahead(self, skipped: int = 0) -> Token:
        return self._tokens[min(self._at + skipped, len(self._tokens) - 1)]

    def _accept(self, *kinds: TokenKind) -> Token | None:
        if (token := self._ahead()).kind not in kinds:
            return None
        self._at += 1
        return token

    def _since(self, first: Token) -> Span:
        return _span(first.start, self._ahead(-1).end)


def _span(start: int, end: int) -> Span:
    return Span(start, end, 1, start + 1)


def _either(alternatives: list[list[Expression]]) -> Expression:
    return _joined("or", [_joined("and", operands) for operands in alternatives])


def _joined(operator: Literal["and", "or"], operands: list[Expression]) -> Expression:
    span = _span(operands[0].span.start, operands[-1].span.end)
    return Compound(span, operator, tuple(operands)) if operands[1:] else operands[0]


def _is_numeric(word: str) -> bool:
    return word[0] in "+-\u2212." or word[0].isdigit()


def _name(token: Token) -> str:
    """The name in a word. Backticks let a sense be called `and`, `or` or `not`."""
    ticked = token.text[0] == "`" and len(token.text) > 1
    return validate_name(token.text[1:-1] if ticked else token.text, token.column + ticked)


def _string(token: Token) -> str:
    if len(token.text) < 2 or token.text[-1] not in QUOTES:
        raise EditError("this quote is not closed", token.column)
    try:
        return validate_string(token.text[1:-1])
    except EditError as error:
        raise EditError(str(error), token.column + (error.column or 0)) from None


def _validate_distinct(names: list[tuple[str, Span]], message: str) -> None:
    seen = set()
    for name, span in names:
        if name in seen:
            raise EditError(message.format(quoted(name)), span.column)
        seen.add(name)
