"""Changes to a text, and what an edit gives back."""

from collections.abc import Iterable
from dataclasses import dataclass

from posh.plan.edits.core.addresses import Address
from posh.plan.model import Plan


class EditError(Exception):
    """An edit is refused, and `str(error)` tells the user why. `column`, from 1, is in the typed text."""

    def __init__(self, message: str, column: int | None = None) -> None:
        super().__init__(message)
        self.column = column


@dataclass(frozen=True, slots=True)
class Patch:
    """Put `text` in the place of `[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Edit:
    """`plan` is the result, already read, with the old plan's file, path and encoding.

    Each patch applies to the text that the one before it left. There are none if nothing changed.
    `selected` is where the affected item now is; after a deletion, its neighbour or else its parent.
    """

    patches: tuple[Patch, ...]
    plan: Plan
    selected: Address | None


def apply(text: str, patches: Iterable[Patch]) -> str:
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
