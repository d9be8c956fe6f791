"""Small widgets that the panels share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QToolButton, QVBoxLayout, QWidget


def label(text: str = "", name: str = "", *, wraps: bool = False) -> QLabel:
    """Plain text only: a plan's words must never be taken for markup."""
    made = QLabel(text, objectName=name, wordWrap=wraps)
    made.setTextFormat(Qt.TextFormat.PlainText)
    return made


def button(text: str, pressed: Callable[[], object], *, flat: bool = False, tip: str = "") -> QToolButton:
    made = QToolButton(text=text, toolTip=tip)
    made.setProperty("flat", flat)
    made.setAccessibleName(tip or text)
    made.clicked.connect(lambda: pressed())
    return made


def panel(widget: QWidget, name: str = "panel") -> QWidget:
    """Let the style sheet paint a plain widget's background."""
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return widget


def row(
    home: QWidget, *parts: QWidget | None, margins: tuple[int, int] = (0, 0), spacing: int = 6
) -> QBoxLayout:
    """None stands for stretch."""
    return _fill(QHBoxLayout(home), parts, margins, spacing)


def column(
    home: QWidget, *parts: QWidget | None, margins: tuple[int, int] = (0, 0), spacing: int = 0
) -> QBoxLayout:
    return _fill(QVBoxLayout(home), parts, margins, spacing)


def _fill(
    layout: QBoxLayout, parts: tuple[QWidget | None, ...], margins: tuple[int, int], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins, *margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(part)
    return layout


def unmarked(text: str) -> str:
    """For a menu, a tab or a button, where `&` would mark a shortcut."""
    return text.replace("&", "&&")
