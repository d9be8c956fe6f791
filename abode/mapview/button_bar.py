"""`ButtonBar`, a row of buttons under the map."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QToolButton

from abode.mapview.painting.palette import BAR, CARD, EDGE, INK, SOFT

_SHEET = f"""
QFrame {{ background: {BAR}; }}
QLabel {{ color: {SOFT}; font-size: 12px; }}
QToolButton {{ background: transparent; color: {SOFT}; border: 1px solid transparent; border-radius: 5px;
    padding: 2px 4px; font-size: 12px; }}
QToolButton:hover {{ background: {CARD}; color: {INK}; }}
QToolButton:checked {{ background: {EDGE}; color: {INK}; }}
QToolButton:focus {{ border-color: {SOFT}; }}
QToolButton:disabled {{ color: #545b6b; }}
"""


class ButtonBar(QFrame):
    """A row of buttons, on the left and the right of a note that shrinks when there is no room."""

    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet(_SHEET)
        self.buttons: dict[str, QToolButton] = {}
        self.note = QLabel(indent=8, textFormat=Qt.TextFormat.PlainText)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(6, 3, 6, 3)
        self._row.setSpacing(2)
        self._row.addWidget(self.note, 1)

    def add(
        self, name: str, label: str, tip: str, act: Callable[[], object], *, right: bool = False
    ) -> QToolButton:
        """Add a button that calls `act`, keep it in `buttons` under `name`, and return it."""
        button = self.buttons[name] = QToolButton()
        button.setText(label.replace("&", "&&"))
        button.setToolTip(tip)
        button.setAccessibleName(tip or label)
        button.clicked.connect(lambda: act())
        self._row.insertWidget(-1 if right else self._row.indexOf(self.note), button)
        return button

    def clear(self) -> None:
        while self.buttons:
            button = self.buttons.popitem()[1]
            button.hide()
            button.deleteLater()
