"""Paints the units and buildings, with their health, shots and deaths."""

from collections.abc import Collection, Iterable, Mapping
from math import ceil, cos, hypot, log2, sin, tau
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap, QTransform

from abode.mapview.model.camera import Camera
from abode.mapview.model.interpolation import Moment, Piece
from abode.mapview.painting import sprites
from abode.mapview.painting.areas import paint_area
from abode.mapview.painting.glyphs import FIGURES, ITEMS
from abode.mapview.painting.palette import GOOD, INK, PICKED, PLAIN, VOID, health_colour, livery, pen, shade
from abode.style.theme import font
from posh.world import NONE, Look, Ray

RADAR = "radar"  # a ray with this label goes through walls
MOST_LABELS = 4  # of rays: more would hide the map
_CLOAKED = {"dark_templar", "observer"}
_SHOTS_A_SECOND = 2.2
_UNHURT = 0.99
_LARGEST_PX = 1024  # of a sprite, which is stretched beyond that
_FLASH = "#fff3b0"


class _Sprite(NamedTuple):
    pixmap: QPixmap
    source: QRectF
    box: QRectF  # about its centre, in pixels
    turns: bool


def _has_figure(look: Look) -> bool:
    return look.kind in (ITEMS if look.shape == "box" else FIGURES)


def extent(look: Look, scale: float) -> tuple[float, float]:
    """In pixels. From afar a unit is drawn larger than life, or its shape could not be made out."""
    if _has_figure(look):
        figure = FIGURES[look.kind]
        tiles = max(look.width, look.height) * figure.size
        side = max(tiles * scale, (4 + 6 * min(tiles, 2)) * (max(scale, 3) / 5) ** 0.4, figure.least_px)
        return side, side
    least = 2 if look.shape == "box" else 7
    return max(look.width * scale, least), max(look.height * scale, least)


def sprite_of(look: Look, owner: int, colours: Mapping[str, str], scale: float, ratio: float) -> _Sprite:
    width, height = extent(look, scale)
    dress = livery(owner, colours.get(look.kind, PLAIN))
    if _has_figure(look):
        width = height = width * sprites.FIGURE_SIDE / 20
        # Larger than needed, to stay sharp when turned, and in few sizes, so that zooming draws few.
        pixels = min(round(2 ** (ceil(2 * log2(width * ratio * 1.4)) / 2)), _LARGEST_PX)
        pixmap, turns = sprites.figure(look.kind, dress, pixels), FIGURES[look.kind].turns
    else:
        width, height, turns = round(width), round(height), False
        pixmap = sprites.plate(look, dress, min(width, _LARGEST_PX), min(height, _LARGEST_PX), ratio)
    return _Sprite(pixmap, QRectF(pixmap.rect()), QRectF(-width / 2, -height / 2, width, height), turns)


def ray_pen(ray: Ray, width: float, alpha: float) -> QPen:
    made = pen(GOOD if ray.label == RADAR else livery(ray.owner).bright, width, alpha)
    if ray.label == RADAR:
        made.setDashPattern([2, 5])
    return made


