"""Copies pieces of a plan to and from the system clipboard."""

import atexit
import json
from collections.abc import Sequence

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

_PIECES = "application/x-abode-pieces"  # a JSON list, which keeps several items apart
_HEADLESS_PLATFORMS = ("offscreen", "minimal", "vnc", "linuxfb", "eglfs")


def put(copied: Sequence[str]) -> None:
    """Put pieces on the clipboard: as a list for this editor, and as text for any other program."""
    data = QMimeData()
    data.setText("\n".join(copied))
    data.setData(_PIECES, json.dumps(copied).encode())
    QApplication.clipboard().setMimeData(data)


def pieces() -> list[str]:
    """The pieces on the clipboard. Another program's text counts as one piece."""
    data = QApplication.clipboard().mimeData()
    ours = bytes(data.data(_PIECES).data()) if data else b""
    return list(json.loads(ours)) if ours else [QApplication.clipboard().text()]


@atexit.register
def _clear_at_exit() -> None:
    """Empty a headless clipboard, or Qt would free its data after Python has gone, and crash."""
    if QApplication.instance() and QApplication.platformName() in _HEADLESS_PLATFORMS:
        QApplication.clipboard().clear()
