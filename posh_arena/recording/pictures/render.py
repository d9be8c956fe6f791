"""Draws any world's frame as a picture."""

from collections.abc import Mapping
from math import cos, radians, sin

from PIL import Image, ImageColor, ImageDraw

from posh.timefmt import format_time
from posh.world import Entity, Frame
from posh_arena.recording.pictures.colours import PLAYER_COLOURS, WorldColours

_OUTLINE = "#101010"
_SHOT = "#fff3b0"
_RAY_ALPHA, _AREA_ALPHA = "a0", "30"
_LABEL_PX = 22  # a box narrower than this has no room for its name

Viewport = tuple[int, int, int, int]  # left, top, right and bottom, in tiles


def draw(
    frame: Frame, colours: Mapping[str, str], scale: int = 8, window: Viewport | None = None
) -> Image.Image:
    """Draw the whole map, or a window on it, at `scale` pixels to a tile."""
    palette = WorldColours(colours)
    width, height = max(map(len, frame.terrain)), len(frame.terrain)
    left, top, right, bottom = window or (0, 0, width, height)
    letters = "".join(row.ljust(width) for row in frame.terrain)
    shades = {letter: bytes(ImageColor.getrgb(palette[letter])) for letter in set(letters)}
    ground = Image.frombytes("RGB", (width, height), b"".join(map(shades.__getitem__, letters)))
    size = ((right - left) * scale, (bottom - top) * scale)
    image = ground.crop((left, top, right, bottom)).resize(size, Image.Resampling.NEAREST)
    glaze = ImageDraw.Draw(image, "RGBA")
    for area in frame.areas:
        x, y, radius = (area.x - left) * scale, (area.y - top) * scale, area.radius * scale
        colour = PLAYER_COLOURS[area.owner % 2]
        glaze.ellipse(
            (x - radius, y - radius, x + radius, y + radius), colour + _AREA_ALPHA, colour + _RAY_ALPHA
        )
    for ray in frame.rays:
        ends = [((x - left) * scale, (y - top) * scale) for x, y in ((ray.x1, ray.y1), (ray.x2, ray.y2))]
        glaze.line(ends, PLAYER_COLOURS[ray.owner % 2] + _RAY_ALPHA)
    pen = ImageDraw.Draw(image)
    shown = [one for one in frame.entities if one.state != "ride"]
    for entity in sorted(shown, key=lambda one: ("box", "disc", "diamond").index(one.shape)):
        colour = palette[entity.kind] if entity.owner is None else PLAYER_COLOURS[entity.owner % 2]
        _draw_entity(pen, entity, colour, ((entity.x - left) * scale, (entity.y - top) * scale), scale)
    places = {one.id: ((one.x - left) * scale, (one.y - top) * scale) for one in shown}
    for entity in shown:
        if entity.target is not None and entity.target in places:
            pen.line((places[entity.id], places[entity.target]), _SHOT)
    pen.text((4, 2), format_time(frame.seconds), fill="white", stroke_width=2, stroke_fill="black")
    return image


def _draw_entity(
    pen: ImageDraw.ImageDraw, entity: Entity, colour: str, at: tuple[float, float], scale: int
) -> None:
    x, y = at
    half_w, half_h = max(entity.width * scale / 2, 1.5), max(entity.height * scale / 2, 1.5)
    box = (x - half_w, y - half_h, x + half_w - 1, y + half_h - 1)
    if entity.shape == "box":
        pen.rectangle(box, colour, _OUTLINE)
        if entity.owner is not None and 2 * half_w >= _LABEL_PX:
            pen.text(at, entity.kind[: int(half_w / 3)], fill=_OUTLINE, anchor="mm")
    elif entity.shape == "disc":
        pen.ellipse(box, colour, _OUTLINE if half_w > 3 else None)
    else:
        pen.polygon([(x - half_w, y), (x, y - half_h), (x + half_w, y), (x, y + half_h)], None, colour, 2)
    if entity.heading is not None:
        turn, reach = radians(entity.heading), max(half_w, half_h) + 1
        pen.line((x, y, x + reach * cos(turn), y + reach * sin(turn)), "white", 1 + (reach > 6))
    if entity.health < 1 and scale >= 8:
        pen.line((box[0], box[1] - 1, box[0] + 2 * half_w * entity.health, box[1] - 1), "#7dff6a")
