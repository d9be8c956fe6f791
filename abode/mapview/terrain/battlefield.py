"""The ground of the RTS: two levels of land above a chasm, with cliffs, ramps and creep."""

from collections.abc import Hashable, Mapping

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPolygonF,
    QTransform,
)

from abode.mapview.model.interpolation import Moment
from abode.mapview.painting.images import (
    Letters,
    Mask,
    image_of,
    letters_of,
    loops_around,
    path_around,
    where,
)
from abode.mapview.painting.palette import pen, shade
from abode.mapview.terrain.plain import Scenery
from posh.world import Snapshot

# The letters of a recording's terrain, which must not be taken from the simulator.
WALL, LOW, HIGH, LOW_RAMP, HIGH_RAMP, LOW_CREEP, HIGH_CREEP = LETTERS = "#.^-=,*"
_BARE = str.maketrans(LOW_CREEP + HIGH_CREEP, LOW + HIGH)
_MOTTLE_PX = 4  # to a tile
_STEP = 0.42  # between a ramp's lines, in tiles
_ROUGH = 0.09
_DETAIL_PX = 11  # smaller tiles have no grass or blisters
_TUFT = ((-0.09, -0.17), (0.0, -0.27), (0.09, -0.2))


class Battlefield(Scenery):
    def __init__(self, colours: Mapping[str, str]) -> None:
        super().__init__(colours)
        self._terrain: tuple[str, ...] = ()
        self._bare = self._shaped = ""
        self._low = self._high = self._creep = QPainterPath()
        self._ramps: list[tuple[QPolygonF, QLineF]] = []
        self._mottle = QImage()
        self._covered = self._traced = np.zeros((1, 1), np.bool_)

    def key(self, shot: Snapshot, hidden_from: int | None) -> Hashable:
        if shot.terrain != self._terrain:
            self._terrain, self._bare = shot.terrain, "".join(shot.terrain).translate(_BARE)
            self._covered = where(letters_of(shot.terrain), LOW_CREEP + HIGH_CREEP)
        return self._bare

    def paint_ground(self, painter: QPainter, shot: Snapshot, shown: QRectF, hidden_from: int | None) -> None:
        if self.key(shot, hidden_from) != self._shaped:
            self._shape(letters_of(shot.terrain))
        whole = QRectF(0, 0, self._covered.shape[1], self._covered.shape[0])
        low, high = shade(self.colours[LOW]).lighter(112), shade(self.colours[HIGH]).lighter(108)
        painter.fillRect(whole, shade(self.colours[WALL]))
        for land, top, faces in (
            (self._low, low, ((0.9, "#1b1d1c"), (0.5, "#2b2a24"))),
            (self._high, high, ((1.7, "#1e1e1b"), (1.2, "#332f26"), (0.6, "#4a4232"))),
        ):
            for drop, colour in faces:
                painter.fillPath(land.translated(0, drop), QColor(colour))
            painter.fillPath(land.translated(0, -0.14), top.lighter(140))  # the rim catches the light
            painter.fillPath(land, top)
        if painter.transform().m11() >= _DETAIL_PX:
            painter.setPen(pen(high.lighter(125), 0.05, 0.35))
            for spot in _scatter(
                where(letters_of(shot.terrain), LOW + HIGH + LOW_CREEP + HIGH_CREEP), shown, 0.07
            ):
                painter.drawLines([QLineF(spot + QPointF(x, 0), spot + QPointF(2 * x, y)) for x, y in _TUFT])
        for outline, climb in self._ramps:
            self._paint_ramp(painter, outline, climb, low, high)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(whole, self._mottle)

    def paint_cover(self, painter: QPainter, moment: Moment, hidden_from: int | None) -> None:
        self.key(moment.before, hidden_from)
        sight = None if hidden_from is None else self.sight(moment.before, hidden_from)
        covered = self._covered if sight is None else self._covered & sight  # creep would betray a base
        if not np.array_equal(covered, self._traced):
            self._traced, self._creep = covered, path_around(covered, 5, 0.04)
        # It is not opaque, so that the height of the ground still shows.
        painter.fillPath(self._creep, shade(shade(self.colours[HIGH_CREEP]).darker(118), 0.8))
        painter.strokePath(self._creep, pen(shade(self.colours[HIGH_CREEP]).lighter(135), 0, 0.8))
        if painter.transform().m11() >= _DETAIL_PX:
            shown = painter.transform().inverted()[0].mapRect(QRectF(painter.window()))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shade(shade(self.colours[HIGH_CREEP]).lighter(130), 0.22))
            for spot in _scatter(covered, shown, 0.13):
                size = 0.14 + spot.x() * 7 % 0.22
                painter.drawEllipse(spot, size, size * 0.75)

    def _shape(self, letters: Letters) -> None:
        self._shaped = self._bare
        self._low = path_around(~where(letters, WALL), 2, _ROUGH)
        self._high = path_around(where(letters, HIGH + HIGH_CREEP + HIGH_RAMP), 2, _ROUGH)
        feet, heads = (np.argwhere(where(letters, one))[:, ::-1] + 0.5 for one in (LOW_RAMP, HIGH_RAMP))
        self._ramps = []
        for outline in loops_around(where(letters, LOW_RAMP + HIGH_RAMP), 0):
            box = outline.boundingRect()
            foot, head = (
                [at for at in (QPointF(x, y) for x, y in tiles.tolist()) if box.contains(at)]
                for tiles in (feet, heads)
            )
            if foot and head:
                ends = (sum(some, QPointF()) / len(some) for some in (foot, head))
                self._ramps.append((outline, QLineF(*ends)))
        self._mottle = _mottle(*letters.shape)

    def _paint_ramp(
        self, painter: QPainter, outline: QPolygonF, climb: QLineF, low: QColor, high: QColor
    ) -> None:
        slope = QLinearGradient(climb.pointAt(-0.5), climb.pointAt(1.5))
        foot, head = (shade(self.colours[letter]).lighter(115) for letter in (LOW_RAMP, HIGH_RAMP))
        slope.setStops([(0, low), (0.3, foot), (0.7, head), (1, high)])
        steps = QLinearGradient(climb.p1(), climb.pointAt(_STEP / max(climb.length(), _STEP)))
        steps.setSpread(QLinearGradient.Spread.RepeatSpread)
        steps.setStops([(0, shade("black", 0.38)), (0.4, shade("black", 0)), (1, shade("white", 0.1))])
        painter.setPen(Qt.PenStyle.NoPen)
        for gradient in (slope, steps):
            painter.setBrush(QBrush(gradient))
            painter.drawPolygon(outline)


