"""Reads version 2's calls, their arguments, and the `vars(...)` of a definition."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from posh.diagnostics import quoted, source_fix
from posh.plan.model import Argument, Call, Name, Value, Var, Variable, Vars
from posh.plan.syntax.forms import FormReader, SyntaxReport
from posh.plan.syntax.lexer import Token, tokenise
from posh.plan.syntax.literals import is_name, is_sign, read_name, read_value, read_variable
from posh.plan.syntax.sexpr import Form, Part, forms_in

OPERATORS = ("or", "and", "not")

# The lexer serves both versions, so it leaves these marks inside words.
_PIECE = re.compile(r"[,=]|[^,=]+")


class CallToken(Token):
    """A name and the brackets that touch it, as one token."""

    __slots__ = ("form", "name")
    form: Form
    name: Token


def call_token(name: Token, form: Form, report: SyntaxReport) -> CallToken:
    """The call that a name and a form make."""
    token = CallToken(report.written(name, form), "CALL", name.start, form.end)
    token.name, token.form = name, form
    return token


def join_calls(parts: Sequence[Part], report: SyntaxReport, *, only_calls: bool = False) -> list[Part]:
    """These parts, with each call as one token. Version 1 has no calls.

    Brackets that stand apart from a name are still taken as its arguments, so that the space is reported,
    if they cannot be a condition or if `only_calls` says that none may stand here.
    """
    joined = list(parts[:1])
    for before, part in pairwise(parts):
        if isinstance(part, Form) and isinstance(before, Token) and _may_be_called(before):
            touches = before.end == part.start
            if report.version > 1 and (
                touches or (only_calls and not forms_in(part)) or _holds_arguments(part)
            ):
                joined[-1] = call_token(before, part, report)
                continue
            if touches and not only_calls and [item.kind for item in part.items] == ["WORD"]:
                report.warn_of_old_meaning(before, part, "two separate names")
        joined.append(part)
    return joined


def _may_be_called(token: Token) -> bool:
    return token.kind == "WORD" and token[0].isalpha() and token.lower() not in OPERATORS


def _holds_arguments(form: Form) -> bool:
    """Whether a form can only be the arguments of a call, and not a condition."""
    words = [item for item in form.items if isinstance(item, Token)]
    if forms_in(form) or any(map(is_sign, words)):
        return False
    return not words or not is_name(words[0]) or any("," in word for word in words if word.kind == "WORD")


def read_callable(token: Token, report: SyntaxReport) -> Name:
    """Read the name of a sense, step or target, with its arguments if it is a call."""
    return read_call(token, report) if isinstance(token, CallToken) else read_name(token, report)


def read_call(token: CallToken, report: SyntaxReport) -> Call:
    """Read a call, and report any mistake in how its arguments are written."""
    name = read_name(token.name, report)
    report.new_form("a call with arguments" if token.form.items else "a call", token)
    if token.name.end != token.form.start:
        fix = source_fix(f"write {quoted(token.name + report.written(token.form))}")
        gap = report.source.span(token.name.end, token.form.start)
        report.error(gap, "bad-call", f"no space may come between {quoted(name.text)} and its arguments", fix)
    arguments: list[Argument] = []
    for key, value in _entries(token.form, f"the call of {quoted(name.text)}", report):
        keyword = None
        if key:  # yaPOSH writes `$key=`, which can mean nothing else
            bare = Token(key[1:], key.kind, key.start + 1, key.end) if key.startswith("$") else key
            keyword = read_name(bare, report)
        elif arguments and arguments[-1].keyword:
            message = f"{quoted(value)} has no name, so it cannot follow an argument that has one"
            report.error(report.span(value), "bad-call", message, "move it forward, or write NAME=VALUE")
        arguments.append(Argument(report.span(key or value, value), keyword, read_operand(value, report)))
    return Call(report.span(token), name.text, tuple(arguments), name.span)


def read_operand(token: Token, report: SyntaxReport) -> Value | Variable:
    """Read a value or a `$name`."""
    if report.version > 1 and token.startswith("$"):
        report.new_form(f"the name {quoted(token)}", token)
        return read_variable(token, report)
    return read_value(token, report)


def read_vars(items: FormReader) -> Vars | None:
    """Take a definition's `vars(...)`, if that comes next."""
    report, word = items.report, items.next
    if report.version == 1 or len(items.rest) < 2 or not isinstance(form := items.rest[-2], Form):
        return None
    if isinstance(word, Form):
        if any(isinstance(one, Token) and one.startswith("$") for one in word.items[:2]) and not forms_in(
            word
        ):
            report.new_form("a list of parameters", word)
            items.fail("its parameters as vars($a, $b=1)")
        return None
    if not isinstance(word, Token) or word.lower() != "vars":
        return None
    del items.rest[-2:]
    report.new_form("'vars'", word, form)
    members = (
        Var(
            report.span(key or value, value),
            read_variable(key or value, report),
            read_operand(value, report) if key else None,
        )
        for key, value in _entries(form, "the list of parameters", report)
    )
    return Vars(report.span(word, form), tuple(members))


def _entries(form: Form, title: str, report: SyntaxReport) -> Iterator[tuple[Token | None, Token]]:
    """The `KEY=VALUE` and `VALUE` entries between a form's commas, up to the first that is malformed."""
    form.title = title
    if inner := forms_in(form):
        message = f"{title} has brackets within its own, and an argument is only a value or a $name"
        report.error(report.span(inner[0]), "bad-call", message)
        return
    entry: list[Token] = []
    for piece in (piece for item in form.items if isinstance(item, Token) for piece in _pieces(item)):
        if piece == "," and entry and entry[-1] != "=":
            yield entry[0] if len(entry) > 1 else None, entry[-1]
            entry = []
        elif piece in (",", "=") and (piece == "," or len(entry) != 1):
            report.error(report.span(piece), "bad-call", f"{title} lacks a value before this {quoted(piece)}")
            return
        elif piece != "=" and len(entry) in (1, 3):
            message = f"{title} lacks a comma before {quoted(piece)}"
            report.error(
                report.source.span(entry[-1].end, entry[-1].end), "bad-call", message, "add ',' here"
            )
            return
        else:
            entry.append(piece)
    if len(entry) == 2:
        report.error(report.span(entry[1]), "bad-call", f"{title} lacks a value after this '='")
    elif entry:
        yield entry[0] if len(entry) > 1 else None, entry[-1]


def _pieces(token: Token) -> Iterator[Token]:
    """A word or a number, split at its commas and equals signs."""
    if token.kind == "STRING" or is_sign(token):
        yield token
        return
    for piece in _PIECE.finditer(token):
        kind = next(tokenise(piece[0])).kind
        yield Token(piece[0], kind, token.start + piece.start(), token.start + piece.end())
