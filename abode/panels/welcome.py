"""The welcome view, which the window shows when no plan is open."""

from collections.abc import Sequence
from contextlib import suppress
from html import escape
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QPainter
from PySide6.QtWidgets import (
    QListWidgetItem,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from abode.style import widgets
from abode.style.theme import Face, font
from plans import shipped
from posh import PlanError, load_plan
from posh.plan.edits import documentation_of

_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole  # an item's second line


class _TwoLineDelegate(QStyledItemDelegate):
    """Paints an item's title, with its description in smaller type below."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(1, 50)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(option.rect, option.palette.alternateBase())
        title, detail = index.data(), index.data(_DETAIL)
        lines: list[tuple[str, Face, QBrush]] = [
            (title, "name", option.palette.text()),
            (detail, "small", option.palette.placeholderText()),
        ]
        for number, (text, face, ink) in enumerate(lines if detail else [(title, *lines[1][1:])]):
            painter.setFont(font(face))
            painter.setPen(ink.color())
            fitted = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, option.rect.width() - 24
            )
            painter.drawText(option.rect.left() + 12, option.rect.top() + 21 + 18 * number, fitted)


class PlanList(widgets.PickList):
    """A list of plans' files to choose from."""

    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        widgets.set_properties(self, objectName="plans", mouseTracking=True)
        self._paths: list[Path] = []
        self.setItemDelegate(_TwoLineDelegate(self))
        self.picked.connect(self._choose)

    def fill(self, plans: Sequence[tuple[Path, str, str]], placeholder: str = "") -> None:
        """List each plan's path, title and description, or show `placeholder` if there are none."""
        self.clear()
        self._paths = [path for path, _, _ in plans]
        for _, title, detail in plans:
            item = QListWidgetItem(title, self)
            item.setData(_DETAIL, detail or " ")
            item.setToolTip(f"<p>{escape(title)}<br>{escape(detail)}</p>")
        if not plans:
            QListWidgetItem(placeholder, self).setFlags(Qt.ItemFlag.NoItemFlags)

    def _choose(self, row: int) -> None:
        if row < len(self._paths):
            self.chosen.emit(self._paths[row])


class WelcomeView(QWidget):
    """Buttons for a new plan or a file, and lists of the shipped plans and the recent files."""

    def __init__(self) -> None:
        super().__init__()
        self.new = widgets.set_properties(QPushButton("New plan"), objectName="primary", autoDefault=True)
        self.open = QPushButton("Open…", autoDefault=True)
        self.examples, self.recent = PlanList("Shipped plans"), PlanList("Recent files")
        buttons, lists, middle = QWidget(), QWidget(), QWidget()
        widgets.row(buttons, self.new, self.open, None, spacing=10)
        halves = QWidget(), QWidget()
        for half, plan_list, title in zip(
            halves, (self.examples, self.recent), ("START FROM A SHIPPED PLAN", "RECENT"), strict=True
        ):
            widgets.column(half, widgets.label(title, "heading"), plan_list, spacing=8)
        columns = widgets.row(lists, *halves, spacing=24)
        columns.setStretch(0, 3)
        columns.setStretch(1, 2)
        about = "A plan is a ranked list of drives. The highest one that is ready acts."
        text = widgets.label("ABODE", "brand"), widgets.label(about, wraps=True)
        widgets.column(middle, *text, buttons, lists, spacing=16)
        middle.setMaximumSize(980, 700)
        widgets.row(widgets.panel(self, "welcome"), middle, margins=(32, 32))
        self.setFocusProxy(self.new)

    def refresh(self, recent: Sequence[str]) -> None:
        """List the shipped plans, and those of the recent files that still exist."""
        if not self.examples.count():
            self.examples.fill([(path, name, _summary(path)) for name, path in shipped().items()])
        paths = [path for path in map(Path, recent) if path.is_file()]
        self.recent.fill(
            [(path, path.name, str(path.parent)) for path in paths], "Plans that you open appear here."
        )


def _summary(path: Path) -> str:
    with suppress(PlanError):
        plan = load_plan(path)
        title, _, notes = documentation_of(plan)
        return " · ".join(filter(None, [plan.world, " ".join((notes or title).split())]))
    return ""
