"""The "battlefield" terrain style: up to three levels of land above a chasm, with cliffs, ramps and creep."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath, QPolygonF, QTransform

from abode.mapview.model.fog import Mask
from abode.mapview.model.interpolation import InterpolatedFrame
from abode.mapview.painting.images import Letters, image_of, letters_of, loops_around, path_around, where
from abode.mapview.painting.palette import pen, qcolour, set_style
from abode.mapview.terrain.plain import TerrainPainter
from posh.world import Snapshot
from posh_arena.recording import Recording

# The letters of this style. They are the RTS's, which the map does not import.
# All but the wall have one for each level, from the lowest.
WALL, GROUND, RAMP, ROUGH, CREEP = "#", ".^@", "-=+", "012", ",*&"
_WITHOUT_CREEP = str.maketrans(CREEP, GROUND)
_CLIFF = (1.7, "#1e1e1b"), (1.2, "#332f26"), (0.6, "#4a4232")  # each band's drop, and its colour
_FACES = ((0.9, "#1b1d1c"), (0.5, "#2b2a24")), _CLIFF, _CLIFF
_MOTTLE_PX = 4  # to a tile
_STEP = 0.42  # between a ramp's lines, in tiles
_RAGGED = 0.09
_DETAIL_PX = 11  # smaller tiles have no grass or blisters
_TUFT = ((-0.09, -0.17), (0.0, -0.27), (0.09, -0.2))


class BattlefieldPainter(TerrainPainter):
    """Paints the terrain of the RTS and its minigames."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self._terrain: tuple[str, ...] = ()
        self._without_creep = self._traced_terrain = ""
        self._creep = QPainterPath()
        self._levels: list[tuple[QPainterPath, QPainterPath]] = []  # each one's land, and its rough ground
        self._ramps: list[tuple[QPolygonF, QLineF, int, int]] = []  # with the levels at its foot and head
        self._mottle = QImage()
        self._creep_mask = self._traced_creep = np.zeros((1, 1), np.bool_)

    def cache_key(self, snapshot: Snapshot) -> Hashable:
        if snapshot.terrain != self._terrain:
            self._terrain = snapshot.terrain
            self._without_creep = "".join(snapshot.terrain).translate(_WITHOUT_CREEP)
            self._creep_mask = where(letters_of(snapshot.terrain), CREEP)
        return self._without_creep

    def paint_ground(self, painter: QPainter, snapshot: Snapshot, shown: QRectF) -> None:
        if self.cache_key(snapshot) != self._traced_terrain:
            self._trace_outlines(letters_of(snapshot.terrain))
        whole = QRectF(0, 0, self._creep_mask.shape[1], self._creep_mask.shape[0])
        painter.fillRect(whole, qcolour(self.colours[WALL]))
        for level, (land, rough) in enumerate(self._levels):
            for drop, colour in _FACES[level]:
                painter.fillPath(land.translated(0, drop), QColor(colour))
            top = self._ground_colour(level)
            painter.fillPath(land.translated(0, -0.14), top.lighter(140))  # the rim catches the light
            painter.fillPath(land, top)
            painter.fillPath(rough, qcolour(self.colours[ROUGH[level]]).lighter(110))
        if painter.transform().m11() >= _DETAIL_PX:
            painter.setPen(pen(self._ground_colour(1).lighter(125), 0.05, 0.35))
            for spot in _scatter(where(letters_of(snapshot.terrain), GROUND + CREEP), shown, 0.07):
                painter.drawLines([QLineF(spot + QPointF(x, 0), spot + QPointF(2 * x, y)) for x, y in _TUFT])
        for ramp in self._ramps:
            self._paint_ramp(painter, *ramp)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(whole, self._mottle)

    def paint_cover(self, painter: QPainter, frame: InterpolatedFrame) -> None:
        self.cache_key(frame.before)
        sight = self.sight(frame.before)
        covered = self._creep_mask if sight is None else self._creep_mask & sight  # creep would betray a base
        if not np.array_equal(covered, self._traced_creep):
            self._traced_creep, self._creep = covered, path_around(covered, 5, 0.04)
        # It is not opaque, so that the height of the ground still shows.
        painter.fillPath(self._creep, qcolour(qcolour(self.colours[CREEP[1]]).darker(118), 0.8))
        painter.strokePath(self._creep, pen(qcolour(self.colours[CREEP[1]]).lighter(135), 0, 0.8))
        if painter.transform().m11() >= _DETAIL_PX:
            shown = painter.transform().inverted()[0].mapRect(QRectF(painter.window()))
            set_style(painter, None, qcolour(qcolour(self.colours[CREEP[1]]).lighter(130), 0.22))
            for spot in _scatter(covered, shown, 0.13):
                size = 0.14 + spot.x() * 7 % 0.22
                painter.drawEllipse(spot, size, size * 0.75)

    def _ground_colour(self, level: int) -> QColor:
        return qcolour(self.colours[GROUND[level]]).lighter(108 if level else 112)

    def _trace_outlines(self, letters: Letters) -> None:
        self._traced_terrain = self._without_creep
        self._levels = []
        for level in range(len(GROUND)):
            land = where(letters, GROUND[level:] + RAMP[level:] + ROUGH[level:] + CREEP[level:])
            rough = where(letters, ROUGH[level])
            self._levels.append((path_around(land, 2, _RAGGED), path_around(rough, 3, _RAGGED)))
        tiles = [_centres(where(letters, one)) for one in RAMP]
        self._ramps = []
        for outline in loops_around(where(letters, RAMP), 0):
            box = outline.boundingRect()
            inside = ([at for at in some if box.contains(at)] for some in tiles)
            middles = {level: sum(some, QPointF()) / len(some) for level, some in enumerate(inside) if some}
            if len(middles) > 1:
                foot, head = min(middles), max(middles)
                self._ramps.append((outline, QLineF(middles[foot], middles[head]), foot, head))
        self._mottle = _mottle(*letters.shape)

    def _paint_ramp(self, painter: QPainter, outline: QPolygonF, climb: QLineF, *levels: int) -> None:
        slope = QLinearGradient(climb.pointAt(-0.5), climb.pointAt(1.5))
        foot, head = (qcolour(self.colours[RAMP[level]]).lighter(115) for level in levels)
        below, above = map(self._ground_colour, levels)
        slope.setStops([(0, below), (0.3, foot), (0.7, head), (1, above)])
        steps = QLinearGradient(climb.p1(), climb.pointAt(_STEP / max(climb.length(), _STEP)))
        steps.setSpread(QLinearGradient.Spread.RepeatSpread)
        steps.setStops([(0, qcolour("black", 0.38)), (0.4, qcolour("black", 0)), (1, qcolour("white", 0.1))])
        painter.setPen(Qt.PenStyle.NoPen)
        for gradient in (slope, steps):
            painter.setBrush(gradient)
            painter.drawPolygon(outline)


