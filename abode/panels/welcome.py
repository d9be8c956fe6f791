"""The welcome view, which the window shows when no plan is open."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QBrush, QPainter
from PySide6.QtWidgets import QPushButton, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from abode.style import widgets
from abode.style.theme import Face, font
from abode.style.widgets import ModelIndex
from plans import shipped
from posh import PlanError, load_plan
from posh.plan.edits import documentation_of

_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole  # an item's second line


class _TwoLineDelegate(QStyledItemDelegate):
    """Paints an item's title, with its description in smaller type below."""

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, 50)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        if option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(option.rect, option.palette.alternateBase())
        title, detail = index.data(), index.data(_DETAIL)
        soft, rect = option.palette.placeholderText(), option.rect
        lines: list[tuple[str, Face, QBrush]] = [(title, "small", soft)]
        if detail:
            lines = [(title, "name", option.palette.text()), (detail, "small", soft)]
        for number, (text, face, ink) in enumerate(lines):
            painter.setFont(font(face))
            painter.setPen(ink.color())
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rect.width() - 24)
            painter.drawText(rect.left() + 12, rect.top() + 21 + 18 * number, fitted)


class PlanList(widgets.PickList):
    """A list of plans' files to choose from."""

    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        widgets.set_properties(self, objectName="plans", mouseTracking=True)
        self.setItemDelegate(_TwoLineDelegate(self))

    def fill(self, plans: Sequence[tuple[Path, str, str]], placeholder: str = "") -> None:
        """List each plan's path, title and description, or show `placeholder` if there are none."""
        self.clear()
        for path, title, detail in plans:
            item = self.add(title, partial(self.chosen.emit, path))
            item.setData(_DETAIL, detail or " ")
            item.setToolTip(f"<p>{escape(title)}<br>{escape(detail)}</p>")
        if not plans:
            self.add(placeholder).setFlags(Qt.ItemFlag.NoItemFlags)


class WelcomeView(QWidget):
    """Buttons for a new plan or a file, and lists of the shipped plans and the recent files."""

    def __init__(self) -> None:
        super().__init__()
        self.new = widgets.set_properties(QPushButton("New plan"), objectName="primary", autoDefault=True)
        self.open = QPushButton("Open…", autoDefault=True)
        self.examples, self.recent = PlanList("Shipped plans"), PlanList("Recent files")
        buttons, lists, middle = QWidget(), QWidget(), QWidget()
        widgets.row(buttons, self.new, self.open, None, spacing=10)
        columns = widgets.row(lists, spacing=24)
        for title, box, share in ("START FROM A SHIPPED PLAN", self.examples, 3), ("RECENT", self.recent, 2):
            widgets.column(half := QWidget(), widgets.label(title, "heading"), box, spacing=8)
            columns.addWidget(half, share)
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
        found = [(path, path.name, str(path.parent)) for path in map(Path, recent) if path.is_file()]
        self.recent.fill(found, "Plans that you open appear here.")


@cache
def _summary(path: Path) -> str:
    """A shipped plan's world and description."""
    with suppress(PlanError):
        plan = load_plan(path)
        title, _, notes = documentation_of(plan)
        return " · ".join(filter(None, [plan.world, " ".join((notes or title).split())]))
    return ""
