"""Lets the editor keep its unsaved work when the system ends it."""

import signal
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_WAKE_MS = 200


def on_termination(application: QGuiApplication, rescue: Callable[[], object]) -> None:
    """Call `rescue` when the user logs out, and before the process dies of Ctrl-C, SIGTERM or SIGHUP."""

    def end(number: int) -> None:
        try:
            rescue()
        finally:
            signal.raise_signal(number)

    def handle(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second signal ends an editor that is stuck
        QTimer.singleShot(0, partial(end, number))  # an edit may be half made just now

    for number in _SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, handle)
    # Python runs a handler only when it has control, which Qt's idle loop never gives it.
    wake = QTimer(application, interval=_WAKE_MS)
    wake.timeout.connect(lambda: None)
    wake.start()
    application.commitDataRequest.connect(lambda: rescue())
