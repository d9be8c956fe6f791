"""Reads triggers, goals and conditions. Missing brackets are accepted where there is only one reading."""

from collections.abc import Iterator
from itertools import groupby

from posh.diagnostics import Report, quoted, source_fix
from posh.plan.model import Condition, Guard
from posh.plan.syntax.forms import FormReader
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.literals import is_name, is_predicate, is_sign, read_name, read_predicate, read_value
from posh.plan.syntax.sexpr import Form, Part, forms_in, span_of
from posh.source import Span

_SHAPE = source_fix("write (sense), (sense value) or (sense value predicate)")


def read_guard(items: FormReader, keyword: str) -> Guard:
    """Read a `(trigger ...)` or a `(goal ...)`."""
    items.keyword(keyword)
    parts, report = items.form.items[1:], items.report
    if len(parts) == 1 and not isinstance(parts[0], Token):
        parts[0].title = "the list of senses"
        conditions = list(_read_list(parts[0].items, report))
    elif len(parts) == 1 and parts[0].kind == "NIL":
        conditions = []
    else:
        message = f"the senses of this {keyword} are not in one list"
        fix = f"write ({keyword} ((first ...) (second ...)))"
        if not parts:
            message, fix = f"this {keyword} has no list of senses", f"write ({keyword} ())"
        report.warning(items.span, "missing-brackets", message, source_fix(fix))
        conditions = list(_read_list(parts, report, may_nest=True))
    return Guard(items.span, tuple(conditions))


def read_sense(form: Form, report: Report) -> Condition | None:
    """Read a condition in brackets, or return None after reporting that it is malformed."""
    items = FormReader(form, "sense", report)
    tokens = [part for part in form.items if isinstance(part, Token)]
    for inner in forms_in(form):
        items.unexpected(inner)
    return None if forms_in(form) else _read_test(tokens, items.span, report)


def _read_list(parts: list[Part], report: Report, may_nest: bool = False) -> Iterator[Condition]:
    for _, neighbours in groupby(parts, key=lambda part: isinstance(part, Token)):
        run = list(neighbours)
        yield from _read_loose([part for part in run if isinstance(part, Token)], report)
        for form in (part for part in run if isinstance(part, Form)):
            if may_nest and forms_in(form):
                yield from _read_list(form.items, report)
            elif condition := read_sense(form, report):
                yield condition


def _read_loose(tokens: list[Token], report: Report) -> Iterator[Condition]:
    """Each bare name is a sense of its own, unless a value or a sign shows that brackets were lost."""
    at = 0
    while at < len(tokens):
        test = tokens[at : at + _loose_length(tokens[at : at + 3])]
        at += len(test)
        span = span_of(report.source, test[0], test[-1])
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
    if len(ahead) > 1 and (ahead[1].kind == "NIL" or not is_name(ahead[1])):
        return 3 if len(ahead) > 2 and is_predicate(ahead[2]) else 2
    return 1


def _read_test(tokens: list[Token], span: Span, report: Report) -> Condition | None:
    if not tokens:
        report.error(span, "bad-sense", "these brackets name no sense", _SHAPE)
    elif len(tokens) > 3:
        message = f"{quoted(tokens[3])} is one item too many for the sense {quoted(tokens[0])}"
        report.error(span_of(report.source, tokens[3]), "bad-sense", message, _SHAPE)
    elif len(tokens) == 3 and (is_sign(tokens[0]) or is_sign(tokens[1])):
        sign = tokens[0] if is_sign(tokens[0]) else tokens[1]
        meant = " ".join([*(token for token in tokens if token is not sign), sign])
        fix = source_fix(f"write {quoted(f'({meant})')}")
        report.error(span_of(report.source, sign), "bad-sense", "the predicate must come last", fix)
    elif len(tokens) == 2 and is_sign(tokens[1]):
        message = f"{quoted(tokens[1])} has no value to compare {quoted(tokens[0])} with"
        report.error(span_of(report.source, tokens[1]), "bad-sense", message, _SHAPE)
    elif tokens[0].kind == "NIL":
        report.error(span, "bad-sense", "nil stands where the name of a sense should be", _SHAPE)
    else:
        return Condition(
            span,
            read_name(tokens[0], report),
            read_value(tokens[1], report) if len(tokens) > 1 else None,
            read_predicate(tokens[2], report) if len(tokens) > 2 else None,
        )
    return None
