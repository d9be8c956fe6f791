"""Small widgets, layouts and other Qt helpers that the whole editor shares."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QMenu,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from abode.style.theme import font

Widget = TypeVar("Widget", bound=QWidget)


def set_properties(widget: Widget, **properties: object) -> Widget:
    """Set Qt properties. Constructors take them too, but their type hints leave out the inherited ones."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def as_code(widget: Widget) -> Widget:
    """Give a widget the code font. The style sheet alone cannot turn off its ligatures."""
    widget.setFont(font("code"))
    return set_properties(widget, code=True)


class PickList(QListWidget):
    """A list whose items are picked by one click, or by Enter."""

    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.itemClicked.connect(self.pick)

    def pick(self) -> None:
        """Emit `picked` for the current row, if there is one."""
        if self.currentRow() >= 0:
            self.picked.emit(self.currentRow())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.pick()
        else:
            super().keyPressEvent(event)


def label(text: str = "", name: str = "", *, wraps: bool = False) -> QLabel:
    """Create a label of plain text, so that a plan's words are never taken for markup."""
    made = set_properties(QLabel(text), objectName=name, wordWrap=wraps)
    made.setTextFormat(Qt.TextFormat.PlainText)
    return made


def button(text: str, pressed: Callable[[], object], *, flat: bool = False, tip: str = "") -> QToolButton:
    """Create a tool button that calls `pressed`."""
    made = set_properties(QToolButton(), text=text, toolTip=tip, flat=flat)
    made.clicked.connect(lambda: pressed())
    return made


def panel(widget: QWidget, name: str = "panel") -> QWidget:
    """Let the style sheet paint a plain widget's background."""
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return widget


def row(
    parent: QWidget, *parts: QWidget | None, margins: tuple[int, int] = (0, 0), spacing: int = 6
) -> QBoxLayout:
    """Lay out widgets from left to right in `parent`. None stands for stretch."""
    return _fill(QHBoxLayout(parent), parts, margins, spacing)


def column(
    parent: QWidget, *parts: QWidget | None, margins: tuple[int, int] = (0, 0), spacing: int = 0
) -> QBoxLayout:
    """Lay out widgets from top to bottom in `parent`. None stands for stretch."""
    return _fill(QVBoxLayout(parent), parts, margins, spacing)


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


def fill_splitter(splitter: QSplitter, *parts: tuple[QWidget, int, bool]) -> None:
    """Add widgets to a splitter, each with its first size and whether it stretches."""
    set_properties(splitter, handleWidth=1, childrenCollapsible=False)
    for index, (widget, _, stretches) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, int(stretches))
    splitter.setSizes([size for _, size, _ in parts])


def add_action(
    menu: QMenu, text: str, act: Callable[[], object], keys: str = "", checked: bool | None = None
) -> QAction:
    """Add an item to a menu. `keys` are separated by ", ", and `checked` makes it one that can be ticked."""
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys.split(", ") if key])
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: act())
    return action


def single_shot(parent: QObject, milliseconds: int, then: Callable[[], object]) -> QTimer:
    """Create a timer that calls `then` once after each time that it is started."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(then)
    return timer


def escape_mnemonics(text: str) -> str:
    """Escape text for a menu, a tab or a button, where `&` would mark a shortcut."""
    return text.replace("&", "&&")
