"""`MapWindow`, a window of its own for the map."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent
from PySide6.QtWidgets import QWidget

from abode.style import widgets


class MapWindow(QWidget):
    """A window that holds one widget, and in which the keys of some actions work."""

    closed = Signal()

    def __init__(self, parent: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.slot = widgets.column(widgets.panel(self))
        self.addActions(list(actions))
        self.resize(QSize(1100, 1000).boundedTo(parent.screen().availableSize() * 0.9))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
