"""`EventList`, which lists the events of a run and the user's changes."""

from bisect import bisect_right
from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPainter
from PySide6.QtWidgets import QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem

from abode.debugger.timeline.markers import KIND_TITLES, EventMarker, mark_shapes
from abode.diagram.paint import paint_shapes
from abode.mapview.painting.images import blank
from abode.style import widgets
from abode.style.theme import LIGHT, Theme
from posh.timefmt import format_time

_ICON_PX = 16


class EventList(QTreeWidget):
    """A row for each event, of the kind that `filter` names. The last before the playhead is highlighted."""

    chosen = Signal(object)  # an `EventMarker`, by a click or Enter

    def __init__(self) -> None:
        super().__init__(columnCount=3)
        widgets.set_properties(self, rootIsDecorated=False, uniformRowHeights=True, headerHidden=True)
        self.setAccessibleName("Events")
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        self.filter = widgets.set_properties(QComboBox(), accessibleName="Kind of event")
        self.filter.addItem("All events", None)
        for kind, title in KIND_TITLES.items():
            self.filter.addItem(title, kind)
        self.shown: list[EventMarker] = []
        self._markers: Sequence[EventMarker] = ()
        self._theme, self._seconds = LIGHT, 0.0
        self.filter.currentIndexChanged.connect(lambda: self.show_markers(self._markers))
        self.itemClicked.connect(self._choose)

    def set_theme(self, theme: Theme) -> None:
        self._theme, self.shown = theme, []
        self.clear()
        for index, kind in enumerate(KIND_TITLES, 1):  # so the filter is also the key to the marks
            self.filter.setItemIcon(index, self._icon(kind, None if kind == "change" else 0))
        self.show_markers(self._markers)

    def show_markers(self, markers: Sequence[EventMarker]) -> None:
        """List some events. The rows that they share with the last ones stay, with the scrolling."""
        self._markers, kind = markers, self.filter.currentData()
        old, self.shown = self.shown, [one for one in markers if kind in (None, one.kind)]
        pairs = enumerate(zip(old, self.shown, strict=False))
        kept = next((row for row, (was, now) in pairs if was != now), min(len(old), len(self.shown)))
        self.model().removeRows(kept, len(old) - kept)
        for one in self.shown[kept:]:
            item = QTreeWidgetItem(self, [format_time(one.seconds), one.who, " ".join(one.text.split())])
            item.setTextAlignment(0, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setIcon(1, self._icon(one.kind, one.player))
            item.setToolTip(2, f"<p>{escape(one.text)}</p>")
        self.show_time(self._seconds)

    def show_time(self, seconds: float) -> None:
        """Highlight the last event at or before a time."""
        self._seconds, now = seconds, self.currentIndex().row()
        row = bisect_right(self.shown, seconds + 1e-6, key=lambda one: one.seconds) - 1
        if row != now and (min(row, now) < 0 or self.shown[row].seconds != self.shown[now].seconds):
            self.setCurrentIndex(self.model().index(row, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentItem()
        super().keyPressEvent(event)
        if event.key() in widgets.ENTER or self.currentItem() is not before:
            self._choose()

    def _choose(self) -> None:
        if (row := self.currentIndex().row()) >= 0:
            self.chosen.emit(self.shown[row])

    def _icon(self, kind: str, player: int | None) -> QIcon:
        picture = blank(_ICON_PX, _ICON_PX, self.devicePixelRatioF())
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_shapes(painter, mark_shapes(kind, player, _ICON_PX / 2, _ICON_PX / 2), self._theme)
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt tints it
        return icon
