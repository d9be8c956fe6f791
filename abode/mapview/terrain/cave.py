"""The ground of the Wumpus world, with the breeze and the stench that its pits and its monster make."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import cos, dist, radians, sin

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPixmap

from abode.mapview.model.interpolation import Moment, pieces_of
from abode.mapview.painting.images import Mask, letters_of, size_of, where
from abode.mapview.painting.palette import INK, pen, shade
from abode.mapview.painting.sprites import render_svg, svg_path
from abode.mapview.terrain.plain import Scenery, tiles_in
from posh.world import Look, Snapshot

DARK, SEEN, PIT, WAY_OUT = ".,OE"
_DETAIL_PX = 14  # smaller squares are plain colours
_ARROW_TILES = 5
_SMALL_GOLD = Look("gold", 0.5, 0.5, "diamond")
_SLAB = (
    '<rect x="-9.6" y="-9.3" width="19.2" height="19" rx="1.4" fill="{edge}"/>'
    '<rect x="-9.6" y="-9.6" width="19.2" height="18.7" rx="1.4" fill="{top}"/>'
)
_MOUTH = "M-7-2L-5-6L0-7.4L5-6L7.4-1L6 5L1 7.2L-5 6L-7.3 2Z"
_DEPTHS = ((0, 1.07, "#5a5147"), (0, 1, "#211d1a"), (0.8, 0.84, "#12100f"), (1.4, 0.66, "#000"))
_PIT = "".join(
    svg_path(_MOUTH, colour, more=f'transform="translate(0 {drop}) scale({size})"')
    for drop, size, colour in _DEPTHS
)
_LADDER = svg_path("M-3-7V7M3-7V7M-3-4.5H3M-3-1.5H3M-3 1.5H3M-3 4.5H3", "none", "#e3f5dc", 0.8)
_GUSTS = "M-8.4-7.2h2.4a.7 .7 0 1 0-.7-.7M-8.4-6.3h3.3a.7 .7 0 1 1-.7 .7M-8.4-5.4h1.6"
_BREEZE = svg_path(_GUSTS, "none", "#a8e4ff", 0.45)
_STENCH = "".join(svg_path(f"M{x}-8.5q-.8 .8 0 1.6t0 1.6", "none", "#c4ee55", 0.45) for x in (5.8, 7, 8.2))


class Cave(Scenery):
    def hides(self, shot: Snapshot) -> bool:
        return True

    def sight(self, shot: Snapshot, player: int) -> Mask | None:
        """The adventurer knows the squares that it has stood on, and no others."""
        seen = where(letters_of(shot.terrain), SEEN + WAY_OUT)
        for piece in pieces_of(shot).values():
            if piece.owner == player:
                seen[int(piece.y), int(piece.x)] = True
        return seen

    def arranged(self, moment: Moment) -> Moment:
        """Gold that shares a square goes small into its corner."""
        pieces = dict(moment.pieces)
        for gold in (one for one in moment.pieces.values() if one.look.kind == "gold"):
            if any(
                one is not gold and dist((one.x, one.y), (gold.x, gold.y)) < 0.4 for one in pieces.values()
            ):
                pieces[gold.id] = replace(gold, x=gold.x + 0.29, y=gold.y + 0.3, look=_SMALL_GOLD)
        return replace(moment, pieces=pieces)

    def key(self, shot: Snapshot, hidden_from: int | None) -> Hashable:
        return shot.terrain, hidden_from, "fell" in shot.states

    def paint_ground(self, painter: QPainter, shot: Snapshot, shown: QRectF, hidden_from: int | None) -> None:
        colours, scale = dict(self.colours), painter.transform().m11()
        colours[SEEN] = shade(colours[SEEN]).darker(135).name()  # or the signs on it would not stand out
        colours[WAY_OUT] = shade(colours[WAY_OUT]).darker(135).name()
        sight = None if hidden_from is None else self.sight(shot, hidden_from)
        if sight is not None:
            colours[DARK] = colours[PIT] = "#191817"
        if scale < _DETAIL_PX:
            self.paint_tiles(painter, shot, shown, colours)
            return
        terrain, (width, height) = shot.terrain, size_of(shot.terrain)
        lairs = {(int(one.x), int(one.y)) for one in pieces_of(shot).values() if "wumpus" in one.look.kind}
        pixels = min(round(scale * painter.device().devicePixelRatioF()), 512)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for x, y in product(*tiles_in(shown, width, height)):
            letter, art = terrain[y][x], ""
            if sight is None or sight[y, x]:
                near = {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
                windy = any(0 <= a < width and 0 <= b < height and terrain[b][a] == PIT for a, b in near)
                art = {PIT: _PIT, WAY_OUT: _LADDER}.get(letter, "") + _BREEZE * (windy and letter != PIT)
                art += _STENCH * (not lairs.isdisjoint(near) or (x, y) in lairs)
            square = _square(colours.get(DARK if letter == PIT else letter, ""), art, pixels)
            painter.drawPixmap(QRectF(x, y, 1, 1), square, QRectF(square.rect()))

    def paint_cover(self, painter: QPainter, moment: Moment, hidden_from: int | None) -> None:
        """The arrow, while it flies."""
        before, after = (shot.figures[0].get("arrows_shot") for shot in (moment.before, moment.after))
        archer = next((one for one in moment.pieces.values() if one.owner == 0), None)
        if archer and before != after and moment.part:
            way = QPointF(sin(radians(archer.heading)), -cos(radians(archer.heading)))
            side = QPointF(way.y(), -way.x()) * 0.06
            tip = QPointF(archer.x, archer.y) + way * (0.4 + moment.part**2 * _ARROW_TILES)
            painter.setPen(pen(INK, 0.03))
            ends = tip - way * 0.5, tip - way * 0.1 + side, tip - way * 0.1 - side
            painter.drawLines([QLineF(tip, end) for end in ends])


@lru_cache(maxsize=64)
def _square(colour: str, art: str, pixels: int) -> QPixmap:
    slab = _SLAB.format(top=shade(colour).name(), edge=shade(colour).darker(140).name())
    return render_svg(slab + art, 20, 20, pixels / 20)
