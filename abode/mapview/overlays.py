"""What lies over the map: the minimap, and the card about what is selected."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from abode.mapview.model.camera import Camera
from abode.mapview.model.interpolation import Piece
from abode.mapview.painting.entities import sprite_of
from abode.mapview.painting.palette import (
    CARD,
    EDGE,
    INK,
    PLAIN,
    SOFT,
    VOID,
    health_colour,
    livery,
    pen,
    shade,
)
from abode.mapview.painting.sprites import name_of
from abode.mapview.scene import Stage
from abode.style.theme import Face, font, width_of
from posh.world import NONE

_GAP, _LINE, _PORTRAIT = 8, 17, 44
_MINIMAP_PX = 170
_KINDS_LISTED = 5
_ORDERS = {
    "move": "moving",
    "attack_move": "attack-moving",
    "attack": "attacking",
    "build": "going to build",
    "gather": "gathering",
    "repair": "repairing",
    "enter": "entering a bunker",
}


def minimap_of(camera: Camera) -> Camera | None:
    """There is none while the whole map is in view, as it would only hide a corner."""
    if camera.zoom < 1.05:
        return None
    window, small = camera.window, Camera()
    side = min(_MINIMAP_PX, window.width() * 0.28, window.height() * 0.28)
    size = camera.ground.size().scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).toSize()
    width, height = size.width() + 2 * _GAP, size.height() + 2 * _GAP
    small.ground = camera.ground
    small.window = QRectF(window.right() - width - _GAP, window.bottom() - height - _GAP, width, height)
    return small


def paint_minimap(painter: QPainter, stage: Stage, camera: Camera, small: Camera) -> None:
    painter.save()
    frame = small.window.adjusted(_GAP - 2, _GAP - 2, 2 - _GAP, 2 - _GAP)
    painter.setClipRect(frame)
    stage.paint_ground(painter, small, "minimap")
    transform = small.transform
    scale, left, top = small.scale, transform.dx(), transform.dy()
    for piece in (*stage.remembered, *stage.pieces.values()):
        width, height = max(round(piece.look.width * scale), 2), max(round(piece.look.height * scale), 2)
        x, y = round(left + piece.x * scale - width / 2), round(top + piece.y * scale - height / 2)
        colour = (
            stage.colours.get(piece.look.kind, PLAIN) if piece.owner == NONE else livery(piece.owner).bright
        )
        painter.fillRect(x, y, width, height, "white" if piece.target != NONE else colour)
    painter.setBrush(shade(INK, 0.07))
    painter.setPen(pen(INK, 1))
    painter.drawRect(transform.mapRect(camera.shown & camera.ground))
    painter.setClipping(False)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(SOFT, 1, 0.7))
    painter.drawRect(frame.adjusted(-0.5, -0.5, 0.5, 0.5))
    painter.restore()


def describe(stage: Stage, picked: Sequence[Piece]) -> list[str]:
    """A title, and lines about it."""
    if len(picked) > 1:
        kinds = Counter(name_of(piece.look.kind) for piece in picked).most_common()
        lines = [f"{count} × {kind}" for kind, count in kinds[:_KINDS_LISTED]]
        more = sum(count for _, count in kinds[_KINDS_LISTED:])
        return [f"{len(picked)} selected", *lines, *([f"and {more} more"] if more else [])]
    piece, players = picked[0], stage.recording.header.players
    lines = [f"{name_of(piece.look.kind)}  #{piece.id}"]
    if 0 <= piece.owner < len(players):
        lines.append(f"{players[piece.owner].name} · health {piece.health:.0%}")
    if piece.state:
        built = "" if piece.progress is None else f", {piece.progress:.0%} done"
        lines.append(name_of(_ORDERS.get(piece.state, piece.state)) + built)
    if victim := stage.pieces.get(piece.target):
        lines.append(f"Firing at {name_of(victim.look.kind)} #{victim.id}")
    return [*lines, f"At {piece.x:.1f}, {piece.y:.1f}"]


def paint_card(painter: QPainter, stage: Stage, picked: Sequence[Piece]) -> None:
    lines, piece = describe(stage, picked), picked[0]
    faces: list[Face] = ["small" if number else "name" for number in range(len(lines))]
    width = max(*map(width_of, lines, faces), 130) + _PORTRAIT + 3 * _GAP + 4
    height = max(len(lines) * _LINE, _PORTRAIT + _GAP) + 2 * _GAP
    card = QRectF(_GAP + 0.5, _GAP + 0.5, round(width), height)

    painter.setPen(pen(EDGE))
    painter.setBrush(shade(CARD, 0.94))
    painter.drawRoundedRect(card, 7, 7)
    scale = _PORTRAIT / max(piece.look.width, piece.look.height, 0.01)
    sprite = sprite_of(piece.look, piece.owner, stage.colours, scale, painter.device().devicePixelRatioF())
    size = sprite.box.size().scaled(_PORTRAIT, _PORTRAIT, Qt.AspectRatioMode.KeepAspectRatio)
    portrait = QRectF(QPointF(), size)
    portrait.moveCenter(card.topLeft() + QPointF(_GAP + _PORTRAIT / 2, _GAP + _PORTRAIT / 2))
    painter.drawPixmap(portrait, sprite.pixmap, sprite.source)
    if piece.owner != NONE:
        health = min(max(sum(one.health for one in picked) / len(picked), 0), 1)
        left, top = card.left() + _GAP, card.top() + _GAP + _PORTRAIT + 3
        painter.fillRect(QRectF(left, top, _PORTRAIT, 4), VOID)
        painter.fillRect(QRectF(left, top, _PORTRAIT * health, 4), health_colour(health))
    for number, (line, face) in enumerate(zip(lines, faces, strict=True)):
        painter.setFont(font(face))
        painter.setPen(shade(SOFT if number else INK))
        painter.drawText(card.topLeft() + QPointF(_PORTRAIT + 2 * _GAP, _GAP + 13 + number * _LINE), line)
