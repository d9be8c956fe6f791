"""`Camera`, which converts between the map's tiles and the window's pixels."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

_MAX_TILE_PX = 72.0  # unless the whole map is small enough to need more
_MARGIN_PX = 8
_BEYOND_PX = 190  # past the edge, so that a corner can be brought out from under the minimap


class Camera:
    """The part of the map that is shown. A zoom of 1 fits the whole map, whatever the window's size."""

    def __init__(self) -> None:
        self.window = QRectF(0, 0, 1, 1)  # in pixels
        self.ground = QRectF(0, 0, 1, 1)  # in tiles
        self.zoom = 1.0
        self.zooming = False
        self.anchor = QPointF()  # the pixel that was last zoomed in on
        self._centre = QPointF()

    @property
    def scale(self) -> float:
        """Pixels to a tile."""
        across = max(self.window.width() - 2 * _MARGIN_PX, 1) / self.ground.width()
        down = max(self.window.height() - 2 * _MARGIN_PX, 1) / self.ground.height()
        return min(across, down) * self.zoom

    @property
    def max_zoom(self) -> float:
        return max(_MAX_TILE_PX * self.zoom / self.scale, 2.0)

    @property
    def centre(self) -> QPointF:
        """The tile in the middle: the nearest to the one looked at that keeps the window on the map."""

        def kept(at: float, pixels: float, tiles: float) -> float:
            beyond = min(_BEYOND_PX, pixels * 0.32) * min(self.zoom - 1, 1)
            # The second allows wherever a zoom about a point on the map's edge leads.
            half = min((pixels / 2 - _MARGIN_PX - beyond) / self.scale, tiles / 2 / self.zoom)
            return min(max(at, half), tiles - half)

        return QPointF(
            kept(self._centre.x(), self.window.width(), self.ground.width()),
            kept(self._centre.y(), self.window.height(), self.ground.height()),
        )

    @property
    def transform(self) -> QTransform:
        """The transform from tiles to pixels."""
        corner = self.window.center() - self.centre * self.scale
        return QTransform(self.scale, 0, 0, self.scale, corner.x(), corner.y())

    @property
    def shown(self) -> QRectF:
        """The window, in tiles."""
        return QRectF(self.tile_at(self.window.topLeft()), self.tile_at(self.window.bottomRight()))

    def tile_at(self, pixel: QPointF) -> QPointF:
        return self.centre + (pixel - self.window.center()) / self.scale

    def look_at(self, tile: QPointF) -> None:
        self._centre = tile

    def pan(self, pixels: QPointF) -> None:
        self._centre = self.centre - pixels / self.scale

    def zoom_by(self, factor: float, about: QPointF) -> None:
        """Zoom within the limits, and keep what is under the pixel `about` in its place."""
        held = self.tile_at(about)
        self.anchor = about if factor > 1 else self.anchor
        self.zoom = min(max(self.zoom * factor, 1.0), self.max_zoom)
        self._centre = held - (about - self.window.center()) / self.scale
