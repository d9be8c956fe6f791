"""The part of the map that is looked at and clicked on."""

from time import monotonic

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from abode.mapview.model.camera import Camera
from abode.mapview.model.interpolation import Piece
from abode.mapview.model.manual_orders import Order
from abode.mapview.overlays import describe, minimap_of, paint_card, paint_minimap
from abode.mapview.painting.palette import DYING, PICKED, SOFT, VOID, pen, shade
from abode.mapview.readouts import tip_of
from abode.mapview.scene import Stage
from abode.style.theme import font

Button, Key = Qt.MouseButton, Qt.Key
ZOOM_STEP = 1.5
_PAN_PX = 80
_PANS = {Key.Key_Left: (1, 0), Key.Key_Right: (-1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
_ZOOMS = {Key.Key_Plus: ZOOM_STEP, Key.Key_Equal: ZOOM_STEP, Key.Key_Minus: 1 / ZOOM_STEP, Key.Key_0: 0.0}
_MARK_SECONDS = 0.5


class Canvas(QWidget):
    ordered = Signal(object)
    picking = Signal()  # the selection has changed
    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.stage: Stage | None = None
        self.camera = Camera()
        self.message = ""  # shown while there is no map
        self.commander: int | None = None  # the player who is taken over
        self.following = False
        self._picked: list[int] = []
        self._pressed = self._pointer = QPointF()
        self._drag = ""  # "click" until the pointer has moved, and then "pan" or "box"; or "minimap"
        self._mark = QPointF(), PICKED, -_MARK_SECONDS  # where the last order went, its colour, and when
        self._fading = QTimer(self, singleShot=True, interval=30)
        self._fading.timeout.connect(self.update)
        self._settling = QTimer(self, singleShot=True, interval=150)
        self._settling.timeout.connect(self._settle)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName("Map")
        self.setMinimumSize(120, 90)

    @property
    def picked(self) -> list[Piece]:
        """Those of the selection that are in sight. The rest come back if time goes back."""
        pieces = self.stage.pieces if self.stage else {}
        return [pieces[number] for number in self._picked if number in pieces]

    @property
    def commanded(self) -> list[Piece]:
        if self.stage is None or self.commander is None:
            return []
        picked = [one for one in self.picked if one.owner == self.commander]
        return list(self.stage.orders.commanded(picked, self._own()))

    def pick(self, pieces: list[Piece]) -> None:
        if (ids := list(dict.fromkeys(one.id for one in pieces))) != self._picked:
            self._picked = ids
            self.picking.emit()
            self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        self.camera.zoom_by(factor, self.camera.window.center() if about is None else about)
        self.camera.zooming = True
        self._settling.start()
        self.zoomed.emit()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.stage is None or self.stage.moment is None:
                painter.fillRect(self.rect(), VOID)
                painter.setFont(font("text"))
                painter.setPen(shade(SOFT))
                middle = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(20, 0, -20, 0), middle, self.message)
                return
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            picked = self.picked
            if self.following and picked:
                self.camera.look_at(sum((QPointF(one.x, one.y) for one in picked), QPointF()) / len(picked))
            self.stage.paint(painter, self.camera, set(self._picked))
            self._paint_gestures(painter)
            if small := minimap_of(self.camera):
                paint_minimap(painter, self.stage, self.camera, small)
            if picked:
                paint_card(painter, self.stage, picked)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.camera.window = QRectF(self.rect())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            piece = self._piece_at(QPointF(event.pos()))
            lines = describe(self.stage, [piece]) if self.stage and piece else []
            QToolTip.showText(event.globalPos(), tip_of(lines), self)
            return True
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 200), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Key(event.key())
        if key in _PANS:
            self._pan(QPointF(*_PANS[key]) * _PAN_PX)
        elif key in _ZOOMS:
            self.zoom_by(_ZOOMS[key])
        elif key == Key.Key_Escape and self._picked:
            self.pick([])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._pointer = at = event.position()
        small = self._minimap_at(at)
        if event.button() == Button.RightButton and self.commander is not None:
            self._order(
                (small or self.camera).tile_at(at), None if small else self._piece_at(at), _shifted(event)
            )
        elif small:
            self._drag = "minimap"
            self.mouseMoveEvent(event)
        else:
            self._drag = "click" if event.button() == Button.LeftButton else "pan"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._drag == "click":
            if (at - self._pressed).manhattanLength() < QApplication.startDragDistance():
                return
            self._drag = "pan" if self.commander is None else "box"
        if self._drag == "pan":
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._pan(at - self._pointer)
        elif self._drag == "minimap" and (small := minimap_of(self.camera)):
            self._pan((self.camera.centre - small.tile_at(at)) * self.camera.scale)
        self._pointer = at
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, ""
        kept = self.picked if _shifted(event) else []
        if drag == "click":
            piece = self._piece_at(event.position())
            self.pick(
                [one for one in kept if one is not piece] + ([piece] if piece and piece not in kept else [])
            )
        elif drag == "box":
            box = QRectF(
                self.camera.tile_at(self._pressed), self.camera.tile_at(event.position())
            ).normalized()
            inside = [one for one in self._own() if box.contains(one.x, one.y)]
            self.pick(kept + ([one for one in inside if one.look.shape != "box"] or inside))
        self.unsetCursor()
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On one of the commander's, it selects all like it in view. Elsewhere it zooms in."""
        at = event.position()
        piece, shown = self._piece_at(at), self.camera.shown
        if event.button() != Button.LeftButton or self._minimap_at(at):
            self.mousePressEvent(event)
        elif piece and piece.owner == self.commander:
            self.pick([one for one in self._own() if one.look == piece.look and shown.contains(one.x, one.y)])
        else:
            self.zoom_by(ZOOM_STEP**2, at)

    def _settle(self) -> None:
        self.camera.zooming = False
        self.update()

    def _own(self) -> list[Piece]:
        return (
            [one for one in self.stage.pieces.values() if one.owner == self.commander] if self.stage else []
        )

    def _piece_at(self, pixel: QPointF) -> Piece | None:
        return self.stage.piece_at(self.camera.tile_at(pixel), self.camera.scale) if self.stage else None

    def _minimap_at(self, pixel: QPointF) -> Camera | None:
        small = minimap_of(self.camera)
        return small if small and small.window.contains(pixel) else None

    def _pan(self, pixels: QPointF) -> None:
        self.camera.pan(pixels)
        self.following = False
        self.zoomed.emit()
        self.update()

    def _order(self, tile: QPointF, on: Piece | None, fighting: bool) -> None:
        if self.stage is None or self.commander is None:
            return
        ground = self.camera.ground
        at = [
            round(min(max(a, 0), most - 0.1), 2)
            for a, most in ((tile.x(), ground.right()), (tile.y(), ground.bottom()))
        ]
        if on and on.seen_by >> self.commander & 1 == 0:
            on = None  # the watcher sees it, but the player does not, and could not be ordered to it
        orders: list[Order] = self.stage.orders.click(self.commanded, at, on, fighting)
        for order in orders:
            self._mark = QPointF(*at), DYING if "attack" in order["do"] else PICKED, monotonic()
            self.ordered.emit(order)
        self.update()

    def _paint_gestures(self, painter: QPainter) -> None:
        if self._drag == "box":
            painter.setPen(pen(PICKED))
            painter.setBrush(shade(PICKED, 0.1))
            painter.drawRect(QRectF(self._pressed, self._pointer).normalized())
        tile, colour, when = self._mark
        if (left := 1 - (monotonic() - when) / _MARK_SECONDS) > 0:
            painter.setPen(pen(colour, 2, left * 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self.camera.transform.map(tile), 3 + 13 * left, 3 + 13 * left)
            self._fading.start()


def _shifted(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
