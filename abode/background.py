"""`BackgroundTask`, which gives a signal when a call in a worker process is answered."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from posh_arena.live.background import Background

_POLL_MS = 20


class BackgroundTask(QObject):
    """Calls a module's function in a worker process. Only the latest call is answered."""

    answered = Signal(object)  # an `Answer`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._background = Background()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._background.busy

    def call(self, function: Callable[..., object], *arguments: object) -> None:
        self._background.call(function, *arguments)
        self._timer.start()

    def close(self) -> None:
        """End the worker, and drop any call."""
        self._timer.stop()
        self._background.close()

    def _poll(self) -> None:
        if answer := self._background.poll():
            self._timer.stop()
            self.answered.emit(answer)
