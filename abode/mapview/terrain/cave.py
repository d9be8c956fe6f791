"""The "cave" terrain style of the Wumpus world."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import cos, dist, radians, sin

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPixmap

from abode.mapview.model.fog import Mask
from abode.mapview.model.interpolation import InterpolatedFrame, entities_of
from abode.mapview.painting.images import letters_of, size_of, where
from abode.mapview.painting.palette import INK, pen, qcolour
from abode.mapview.painting.sprites import render_svg, svg_path
from abode.mapview.terrain.plain import TerrainPainter, tiles_in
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


class CavePainter(TerrainPainter):
    """Paints a cave's squares, with the breeze beside its pits and the stench beside its monster."""

    def has_fog(self, snapshot: Snapshot) -> bool:
        return True

    def sight(self, snapshot: Snapshot) -> Mask | None:
        """Return the squares that the adventurer has stood on, as it knows no others."""
        if self.fog_player is None:
            return None
        seen = where(letters_of(snapshot.terrain), SEEN + WAY_OUT)
        for entity in entities_of(snapshot).values():
            if entity.owner == self.fog_player and 0 <= entity.y < len(seen) and 0 <= entity.x < len(seen[0]):
                seen[int(entity.y), int(entity.x)] = True
        return seen

    def arrange(self, frame: InterpolatedFrame) -> InterpolatedFrame:
        """Shrink gold that shares a square into that square's corner."""
        entities = dict(frame.entities)
        for gold in (one for one in frame.entities.values() if one.look.kind == "gold"):
            if sum(dist((one.x, one.y), (gold.x, gold.y)) < 0.4 for one in entities.values()) > 1:
                entities[gold.id] = replace(gold, x=gold.x + 0.29, y=gold.y + 0.3, look=_SMALL_GOLD)
        return replace(frame, entities=entities)

    def cache_key(self, snapshot: Snapshot) -> Hashable:
        return snapshot.terrain, self.fog_player, "fell" in snapshot.states

    def paint_ground(self, painter: QPainter, snapshot: Snapshot, shown: QRectF) -> None:
        # Darker, or the signs on them would not stand out.
        colours = {letter: qcolour(self.colours[letter]).darker(135).name() for letter in (SEEN, WAY_OUT)}
        scale = painter.transform().m11()
        sight = self.sight(snapshot)
        if sight is not None:
            colours[DARK] = colours[PIT] = "#191817"
        if scale < _DETAIL_PX:
            self.paint_tiles(painter, snapshot, shown, colours)
            return
        width, height = size_of(snapshot.terrain)
        terrain = [row.ljust(width) for row in snapshot.terrain or ("",)]
        monsters = (one for one in entities_of(snapshot).values() if "wumpus" in one.look.kind)
        lairs = {(int(one.x), int(one.y)) for one in monsters}
        pixels = min(round(scale * painter.device().devicePixelRatioF()), 512)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for x, y in product(*tiles_in(shown, width, height)):
            letter, art = terrain[y][x], ""
            if sight is None or sight[y, x]:
                near = {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
                windy = any(0 <= a < width and 0 <= b < height and terrain[b][a] == PIT for a, b in near)
                art = {PIT: _PIT, WAY_OUT: _LADDER}.get(letter, "")
                if windy and letter != PIT:
                    art += _BREEZE
                if (x, y) in lairs or not lairs.isdisjoint(near):
                    art += _STENCH
            ground = DARK if letter == PIT else letter
            square = _square(colours.get(ground) or self.colours[ground], art, pixels)
            painter.drawPixmap(QRectF(x, y, 1, 1), square, QRectF(square.rect()))

    def paint_cover(self, painter: QPainter, frame: InterpolatedFrame) -> None:
        """Paint the arrow while it flies."""
        before, after = ([one.get("arrows_shot") for one in at.figures] for at in (frame.before, frame.after))
        archer = next((one for one in frame.entities.values() if one.owner == 0), None)
        if archer and before != after and frame.fraction:
            way = QPointF(sin(radians(archer.heading)), -cos(radians(archer.heading)))
            side = QPointF(way.y(), -way.x()) * 0.06
            tip = QPointF(archer.x, archer.y) + way * (0.4 + frame.fraction**2 * _ARROW_TILES)
            painter.setPen(pen(INK, 0.03))
            ends = tip - way * 0.5, tip - way * 0.1 + side, tip - way * 0.1 - side
            painter.drawLines([QLineF(tip, end) for end in ends])


@lru_cache(maxsize=64)
def _square(colour: str, art: str, pixels: int) -> QPixmap:
    slab = _SLAB.format(top=qcolour(colour).name(), edge=qcolour(colour).darker(140).name())
    return render_svg(slab + art, 20, 20, pixels / 20)
