"""Pieces of a plan on the clipboard: as a list for an editor, and as text for any other program."""

import atexit
import json
from collections.abc import Sequence

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

_PIECES = "application/x-abode-pieces"  # several items, which one text could not tell apart
_WITHOUT_A_DESKTOP = ("offscreen", "minimal", "vnc", "linuxfb", "eglfs")  # Qt's platforms


def put(copied: Sequence[str]) -> None:
    data = QMimeData()
    data.setText("\n".join(copied))
    data.setData(_PIECES, json.dumps(copied).encode())
    QApplication.clipboard().setMimeData(data)


def pieces() -> list[str]:
    data = QApplication.clipboard().mimeData()
    ours = bytes(data.data(_PIECES).data()) if data else b""
    return list(json.loads(ours)) if ours else [QApplication.clipboard().text()]


@atexit.register
def _let_go() -> None:
    """With no desktop to take it, Qt would free what was copied after Python has gone, and crash."""
    if QApplication.instance() and QApplication.platformName() in _WITHOUT_A_DESKTOP:
        QApplication.clipboard().clear()
