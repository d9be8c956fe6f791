"""Paints a frame's areas, such as storms and scans, as translucent circles."""

from math import cos, sin, tau
from random import Random
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from abode.mapview.painting.palette import INK, owner_colours, pen, qcolour, set_style, set_text_style
from abode.style.theme import width_of
from posh.world import Area

_MIN_RADIUS_PX = 6
_FLASHES_A_SECOND = 8
_BOLTS, _SPECKS, _SPOKES = 5, 9, 6


class _Style(NamedTuple):
    """The look of the areas that have one label. With no `colour`, it is in its owner's."""

    colour: str | None = None
    fill: float = 0.1
    pattern: Literal["none", "lightning", "ripple", "specks", "spokes", "crystal", "dashes"] = "none"


_STYLES = {
    "storm": _Style(None, 0.3, "lightning"),
    "scan": _Style(None, 0.1, "ripple"),
    "stim": _Style("#ff5f56", 0, "dashes"),
    "restoration": _Style("#eef0f5", 0.2, "ripple"),
    "optical_flare": _Style("#fff3b0", 0, "dashes"),
    "lockdown": _Style("#eef0f5", 0.25, "spokes"),
    "defensive_matrix": _Style("#6fe0c8", 0.25),
    "irradiate": _Style("#b6f53c", 0.22, "specks"),
    "emp": _Style("#9fd8ff", 0.3, "ripple"),
    "yamato": _Style("#ff7a3c", 0.5, "spokes"),
    "parasite": _Style("#e08cf0", 0, "dashes"),
    "ensnare": _Style("#59c96b", 0.25, "spokes"),
    "spawn_broodlings": _Style("#e08cf0", 0.3, "specks"),
    "dark_swarm": _Style("#e8a33c", 0.28, "specks"),
    "plague": _Style("#ff3c50", 0.25, "specks"),
    "consume": _Style("#e08cf0", 0.3, "ripple"),
    "feedback": _Style("#ff5f56", 0.3, "lightning"),
    "maelstrom": _Style("#d06a8c", 0.3, "ripple"),
    "disruption_web": _Style("#dfe8ff", 0.25, "spokes"),
    "cloaking_aura": _Style(None, 0.04, "dashes"),
    "stasis": _Style("#8fd0ff", 0.4, "crystal"),
    "recall": _Style("#8fd0ff", 0.25, "ripple"),
    "recharge": _Style("#8fd0ff", 0.2, "ripple"),
}


def paint_area(painter: QPainter, area: Area, centre: QPointF, radius: float, seconds: float) -> None:
    """Paint an area at a centre and radius in pixels. The game time `seconds` animates it."""
    style, radius = _STYLES.get(area.label, _Style()), max(radius, _MIN_RADIUS_PX)
    own = owner_colours(area.owner).bright
    colour = style.colour or own
    edge = pen(own if area.bearer is None else colour, 1.2, 0.8)
    if style.pattern == "dashes":
        edge.setDashPattern([2, 3])
    set_style(painter, edge, qcolour(colour, style.fill))
    if style.pattern == "crystal":
        painter.drawPolygon(_round(centre, 1.1 * radius, _SPOKES, tau / 4))
    else:
        painter.drawEllipse(centre, radius, radius)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    chance = Random(int(seconds * _FLASHES_A_SECOND + area.x))
    if style.pattern == "lightning":
        _paint_lightning(painter, centre, radius, chance)
    elif style.pattern == "ripple":
        spread = seconds / 2 % 1
        painter.setPen(pen(colour, 1.2, 0.7 * (1 - spread)))
        painter.drawEllipse(centre, radius * spread, radius * spread)
    elif style.pattern == "spokes":
        painter.setPen(pen(colour, 1, 0.7))
        for end in _round(centre, radius, _SPOKES, 0):
            painter.drawLine((centre + end) / 2, end)
        painter.drawPolygon(_round(centre, radius / 2, _SPOKES, 0))
    elif style.pattern == "specks":
        painter.setPen(pen(colour, min(max(radius / 10, 1.5), 3), 0.9))
        for speck in range(_SPECKS):
            painter.drawPoint(_round(centre, radius * chance.uniform(0.3, 0.9), _SPECKS, seconds)[speck])
    label = area.label.replace("_", " ")
    if area.bearer is None and (width := width_of(label, "small")) < 2.5 * radius:
        set_text_style(painter, "small", own)
        painter.drawText(centre - QPointF(width / 2, radius + 4), label)


def _round(centre: QPointF, radius: float, count: int, first: float) -> list[QPointF]:
    """Return points that are evenly spaced round a circle, from the angle `first`."""
    turns = (first + number * tau / count for number in range(count))
    return [centre + QPointF(cos(turn), sin(turn)) * radius for turn in turns]


def _paint_lightning(painter: QPainter, centre: QPointF, radius: float, rng: Random) -> None:
    painter.setPen(pen(INK, min(max(radius / 22, 1), 2), 0.9))
    for bolt in range(_BOLTS):
        way = (bolt + rng.random()) * tau / _BOLTS
        bends = [(reach, way + rng.uniform(-0.2, 0.2) / reach) for reach in (0.2, 0.45, 0.7, 0.95)]
        painter.drawPolyline(
            [centre + QPointF(cos(turn), sin(turn)) * radius * reach for reach, turn in bends]
        )
