"""The widget that paints a plan's diagram."""

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from abode.diagram.paint import MatchOverlay, Overlay, paint_scene
from abode.diagram.perspectives import Drawing, colours, lay_out
from abode.diagram.scene import Card, Part, Scene, Shape
from abode.document.versions import Versions
from abode.document.view_state import ViewState
from abode.style.theme import LIGHT, Theme

MIN_ZOOM, MAX_ZOOM = 0.1, 4.0
_FIT_LIMIT = 1.5


class DiagramCanvas(QAbstractScrollArea):
    """Shows a view state's rows as a diagram, with zoom and scrolling. It neither selects nor edits."""

    moved = Signal()  # the diagram has scrolled, zoomed or been resized

    def __init__(self, state: ViewState, versions: Versions) -> None:
        super().__init__()
        self.view_state, self.versions = state, versions
        self.drawing: Drawing = "logic"
        self.theme = LIGHT
        self.zoom = 1.0
        self.search_text = ""
        self.extras: list[Shape] = []  # painted on top, during a drag
        self.match_overlay: MatchOverlay | None = None
        self._scene: Scene | None = None
        self.setObjectName("canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # The ladder fills the width, so a bar that came and went would make it reflow.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for bar in self.horizontalScrollBar(), self.verticalScrollBar():
            bar.setSingleStep(32)
        state.rows_changed.connect(self.invalidate)
        state.selection_changed.connect(self.show_selection)
        state.marks_changed.connect(self.refresh)
        versions.marks_changed.connect(self.refresh)

    @property
    def scene(self) -> Scene:
        """The diagram, laid out again if it is out of date."""
        if self._scene is None:
            self._scene = lay_out(self.drawing, self.view_state.roots, self.viewport().width() / self.zoom)
            self._fit_bars()
        return self._scene

    @property
    def transform(self) -> QTransform:
        """The mapping from the scene to the viewport."""
        x, y = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        return QTransform(self.zoom, 0, 0, self.zoom, -x, -y)

    @property
    def selected_card(self) -> Card | None:
        return self.scene.cards.get(self.view_state.row.path) if self.view_state.row else None

    def to_scene(self, point: QPoint | QPointF) -> QPointF:
        return self.transform.inverted()[0].map(QPointF(point))

    def rect_of(self, part: Part) -> QRect | None:
        """Where a part of the selection is in the viewport."""
        if (card := self.selected_card) is None:
            return None
        clause = next((spot for spot in card.spots if spot.clause == self.view_state.address), None)
        spot = clause if part == "clause" else card.spot(part) or card.spot("name")
        return self.transform.mapRect(spot.rect if spot else card.rect).toRect()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.refresh()

    def refresh(self) -> None:
        """Repaint with the same layout."""
        self.viewport().update()

    def invalidate(self) -> None:
        """Lay out again, and repaint."""
        self._scene = None
        self.refresh()

    def set_drawing(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.invalidate()
        self.show_selection()
        self.moved.emit()

    def set_zoom(self, zoom: float, about: QPointF | None = None) -> None:
        """Zoom, keeping still whatever is under `about`, a point of the viewport."""
        about = about or QPointF()
        fixed = self.to_scene(about)
        self.zoom = min(max(zoom, MIN_ZOOM), MAX_ZOOM)
        self.invalidate()
        if self.scene.cards:
            self.horizontalScrollBar().setValue(round(fixed.x() * self.zoom - about.x()))
            self.verticalScrollBar().setValue(round(fixed.y() * self.zoom - about.y()))
        self.moved.emit()

    def fit(self) -> None:
        """Zoom to show the whole diagram. The ladder reflows with the zoom, so this is a search."""
        width, height = self.width() - self.verticalScrollBar().width(), self.height()
        low, high = MIN_ZOOM, _FIT_LIMIT
        for _ in range(9):
            zoom = (low + high) / 2
            scene = lay_out(self.drawing, self.view_state.roots, width / zoom)
            fits = scene.width * zoom <= width + 0.5 and scene.height * zoom <= height
            low, high = (zoom, high) if fits else (low, zoom)
        self.set_zoom(low)

    def pan(self, by: QPoint) -> None:
        """Scroll by some pixels of the viewport."""
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + by.x())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + by.y())

    def show_selection(self) -> None:
        """Scroll the selected card into view."""
        self.refresh()
        if self.isVisible() and (card := self.selected_card):
            wanted, view = self.transform.mapRect(card.rect).toRect(), self.viewport().rect()
            dx = min(max(wanted.right() + 8 - view.right(), 0), wanted.left() - 8)
            dy = min(max(wanted.bottom() + 8 - view.bottom(), 0), wanted.top() - 8)
            # A row that is wider than the window is in view wherever it is scrolled to.
            spans = wanted.width() > view.width() and wanted.intersects(view.adjusted(0, dy, 0, dy))
            self.pan(QPoint(0 if spans else dx, dy))

    def _fit_bars(self) -> None:
        scene, view = self.scene, self.viewport()
        across = self.horizontalScrollBar(), scene.width, view.width()
        for bar, size, room in across, (self.verticalScrollBar(), scene.height, view.height()):
            bar.setPageStep(room)
            bar.setRange(0, max(0, round(size * self.zoom) - room))
            bar.setEnabled(bar.maximum() > 0)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.refresh()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.drawing == "logic" and event.size().width() != event.oldSize().width():
            self.invalidate()
        self._fit_bars()
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.set_zoom(self.zoom * 1.1 ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        state, scene, theme = self.view_state, self.scene, colours(self.drawing, self.theme)
        overlay = Overlay(
            selected=state.row.path if state.row else None,
            clause=state.address,
            also_selected=[row.path for row in state.also_selected],
            marks=state.marks,
            changes=self.versions.marks,
            search_text=self.search_text,
            stale=state.document.broken,
            extras=self.extras,
            match_overlay=self.match_overlay,
        )
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme["canvas"])
            if not scene.cards:
                once = "the source has no errors" if state.document.broken else "the plan has a drive"
                painter.setPen(theme["soft"])
                message = f"The diagram appears once {once}."
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, message)
            painter.setTransform(self.transform)
            area = self.transform.inverted()[0].mapRect(QRectF(event.rect()))
            paint_scene(painter, scene, theme, area, overlay)
