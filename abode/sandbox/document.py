"""`ScenarioDocument`, the sandbox's draft with its undo history, its selection and its file."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, Signal

from abode.document.history import History
from abode.sandbox.edits import entries_of
from posh.world.sandbox import Draft, DraftSide, EntryKey


class ScenarioDocument(QObject):
    """A draft that changes only by steps that can be undone. `side` is the one that is being edited."""

    changed = Signal()  # the draft
    selection_changed = Signal()  # or the side

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.draft = Draft(sides=(DraftSide(), DraftSide()))
        self.saved = self.draft  # as its file has it
        self.history = History()
        self.path: Path | None = None
        self.title = "sandbox"
        self.selection: list[EntryKey] = []
        self.side = 0

    @property
    def modified(self) -> bool:
        return self.draft != self.saved

    def start(self, draft: Draft, title: str, path: Path | None = None) -> None:
        """Begin again with another draft, which counts as saved."""
        self.history, self.selection, self.title, self.path, self.saved = History(), [], title, path, draft
        self._set(draft)

    def mark_saved(self, path: Path) -> None:
        self.saved, self.path, self.title = self.draft, path, path.stem
        self.changed.emit()

    def apply(self, label: str, draft: Draft, select: Iterable[EntryKey] | None = None) -> None:
        """Make a draft the present one, as a step called `label`."""
        if draft != self.draft:
            self.history.record(label, _as_text(self.draft), _as_text(draft))
            self.selection = self.selection if select is None else list(select)
            self._set(draft)

    def undo(self) -> None:
        self._restore(self.history.undo(_as_text(self.draft))[0])

    def redo(self) -> None:
        self._restore(self.history.redo(_as_text(self.draft))[0])

    def select(self, keys: Iterable[EntryKey]) -> None:
        """Select some entries, and turn to the side of the last."""
        if (selection := list(dict.fromkeys(keys))) != self.selection:
            self.selection, self.side = selection, selection[-1].side if selection else self.side
            self.selection_changed.emit()

    def set_side(self, side: int) -> None:
        if side != self.side:
            self.side, self.selection = side, []
            self.selection_changed.emit()

    def _restore(self, text: str) -> None:
        draft = msgspec.json.decode(text, type=Draft)
        if dict(entries_of(draft)).keys() != dict(entries_of(self.draft)).keys():
            self.selection = []  # its keys may now be those of other entries
        self._set(draft)

    def _set(self, draft: Draft) -> None:
        self.draft, entries = draft, dict(entries_of(draft))
        self.selection = [key for key in self.selection if key in entries]
        self.changed.emit()


def _as_text(draft: Draft) -> str:
    return msgspec.json.encode(draft).decode()
