"""Incremental parsing: reads a patched plan, keeping the definitions and groups that no patch touched.

Those are blanked out of the text that the reader gets, so that what is left has its true offsets, and
then put back into the model. Anything unexpected is left to a plain reading of the whole text.
"""

# Kept for speed: one edit of a plan of 1,000 elements takes 5 to 20 ms with this, and 170 ms without.

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cache
from operator import attrgetter
from typing import Any

from posh.diagnostics import Diagnostic, Report, has_errors
from posh.plan.edits.text.lines import line_after, line_before
from posh.plan.edits.text.patches import Patch
from posh.plan.model import Collection, Competence, Drive, Group, Node, Plan
from posh.plan.reader import MAX_CHARACTERS, read_plan
from posh.plan.structure import check_duplicates, check_structure
from posh.source import Source, Span

_LINE = re.compile(r"[^\r\n]+")
_NOTHING_MORE = re.compile(r"[\s)]*(?:[;#].*)?")
_start: Callable[[Node], int] = attrgetter("span.start")


def reparse(old: Plan, patches: Sequence[Patch], text: str) -> tuple[Plan | None, list[Diagnostic]]:
    """The same as `read_plan(text, old.file)`, where `text` is the old plan's after the patches."""
    if len(text) <= MAX_CHARACTERS and (plan := _read_changes(old, patches, Source(text, old.file))):
        return plan, list(plan.warnings)
    return read_plan(text, old.file)


def _read_changes(old: Plan, patches: Sequence[Patch], source: Source) -> Plan | None:
    text, pieces, done = source.text, [], 0
    kept, comments = [], []
    for node, start in sorted(_untouched(old, patches, text), key=lambda found: found[1]):
        span = node.span
        origin = Span(start - span.start, 0, source.span(start, start).line - span.line, 0)
        inner = _between(old.comments, span)
        moved, inner = shifted((node, inner), origin) if origin.start or origin.line else (node, inner)
        kept.append(moved)
        comments += inner
        blank = _LINE.sub(lambda line: " " * len(line[0]), text[start : moved.span.end])
        pieces += [text[done:start], blank]
        done = moved.span.end
    plan, diagnostics = read_plan("".join(pieces) + text[done:], old.file) if kept else (None, [])
    if plan is None or has_errors(diagnostics) or (whole := _merge_kept(plan, kept)) is None:
        return None
    whole = replace(whole, text=text, comments=tuple(sorted((*plan.comments, *comments), key=_start)))
    report = Report(source)
    check_duplicates(whole, report)
    check_structure(whole, report)
    return None if report.diagnostics else whole


def _untouched(old: Plan, patches: Sequence[Patch], text: str) -> Iterator[tuple[Node, int]]:
    """Each form that has its lines to itself and no warning, and where it now starts."""
    warned = {warning.line for warning in old.warnings}
    source = Source(old.text, old.file) if warned else None

    def new_start(span: Span) -> int | None:
        start, length = span.start, span.end - span.start
        for patch in patches:
            if patch.end <= start:
                start += len(patch.text) - (patch.end - patch.start)
            elif patch.start < start + length:
                return None
        if source and warned.intersection(range(span.line, source.span(span.end, span.end).line + 1)):
            return None
        lead = line_before(text, start)
        alone = not lead.strip() and _NOTHING_MORE.fullmatch(line_after(text, start + length))
        return start if alone and len(lead) + 1 == span.column else None

    for form in (*old.definitions, old.collection):
        if form and form is not old.collection and (start := new_start(form.span)) is not None:
            yield form, start
        elif isinstance(form, Competence | Collection):
            starts = [(group, new_start(group.span)) for group in form.groups if group.members]
            # One is left for the reader, or it would warn of an empty list.
            yield from [(group, start) for group, start in starts if start is not None][1:]


def _merge_kept(plan: Plan, kept: Sequence[Any]) -> Plan | None:
    """The plan with the kept nodes put back, or None unless each lies in a gap of a list of its own kind."""
    groups = [node for node in kept if isinstance(node, Group)]
    forms: list[Any] = [node for node in kept if not isinstance(node, Group)]
    placed = 0
    for form in (*plan.definitions, plan.collection):
        if isinstance(form, Competence | Collection) and form.body and (inner := _between(groups, form.body)):
            merged: Any = _in_order([*form.groups, *inner], form.body)
            if merged is None or any(
                isinstance(group.members[0], Drive) != isinstance(form, Collection) for group in inner
            ):
                return None
            form, placed = replace(form, groups=merged), placed + len(inner)
        forms += [form] if form else []
    ordered = _in_order([*forms, plan.documentation] if plan.documentation else forms, plan.span)
    if ordered is None or placed < len(groups):
        return None
    collection = next((form for form in ordered if isinstance(form, Collection)), None)
    definitions = tuple(form for form in ordered if form is not collection and form is not plan.documentation)
    return replace(plan, definitions=definitions, collection=collection)


def _between(nodes: Sequence[Any], span: Span) -> Any:
    return nodes[bisect_left(nodes, span.start, key=_start) : bisect_left(nodes, span.end, key=_start)]


def _in_order(nodes: list[Any], within: Span) -> tuple[Any, ...] | None:
    nodes.sort(key=_start)
    edges = [within.start, *(edge for node in nodes for edge in (node.span.start, node.span.end)), within.end]
    return tuple(nodes) if edges == sorted(edges) else None


def shifted(part: Any, origin: Span) -> Any:
    """A copy of nodes with their spans moved by the origin's start and line, and on line 2 by its column."""
    offset, lines, columns = origin.start, origin.line, origin.column

    def moved(part: Any) -> Any:
        kind: Any = type(part)
        if kind is Span:
            column = part.column + columns if part.line == 2 else part.column
            return Span(part.start + offset, part.end + offset, part.line + lines, column)
        if kind is tuple:
            return tuple(map(moved, part))
        return kind(*map(moved, _parts_of(kind)(part))) if isinstance(part, Node) else part

    return moved(part)


@cache
def _parts_of(kind: Any) -> Callable[[Node], tuple[Any, ...]]:
    return attrgetter(*(field.name for field in fields(kind)))
