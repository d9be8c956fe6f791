"""Keys, as they are written in this package and as each system needs them."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

COMPLETE = "Ctrl+Space"

# On macOS, Qt's Ctrl is Command and its Meta is Control. The system keeps the keys on the left for itself,
# or types a character with them.
_ON_MACOS = {
    "Ctrl+Space": "Alt+Esc",
    "Ctrl+Tab": "Meta+Tab",
    "Ctrl+Shift+Backtab": "Meta+Shift+Backtab",
    "Ctrl+H": "Ctrl+Shift+H",
    "Ctrl+,": "Ctrl+Alt+,",
    "Ctrl+.": "Ctrl+Alt+.",
    **{f"Alt+{digit}": f"Meta+Ctrl+{digit}" for digit in "123"},
}


def sequences(keys: str) -> list[QKeySequence]:
    """This system's keys for some that are separated by ", "."""
    replaced = _ON_MACOS if sys.platform == "darwin" else {}
    return [QKeySequence(replaced.get(key, key)) for key in keys.split(", ") if key]


def shown(keys: str) -> str:
    """Some keys as this system writes them, such as ⌘K."""
    return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in sequences(keys))


class FocusedShortcuts(QObject):
    """Shortcuts that work only while a widget has the keyboard.

    An action's own shortcut will not do: it also fires while a menu is open, and takes the menu's keys.
    """

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self._shortcuts: list[QShortcut] = []
        widget.installEventFilter(self)

    def add(self, keys: str, act: Callable[[], object]) -> None:
        shortcut = QShortcut(self._widget)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.setKeys(sequences(keys))
        shortcut.activated.connect(act)
        self._shortcuts.append(shortcut)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Behind a pop-up menu a widget is still the focus widget, though it is told that it has lost focus.
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            for shortcut in self._shortcuts:
                shortcut.setEnabled(event.type() == QEvent.Type.FocusIn)
        return False
