"""Paints what lies over the map: the minimap, and the card that describes the selection."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from abode.mapview.model.camera import Camera
from abode.mapview.model.interpolation import AnimatedEntity
from abode.mapview.painting import palette
from abode.mapview.painting.entities import sprite_of
from abode.mapview.painting.palette import owner_colours, pen, qcolour, set_style, set_text_style
from abode.mapview.painting.sprites import name_of
from abode.mapview.scene import MapScene
from abode.style.theme import Face, width_of
from posh.world import NONE, Look

_GAP, _LINE, _PORTRAIT = 8, 17, 44
_MINIMAP_PX = 170
_KINDS_LISTED = 5
_STATE_LABELS = {
    "move": "moving",
    "attack_move": "attack-moving",
    "attack": "attacking",
    "build": "going to build",
    "gather": "gathering",
    "repair": "repairing",
    "enter": "entering a bunker",
}


def minimap_camera(camera: Camera) -> Camera | None:
    """Return the minimap's camera, or None while the whole map is in view."""
    if camera.zoom < 1.05:
        return None
    window, minimap = camera.window, Camera()
    side = min(_MINIMAP_PX, window.width() * 0.28, window.height() * 0.28)
    size = camera.ground.size().scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).toSize()
    width, height = size.width() + 2 * _GAP, size.height() + 2 * _GAP
    minimap.ground = camera.ground
    minimap.window = QRectF(window.right() - width - _GAP, window.bottom() - height - _GAP, width, height)
    if minimap.window.adjusted(-side / 3, -side / 3, _GAP, _GAP).contains(camera.anchor):
        minimap.window.moveTop(window.top() + _GAP)  # or it would hide what was zoomed in on
    return minimap


def paint_minimap(painter: QPainter, scene: MapScene, camera: Camera, minimap: Camera) -> None:
    """Paint the whole map in small, with the part that the camera shows outlined."""
    colour_of = cache(lambda owner, kind: qcolour(owner_colours(owner, scene.colours[kind]).bright))
    painter.save()
    frame = minimap.window.adjusted(_GAP - 2, _GAP - 2, 2 - _GAP, 2 - _GAP)
    painter.setClipRect(frame)
    scene.paint_ground(painter, minimap, "minimap")
    transform = minimap.transform
    scale, left, top = minimap.scale, transform.dx(), transform.dy()
    for entity in (*scene.remembered, *scene.entities.values()):
        width, height = max(round(entity.look.width * scale), 2), max(round(entity.look.height * scale), 2)
        x, y = round(left + entity.x * scale - width / 2), round(top + entity.y * scale - height / 2)
        colour = colour_of(entity.owner, entity.look.kind)
        painter.fillRect(x, y, width, height, "white" if entity.target != NONE else colour)
    set_style(painter, pen(palette.INK, 1), qcolour(palette.INK, 0.07))
    painter.drawRect(transform.mapRect(camera.shown & camera.ground))
    painter.setClipping(False)
    set_style(painter, pen(palette.SOFT, 1, 0.7))
    painter.drawRect(frame.adjusted(-0.5, -0.5, 0.5, 0.5))
    painter.restore()


def describe(scene: MapScene, selected: Sequence[AnimatedEntity]) -> list[str]:
    """Return a title and some lines about the selected entities."""
    if len(selected) > 1:
        kinds = Counter(name_of(entity.look.kind) for entity in selected).most_common()
        lines = [f"{count} × {kind}" for kind, count in kinds[:_KINDS_LISTED]]
        more = sum(count for _, count in kinds[_KINDS_LISTED:])
        return [f"{len(selected)} selected", *lines, *([f"and {more} more"] if more else [])]
    entity, players = selected[0], scene.recording.header.players
    lines = [f"{name_of(entity.look.kind)}  #{entity.id}"]
    if 0 <= entity.owner < len(players):
        lines.append(f"{players[entity.owner].name} · health {entity.health:.0%}")
    if entity.state:
        built = "" if entity.progress is None else f", {entity.progress:.0%} done"
        lines.append(name_of(_STATE_LABELS.get(entity.state, entity.state)) + built)
    areas = scene.frame.areas if scene.frame else ()
    if borne := [name_of(area.label).lower() for area in areas if area.bearer == entity.id]:
        lines.append(f"With {', '.join(borne)}")
    if victim := scene.entities.get(entity.target):
        lines.append(f"Firing at {name_of(victim.look.kind)} #{victim.id}")
    return [*lines, f"At {entity.x:.1f}, {entity.y:.1f}"]


def paint_portrait(
    painter: QPainter, box: QRectF, look: Look, owner: int, colour: str = palette.PLAIN
) -> None:
    """Paint a kind as large as fits in a box. `colour` is for what nobody owns."""
    scale = box.width() / max(look.width, look.height, 0.01)
    sprite = sprite_of(look, owner, {look.kind: colour}, scale, painter.device().devicePixelRatioF())
    portrait = QRectF(QPointF(), sprite.box.size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    portrait.moveCenter(box.center())
    painter.drawPixmap(portrait, sprite.pixmap, sprite.source)


def paint_selection_card(painter: QPainter, scene: MapScene, selected: Sequence[AnimatedEntity]) -> None:
    """Paint the card that describes the selected entities."""
    lines, entity = describe(scene, selected), selected[0]
    faces: list[Face] = ["small" if number else "name" for number in range(len(lines))]
    width = max(*map(width_of, lines, faces), 130) + _PORTRAIT + 3 * _GAP + 4
    height = max(len(lines) * _LINE, _PORTRAIT + _GAP) + 2 * _GAP
    card = QRectF(_GAP + 0.5, _GAP + 0.5, round(width), height)

    set_style(painter, pen(palette.EDGE), qcolour(palette.CARD, 0.94))
    painter.drawRoundedRect(card, 7, 7)
    portrait = QRectF(card.left() + _GAP, card.top() + _GAP, _PORTRAIT, _PORTRAIT)
    paint_portrait(painter, portrait, entity.look, entity.owner, scene.colours[entity.look.kind])
    if entity.owner != NONE:
        health = min(max(sum(one.health for one in selected) / len(selected), 0), 1)
        left, top = card.left() + _GAP, card.top() + _GAP + _PORTRAIT + 3
        painter.fillRect(QRectF(left, top, _PORTRAIT, 4), palette.BACKGROUND)
        painter.fillRect(QRectF(left, top, _PORTRAIT * health, 4), palette.health_colour(health))
    for number, (line, face) in enumerate(zip(lines, faces, strict=True)):
        set_text_style(painter, face, palette.SOFT if number else palette.INK)
        painter.drawText(card.topLeft() + QPointF(_PORTRAIT + 2 * _GAP, _GAP + 13 + number * _LINE), line)
