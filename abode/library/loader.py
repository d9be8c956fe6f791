"""Keeps a document's libraries up to date as their files change."""

from PySide6.QtCore import QObject, QTimer, Signal

from abode.library.state import LibraryState
from abode.watcher import FileWatcher

_POLL_MS = 30


class LibraryLoader(LibraryState, QObject):
    """A `LibraryState` that collects its worker's answer, and reloads when the user's files change."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        QObject.__init__(self, parent)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self.collect)
        LibraryState.__init__(self, self.changed.emit)
        self._watcher = FileWatcher(self, self.watched)
        self._watcher.changed.connect(self.reload)
        # A new file is loaded only if it proves to be one of `_modules`, which the first watcher then sees.
        self._folder_watcher = FileWatcher(self, lambda: {module.parent for module in self._modules})
        self._folder_watcher.changed.connect(self._find_modules)

    def reload(self) -> None:
        super().reload()
        self._watcher.reset()
        if self.loading:
            self._poll.start()

    def stop(self) -> None:
        """Abandon any loading, and stop watching the files."""
        self._watcher.stop()
        self._folder_watcher.stop()
        super().stop()

    def _stop_worker(self) -> None:
        self._poll.stop()
        super()._stop_worker()
