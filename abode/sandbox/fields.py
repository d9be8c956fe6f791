"""The small parts of the sandbox's forms, and the words for its entries."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from abode.mapview.overlays import paint_portrait
from abode.mapview.painting.images import blank
from abode.mapview.painting.sprites import name_of
from abode.style import widgets
from posh.timefmt import format_time, parse_time
from posh.world import Look
from posh.world.sandbox import Entry, ScenarioEditor

ICON_PX = 22
_MAX_DIGITS = 9


class NumberField(QLineEdit):
    """A field for a whole number or a game time, which may be left empty."""

    entered = Signal(object)  # the new value, or None
    refused = Signal(str)  # why what was typed was put back

    def __init__(self, name: str, empty: str, *, is_time: bool = False) -> None:
        super().__init__(placeholderText=empty)
        widgets.set_properties(self, accessibleName=name, objectName="compact")
        self._is_time = is_time
        self._value: int | None = None
        self.editingFinished.connect(self._finish)

    def show_value(self, value: int | None) -> None:
        """Show a value. Text that is being typed stays, unless the value has changed."""
        if value != self._value or not self.isModified():
            self._value = value
            self.setText("" if value is None else format_time(value) if self._is_time else str(value))

    def _finish(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        text = self.text().strip()
        try:
            value = (parse_time if self._is_time else _whole_number)(text) if text else None
        except ValueError as error:
            self.refused.emit(f"{self.accessibleName()}: {error}.")
        else:
            self.entered.emit(value)
        self.show_value(self._value)


def _whole_number(text: str) -> int:
    digits = text.replace(",", "")
    if not (digits.isdecimal() and len(digits) <= _MAX_DIGITS):
        raise ValueError(f"'{text}' is not a whole number of at most {_MAX_DIGITS} digits")
    return int(digits)


def choice_box(name: str, chosen: Callable[[object], object]) -> QComboBox:
    """Create a list that calls `chosen` with the data of the item that the user picks."""
    box = widgets.set_properties(QComboBox(minimumContentsLength=6, maxVisibleItems=20), accessibleName=name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.activated.connect(lambda index: chosen(box.itemData(index)))
    return box


def fill_box(box: QComboBox, items: Iterable[tuple[str, object]], current: object) -> None:
    """Give a list its items, each a title and its data, and choose one by its data."""
    box.clear()
    for title, data in items:
        box.addItem(title, data)
    box.setCurrentIndex(next((at for at in range(box.count()) if box.itemData(at) == current), 0))


def form(owner: QWidget, *rows: tuple[str, QWidget]) -> QFormLayout:
    """Lay out labelled fields in `owner`."""
    layout = QFormLayout(owner, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(3)
    for label, field in rows:
        layout.addRow(widgets.label(label, "hint"), field)
    return layout


@lru_cache(maxsize=256)
def icon_of(look: Look, side: int, ratio: float) -> QIcon:
    """Return the picture of a side's kind."""
    picture = blank(ICON_PX, ICON_PX, ratio)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        paint_portrait(painter, QRectF(0, 0, ICON_PX, ICON_PX), look, side)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt tints it
    return icon


def entry_title(entry: Entry, editor: ScenarioEditor) -> str:
    """Return a few words for a group or an order, with its time if it is not the start."""
    when = "" if entry.time is None else f" at {format_time(entry.time)}"
    count = f"{entry.count} × " if entry.count not in (None, 1) else ""
    if entry.do is None:
        return f"{count}{name_of(entry.kind or '')}{when}"
    who = f": {count}{name_of(entry.kind)}" if entry.kind else ""
    return f"{editor.orders.get(entry.do) or name_of(entry.do)}{when}{who}"