class Cast:
    """For one picture."""

    def __init__(self, painter: QPainter, camera: Camera, colours: Mapping[str, str]) -> None:
        self._painter, self._colours = painter, colours
        transform = camera.transform
        self._scale, self._left, self._top = camera.scale, transform.dx(), transform.dy()
        self._bounds = camera.window.width(), camera.window.height()
        self._sprites: dict[tuple[Look, int], tuple[_Sprite, float]] = {}

    def paint(self, moment: Moment, remembered: Iterable[Piece], picked: Collection[int]) -> None:
        painter = self._painter
        self._paint_rays(moment)
        painter.setOpacity(0.45)
        for piece, sprite, x, y in self._placed(remembered):
            self._paint_piece(piece, sprite, x, y)
        painter.setOpacity(1)
        placed = self._placed(moment.pieces.values())
        for piece, sprite, x, y in placed:
            if piece.look.kind in _CLOAKED or piece.state == "cloaked":
                painter.setOpacity(0.55)
                self._paint_piece(piece, sprite, x, y)
                painter.setOpacity(1)
            elif piece.progress is None:
                self._paint_piece(piece, sprite, x, y)
            else:
                self._paint_site(sprite, sprite.box.translated(x, y), piece.progress)
        self._paint_shots(moment)
        for area in moment.areas:
            centre = QPointF(area.x * self._scale + self._left, area.y * self._scale + self._top)
            paint_area(painter, area, centre, area.radius * self._scale, moment.seconds)
        for piece, sprite, x, y in self._placed(moment.fallen):
            self._paint_burst(piece, QPointF(x, y), sprite.box.width() / 2, moment.part)
        for piece, sprite, x, y in placed:
            if piece.id in picked:  # over the rest, or a crowd would hide it
                self._paint_ring(piece, sprite.box.translated(x, y))
            if piece.progress is not None:
                self._paint_bar(sprite.box.translated(x, y), piece.progress, INK)
            elif piece.health < _UNHURT:
                self._paint_bar(sprite.box.translated(x, y), piece.health, health_colour(piece.health))
            if piece.look.shape == "box" and piece.state.startswith("making"):
                self._paint_work(sprite.box.translated(x, y), moment.seconds)

    def _placed(self, pieces: Iterable[Piece]) -> list[tuple[Piece, _Sprite, float, float]]:
        """Those in the window."""
        found, scale, (width, height) = [], self._scale, self._bounds
        ratio = self._painter.device().devicePixelRatioF()
        for piece in pieces:
            x, y, key = piece.x * scale + self._left, piece.y * scale + self._top, (piece.look, piece.owner)
            if (known := self._sprites.get(key)) is None:
                sprite = sprite_of(*key, self._colours, scale, ratio)
                known = self._sprites[key] = sprite, max(sprite.box.width(), sprite.box.height())
            sprite, reach = known
            if -reach < x < width + reach and -reach < y < height + reach:
                if piece.look.shape == "box":  # on whole pixels, so that its name is sharp
                    left, top = sprite.box.left(), sprite.box.top()
                    x, y = round(x + left) - left, round(y + top) - top
                found.append((piece, sprite, x, y))
        return found

    def _paint_piece(self, piece: Piece, sprite: _Sprite, x: float, y: float) -> None:
        painter = self._painter
        if piece.look.shape == "diamond" and piece.owner != NONE and piece.look.kind in FIGURES:
            side = sprite.box.width()
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shade("black", 0.28))
            painter.drawEllipse(QPointF(x + side * 0.12, y + side * 0.42), side * 0.28, side * 0.16)
        if sprite.turns:
            painter.setTransform(QTransform.fromTranslate(x, y).rotate(piece.heading))
            painter.drawPixmap(sprite.box, sprite.pixmap, sprite.source)
            painter.resetTransform()
        else:
            painter.drawPixmap(sprite.box.translated(x, y), sprite.pixmap, sprite.source)
            if piece.aimed:
                self._paint_nose(piece, x, y, max(sprite.box.width(), sprite.box.height()) / 2)

    def _paint_nose(self, piece: Piece, x: float, y: float, radius: float) -> None:
        """Which way something faces, if its picture does not turn."""
        painter, colours, size = self._painter, livery(piece.owner), max(radius * 0.4, 3)
        painter.setTransform(QTransform.fromTranslate(x, y).rotate(piece.heading).translate(0, -radius))
        painter.setPen(pen(colours.outline))
        painter.setBrush(shade(colours.body))
        painter.drawPolygon([QPointF(-size, size * 0.3), QPointF(0, -size), QPointF(size, size * 0.3)])
        painter.resetTransform()

    def _paint_rays(self, moment: Moment) -> None:
        painter = self._painter
        labelled = sum(bool(ray.label) for ray in moment.rays) <= MOST_LABELS
        painter.setFont(font("small"))
        for ray in moment.rays:
            start, end = (
                QPointF(x * self._scale + self._left, y * self._scale + self._top)
                for x, y in ((ray.x1, ray.y1), (ray.x2, ray.y2))
            )
            painter.setPen(ray_pen(ray, 1, 0.6))
            painter.drawLine(start, end)
            painter.setPen(pen(livery(ray.owner).bright, 3.5))
            painter.drawPoint(end)
            if labelled and ray.label:
                painter.drawText(end + QPointF(6, -5), ray.label)

    def _paint_site(self, sprite: _Sprite, box: QRectF, progress: float) -> None:
        """A ghost that fills from the ground up."""
        painter = self._painter
        painter.save()
        painter.setOpacity(0.3)
        painter.drawPixmap(box, sprite.pixmap, sprite.source)
        painter.setOpacity(1)
        dashes = pen(INK, 1, 0.6)
        dashes.setDashPattern([2, 3])
        painter.setPen(dashes)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.setClipRect(box.adjusted(0, box.height() * (1 - progress), 0, 0))
        painter.drawPixmap(box, sprite.pixmap, sprite.source)
        painter.restore()

    def _paint_ring(self, piece: Piece, box: QRectF) -> None:
        self._painter.setPen(pen(PICKED, 1.5))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        if piece.look.shape == "box":
            self._painter.drawRoundedRect(box.adjusted(-3, -3, 3, 3), 4, 4)
        else:
            self._painter.drawEllipse(box)

    def _paint_bar(self, box: QRectF, full: float, colour: str) -> None:
        width, height = round(max(box.width() * 0.75, 8)), 2 if self._scale < 16 else 3
        left, top = round(box.center().x() - width / 2), round(box.top()) - height + 1
        rim = self._scale >= 16  # on small units it would hide them
        self._painter.fillRect(left - rim, top - rim, width + 2 * rim, height + 2 * rim, VOID)
        self._painter.fillRect(left, top, max(round(width * min(full, 1)), 1), height, colour)

    def _paint_work(self, box: QRectF, seconds: float) -> None:
        """A small wheel that turns while something is being made."""
        painter, radius = self._painter, min(max(box.height() * 0.11, 2.5), 7)
        centre = box.topRight() + QPointF(-radius, radius)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade(VOID))
        painter.drawEllipse(centre, radius + 1, radius + 1)
        painter.setPen(pen(INK, radius * 0.35))
        wheel = QRectF(-0.6 * radius, -0.6 * radius, 1.2 * radius, 1.2 * radius).translated(centre)
        painter.drawArc(wheel, round(-seconds * 180 % 360 * 16), 250 * 16)

    def _paint_shots(self, moment: Moment) -> None:
        painter, scale, pieces = self._painter, self._scale, moment.pieces
        paths: dict[int, list[QLineF]] = {}
        bolts: list[QLineF] = []
        for piece in pieces.values():
            if (victim := pieces.get(piece.target)) is None:
                continue
            start, end = (
                QPointF(one.x * scale + self._left, one.y * scale + self._top) for one in (piece, victim)
            )
            path = QLineF(start, end)
            paths.setdefault(piece.owner, []).append(path)
            flown = (moment.seconds * _SHOTS_A_SECOND + piece.id * 0.37) % 1
            if flown < 0.75:
                tail = min(0.45 / max(hypot(victim.x - piece.x, victim.y - piece.y), 0.01), 0.25)
                bolts.append(QLineF(path.pointAt(0.25 + flown - tail), path.pointAt(0.25 + flown)))
            else:  # it has landed
                size = max(scale * 0.8 * (flown - 0.65), 1.5)
                across, down = size * cos(piece.id), size * sin(piece.id)
                bolts += (
                    QLineF(end - way, end + way) for way in (QPointF(across, down), QPointF(down, -across))
                )
        for owner, lines in paths.items():
            painter.setPen(pen(livery(owner).bright, 1, 0.4))
            painter.drawLines(lines)
        flash = pen(_FLASH, min(max(scale * 0.07, 1), 3))
        flash.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(flash)
        painter.drawLines(bolts)

    def _paint_burst(self, piece: Piece, centre: QPointF, radius: float, age: float) -> None:
        painter, reach = self._painter, radius * (0.6 + age)
        painter.setPen(pen(livery(piece.owner).bright, 1.5, 1 - age))
        painter.setBrush(shade(_FLASH, 0.7 * (1 - age) ** 2))
        painter.drawEllipse(centre, reach * 0.7, reach * 0.7)
        ways = (QPointF(cos(piece.id + n * tau / 7), sin(piece.id + n * tau / 7)) for n in range(7))
        painter.drawLines([QLineF(centre + way * reach * 0.9, centre + way * reach * 1.2) for way in ways])