def _scatter(mask: Mask, shown: QRectF, share: float) -> list[QPointF]:
    """A point on some of the tiles in view that are well inside the mask. A tile's never changes."""
    inner = mask[1:-1, 1:-1] & mask[:-2, 1:-1] & mask[2:, 1:-1] & mask[1:-1, :-2] & mask[1:-1, 2:]
    tiles = np.argwhere(inner)[:, ::-1] + 1
    luck = np.sin(tiles @ [[12.9, 39.3, 73.1], [78.2, 11.1, 52.7]]) * 4375.85 % 1
    spots = (tiles + luck[:, :2])[luck[:, 2] < share]
    return [QPointF(x, y) for x, y in spots.tolist() if shown.contains(x, y)]


def _mottle(height: int, width: int) -> QImage:
    """Patches of shade at several sizes, so that the ground is not flat."""
    made = QImage(width * _MOTTLE_PX, height * _MOTTLE_PX, QImage.Format.Format_ARGB32_Premultiplied)
    made.fill(0)
    chance = np.random.default_rng(0)
    with QPainter(made) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for tiles, darkest in ((7.0, 34), (2.1, 20), (1 / _MOTTLE_PX, 14)):
            shape = int(height / tiles) + 2, int(width / tiles) + 2
            painter.setTransform(QTransform.fromScale(tiles * _MOTTLE_PX, tiles * _MOTTLE_PX))
            painter.drawImage(0, 0, image_of(chance.integers(0, darkest, shape, np.uint32) << 24))
    return made
