"""Small widgets, layouts and other Qt helpers that the whole editor shares."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QSizePolicy,
    QSplitter,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from abode.style.keys import sequences
from abode.style.theme import font

Widget = TypeVar("Widget", bound=QWidget)
Callback = Callable[[], object]
ModelIndex = QModelIndex | QPersistentModelIndex
Margins = tuple[int, int]  # at the sides, and at the top and bottom

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
WINDOW_KEYS = ("\x0b", "\x04", "\x05")  # Ctrl+K, Ctrl+D and Ctrl+E, which a text widget must not take
_ON_PICK = Qt.ItemDataRole.UserRole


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

    def add(self, text: str, on_pick: Callback | None = None) -> QListWidgetItem:
        """Add an item, which calls `on_pick` when it is picked."""
        item = QListWidgetItem(text, self)
        item.setData(_ON_PICK, on_pick)
        return item

    def pick(self) -> None:
        """Pick the current item, if there is one."""
        if self.currentRow() >= 0:
            on_pick = self.currentItem().data(_ON_PICK)
            self.picked.emit(self.currentRow())
            if on_pick:
                on_pick()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.pick()
        else:
            super().keyPressEvent(event)


def label(text: str = "", name: str = "", *, wraps: bool = False) -> QLabel:
    """Create a label of plain text, so that a plan's words are never taken for markup."""
    made = set_properties(QLabel(text), objectName=name, wordWrap=wraps)
    made.setTextFormat(Qt.TextFormat.PlainText)
    return made


class ElidedLabel(QLabel):
    """A line of plain text that takes whatever width it is given, and ends in an ellipsis if it is longer."""

    def __init__(self, name: str = "") -> None:
        super().__init__()
        self.setObjectName(name)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        words = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width())
        with QPainter(self) as painter:
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, words)


def button(text: str, pressed: Callback, *, flat: bool = False, tip: str = "") -> QToolButton:
    """Create a tool button that calls `pressed`."""
    made = set_properties(QToolButton(), text=text, toolTip=tip, flat=flat)
    made.clicked.connect(lambda: pressed())
    return made


def action_button(action: QAction, text: str) -> QToolButton:
    """Create a button that triggers a menu's action, and has a label of its own."""
    keys = action.shortcut().toString()
    tip = f"{action.iconText()}  ({keys})" if keys else action.iconText()
    made = button(text, action.trigger, flat=True, tip=tip)
    return set_properties(made, focusPolicy=Qt.FocusPolicy.NoFocus, accessibleName=action.iconText())


def panel(widget: QWidget, name: str = "panel") -> QWidget:
    """Let the style sheet paint a plain widget's background."""
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return widget


def row(owner: QWidget, *parts: QWidget | None, margins: Margins = (0, 0), spacing: int = 6) -> QBoxLayout:
    """Lay out widgets from left to right in `owner`. None stands for stretch."""
    return _fill(QHBoxLayout(owner), parts, margins, spacing)


def column(owner: QWidget, *parts: QWidget | None, margins: Margins = (0, 0), spacing: int = 0) -> QBoxLayout:
    """Lay out widgets from top to bottom in `owner`. None stands for stretch."""
    return _fill(QVBoxLayout(owner), parts, margins, spacing)


def _fill(layout: QBoxLayout, parts: Iterable[QWidget | None], margins: Margins, spacing: int) -> QBoxLayout:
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


def add_action(menu: QMenu, text: str, act: Callback, keys: str = "", checked: bool | None = None) -> QAction:
    """Add an item to a menu. `keys` are separated by ", ", and `checked` makes it one that can be ticked."""
    action = menu.addAction(text)
    action.setShortcuts(sequences(keys))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    # A menu closes before its own item acts. If one is open, this is a shortcut that fired behind it.
    action.triggered.connect(lambda: QApplication.activePopupWidget() or act())
    return action


def set_tab_visible(tabs: QTabBar, index: int, visible: bool) -> None:
    """Show or hide a tab. A call of Qt's own that changes nothing cancels the layout of an earlier one."""
    if tabs.isTabVisible(index) != visible:
        tabs.setTabVisible(index, visible)
        tabs.updateGeometry()


def single_shot(parent: QObject, milliseconds: int, then: Callback) -> QTimer:
    """Create a timer that calls `then` once after each time that it is started."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(then)
    return timer


def escape_mnemonics(text: str) -> str:
    """Escape text for a menu, a tab or a button, where `&` or a tab character would mark a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")
