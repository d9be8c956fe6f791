"""The bars that appear above the diagram: notices and the find bar."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from abode.style import widgets


class Notice(QWidget):
    """A bar with a message and buttons, which does not interrupt the user's work."""

    def __init__(self, name: str = "notice") -> None:
        super().__init__()
        self.label = widgets.label(wraps=True)
        self.buttons: list[QToolButton] = []
        self._layout = widgets.row(widgets.panel(self, name), margins=(14, 5))
        self._layout.addWidget(self.label, 1)
        self.hide()

    def set_message(self, message: str, *choices: tuple[str, widgets.Callback]) -> None:
        """Show a message with a button for each choice. An empty message hides the bar."""
        if message != self.label.text():
            self.label.setText(message)
            for old in self.buttons:
                old.hide()
                old.deleteLater()
            self.buttons = [widgets.button(text, act) for text, act in choices]
            for button in self.buttons:
                self._layout.addWidget(button)
        self.setVisible(bool(message))

    def notify(self, message: str) -> None:
        """Show a message until the user presses OK."""
        self.set_message(message, ("&OK", lambda: self.set_message("")))


class FindBar(QWidget):
    """The bar for searching a plan, with the number of matches."""

    searched = Signal(str, int)  # and a step: 0 as it is typed, then 1 or -1
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.input = QLineEdit(placeholderText="Find a name, a trigger or a note")
        self.input.setAccessibleName("Find")
        self.count = widgets.label(name="hint")
        previous = widgets.button("Previous", lambda: self.step(-1), flat=True, tip="Shift+Enter")
        following = widgets.button("Next", lambda: self.step(1), flat=True, tip="Enter")
        close = widgets.button("Close", self.dismiss, flat=True, tip="Esc")
        widgets.panel(self, "bar")
        widgets.row(self, self.input, self.count, previous, following, close, margins=(14, 5))
        self.input.textChanged.connect(lambda: self.step(0))
        self.hide()

    def begin(self) -> None:
        """Show the bar, and search again for whatever it holds."""
        self.show()
        self.input.selectAll()
        self.input.setFocus()
        self.step(0)

    def step(self, by: int) -> None:
        """Go to the next match (1) or the previous one (-1), or search from where the user is (0)."""
        self.searched.emit(self.input.text(), by)

    def dismiss(self) -> None:
        self.searched.emit("", 0)
        self.closed.emit()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in widgets.ENTER:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)
