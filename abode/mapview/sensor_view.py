"""Blind mode's picture of a player's sensor rays."""

from collections.abc import Sequence
from math import dist, hypot

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from abode.mapview.model.interpolation import entities_of
from abode.mapview.painting import palette
from abode.mapview.painting.entities import MAX_RAY_LABELS, RADAR, ray_pen
from abode.mapview.painting.palette import owner_colours, pen, qcolour, set_style, set_text_style
from abode.style.theme import width_of
from posh.world import Ray, Snapshot

_MIN_REACH = 8.0  # tiles
_RINGS = 4
_MARGIN_PX = 26
_NEAREST_LABEL = 0.42  # of the radius, or the labels of short rays would lie on one another


def egocentric_rays(snapshot: Snapshot, player: int) -> list[Ray]:
    """Return a player's rays with it at 0, 0 and facing up, as it may know neither its place nor north."""
    rays = [ray for ray in snapshot.rays if ray.owner == player]
    if not rays:
        return []
    eye = rays[0].x1, rays[0].y1
    own = (one for one in entities_of(snapshot).values() if one.owner == player and one.has_heading)
    body = min(own, key=lambda one: dist(eye, (one.x, one.y)), default=None)
    x, y, heading = (body.x, body.y, body.heading) if body else (*eye, 0)
    inward = QTransform().rotate(-heading).translate(-x, -y)
    ends = ((inward.map(QPointF(ray.x1, ray.y1)), inward.map(QPointF(ray.x2, ray.y2))) for ray in rays)
    return [
        Ray(player, a.x(), a.y(), b.x(), b.y(), ray.label) for ray, (a, b) in zip(rays, ends, strict=True)
    ]


class SensorView(QWidget):
    """A radar-like display of sensor rays, centred on the player."""

    def __init__(self) -> None:
        super().__init__()
        self.rays: Sequence[Ray] = ()
        self.reach = _MIN_REACH  # it only grows, so that the rings keep still
        self.setAccessibleName("Sensor rays")
        self.setMinimumSize(60, 60)
        self.hide()

    def show_rays(self, rays: Sequence[Ray]) -> None:
        """Show these rays. The widget appears with the first ray, and stays until `reset`."""
        self.rays = rays
        self.reach = max([self.reach, *(round(hypot(ray.x2, ray.y2)) for ray in rays if ray.label != RADAR)])
        if rays:
            self.show()
        self.update()

    def reset(self) -> None:
        self.rays, self.reach = (), _MIN_REACH
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.BACKGROUND)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            radius = max(min(self.width(), self.height()) / 2 - _MARGIN_PX, 10)
            set_style(painter, pen(palette.EDGE), qcolour(palette.BAR))
            for ring in range(_RINGS, 0, -1):
                painter.drawEllipse(QPointF(), radius * ring / _RINGS, radius * ring / _RINGS)
            for ray in self.rays:
                self._paint_ray(painter, ray, radius)
            if self.rays:
                colours = owner_colours(self.rays[0].owner)
                set_style(painter, pen(colours.outline), qcolour(colours.body))
                painter.drawPolygon([QPointF(0, -8), QPointF(6, 6), QPointF(0, 3), QPointF(-6, 6)])

    def _paint_ray(self, painter: QPainter, ray: Ray, radius: float) -> None:
        scale, away = radius / self.reach, max(hypot(ray.x2, ray.y2), 0.001)
        way = QPointF(ray.x2, ray.y2) / away
        start, end = QPointF(ray.x1, ray.y1) * scale, way * min(away * scale, radius)
        line = ray_pen(ray, 1.5, 0.9)
        painter.setPen(line)
        painter.drawLine(start, end)
        painter.setPen(pen(line.color(), 6))
        painter.drawPoint(end)
        if not ray.label or radius < 60:
            return
        radar, own = ray.label == RADAR, hypot(ray.x1, ray.y1) < 0.1
        words = f"{ray.label} {away:.1f}" if own else ray.label
        if own and not radar and radius < 150 and sum(bool(one.label) for one in self.rays) > MAX_RAY_LABELS:
            words = f"{away:.1f}"
        box = QRectF(0, 0, width_of(words, "small") + 8, 15)
        clear = abs(way.x()) * box.width() / 2 + abs(way.y()) * box.height() / 2 + 5
        out = radius if radar else min(max(away * scale, radius * _NEAREST_LABEL), radius * 0.8)
        box.moveCenter(way * (out + clear))
        half = self.width() / 2
        box.translate(max(-half - box.left(), 0) + min(half - box.right(), 0), 0)
        set_style(painter, None, qcolour(palette.BACKGROUND, 0.8))
        painter.drawRoundedRect(box, 4, 4)
        set_text_style(painter, "small", palette.GOOD if radar else palette.INK if own else palette.SOFT)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, words)
