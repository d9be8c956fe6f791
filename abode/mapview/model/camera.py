"""Which part of the map is shown, and how large."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

_MOST_PX = 72.0  # to a tile, unless the whole map is small enough to need more
_MARGIN_PX = 8
_BEYOND_PX = 190  # past the edge, so that a corner can be brought out from under the minimap


class Camera:
    """Zoom is counted from the fit, so a map that fits still does after the window is resized."""

    def __init__(self) -> None:
        self.window = QRectF(0, 0, 1, 1)  # in pixels
        self.ground = QRectF(0, 0, 1, 1)  # in tiles
        self.zoom = 1.0
        self.zooming = False
        self._centre = QPointF()

    @property
    def scale(self) -> float:
        """Pixels to a tile."""
        across = max(self.window.width() - 2 * _MARGIN_PX, 1) / self.ground.width()
        down = max(self.window.height() - 2 * _MARGIN_PX, 1) / self.ground.height()
        return min(across, down) * self.zoom

    @property
    def most_zoom(self) -> float:
        return max(_MOST_PX * self.zoom / self.scale, 2.0)

    @property
    def centre(self) -> QPointF:
        """As near to where it was put as keeps the window on the map."""

        def kept(at: float, pixels: float, tiles: float) -> float:
            beyond = min(_BEYOND_PX, pixels * 0.32) * min(self.zoom - 1, 1)
            half = (pixels / 2 - _MARGIN_PX - beyond) / self.scale
            return tiles / 2 if 2 * half >= tiles else min(max(at, half), tiles - half)

        return QPointF(
            kept(self._centre.x(), self.window.width(), self.ground.width()),
            kept(self._centre.y(), self.window.height(), self.ground.height()),
        )

    @property
    def transform(self) -> QTransform:
        """From tiles to pixels."""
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
        """What is under the pixel `about` stays there."""
        held = self.tile_at(about)
        self.zoom = min(max(self.zoom * factor, 1.0), self.most_zoom)
        self._centre = held - (about - self.window.center()) / self.scale
