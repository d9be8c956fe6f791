"""The files that an open plan uses, as they are just now."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from abode.watcher import FileWatcher
from posh.diagnostics import PlanError
from posh.plan.reader import Folder
from posh.plan.used_files import path_of


class UsedFiles(QObject):
    """Gives the reader the texts of a plan's used files, and tells when one that it asked for has changed.

    A text comes from `stand_ins`, which a recording supplies, or else from `unsaved`, or else from the disk.
    """

    changed = Signal()

    def __init__(self, parent: QObject, plan_file: Path, stand_ins: Mapping[str, str]) -> None:
        super().__init__(parent)
        self.plan_file = plan_file
        self.stand_ins = dict(stand_ins)
        self.unsaved: Callable[[Path], str | None] = lambda path: None  # a file's text in its own tab
        self._asked: dict[str, tuple[Path, str | None]] = {}
        self.watcher = FileWatcher(self, lambda: [path for path, _ in self._asked.values()])
        self.watcher.changed.connect(self.refresh)

    def __getitem__(self, key: str) -> str:
        """A file's text. Raises KeyError if there is none, and PlanError if it cannot be read."""
        path = self.path_of(key)
        self._asked[key] = path, None
        self._asked[key] = path, (text := self._text(key, path))
        return text

    def path_of(self, key: str) -> Path:
        return path_of(key, self.plan_file)

    def forget(self) -> None:
        """Stop following the files, as the plan is about to be read again."""
        self._asked = {}

    def refresh(self) -> None:
        """Emit `changed` if a file differs from what the reader was given."""
        if any(self._text_or_none(key, path) != text for key, (path, text) in self._asked.items()):
            self.changed.emit()

    def _text(self, key: str, path: Path) -> str:
        text = self.stand_ins[key] if key in self.stand_ins else self.unsaved(path)
        return Folder(self.plan_file)[key] if text is None else text

    def _text_or_none(self, key: str, path: Path) -> str | None:
        try:
            return self._text(key, path)
        except (KeyError, PlanError):
            return None
