"""Paints the points, lines and circles that primitives drew."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QTransform

from abode.mapview.painting.palette import BACKGROUND, INK, pen, qcolour, set_style, set_text_style
from posh_arena.recording.reader import TimedMark

_LIFE_SECONDS = 1.0
_MAX_SHOWN = 2000
_MARGIN_PX = 40


def drawings_at(drawings: Sequence[TimedMark], seconds: float) -> list[TimedMark]:
    """Return what shows at a time. A drawing lasts a second, or until its agent draws its like again."""
    end = bisect_right(drawings, seconds, key=attrgetter("seconds"))
    latest: dict[object, float] = {}
    shown = []
    for one in reversed(drawings[max(end - _MAX_SHOWN, 0) : end]):
        if one.seconds < seconds - _LIFE_SECONDS:
            break
        if latest.setdefault((one.player, one.agent, one.kind, one.topic), one.seconds) == one.seconds:
            shown.append(one)
    return shown[::-1]


class DrawingBounds:
    """The extent of a recording's drawings, which stands in for the map if it has no frames."""

    def __init__(self, drawings: Sequence[TimedMark]) -> None:
        self._drawings, self._read = drawings, 0
        self._xs: list[float] = []
        self._ys: list[float] = []

    def transform_to(self, window: QRectF) -> QTransform:
        """Return the transform that fits all the drawings so far into a window. There must be some."""
        xs, ys = self._xs, self._ys
        for one in self._drawings[self._read :]:
            x, y, *rest = one.numbers
            xs += (x - rest[0], x + rest[0]) if one.kind == "circle" else one.numbers[::2]
            ys += (y - rest[0], y + rest[0]) if one.kind == "circle" else one.numbers[1::2]
        self._read, xs[:], ys[:] = len(self._drawings), (min(xs), max(xs)), (min(ys), max(ys))
        sizes = (window.width(), xs[1] - xs[0]), (window.height(), ys[1] - ys[0])
        scale = min((max(px - 2 * _MARGIN_PX, 1) / size for px, size in sizes if size > 1e-9), default=1.0)
        corner = window.center() - QPointF(sum(xs) / 2, sum(ys) / 2) * scale
        return QTransform(scale, 0, 0, scale, corner.x(), corner.y())


def paint_drawings(painter: QPainter, drawings: Iterable[TimedMark], to_pixels: QTransform) -> None:
    """Paint drawings, each over a dark edge so that it shows on any ground."""
    for one in drawings:
        colour = one.colour if QColor.isValidColorName(one.colour) else INK
        at = to_pixels.map(QPointF(*one.numbers[:2]))
        label_at = at + QPointF(7, -5)
        for outline in pen(BACKGROUND, 3.5, 0.6), pen(colour, 1.5):
            set_style(painter, outline, qcolour(colour) if one.kind == "point" else None)
            if one.kind == "line":
                end = to_pixels.map(QPointF(*one.numbers[2:]))
                painter.drawLine(QLineF(at, end))
                label_at = (at + end) / 2 + QPointF(7, -5)
            elif one.kind == "circle":
                radius = abs(one.numbers[2]) * to_pixels.m11()
                painter.drawEllipse(at, radius, radius)
                label_at = at + QPointF(0.71 * radius + 3, -0.71 * radius - 3)
            else:
                painter.drawEllipse(at, 3, 3)
        for ink, shift in (BACKGROUND, QPointF(1, 1)), (colour, QPointF()):
            set_text_style(painter, "small", ink)
            painter.drawText(label_at + shift, one.text)
