"""Reads an edited plan quickly, by keeping the definitions that the edit did not touch.

Those are blanked out of the text that the parser gets, so that the rest has its true offsets, and are then
put back into the plan. Anything unusual is left to a plain reading of the whole text.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cache
from operator import attrgetter
from typing import Any

from posh.diagnostics import MAX_DIAGNOSTICS, Diagnostic, has_errors, in_order
from posh.plan.edits.text.lines import common_prefix_length, starts_line
from posh.plan.model import Comment, Definition, Node, Plan
from posh.plan.reader import link_plan, read_syntax
from posh.plan.syntax.lexer import MAX_TOKENS
from posh.plan.traversal import owners_in
from posh.plan.used_files import Files
from posh.source import Source, Span

_LINE = re.compile(r"[^\r\n]+")
# The warnings that may be caused by the blanking, or may hide a quote that reaches into a blank.
_DOUBTFUL = ("no-collection", "stray-text")
_start: Callable[[Node], int] = attrgetter("span.start")


def reread_plan(old: Plan | None, text: str, file: str, files: Files) -> tuple[Plan | None, list[Diagnostic]]:
    """The same as `read_plan`, and faster if the text is an edit of `old`, a plan that had no errors."""
    plan, diagnostics = reread_syntax(old, text, file) if old else read_syntax(text, file)
    plan, found = link_plan(plan, files) if plan else (None, [])
    return plan, in_order([*diagnostics, *found])


def reread_syntax(old: Plan, text: str, file: str) -> tuple[Plan | None, list[Diagnostic]]:
    """The same as `read_syntax`, for a text that is an edit of a plan that had no errors."""
    is_within_limits = len(text) <= MAX_TOKENS and len(old.warnings) < MAX_DIAGNOSTICS
    if is_within_limits and (plan := _read_changes(old, Source(text, file, old.span.file))):
        return plan, list(plan.warnings)
    return read_syntax(text, file, old.span.file)


def _read_changes(old: Plan, source: Source) -> Plan | None:
    text, pieces, done = source.text, [], 0
    definitions, comments = list[Definition](), list[Comment]()
    for definition, inner in _untouched(old, source):
        start, end = definition.span.start, definition.span.end
        pieces += [text[done:start], _LINE.sub(lambda line: " " * len(line[0]), text[start:end])]
        definitions.append(definition)
        comments += inner
        done = end
    if not definitions:
        return None
    blanked = Source("".join(pieces) + text[done:], source.file)
    plan, found = read_syntax(blanked.text, source.file, source.key)
    if not plan or plan.version != old.version or has_errors(found):
        return None
    if any(one.code in _DOUBTFUL or blanked.line(one.line) != source.line(one.line) for one in found):
        return None  # a warning quotes its line
    others = (*owners_in(plan), *plan.uses, *plan.constants, *filter(None, [plan.documentation]))
    forms = sorted((*definitions, *others), key=_start)
    edges = [plan.span.start, *(at for one in forms for at in (one.span.start, one.span.end)), plan.span.end]
    if edges != sorted(edges):
        return None  # a blank is now inside another form, or outside the plan
    return replace(
        plan,
        text=text,
        definitions=tuple(sorted((*definitions, *plan.definitions), key=_start)),
        comments=tuple(sorted((*comments, *plan.comments), key=_start)),
    )


def _untouched(old: Plan, new: Source) -> Iterator[tuple[Definition, Sequence[Comment]]]:
    """Each definition that starts a line, has no warning and is outside the edit, at its new place."""
    before, text = old.source, new.text
    head = common_prefix_length(old.text, text)
    tail = len(old.text) - common_prefix_length(old.text[head:][::-1], text[head:][::-1])
    warned = {one.line for one in old.warnings}
    for definition in old.definitions:
        span = definition.span
        is_edited = span.end > head and span.start < tail
        if is_edited or warned.intersection(range(span.line, before.span(span.end, span.end).line + 1)):
            continue
        start = span.start + (len(text) - len(old.text) if span.end > head else 0)
        now = new.span(start, start)
        if now.column == span.column and starts_line(text, start):
            first, last = (bisect_left(old.comments, at, key=_start) for at in (span.start, span.end))
            kept = definition, old.comments[first:last]
            by = Span(start - span.start, 0, now.line - span.line, 0, span.file)
            yield shifted(kept, by) if by.start or by.line else kept


def shifted(nodes: Any, by: Span, first_line: int = 0) -> Any:
    """A copy of a node or a tuple, moved by the start and line of `by`, and on `first_line` by its column."""
    offset, lines, columns, file = by.start, by.line, by.column, by.file

    def moved(part: Any) -> Any:
        kind: Any = type(part)
        if kind is Span:
            column = part.column + columns if part.line == first_line else part.column
            return Span(part.start + offset, part.end + offset, part.line + lines, column, file)
        if kind is tuple:
            return tuple(map(moved, part))
        return kind(*map(moved, _fields_of(kind)(part))) if isinstance(part, Node) else part

    return moved(nodes)


@cache
def _fields_of(kind: Any) -> Callable[[Node], tuple[Any, ...]]:
    return attrgetter(*(field.name for field in fields(kind)))
