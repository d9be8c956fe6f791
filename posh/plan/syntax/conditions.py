"""Reads triggers, goals and conditions. Missing brackets are accepted where there is only one reading."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, cast

from posh.diagnostics import has_errors, quoted, source_fix
from posh.plan.model import Call, Compound, Condition, Expression, Guard, Value, Variable
from posh.plan.syntax.calls import OPERATORS, CallToken, join_calls, read_call, read_callable, read_operand
from posh.plan.syntax.forms import FormReader, SyntaxReport
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.literals import is_name, is_predicate, is_sign, read_predicate
from posh.plan.syntax.sexpr import Form, Part, forms_in, head_of
from posh.source import Span

# How deep `or`, `and` and `not` may nest. Everything that follows a condition does so by recursion.
MAX_NESTING = 32

_SHAPE = source_fix("write (sense), (sense value) or (sense value predicate)")


def read_guard(items: FormReader, keyword: str) -> Guard:
    """Read a `(trigger ...)` or a `(goal ...)`."""
    items.keyword(keyword)
    parts, report = items.form.items[1:], items.report
    if len(parts) == 1 and isinstance(parts[0], Form) and not _is_compound(parts[0], report):
        parts[0].title = "the list of senses"
        conditions = list(_read_list(parts[0].items, report, 0))
    elif len(parts) == 1 and parts[0].kind == "NIL":
        conditions = []
    else:
        message = f"the senses of this {keyword} are not in one list"
        fix = f"write ({keyword} ((first ...) (second ...)))"
        if not parts:
            message, fix = f"this {keyword} has no list of senses", f"write ({keyword} ())"
        elif len(parts) == 1 and isinstance(parts[0], Form):
            fix = f"write ({keyword} (({head_of(parts[0])} ...)))"
        report.warning(items.span, "missing-brackets", message, source_fix(fix))
        conditions = list(_read_list(parts, report, 0, may_nest=True))
    return Guard(items.span, tuple(conditions))


def read_condition(form: Form, report: SyntaxReport, depth: int = 0) -> Expression | None:
    """Read a condition in brackets, or return None after reporting that it is malformed."""
    items = FormReader(form, "sense", report)
    if _is_compound(form, report):
        return _read_compound(form, report, depth)
    parts = join_calls(form.items, report, only_calls=True)
    if _report_infix(parts, report):
        return None
    if depth and parts and isinstance(parts[0], Form):
        message = "a list of conditions cannot stand here"
        report.error(
            items.span, "unexpected-text", message, source_fix("start it with a word: (and ...) or (or ...)")
        )
        return None
    inner = [part for part in parts if isinstance(part, Form)]
    for part in inner:
        items.unexpected(part)
    return None if inner else _read_test(cast(list[Token], parts), items.span, report)


def _is_compound(form: Form, report: SyntaxReport) -> bool:
    return report.version > 1 and head_of(form) in OPERATORS


def _read_compound(form: Form, report: SyntaxReport, depth: int) -> Compound | None:
    operator, span = cast(Literal["or", "and", "not"], head_of(form)), report.span(form)
    form.title = f"the '{operator}'"
    report.new_form(f"'{operator}'", form)
    if depth == MAX_NESTING:
        report.error(span, "too-deep", f"conditions are nested more than {MAX_NESTING} deep here")
        return None
    known = len(report.diagnostics)
    operands = tuple(_read_list(form.items[1:], report, depth + 1))
    if has_errors(report.diagnostics[known:]):
        return None
    if not operands:
        fix = source_fix(
            "write (not (sense))" if operator == "not" else f"write ({operator} (first) (second))"
        )
        report.error(span, "bad-sense", f"this '{operator}' has no conditions", fix)
    elif operator == "not" and len(operands) > 1:
        message = f"'not' takes one condition, and this has {len(operands)}"
        report.error(
            operands[1].span, "bad-sense", message, source_fix("join them with (and ...) or (or ...)")
        )
    else:
        return Compound(span, operator, operands)
    return None


def _report_infix(parts: list[Part], report: SyntaxReport) -> bool:
    """Report an operator that stands among conditions, as in `(a or b)`, and return whether one does."""
    if report.version == 1:
        return False
    for at, word in enumerate(parts[:-1]):
        following = parts[at + 1]
        is_value = isinstance(following, Token) and is_predicate(following)  # as in `(gate or ==)`
        if isinstance(word, Token) and (operator := word.lower()) in OPERATORS and not is_value:
            report.new_form(f"'{operator}'", parts[0], parts[-1])
            shape = "(not (sense))" if operator == "not" else f"({operator} (first) (second))"
            message = f"'{operator}' must come first, in brackets of its own"
            report.error(report.span(word), "bad-sense", message, source_fix(f"write {shape}"))
            return True
    return False


def _read_list(
    parts: list[Part], report: SyntaxReport, depth: int, may_nest: bool = False
) -> Iterator[Expression]:
    parts = join_calls(parts, report)
    if _report_infix(parts, report):
        return
    for _, neighbours in groupby(parts, key=lambda part: isinstance(part, Token)):
        run = list(neighbours)
        yield from _read_loose([part for part in run if isinstance(part, Token)], report)
        for form in (part for part in run if isinstance(part, Form)):
            if may_nest and forms_in(form) and not _is_compound(form, report):
                yield from _read_list(form.items, report, depth)
            elif condition := read_condition(form, report, depth):
                yield condition


def _read_loose(tokens: list[Token], report: SyntaxReport) -> Iterator[Condition]:
    """Each bare name is a sense of its own, unless a value or a sign shows that brackets were lost."""
    at = 0
    while at < len(tokens):
        test = tokens[at : at + _loose_length(tokens[at : at + 3])]
        at += len(test)
        span = report.span(test[0], test[-1])
        known = len(report.diagnostics)
        if condition := _read_test(test, span, report):
            yield condition
        if len(test) > 1 and len(report.diagnostics) == known:
            written = " ".join(test)
            message = f"the sense {quoted(written)} has no brackets of its own"
            report.warning(span, "missing-brackets", message, source_fix(f"write {quoted(f'({written})')}"))


def _loose_length(ahead: list[Token]) -> int:
    """How many of these tokens make up the first sense."""
    if len(ahead) > 2 and (is_sign(ahead[1]) or is_sign(ahead[2])):
        return 3
    if len(ahead) > 1 and (ahead[1].kind == "NIL" or not (ahead[1].kind == "CALL" or is_name(ahead[1]))):
        return 3 if len(ahead) > 2 and is_predicate(ahead[2]) else 2
    return 1


def _read_test(tokens: list[Token], span: Span, report: SyntaxReport) -> Condition | None:
    if not tokens:
        report.error(span, "bad-sense", "these brackets name no sense", _SHAPE)
    elif len(tokens) > 3:
        message = f"{quoted(tokens[3])} is one item too many for the sense {quoted(tokens[0])}"
        report.error(report.span(tokens[3]), "bad-sense", message, _SHAPE)
    elif len(tokens) == 3 and (is_sign(tokens[0]) or is_sign(tokens[1])):
        sign = tokens[0] if is_sign(tokens[0]) else tokens[1]
        meant = " ".join([*(token for token in tokens if token is not sign), sign])
        fix = source_fix(f"write {quoted(f'({meant})')}")
        report.error(report.span(sign), "bad-sense", "the predicate must come last", fix)
    elif len(tokens) == 2 and is_sign(tokens[1]):
        message = f"{quoted(tokens[1])} has no value to compare {quoted(tokens[0])} with"
        report.error(report.span(tokens[1]), "bad-sense", message, _SHAPE)
    elif tokens[0].kind == "NIL":
        report.error(span, "bad-sense", "nil stands where the name of a sense should be", _SHAPE)
    elif report.version > 1 and (tokens[0].kind == "NUMBER" or tokens[0].startswith("$")):
        message = f"a condition starts with a sense, not with {quoted(tokens[0])}"
        report.error(report.span(tokens[0]), "bad-sense", message, _SHAPE)
    elif report.version > 1 and tokens[0].lower() in OPERATORS:
        report.error(report.span(tokens[0]), "bad-sense", f"no condition follows this {quoted(tokens[0])}")
    else:
        sense, *rest = tokens
        if sense.lower() in OPERATORS:
            report.warn_of_old_meaning(sense, tokens[-1], f"a test of a sense named {quoted(sense)}")
        predicate = read_predicate(rest[1], report) if len(rest) > 1 else None
        return Condition(
            span, read_callable(sense, report), _read_other(rest[0], report) if rest else None, predicate
        )
    return None


def _read_other(token: Token, report: SyntaxReport) -> Value | Variable | Call:
    """Read what a sense is compared with."""
    return read_call(token, report) if isinstance(token, CallToken) else read_operand(token, report)
