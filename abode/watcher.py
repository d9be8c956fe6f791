"""Notices changes to files."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from posh.fileio import file_stamp

_POLL_MS = 150

_Stamps = dict[Path, tuple[int, ...] | None]


class FileWatcher(QObject):
    """Emits `changed` when the files that `listing` names have changed, come or gone, and are still again.

    It polls. Qt's watcher loses a file that is replaced or missing for a moment, misses a link that is
    pointed elsewhere, and hears nothing from some file systems.
    """

    changed = Signal()

    def __init__(self, parent: QObject, listing: Callable[[], Iterable[Path]]) -> None:
        super().__init__(parent)
        self._listing = listing
        self._known = self._latest = self._stamps()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def reset(self) -> None:
        """Take the files as they are for known. Call it just before reading them."""
        self._known = self._latest = self._stamps()

    def stop(self) -> None:
        self._timer.stop()

    def _stamps(self) -> _Stamps:
        return {path: file_stamp(path) for path in self._listing()}

    def _poll(self) -> None:
        before, self._latest = self._latest, self._stamps()
        if self._latest == before != self._known:  # other editors save in several steps
            self._known = before
            self.changed.emit()
