"""The tree widget of the library panel, which wraps long names instead of cutting them."""

import re
from dataclasses import replace
from html import escape

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from abode.diagram.paint import paint_shapes
from abode.diagram.scene import Box, Label, Line, Shape
from abode.editing.drops import LibraryName
from abode.style.theme import LIGHT, Face, width_of
from abode.style.widgets import ModelIndex
from posh.library.signature import Signature

_LINE = 16
_PADDING = 3
_LEFT = 18
_COUNT_ROOM = 24


class NameItem(QTreeWidgetItem):
    """The tree item of a primitive or a definition. `words` is the text that a search looks in."""

    def __init__(self, text: str, about: str, signature: Signature, *, is_sense: bool = False) -> None:
        brief = (replace(one, types=(), choices=(), name_sets=()) for one in signature.parameters)
        super().__init__([f"{text}{Signature(tuple(brief))}"])
        self.title = f"{text}{signature}"
        self.name, self.about = LibraryName(text, is_sense), about
        self.uses = 0
        self.words = f"{text} {text.replace('_', ' ')} {about}".lower()
        self.setToolTip(0, f"<p><b>{escape(self.title)}</b><br>{escape(about)}</p>")


def wrapped(text: str, face: Face, room: float) -> list[str]:
    """Break text into lines that fit `room`: after a `_`, a `-`, a bracket or a space if possible."""
    if width_of(text, face) <= room:
        return [text]
    lines = [""]
    for word in re.split(r"(?<=[-_ (])", text):
        for piece in [word] if width_of(f"  {word}", face) <= room else word:
            if lines[-1].strip() and width_of(lines[-1] + piece, face) > room:
                lines.append("  ")
            lines[-1] += piece
    return lines


class LibraryTree(QTreeWidget):
    """A tree of group headings and the names in them."""

    def __init__(self) -> None:
        super().__init__()
        self.theme = LIGHT
        self.setAccessibleName("Library")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setExpandsOnDoubleClick(False)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_ItemDelegate(self))

    def lines_of(self, item: QTreeWidgetItem) -> list[str]:
        """An item's text, wrapped to the tree's width."""
        room = self.viewport().width() - _LEFT - _COUNT_ROOM
        return wrapped(item.text(0), "code" if isinstance(item, NameItem) else "name", room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.scheduleDelayedItemsLayout()


class _ItemDelegate(QStyledItemDelegate):
    """Sizes and paints a heading with its arrow, or a name with its number of uses."""

    def __init__(self, tree: LibraryTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        item = self._tree.itemFromIndex(index)
        padding = _PADDING * (2 if isinstance(item, NameItem) else 4)
        return QSize(1, _LINE * len(self._tree.lines_of(item)) + padding)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        item, rect = self._tree.itemFromIndex(index), QRectF(option.rect)
        lines, is_name = self._tree.lines_of(item), isinstance(item, NameItem)
        chosen = option.state & QStyle.StateFlag.State_Selected
        hovered = option.state & QStyle.StateFlag.State_MouseOver
        y = rect.center().y() - _LINE * (len(lines) - 1) / 2
        shapes: list[Shape] = [Box(rect, "tint" if chosen else "rule" if hovered else "card")]
        face: Face = "code" if is_name else "name"
        for number, line in enumerate(lines):
            shapes.append(Label(_LEFT, y + _LINE * number, line, face, "ink" if is_name else "soft"))
        if not isinstance(item, NameItem):
            points = ((4, -2), (8, 2), (12, -2)) if item.isExpanded() else ((6, -4), (10, 0), (6, 4))
            shapes.append(Line(tuple((x, y + dy) for x, dy in points), "soft", 1.5))
        elif item.uses:
            count = str(item.uses)
            shapes.append(Label(rect.right() - 4 - width_of(count, "small"), y, count, "small", "soft"))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_shapes(painter, shapes, self._tree.theme)
        painter.restore()
