"""Paints a frame's areas, such as storms and scans, as translucent circles."""

from math import cos, sin, tau
from random import Random

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from abode.mapview.painting.palette import INK, owner_colours, pen, qcolour, set_style, set_text_style
from abode.style.theme import width_of
from posh.world import Area

_MIN_RADIUS_PX = 6
_FLASHES_A_SECOND = 8
_BOLTS = 5


def paint_area(painter: QPainter, area: Area, centre: QPointF, radius: float, seconds: float) -> None:
    """Paint an area at a centre and radius in pixels. The game time `seconds` animates it."""
    colour, radius = owner_colours(area.owner).bright, max(radius, _MIN_RADIUS_PX)
    set_style(painter, pen(colour, 1.2, 0.8), qcolour(colour, 0.3 if area.label == "storm" else 0.1))
    painter.drawEllipse(centre, radius, radius)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if area.label == "storm":
        _paint_lightning(painter, centre, radius, Random(int(seconds * _FLASHES_A_SECOND + area.x)))
    elif area.label == "scan":
        spread = seconds / 2 % 1
        painter.setPen(pen(colour, 1.2, 0.7 * (1 - spread)))
        painter.drawEllipse(centre, radius * spread, radius * spread)
    if (width := width_of(area.label, "small")) < 2 * radius:
        set_text_style(painter, "small", colour)
        painter.drawText(centre - QPointF(width / 2, radius + 4), area.label)


def _paint_lightning(painter: QPainter, centre: QPointF, radius: float, rng: Random) -> None:
    painter.setPen(pen(INK, min(max(radius / 22, 1), 2), 0.9))
    for bolt in range(_BOLTS):
        way = (bolt + rng.random()) * tau / _BOLTS
        bends = [(reach, way + rng.uniform(-0.2, 0.2) / reach) for reach in (0.2, 0.45, 0.7, 0.95)]
        painter.drawPolyline(
            [centre + QPointF(cos(turn), sin(turn)) * radius * reach for reach, turn in bends]
        )
