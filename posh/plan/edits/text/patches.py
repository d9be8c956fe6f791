"""Patches: changes to a text that can be applied and undone."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Patch:
    """A change that puts `text` in the place of `[start:end]`."""

    start: int
    end: int
    text: str


def apply(text: str, patches: Iterable[Patch]) -> str:
    """The text after each of the patches in turn."""
    for patch in patches:
        text = text[: patch.start] + patch.text + text[patch.end :]
    return text


def invert(text: str, patches: Iterable[Patch]) -> tuple[Patch, ...]:
    """The patches that lead from `apply(text, patches)` back to `text`."""
    undoing = []
    for patch in patches:
        undoing.append(Patch(patch.start, patch.start + len(patch.text), text[patch.start : patch.end]))
        text = apply(text, [patch])
    return tuple(reversed(undoing))
