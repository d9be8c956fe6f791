"""Paints the units and buildings, with their health, shots and deaths."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from math import ceil, cos, hypot, log2, sin, tau
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap, QTransform

from abode.mapview.model.camera import Camera
from abode.mapview.model.interpolation import AnimatedEntity, InterpolatedFrame
from abode.mapview.painting import palette, sprites
from abode.mapview.painting.areas import paint_area
from abode.mapview.painting.glyphs import DEPLOYED_GLYPHS, ITEM_GLYPHS, UNIT_GLYPHS
from abode.mapview.painting.palette import owner_colours, pen, qcolour, set_style
from abode.style.theme import font
from posh.world import NONE, Look, Ray
from posh.world.view import Trait

Entities = Iterable[AnimatedEntity]

RADAR = "radar"  # a ray with this label goes through walls
MAX_RAY_LABELS = 4  # more would hide the map
_SHOTS_A_SECOND = 2.2
_UNHURT = 0.99
_MAX_PX = 1024  # a larger sprite is stretched
_LIFT_TILES = 0.7  # how far above its shadow a lifted building is drawn
_EARTH = "#241a10"
_FLASH = "#fff3b0"


class _Sprite(NamedTuple):
    """An entity's picture at one scale, and whether it turns with the entity's heading."""

    pixmap: QPixmap
    source: QRectF
    box: QRectF  # about its centre, in pixels
    turns: bool


def _has_glyph(look: Look) -> bool:
    return look.kind in (ITEM_GLYPHS if look.shape == "box" else UNIT_GLYPHS)


def extent(look: Look, scale: float) -> tuple[float, float]:
    """Return the size in pixels. From afar a unit is drawn larger than life, so that its shape shows."""
    if _has_glyph(look):
        glyph = UNIT_GLYPHS[look.kind]
        tiles = max(look.width, look.height) * glyph.size
        side = max(tiles * scale, (4 + 6 * min(tiles, 2)) * (max(scale, 3) / 5) ** 0.4, glyph.min_px)
        return side, side
    least = 2 if look.shape == "box" else 7
    return max(look.width * scale, least), max(look.height * scale, least)


def sprite_of(look: Look, owner: int, colours: Mapping[str, str], scale: float, ratio: float) -> _Sprite:
    """Return the sprite of a kind and an owner, at `scale` pixels to a tile and a device pixel ratio."""
    width, height = extent(look, scale)
    own = owner_colours(owner, colours[look.kind])
    if _has_glyph(look):
        width = height = width * sprites.GLYPH_SIDE / 20
        # Larger than needed, to stay sharp when turned, and in few sizes, so that zooming draws few.
        pixels = min(round(2 ** (ceil(2 * log2(width * ratio * 1.4)) / 2)), _MAX_PX)
        pixmap, turns = sprites.glyph_sprite(look.kind, own, pixels), UNIT_GLYPHS[look.kind].turns
    else:
        width, height, turns = round(width), round(height), False
        pixmap = sprites.plate_sprite(look, own, min(width, _MAX_PX), min(height, _MAX_PX), ratio)
    return _Sprite(pixmap, QRectF(pixmap.rect()), QRectF(-width / 2, -height / 2, width, height), turns)


def ray_pen(ray: Ray, width: float, alpha: float) -> QPen:
    """The pen for a sensor's ray: its owner's colour, or dashed for the radar."""
    made = pen(palette.GOOD if ray.label == RADAR else owner_colours(ray.owner).bright, width, alpha)
    if ray.label == RADAR:
        made.setDashPattern([2, 5])
    return made


class EntityPainter:
    """Paints the entities, rays and areas of one picture. `traits` are those of the world's view."""

    def __init__(
        self,
        painter: QPainter,
        camera: Camera,
        colours: Mapping[str, str],
        traits: Mapping[str, tuple[Trait, ...]],
    ) -> None:
        self._painter, self._colours = painter, colours
        self._faint = {kind for kind, has in traits.items() if "cloaked" in has}
        self._burrowed = {kind.partition(":")[0] for kind, has in traits.items() if "burrowed" in has}
        transform = camera.transform
        self._scale, self._left, self._top = camera.scale, transform.dx(), transform.dy()
        self._bounds = camera.window.width(), camera.window.height()
        self._sprites: dict[tuple[Look, int], tuple[_Sprite, float]] = {}

    def paint(self, frame: InterpolatedFrame, remembered: Entities, selected: Collection[int]) -> None:
        """Paint a frame over what is remembered in the fog, and ring the ids in `selected`."""
        painter = self._painter
        self._paint_rays(frame)
        painter.setOpacity(0.45)
        for entity, sprite, x, y in self._place(remembered):
            self._paint_entity(entity, sprite, x, y)
        painter.setOpacity(1)
        placed = self._place(frame.entities.values())
        for entity, sprite, x, y in placed:
            if entity.look.kind in self._faint or entity.state == "cloaked":
                painter.setOpacity(0.55)
                self._paint_entity(entity, sprite, x, y)
                painter.setOpacity(1)
            elif entity.state == "deployed" and entity.look.kind in self._burrowed:
                self._paint_burrowed(entity, sprite, x, y)
            elif entity.progress is None:
                self._paint_entity(entity, sprite, x, y)
            else:
                self._paint_construction(sprite, sprite.box.translated(x, y), entity.progress)
        self._paint_shots(frame)
        for area in frame.areas:
            if at := area if area.bearer is None else frame.entities.get(area.bearer):
                paint_area(painter, area, self._pixel(at.x, at.y), area.radius * self._scale, frame.seconds)
        for entity, sprite, x, y in self._place(frame.destroyed):
            self._paint_explosion(entity, QPointF(x, y), sprite.box.width() / 2, frame.fraction)
        aboard = Counter(rider.target for rider in frame.riders)
        for entity, sprite, x, y in placed:
            box = sprite.box.translated(x, y)
            if entity.id in aboard:
                self._paint_cargo(box, aboard[entity.id])
            if entity.id in selected:  # over the rest, or a crowd would hide it
                self._paint_ring(entity, box)
            if entity.progress is not None:
                self._paint_bar(box, entity.progress, palette.INK)
            elif entity.health < _UNHURT:
                self._paint_bar(box, entity.health, palette.health_colour(entity.health))
            if entity.look.shape == "box" and entity.state.startswith("making"):
                self._paint_spinner(box, frame.seconds)

    def _pixel(self, x: float, y: float) -> QPointF:
        return QPointF(x * self._scale + self._left, y * self._scale + self._top)

    def _place(self, entities: Entities) -> list[tuple[AnimatedEntity, _Sprite, float, float]]:
        """Return the entities in the window, each with its sprite and its centre in pixels."""
        found, scale, (width, height) = [], self._scale, self._bounds
        ratio = self._painter.device().devicePixelRatioF()
        for entity in entities:
            x, y = entity.x * scale + self._left, entity.y * scale + self._top
            look = entity.look
            if entity.state == "deployed" and look.kind in DEPLOYED_GLYPHS:
                look = replace(look, kind=DEPLOYED_GLYPHS[look.kind])
            elif entity.state == "lifted":
                y -= _LIFT_TILES * scale
            if (known := self._sprites.get(key := (look, entity.owner))) is None:
                sprite = sprite_of(*key, self._colours, scale, ratio)
                known = self._sprites[key] = sprite, max(sprite.box.width(), sprite.box.height())
            sprite, reach = known
            if -reach < x < width + reach and -reach < y < height + reach:
                if entity.look.shape == "box":  # on whole pixels, so that its name is sharp
                    left, top = sprite.box.left(), sprite.box.top()
                    x, y = round(x + left) - left, round(y + top) - top
                found.append((entity, sprite, x, y))
        return found

    def _paint_entity(self, entity: AnimatedEntity, sprite: _Sprite, x: float, y: float) -> None:
        painter = self._painter
        if entity.look.shape == "diamond" and entity.owner != NONE and entity.look.kind in UNIT_GLYPHS:
            side = sprite.box.width()
            set_style(painter, None, qcolour("black", 0.28))
            painter.drawEllipse(QPointF(x + side * 0.12, y + side * 0.42), side * 0.28, side * 0.16)
        elif entity.state == "lifted":
            set_style(painter, None, qcolour("black", 0.35))
            lift = _LIFT_TILES * self._scale
            painter.drawRoundedRect(sprite.box.translated(x + lift / 2, y + lift), lift / 2, lift / 2)
        if sprite.turns:
            painter.setTransform(QTransform.fromTranslate(x, y).rotate(entity.heading))
            painter.drawPixmap(sprite.box, sprite.pixmap, sprite.source)
            painter.resetTransform()
        else:
            painter.drawPixmap(sprite.box.translated(x, y), sprite.pixmap, sprite.source)
            if entity.has_heading:
                self._paint_heading(entity, x, y, max(sprite.box.width(), sprite.box.height()) / 2)

    def _paint_burrowed(self, entity: AnimatedEntity, sprite: _Sprite, x: float, y: float) -> None:
        """Paint a unit dimly, in a hole."""
        painter, side = self._painter, sprite.box.width()
        set_style(painter, pen(owner_colours(entity.owner).body, 1, 0.5), qcolour(_EARTH, 0.85))
        painter.drawEllipse(QPointF(x, y), side * 0.5, side * 0.4)
        painter.setOpacity(0.6)
        self._paint_entity(entity, sprite, x, y)
        painter.setOpacity(1)

    def _paint_cargo(self, box: QRectF, count: int) -> None:
        """Paint a dot under an entity for each that is inside it, in rows of five."""
        gap = min(max(self._scale / 4, 3), 7)
        self._painter.setPen(pen(palette.INK, gap * 0.65))
        for number in range(count):
            row, column = divmod(number, 5)
            across = column - (min(count - 5 * row, 5) - 1) / 2
            self._painter.drawPoint(QPointF(box.center().x() + across * gap, box.bottom() + row * gap))

    def _paint_heading(self, entity: AnimatedEntity, x: float, y: float, radius: float) -> None:
        """Paint an arrowhead that shows the heading of an entity whose sprite does not turn."""
        painter, colours, size = self._painter, owner_colours(entity.owner), max(radius * 0.4, 3)
        painter.setTransform(QTransform.fromTranslate(x, y).rotate(entity.heading).translate(0, -radius))
        set_style(painter, pen(colours.outline), qcolour(colours.body))
        painter.drawPolygon([QPointF(-size, size * 0.3), QPointF(0, -size), QPointF(size, size * 0.3)])
        painter.resetTransform()

    def _paint_rays(self, frame: InterpolatedFrame) -> None:
        painter = self._painter
        labelled = sum(bool(ray.label) for ray in frame.rays) <= MAX_RAY_LABELS
        painter.setFont(font("small"))
        for ray in frame.rays:
            start, end = self._pixel(ray.x1, ray.y1), self._pixel(ray.x2, ray.y2)
            painter.setPen(ray_pen(ray, 1, 0.6))
            painter.drawLine(start, end)
            painter.setPen(pen(owner_colours(ray.owner).bright, 3.5))
            painter.drawPoint(end)
            if labelled and ray.label:
                painter.drawText(end + QPointF(6, -5), ray.label)

    def _paint_construction(self, sprite: _Sprite, box: QRectF, progress: float) -> None:
        """Paint an unfinished building as a faint shape that fills from the ground up."""
        painter = self._painter
        painter.save()
        painter.setOpacity(0.3)
        painter.drawPixmap(box, sprite.pixmap, sprite.source)
        painter.setOpacity(1)
        dashes = pen(palette.INK, 1, 0.6)
        dashes.setDashPattern([2, 3])
        set_style(painter, dashes)
        painter.drawRect(box.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.setClipRect(box.adjusted(0, box.height() * (1 - progress), 0, 0))
        painter.drawPixmap(box, sprite.pixmap, sprite.source)
        painter.restore()

    def _paint_ring(self, entity: AnimatedEntity, box: QRectF) -> None:
        set_style(self._painter, pen(palette.SELECTED, 1.5))
        if entity.look.shape == "box":
            self._painter.drawRoundedRect(box.adjusted(-3, -3, 3, 3), 4, 4)
        else:
            self._painter.drawEllipse(box)

    def _paint_bar(self, box: QRectF, full: float, colour: str) -> None:
        width, height = round(max(box.width() * 0.75, 8)), 2 if self._scale < 16 else 3
        left, top = round(box.center().x() - width / 2), round(box.top()) - height + 1
        rim = self._scale >= 16  # on small units it would hide them
        self._painter.fillRect(left - rim, top - rim, width + 2 * rim, height + 2 * rim, palette.BACKGROUND)
        self._painter.fillRect(left, top, max(round(width * min(full, 1)), 1), height, colour)

    def _paint_spinner(self, box: QRectF, seconds: float) -> None:
        """Paint a small wheel that turns while a building is making something."""
        painter, radius = self._painter, min(max(box.height() * 0.11, 2.5), 7)
        centre = box.topRight() + QPointF(-radius, radius)
        set_style(painter, None, qcolour(palette.BACKGROUND))
        painter.drawEllipse(centre, radius + 1, radius + 1)
        painter.setPen(pen(palette.INK, radius * 0.35))
        wheel = QRectF(-0.6 * radius, -0.6 * radius, 1.2 * radius, 1.2 * radius).translated(centre)
        painter.drawArc(wheel, round(-seconds * 180 % 360 * 16), 250 * 16)

    def _paint_shots(self, frame: InterpolatedFrame) -> None:
        painter, scale, entities = self._painter, self._scale, frame.entities
        paths: dict[int, list[QLineF]] = {}
        bolts: list[QLineF] = []
        for entity in entities.values():
            if (victim := entities.get(entity.target)) is None:
                continue
            end = self._pixel(victim.x, victim.y)
            path = QLineF(self._pixel(entity.x, entity.y), end)
            paths.setdefault(entity.owner, []).append(path)
            flown = (frame.seconds * _SHOTS_A_SECOND + entity.id * 0.37) % 1
            if flown < 0.75:
                tail = min(0.45 / max(hypot(victim.x - entity.x, victim.y - entity.y), 0.01), 0.25)
                bolts.append(QLineF(path.pointAt(0.25 + flown - tail), path.pointAt(0.25 + flown)))
            else:  # it has landed
                size = max(scale * 0.8 * (flown - 0.65), 1.5)
                across, down = size * cos(entity.id), size * sin(entity.id)
                ways = QPointF(across, down), QPointF(down, -across)
                bolts += (QLineF(end - way, end + way) for way in ways)
        for owner, lines in paths.items():
            painter.setPen(pen(owner_colours(owner).bright, 1, 0.4))
            painter.drawLines(lines)
        flash = pen(_FLASH, min(max(scale * 0.07, 1), 3))
        flash.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(flash)
        painter.drawLines(bolts)

    def _paint_explosion(self, entity: AnimatedEntity, centre: QPointF, radius: float, age: float) -> None:
        painter, reach = self._painter, radius * (0.6 + age)
        outline = pen(owner_colours(entity.owner).bright, 1.5, 1 - age)
        set_style(painter, outline, qcolour(_FLASH, 0.7 * (1 - age) ** 2))
        painter.drawEllipse(centre, reach * 0.7, reach * 0.7)
        ways = (QPointF(cos(entity.id + n * tau / 7), sin(entity.id + n * tau / 7)) for n in range(7))
        painter.drawLines([QLineF(centre + way * reach * 0.9, centre + way * reach * 1.2) for way in ways])
