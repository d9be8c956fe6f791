"""The welcome view, which the window shows when no plan is open."""

from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QBrush, QPainter
from PySide6.QtWidgets import (
    QPlainTextEdit,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from abode.shipped_plans import shipped_plans
from abode.style import widgets
from abode.style.theme import Face, font
from abode.style.widgets import ModelIndex
from posh.diagnostics import Diagnostic
from posh_arena.registry import DEFAULT_WORLD

_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole  # an item's second line
_PURPOSE = "Write a real-time strategy, play it, and learn why it won or lost."
_ABOUT = (
    "The game has StarCraft: Brood War's three races. Your plan is a ranked list of drives, and the highest "
    "one that is ready acts. The tutorial takes an opening from a loss to a win in about five minutes."
)
_HOW_TO_TYPE = "Write it as players do, for any race: a supply count, and what to make then."
_EXAMPLE = "9 pool\n9 overlord\n6 lings\n12 gas\n13 hatch at natural\nling speed\n"
# The shipped plans to read first, from the simplest.
_FIRST = (
    "zerglings_only",
    "zergling_rush",
    "zerg_standard",
    "terran_standard",
    "protoss_standard",
    "zerg_champion",
)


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
            self.add(placeholder).setFlags(Qt.ItemFlag.ItemIsEnabled)  # a disabled one is too faint to read


class WelcomeView(QWidget):
    """The ways to begin: the tutorial, an opening to type, a new plan, a file, and the shipped plans."""

    opening_typed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.tutorial = widgets.set_properties(
            QPushButton("Start the tutorial", autoDefault=True), objectName="primary"
        )
        self.new, self.open = (
            QPushButton("New plan", autoDefault=True),
            QPushButton("Open…", autoDefault=True),
        )
        self.opening = widgets.as_code(QPlainTextEdit(_EXAMPLE, tabChangesFocus=True))
        widgets.set_properties(self.opening, accessibleName="An opening", field=True)
        self.make = QPushButton("Make a plan of it", autoDefault=True)
        self.fault = widgets.set_properties(widgets.label(name="error", wraps=True), visible=False)
        self.examples, self.recent = PlanList("Shipped plans"), PlanList("Recent files")
        buttons, typing, lists, middle = QWidget(), QWidget(), QWidget(), QWidget()
        widgets.row(buttons, self.tutorial, self.new, self.open, None, spacing=10)
        widgets.column(
            typing,
            widgets.label(_HOW_TO_TYPE, "hint", wraps=True),
            self.opening,
            self.fault,
            self.make,
            spacing=8,
        )
        columns = widgets.row(lists, spacing=24)
        for title, box, share in (
            ("TYPE AN OPENING", typing, 3),
            ("OR START FROM A SHIPPED PLAN", self.examples, 5),
            ("RECENT", self.recent, 3),
        ):
            widgets.column(part := QWidget(), widgets.label(title, "heading"), box, spacing=8)
            columns.addWidget(part, share)
        text = (
            widgets.label("ABODE", "brand"),
            widgets.label(_PURPOSE, "verdict"),
            widgets.label(_ABOUT, wraps=True),
        )
        widgets.column(middle, *text, buttons, lists, spacing=14).setStretchFactor(lists, 1)
        middle.setMaximumSize(1160, 760)
        widgets.row(widgets.panel(self, "welcome"), middle, margins=(32, 24))
        self.setFocusProxy(self.tutorial)
        self.make.clicked.connect(self._make_plan)
        self.opening.textChanged.connect(self.fault.hide)

    def refresh(self, recent: Sequence[str]) -> None:
        """List the shipped plans, with the RTS's first, and those of the recent files that still exist."""
        if not self.examples.count():
            plans = sorted(
                shipped_plans(),
                key=lambda one: (one.world != DEFAULT_WORLD, (*_FIRST, one.name).index(one.name)),
            )
            self.examples.fill(
                [(one.path, one.name, f"{one.world} · {one.about}".strip(" ·")) for one in plans]
            )
        found = [(path, path.name, str(path.parent)) for path in map(Path, recent) if path.is_file()]
        self.recent.fill(found, "Plans that you open appear here.")

    def show_fault(self, fault: Diagnostic) -> None:
        """Say what is wrong with the opening, and put the cursor there."""
        cursor = self.opening.textCursor()
        line = self.opening.document().findBlockByNumber(fault.line - 1)
        cursor.setPosition(line.position() + min(fault.column, line.length()) - 1 if line.isValid() else 0)
        self.opening.setTextCursor(cursor)
        self.opening.setFocus()
        advice = f"; {fault.fix}" if fault.fix else "."
        self.fault.setText(f"Line {fault.line}: {fault.message}{advice}")
        self.fault.show()

    def _make_plan(self) -> None:
        self.opening_typed.emit(self.opening.toPlainText())
