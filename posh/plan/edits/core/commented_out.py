r"""Finds and reads muted items: those that are commented out.

We mute an item by putting `;~ ` before each of its lines. If its last line goes on with live text, that
has to move to a new line, and a `\` marks the break as one to remove when unmuting. `\ instead:` says that
what follows only stands in for the muted item. Other tools and people use a plain `;`, which counts as
muting only where the comment could not be prose.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from posh.diagnostics import has_errors
from posh.plan.edits.core.rereading import shifted
from posh.plan.edits.text.fragments import MARK
from posh.plan.edits.text.lines import BLANK, form_end, line_after, starts_line
from posh.plan.model import (
    Comment,
    Compound,
    Condition,
    Drive,
    Element,
    Group,
    Guard,
    Name,
    Node,
    Plan,
    Use,
    Value,
)
from posh.plan.reader import read_syntax
from posh.plan.traversal import leaves, owners_in
from posh.plan.used_files import shipped_files
from posh.source import Span

INSTEAD = " \\ instead:"

Shape = Literal["definition", "drives", "drive", "elements", "element", "step", "clause", "trigger", "goal"]

# What goes round a form of each shape to make a plan of it.
WRAPPERS: dict[Shape, tuple[str, str]] = {
    "definition": ("(", ")"),
    "drives": ("((RDC x (drives", ")))"),
    "drive": ("((RDC x (drives (", "))))"),
    "elements": ("((C x (elements", ")))"),
    "element": ("((C x (elements (", "))))"),
    "step": ("((AP x (minutes 1) (", ")))"),
    "clause": ("((C x (goal (", "))))"),
    "trigger": ("((C x (elements ((x", "x)))))"),
    "goal": ("((C x", "))"),
}
_FORM_LINE = 3  # in a wrapper, after the header and the opening
_PLAIN_MARK = re.compile(r"([;#]+ ?)\s*\(")
_BARE = re.compile(r"[^;#\\()\r\n]*[^\s;#\\()]")
_TAIL = re.compile(rf"{BLANK}*(?:\\(?: instead:)?{BLANK}*|[;#].*)?")


@dataclass(frozen=True, slots=True)
class TextLayer:
    """The plan's text, or a muted stretch of it with spaces for its marks. Offsets are the plan's."""

    text: str
    comments: tuple[Comment, ...]
    version: int
    base: int = 0

    def between(self, start: int, end: int) -> str:
        return self.text[start - self.base : end - self.base]

    def starts_line(self, at: int) -> bool:
        return starts_line(self.text, at - self.base)

    def comments_in(self, start: int, end: int) -> tuple[Comment, ...]:
        first = bisect_left(self.comments, start, key=_start)
        return self.comments[first : bisect_left(self.comments, end, first, key=_start)]


@dataclass(frozen=True, slots=True)
class MutedForm:
    """A muted form, from its first `mark` to its last token."""

    start: int
    end: int
    mark: str
    node: Any
    layer: TextLayer


def _start(node: Node) -> int:
    return node.span.start


def muted_forms_in(layer: TextLayer, start: int, end: int, shape: Shape) -> Iterator[MutedForm]:
    """The muted forms of this shape in a gap between live ones."""
    comments = layer.comments_in(start, end)
    for index, comment in enumerate(comments):
        if comment.span.start < start:
            continue
        plain = _PLAIN_MARK.match(comment.text) if layer.starts_line(comment.span.start) else None
        mark = MARK if comment.text.startswith(MARK) else plain[1] if plain else None
        if mark and (block := _read_muted_form(layer, comments[index:], mark, shape)):
            yield block
            start = block.end


def _read_muted_form(
    layer: TextLayer, comments: tuple[Comment, ...], mark: str, shape: Shape
) -> MutedForm | None:
    first = comments[0].span
    sign, at, clear = mark.rstrip(), first.start, ""
    for comment in comments:
        gap = layer.between(at, comment.span.start)
        if gap.strip():
            break
        clear += gap + comment.text.replace(sign, " " * len(sign), int(comment.text.startswith(sign)))
        at = comment.span.end
    end = _end_of_first_form(clear)
    if not end or not _TAIL.fullmatch(line_after(clear, end)):
        return None
    before, after = WRAPPERS[shape]
    plan = read_wrapped(f"{before}\n{clear[:end]}\n{after}", layer.version)
    node = plan and only_form(plan, shape)
    if plan is None or node is None or (mark != MARK and _could_be_prose(node)):
        return None
    origin = Span(
        first.start - plan.span.start - len(before) - 1,
        0,
        first.line - _FORM_LINE,
        first.column - 1,
        first.file,
    )
    node, comments = shifted((node, plan.comments), origin, _FORM_LINE)
    inner = TextLayer(plan.text, comments, layer.version, origin.start)
    return MutedForm(first.start, first.start + end, mark, node, inner)


def _end_of_first_form(text: str) -> int | None:
    """Where a list ends, or else the words and calls that start the first line."""
    opening = len(text) - len(text.lstrip())
    if text.startswith("(", opening):
        return form_end(text, opening)
    end: int | None = 0
    while end is not None and (bare := _BARE.match(text, end)):
        end = form_end(text, bare.end()) if text.startswith("(", bare.end()) else bare.end()
    return end


def read_wrapped(text: str, version: int) -> Plan | None:
    """The syntax of a piece that has been made into a plan with no header, or None if it has errors."""
    plan, diagnostics = read_syntax(f"; lap: {version}\n{text}", "")
    return None if has_errors(diagnostics) else plan


def top_level_forms(plan: Plan) -> list[Any]:
    """A plan's own uses, constants, definitions and collection, in file order."""
    return sorted((*plan.uses, *plan.constants, *owners_in(plan)), key=_start)


def only_form(plan: Plan, shape: Shape) -> Any:
    """The node that one of WRAPPERS was put round, or None unless there is exactly one."""
    owner, *others = top_level_forms(plan) or [None]
    if owner is None or others or (owner is plan.collection) != (shape in ("drives", "drive")):
        return None
    found: tuple[Node | None, ...]
    if shape == "definition":
        found = (owner,)
    elif shape in ("drives", "elements"):
        found = owner.groups
    elif shape in ("drive", "element"):
        found = tuple(member for group in owner.groups for member in group.members)
    elif shape == "step":
        found = owner.steps
    elif shape == "clause":
        found = owner.goal.conditions
    else:
        found = (owner.goal if shape == "goal" else next((e.trigger for e in owner.elements), None),)
    return found[0] if len(found) == 1 else None


def _could_be_prose(node: Any) -> bool:
    """Whether a comment may be prose: `; (see above)` fits the grammar of an element and of a clause."""
    if isinstance(node, Group):
        return not node.members
    if isinstance(node, Compound):
        return all(type(leaf.sense) is Name and leaf.span == leaf.sense.span for leaf in leaves([node]))
    if isinstance(node, Condition):
        return isinstance(node.value, Value) and isinstance(node.value.value, str) and not node.predicate
    if isinstance(node, Use):
        return isinstance(node.file, Name) and node.file.text not in shipped_files()
    return node.trigger is None if isinstance(node, Drive | Element) else isinstance(node, Guard | Name)
