"""Patches: changes to a text that can be applied and undone."""

from collections.abc import Iterable
from dataclasses import dataclass

from posh.plan.edits.text.lines import space_between
from posh.source import Span


@dataclass(frozen=True, slots=True)
class Patch:
    """A change that puts `text` in the place of `[start:end]`."""

    start: int
    end: int
    text: str


def replacement(text: str, span: Span, new: str) -> Patch:
    """The patch that puts `new` in a span, with a space at either end if it would join onto a neighbour."""
    before, old, after = (
        text[span.start - 1 : span.start],
        text[span.start : span.end],
        text[span.end : span.end + 1],
    )
    lead = "" if space_between(before, old) else space_between(before, new or after)
    tail = "" if space_between(old, after) else space_between(new, after)
    return Patch(span.start, span.end, lead + new + tail)


def apply(text: str, patches: Iterable[Patch]) -> str:
    """The text after each of the patches in turn."""
    for patch in patches:
        text = text[: patch.start] + patch.text + text[patch.end :]
    return text


def last_first(patches: Iterable[Patch]) -> list[Patch]:
    """Patches that all have the offsets of one text and do not overlap, in an order for `apply`."""
    return sorted(patches, key=lambda patch: (patch.start, patch.end), reverse=True)


def invert(text: str, patches: Iterable[Patch]) -> tuple[Patch, ...]:
    """The patches that lead from `apply(text, patches)` back to `text`."""
    undoing = []
    for patch in patches:
        undoing.append(Patch(patch.start, patch.start + len(patch.text), text[patch.start : patch.end]))
        text = apply(text, [patch])
    return tuple(reversed(undoing))
