"""One document's undo stack. A step is a change to the text, whichever view made it."""

from dataclasses import dataclass

from abode.document.text_offsets import difference
from posh.plan.edits import Address, Patch, apply, invert


@dataclass(frozen=True, slots=True)
class UndoStep:
    label: str
    forward: Patch
    backward: tuple[Patch, ...]
    before: Address | None  # what was selected
    after: Address | None
    run: object  # steps in a row with the same `run`, unless it is None, are undone as one


class History:
    def __init__(self) -> None:
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []

    def record(
        self,
        label: str,
        old: str,
        new: str,
        selection: tuple[Address | None, Address | None] = (None, None),
        run: object = None,
    ) -> None:
        before, after = selection
        if run is not None and self.done and not self.undone and self.done[-1].run is run:
            last = self.done.pop()
            label, old, before = last.label, apply(old, last.backward), last.before
        self.undone.clear()
        if old != new:
            patch = Patch(*difference(old, new))
            self.done.append(UndoStep(label, patch, invert(old, [patch]), before, after, run))

    def undo(self, text: str) -> tuple[str, Address | None]:
        self.undone.append(step := self.done.pop())
        return apply(text, step.backward), step.before

    def redo(self, text: str) -> tuple[str, Address | None]:
        self.done.append(step := self.undone.pop())
        return apply(text, [step.forward]), step.after
