"""`SandboxCanvas`, the map on which a scenario's entries are placed, selected and moved."""

from collections.abc import Mapping, Sequence
from math import atan2, cos, sin

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPolygonF
from PySide6.QtWidgets import QApplication

from abode.mapview.canvas import MapCanvas
from abode.mapview.overlays import minimap_camera, paint_portrait
from abode.mapview.painting import palette
from abode.mapview.painting.entities import extent
from abode.mapview.painting.palette import owner_colours, pen, qcolour, set_style, set_text_style
from abode.sandbox import edits
from abode.sandbox.document import ScenarioDocument
from abode.sandbox.fields import entry_title
from abode.style.theme import width_of
from posh.world import Look
from posh.world.sandbox import Entry, EntryKey, ScenarioEditor, Spot, Tiles

_REACH_PX = 12  # within which a click takes a mark
_MAX_LABELS = 14  # with more groups, only the selected ones have labels
_LEFT, _SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier


class SandboxCanvas(MapCanvas):
    """Shows a draft's preview with a mark for each entry. With a `tool`, a click asks for it to be placed."""

    place_requested = Signal(QPointF)  # in tiles
    tool_dropped = Signal()

    def __init__(self, document: ScenarioDocument, editor: ScenarioEditor) -> None:
        super().__init__()
        self._document, self._editor = document, editor
        self.tool: Entry | None = None
        self.tool_look: Look | None = None
        self.spots: Mapping[EntryKey, Spot] = {}
        self.problems: Mapping[EntryKey | None, str] = {}
        self.locations: Sequence[Tiles] = ()
        self._gesture = ""  # "hold" until the pointer has moved, and then "move"; or "box"
        self._from = self._to = QPointF()  # in pixels
        self.setMouseTracking(True)

    def places(self) -> dict[EntryKey, QPointF]:
        """Return the tile of each entry that has one. Without its spot, it is where it was asked for."""
        found = {}
        for key, entry in edits.entries_of(self._document.draft):
            asked = entry.at if isinstance(entry.at, tuple) else None
            if at := self.spots[key].at if key in self.spots else asked:
                found[key] = QPointF(*at)
        return found

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        if not (self.scene and self.scene.frame):
            return
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if minimap := minimap_camera(self.camera):
                painter.setClipRegion(QtGui.QRegion(self.rect()).subtracted(minimap.window.toRect()))
            for number, at in enumerate(self.locations, 1):
                point = self.camera.transform.map(QPointF(at[0], at[1] + 2))
                _paint_label(painter, point + QPointF(0, 12), f"Start {number}", palette.SOFT)
            self._paint_entries(painter)
            if self._gesture == "box":
                set_style(painter, pen(palette.SELECTED), qcolour(palette.SELECTED, 0.1))
                painter.drawRect(QRectF(self._from, self._to).normalized())
            elif self.tool and self.tool_look and self.underMouse():
                box = QRectF(0, 0, *(max(side, 18) for side in extent(self.tool_look, self.camera.scale)))
                box.moveCenter(self._to)
                painter.setOpacity(0.7)
                paint_portrait(painter, box, self.tool_look, self._document.side)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self._from = self._to = at = event.position()
        minimap, document = minimap_camera(self.camera), self._document
        adds = bool(event.modifiers() & _SHIFT)
        if self.tool and event.button() == Qt.MouseButton.RightButton:
            self.tool_dropped.emit()
        elif event.button() != _LEFT or self.tool or (minimap and minimap.window.contains(at)):
            super().mousePressEvent(event)
        elif key := self._entry_at(at):
            self._gesture = "hold"
            if adds:
                others = [one for one in document.selection if one != key]
                document.select(others if key in document.selection else [*others, key])
            elif key not in document.selection:
                document.select([key])
        elif adds:
            self._gesture = "box"
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        (self.mousePressEvent if self.tool else super().mouseDoubleClickEvent)(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        self._to = event.position()
        if (
            self._gesture == "hold"
            and (self._to - self._from).manhattanLength() >= QApplication.startDragDistance()
        ):
            self._gesture = "move"
        if self._gesture or self.tool or event.buttons():
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        gesture, self._gesture, document = self._gesture, "", self._document
        camera, places = self.camera, self.places()
        if gesture == "move":
            by = (self._to - self._from) / camera.scale
            moved = {key: self._on_map(places[key] + by) for key in document.selection if key in places}
            document.apply("move", edits.move(document.draft, moved))
        elif gesture == "box":
            box = QRectF(camera.tile_at(self._from), camera.tile_at(self._to)).normalized()
            document.select([*document.selection, *(key for key, at in places.items() if box.contains(at))])
        elif not gesture:
            super().mouseReleaseEvent(event)
        self.update()

    def click(self, pixel: QPointF, *, adds: bool) -> None:
        """Place the tool, or else clear the selection. A click on an entry does not come here."""
        if not self.tool:
            self._document.select(())
        elif self.scene and self.camera.ground.contains(tile := self.camera.tile_at(pixel)):
            self.place_requested.emit(tile)

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._gesture:
            self._gesture = "cancelled"
            self.update()
        elif event.key() == Qt.Key.Key_Escape:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.update()

    def _on_map(self, tile: QPointF) -> Tiles:
        ground = self.camera.ground
        return min(max(tile.x(), 0.5), ground.right() - 0.5), min(max(tile.y(), 0.5), ground.bottom() - 0.5)

    def _entry_at(self, pixel: QPointF) -> EntryKey | None:
        """Return the entry under a pixel: a mark that stands alone, a unit's group, or the nearest group."""
        distances = {
            key: QLineF(self.camera.transform.map(at), pixel).length() for key, at in self.places().items()
        }
        near = sorted((key for key in distances if distances[key] <= _REACH_PX), key=distances.__getitem__)
        alone = [key for key in near if not (key in self.spots and self.spots[key].ids)]
        entity = self.scene.entity_at(self.camera.tile_at(pixel), self.camera.scale) if self.scene else None
        groups = [key for key, spot in self.spots.items() if entity and entity.id in spot.ids]
        return next(iter([*alone, *groups, *near]), None)

    def _paint_entries(self, painter: QPainter) -> None:
        document, transform = self._document, self.camera.transform
        entries = dict(edits.entries_of(document.draft))
        shift = self._to - self._from if self._gesture == "move" else QPointF()
        points = {
            key: transform.map(at) + (shift if key in document.selection else QPointF())
            for key, at in self.places().items()
        }
        has_few = sum(key.table == "groups" for key in points) <= _MAX_LABELS
        labels = []
        for key in sorted(points, key=lambda key: key in document.selection):
            entry, point, is_selected = entries[key], points[key], key in document.selection
            colour = palette.CRITICAL if key in self.problems else owner_colours(key.side).bright
            colour = palette.SELECTED if is_selected and key not in self.problems else colour
            ids, drop = self.spots[key].ids if key in self.spots else (), -20.0 if entry.do else 20.0
            if entry.do and (start := _start_of(key, entries, points)):
                _paint_arrow(painter, start, point, colour)
            set_style(painter, pen(colour, 2 if is_selected else 1.5), qcolour(colour, 0.15))
            if not ids:
                painter.drawEllipse(point, 9, 9)
                painter.drawEllipse(point, 1.5, 1.5)
            else:
                box = self._box_round(ids).translated(shift if is_selected else QPointF())
                drop = box.bottom() - point.y() + 11
                if is_selected:
                    painter.drawRoundedRect(box, 6, 6)
            if is_selected or not ids or (has_few and isinstance(entry.at, tuple)):
                title = ("⚠ " if key in self.problems else "") + entry_title(entry, self._editor)
                labels.append((point + QPointF(0, drop), title, colour))
        taken: list[QRectF] = []
        for centre, title, colour in reversed(labels):  # where they overlap, a selected one is shown
            if not any(map((box := _label_box(centre, title)).intersects, taken)):
                taken.append(box)
                _paint_label(painter, centre, title, colour)

    def _box_round(self, ids: Sequence[int]) -> QRectF:
        entities, whole = self.scene.entities if self.scene else {}, QRectF()
        for entity in (entities[one] for one in ids if one in entities):
            box = QRectF(0, 0, *extent(entity.look, self.camera.scale))
            box.moveCenter(self.camera.transform.map(QPointF(entity.x, entity.y)))
            whole |= box
        return whole.adjusted(-3, -3, 3, 3)


def _start_of(
    order: EntryKey, entries: Mapping[EntryKey, Entry], points: Mapping[EntryKey, QPointF]
) -> QPointF | None:
    """Return where an order's arrow starts: at the last order for the same units, or their largest group."""
    entry = entries[order]
    own = [key for key in points if key.side == order.side and key != order]
    before = [key for key in own if entries[key].do and entries[key].kind == entry.kind]
    before = [key for key in before if (entries[key].time or 0, key) < (entry.time or 0, order)]
    if before:
        return points[max(before, key=lambda key: (entries[key].time or 0, key))]
    groups = [key for key in own if key.table == "groups" and entry.kind in (None, entries[key].kind)]
    return points[max(groups, key=lambda key: entries[key].count or 1)] if groups else None


def _paint_arrow(painter: QPainter, start: QPointF, end: QPointF, colour: str) -> None:
    if QLineF(start, end).length() < 40:
        return
    turn = atan2(end.y() - start.y(), end.x() - start.x())
    along, across = QPointF(cos(turn), sin(turn)), QPointF(-sin(turn), cos(turn))
    line = pen(colour, 1.6, 0.85)
    line.setDashPattern([4, 3])
    painter.setPen(line)
    painter.drawLine(start + along * 14, end - along * 20)
    set_style(painter, None, qcolour(colour))
    painter.drawPolygon(
        QPolygonF([end - along * 10, end - along * 21 + across * 5, end - along * 21 - across * 5])
    )


def _label_box(centre: QPointF, text: str) -> QRectF:
    box = QRectF(0, 0, width_of(text, "small") + 10, 17)
    box.moveCenter(centre)
    return box


def _paint_label(painter: QPainter, centre: QPointF, text: str, colour: str) -> None:
    box = _label_box(centre, text)
    set_style(painter, None, qcolour(palette.BACKGROUND, 0.78))
    painter.drawRoundedRect(box, 4, 4)
    set_text_style(painter, "small", colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
