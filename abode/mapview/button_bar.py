"""`ButtonBar`, a row of buttons under the map."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from abode.mapview.painting.palette import BAR, CARD, EDGE, INK, SOFT
from abode.style import widgets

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
        self.note = widgets.set_properties(widgets.label(), indent=8)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._row = widgets.row(self, margins=(6, 3), spacing=2)
        self._row.addWidget(self.note, 1)

    def add(self, name: str, label: str, tip: str, act: Callable[[], object], *, right: bool = False) -> None:
        """Add a button that calls `act`, and keep it in `buttons` under `name`."""
        button = self.buttons[name] = widgets.button(widgets.escape_mnemonics(label), act, tip=tip)
        button.setAccessibleName(tip or label)
        self._row.insertWidget(-1 if right else self._row.indexOf(self.note), button)

    def clear(self) -> None:
        while self.buttons:
            button = self.buttons.popitem()[1]
            button.hide()
            button.deleteLater()
