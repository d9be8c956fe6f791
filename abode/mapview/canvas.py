"""`MapCanvas`, the widget that paints the map and takes the mouse and the keys."""

from time import monotonic

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from abode.mapview.model.camera import Camera
from abode.mapview.model.fight_camera import FightCamera
from abode.mapview.model.interpolation import AnimatedEntity
from abode.mapview.overlays import describe, minimap_camera, paint_minimap, paint_selection_card
from abode.mapview.painting import palette
from abode.mapview.painting.palette import pen, qcolour, set_style, set_text_style
from abode.mapview.readouts import tooltip_of
from abode.mapview.scene import MapScene
from abode.style.widgets import single_shot

Button, Key = Qt.MouseButton, Qt.Key
ZOOM_STEP = 1.5
_PAN_PX = 80
_PANS = {Key.Key_Left: (1, 0), Key.Key_Right: (-1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
_ZOOMS = {Key.Key_Plus: ZOOM_STEP, Key.Key_Equal: ZOOM_STEP, Key.Key_Minus: 1 / ZOOM_STEP, Key.Key_0: 0.0}
_MARKER_SECONDS = 0.5


class MapCanvas(QWidget):
    """Paints a `MapScene`, and handles zooming, panning, selecting and right-click orders."""

    ordered = Signal(int, object)  # the player, and an order
    selection_changed = Signal()
    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scene: MapScene | None = None
        self.camera = Camera()
        self.message = ""  # shown while there is no map
        self.controlled_player: int | None = None  # the player who is taken over
        self.following = False  # the selection
        self.fight_camera: FightCamera | None = None  # while the fighting is followed
        self._selected: list[int] = []
        self._pressed = self._pointer = QPointF()
        self._drag = ""  # "click" until the pointer has moved, and then "pan" or "box"; or "minimap"
        self._marker = QPointF(), "", -_MARKER_SECONDS  # the last order's place, its `do` and its time
        self._marker_timer = single_shot(self, 30, self.update)
        self._zoom_timer = single_shot(self, 150, self._end_zoom)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName("Map")
        self.setMinimumSize(120, 90)

    @property
    def selected(self) -> list[AnimatedEntity]:
        """The selected entities that are in sight. The rest return if time goes back."""
        entities = self.scene.entities if self.scene else {}
        return [entities[number] for number in self._selected if number in entities]

    @property
    def controlled(self) -> list[AnimatedEntity]:
        """The entities that an order would go to."""
        if self.scene is None or self.controlled_player is None:
            return []
        selected = [one for one in self.selected if one.owner == self.controlled_player]
        return list(self.scene.controls.controlled(selected, self.own()))

    def select(self, entities: list[AnimatedEntity]) -> None:
        if (ids := list(dict.fromkeys(one.id for one in entities))) != self._selected:
            self._selected = ids
            self.selection_changed.emit()
            self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """Zoom about a pixel, by default the centre. A factor of 0 fits the whole map."""
        self.fight_camera = self.fight_camera if factor else None
        self.camera.zoom_by(factor, self.camera.window.center() if about is None else about)
        self.camera.zooming = True
        self._zoom_timer.start()
        self.zoomed.emit()
        self.update()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.scene is None or self.scene.frame is None:
                painter.fillRect(self.rect(), palette.BACKGROUND)
                set_text_style(painter, "text", palette.SOFT)
                middle = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(20, 0, -20, 0), middle, self.message)
                if self.scene:
                    self.scene.paint(painter, self.camera, ())
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            selected = self.selected
            if self.following and selected:
                total = sum((QPointF(one.x, one.y) for one in selected), QPointF())
                self.camera.look_at(total / len(selected))
            self.scene.paint(painter, self.camera, set(self._selected))
            self._paint_gestures(painter)
            if minimap := minimap_camera(self.camera):
                paint_minimap(painter, self.scene, self.camera, minimap)
            if selected:
                paint_selection_card(painter, self.scene, selected)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self.camera.window = QRectF(self.rect())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QtGui.QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            entity = self._entity_at(QPointF(event.pos()))
            lines = describe(self.scene, [entity]) if self.scene and entity else []
            QToolTip.showText(event.globalPos(), tooltip_of(lines), self)
            return True
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QtGui.QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 200), event.position())

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        key = Key(event.key())
        if key in _PANS:
            self._pan(QPointF(*_PANS[key]) * _PAN_PX)
        elif key in _ZOOMS:
            self.zoom_by(_ZOOMS[key])
        elif key == Key.Key_Escape and self._selected:
            self.select([])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self._pressed = self._pointer = at = event.position()
        minimap = self._minimap_at(at)
        if event.button() == Button.RightButton and self.controlled_player is not None:
            target = None if minimap else self._entity_at(at)
            self._order((minimap or self.camera).tile_at(at), target, _shift_held(event))
        elif minimap:
            self._drag = "minimap"
            self.mouseMoveEvent(event)
        else:
            self._drag = "click" if event.button() == Button.LeftButton else "pan"

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        at = event.position()
        if self._drag == "click":
            if (at - self._pressed).manhattanLength() < QApplication.startDragDistance():
                return
            self._drag = "pan" if self.controlled_player is None else "box"
        if self._drag == "pan":
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._pan(at - self._pointer)
        elif self._drag == "minimap" and (minimap := minimap_camera(self.camera)):
            self._pan((self.camera.centre - minimap.tile_at(at)) * self.camera.scale)
        self._pointer = at
        self.update()

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        drag, self._drag = self._drag, ""
        kept = self.selected if _shift_held(event) else []
        if drag == "click":
            self.click(event.position(), adds=_shift_held(event))
        elif drag == "box":
            box = QRectF(*map(self.camera.tile_at, (self._pressed, event.position()))).normalized()
            inside = [one for one in self.own() if box.contains(one.x, one.y)]
            self.select(kept + ([one for one in inside if one.look.shape != "box"] or inside))
        self.unsetCursor()
        self.update()

    def click(self, pixel: QPointF, *, adds: bool) -> None:
        """Select what is at a pixel: alone, or if it `adds`, by putting it in or out of the selection."""
        entity, kept = self._entity_at(pixel), self.selected if adds else []
        added = [entity] if entity and entity not in kept else []
        self.select([one for one in kept if one is not entity] + added)

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        """Select all of a kind in view if it is on one of the controlled player's, and otherwise zoom in."""
        at = event.position()
        entity, shown = self._entity_at(at), self.camera.shown
        if event.button() != Button.LeftButton or self._minimap_at(at):
            self.mousePressEvent(event)
        elif entity and entity.owner == self.controlled_player:
            alike = (one for one in self.own() if one.look == entity.look)
            self.select([one for one in alike if shown.contains(one.x, one.y)])
        else:
            self.zoom_by(ZOOM_STEP**2, at)

    def _end_zoom(self) -> None:
        self.camera.zooming = False
        self.update()

    def own(self) -> list[AnimatedEntity]:
        """Return the entities of the player who is taken over."""
        entities = self.scene.entities.values() if self.scene else ()
        return [one for one in entities if one.owner == self.controlled_player]

    def _entity_at(self, pixel: QPointF) -> AnimatedEntity | None:
        return self.scene.entity_at(self.camera.tile_at(pixel), self.camera.scale) if self.scene else None

    def _minimap_at(self, pixel: QPointF) -> Camera | None:
        minimap = minimap_camera(self.camera)
        return minimap if minimap and minimap.window.contains(pixel) else None

    def _pan(self, pixels: QPointF) -> None:
        self.camera.pan(pixels)
        self.following, self.fight_camera = False, None
        self.zoomed.emit()
        self.update()

    def _order(self, tile: QPointF, on: AnimatedEntity | None, shift: bool) -> None:
        if self.scene is None or self.controlled_player is None:
            return
        ends = (tile.x(), self.camera.ground.right()), (tile.y(), self.camera.ground.bottom())
        at = [round(min(max(place, 0), edge - 0.1), 2) for place, edge in ends]
        if on and on.seen_by >> self.controlled_player & 1 == 0:
            on = None  # the user sees it, but the player does not, so it cannot be a target
        for order in self.scene.controls.click(self.controlled, at, on, shift):
            self._marker = QPointF(*at), order["do"], monotonic()
            self.ordered.emit(self.controlled_player, order)
        self.update()

    def _paint_gestures(self, painter: QPainter) -> None:
        if self._drag == "box":
            set_style(painter, pen(palette.SELECTED), qcolour(palette.SELECTED, 0.1))
            painter.drawRect(QRectF(self._pressed, self._pointer).normalized())
        tile, do, when = self._marker
        if (left := 1 - (monotonic() - when) / _MARKER_SECONDS) > 0:
            set_style(painter, pen(palette.CRITICAL if "attack" in do else palette.SELECTED, 2, left * 2))
            painter.drawEllipse(self.camera.transform.map(tile), 3 + 13 * left, 3 + 13 * left)
            self._marker_timer.start()


def _shift_held(event: QtGui.QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
