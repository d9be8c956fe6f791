"""What needs version 2 of the language, and how a version 1 text is made to mean the same in it."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import zip_longest

from posh.diagnostics import has_errors, quoted
from posh.plan.edits.core.items import Item, outline, walk
from posh.plan.edits.errors import EditError
from posh.plan.edits.text.lines import tokens
from posh.plan.edits.text.patches import Patch
from posh.plan.model import Call, Compound, Condition, Name, Plan, Step, Value
from posh.plan.notation import step_key
from posh.plan.reader import read_syntax
from posh.plan.syntax.calls import OPERATORS
from posh.plan.traversal import calls_in

_VERSION = re.compile(r"[;#]+\s*lap\s*:\s*(1)\s*(?:[;#].*)?", re.IGNORECASE)


def is_new_form(step: Step) -> bool:
    """Whether a step, a condition or a target can be written only in version 2."""
    if isinstance(step, Condition):
        return isinstance(step.sense, Call) or not isinstance(step.value, Value | None)
    return isinstance(step, Call | Compound)


def has_new_forms(items: Iterable[Item]) -> bool:
    """Whether anything in these items, muted or not, can be written only in version 2."""
    return any(
        item.kind in ("use", "constant")
        or getattr(item.node, "vars", None)
        or getattr(item.node, "once", None)
        or any(map(is_new_form, item.steps))
        for item in walk(list(items))
    )


def operators_among(steps: Iterable[Step]) -> Iterator[Name]:
    """The senses and steps called `or`, `and` or `not`, which only version 1 can have."""
    return (name for name in calls_in(steps) if name.text.lower() in OPERATORS)


def upgrade_patches(plan: Plan, newline: str) -> list[Patch]:
    """The patches that take a plan to version 2: the header, and whatever would read differently there.

    Raises EditError if the plan has something that version 2 cannot say.
    """
    items = list(walk(outline(plan)))
    for name in operators_among(step for item in items for step in item.steps):
        cause = f"{quoted(name.text)} is a word of the language, and line {name.span.line} uses it as a name"
        raise EditError(f"that needs version 2, in which {cause}; change that line first")
    entries = {
        entry.start: entry for item in items for entry in (item.entry, item.group) if entry and entry.block
    }
    stretches = [
        (0, plan.text),
        *((one.start, one.inside.between(one.start, one.end)) for one in entries.values()),
    ]
    gaps = {
        start + token.end()
        for start, text in stretches
        for token in tokens(text, 0, len(text))
        if token[0][0].isalpha() and text.startswith("(", token.end())
    }
    return [*(Patch(at, at, " ") for at in gaps), *_header_patches(plan, newline)]


def _header_patches(plan: Plan, newline: str) -> list[Patch]:
    header = (comment for comment in plan.comments if comment.span.start < plan.span.start)
    digits = [one.span.start + found.start(1) for one in header if (found := _VERSION.fullmatch(one.text))]
    top = int(plan.text.startswith("\ufeff"))
    return [Patch(at, at + 1, "2") for at in digits] or [Patch(top, top, f"; lap: 2{newline}")]


def first_difference(old: Plan, text: str) -> int | None:
    """The first line of `old` that means something else in `text`, its upgrade, or None if none does."""
    new, diagnostics = read_syntax(text, old.file)
    if new is None or has_errors(diagnostics):
        added = len(text.splitlines()) - len(old.text.splitlines())
        return max(next(one.line for one in diagnostics if one.severity == "error") - added, 1)
    # A comment may become a muted item, if it is written in the new forms.
    for before, after in zip_longest(_meanings(old, False), _meanings(new, False)):
        if before is None or after is None or before[1] != after[1]:
            return (before or after)[0]
    muted = {meaning for _, meaning in _meanings(new, True)}
    return next((line for line, meaning in _meanings(old, True) if meaning not in muted), None)


def _meanings(plan: Plan, muted: bool) -> Iterator[tuple[int, Hashable]]:
    for item in walk(outline(plan)):
        if item.muted == muted:
            once = bool(getattr(item.node, "once", None))
            yield item.node.span.line, (item.kind, item.address.name, once, *map(step_key, item.steps))
