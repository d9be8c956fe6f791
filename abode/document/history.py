"""One document's undo stack. A step is a change to the text, whichever view made it."""

from collections.abc import Callable
from dataclasses import dataclass

from abode.document.text_offsets import difference
from posh.plan.edits import Address, Patch, apply, invert


@dataclass(frozen=True, slots=True)
class UndoStep:
    """One change to the text, with its inverse and the selection on either side of it."""

    label: str
    forward: Patch
    backward: tuple[Patch, ...]
    before: Address | None  # what was selected
    after: Address | None
    undo_group: object  # consecutive steps of one group, other than None, are undone together


@dataclass(frozen=True, slots=True)
class Companion:
    """An undo group that also changed another file, and can take that change back and make it again."""

    undo: Callable[[], object]
    redo: Callable[[], object]


class History:
    """The undo and redo stacks of one text."""

    def __init__(self) -> None:
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []

    def record(
        self,
        label: str,
        old: str,
        new: str,
        selection: tuple[Address | None, Address | None] = (None, None),
        undo_group: object = None,
    ) -> None:
        """Add the change from `old` to `new`, merged with the last step if they share an undo group."""
        before, after = selection
        last_group = self.done[-1].undo_group if self.done and not self.undone else None
        if undo_group is not None and undo_group is last_group:
            last = self.done.pop()
            label, old, before = last.label, apply(old, last.backward), last.before
        self.undone.clear()
        if old != new:
            patch = Patch(*difference(old, new))
            self.done.append(UndoStep(label, patch, invert(old, [patch]), before, after, undo_group))

    def undo(self, text: str) -> tuple[str, Address | None]:
        """Undo the last step on `text`. Returns the new text, and what to select."""
        self.undone.append(step := self.done.pop())
        return apply(text, step.backward), step.before

    def redo(self, text: str) -> tuple[str, Address | None]:
        """Redo the last undone step on `text`. Returns the new text, and what to select."""
        self.done.append(step := self.undone.pop())
        return apply(text, [step.forward]), step.after