def _centres(mask: Mask) -> list[QPointF]:
    return [QPointF(x + 0.5, y + 0.5) for y, x in np.argwhere(mask).tolist()]


def _scatter(mask: Mask, shown: QRectF, share: float) -> list[QPointF]:
    """Return a fixed point on a share of the tiles that are in view and well inside the mask."""
    inner = mask[1:-1, 1:-1] & mask[:-2, 1:-1] & mask[2:, 1:-1] & mask[1:-1, :-2] & mask[1:-1, 2:]
    tiles = np.argwhere(inner)[:, ::-1] + 1
    noise = np.sin(tiles @ [[12.9, 39.3, 73.1], [78.2, 11.1, 52.7]]) * 4375.85 % 1
    spots = (tiles + noise[:, :2])[noise[:, 2] < share]
    return [QPointF(x, y) for x, y in spots.tolist() if shown.contains(x, y)]


def _mottle(height: int, width: int) -> QImage:
    """Return patches of shade at several sizes, so that the ground does not look flat."""
    made = QImage(width * _MOTTLE_PX, height * _MOTTLE_PX, QImage.Format.Format_ARGB32_Premultiplied)
    made.fill(0)
    rng = np.random.default_rng(0)
    with QPainter(made) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for tiles, darkest in ((7.0, 34), (2.1, 20), (1 / _MOTTLE_PX, 14)):
            shape = int(height / tiles) + 2, int(width / tiles) + 2
            painter.setTransform(QTransform.fromScale(tiles * _MOTTLE_PX, tiles * _MOTTLE_PX))
            painter.drawImage(0, 0, image_of(rng.integers(0, darkest, shape, np.uint32) << 24))
    return made
