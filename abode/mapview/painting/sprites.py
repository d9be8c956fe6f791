"""Renders each kind once for each size, so that painting the map only copies pixmaps."""

from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from abode.mapview.painting.glyphs import BUILDING_GLYPHS, UNIT_GLYPHS
from abode.mapview.painting.images import blank
from abode.mapview.painting.palette import EntityColours, qcolour
from abode.style.theme import font, width_of
from posh.world import Look

GLYPH_SIDE = 25  # a glyph's 20, and room for its outline
_MIN_TEXT_PX = 8
_CRYSTALS = ((-6.2, 0.7, -18), (6.0, 0.75, 20), (-2.2, 1.0, -5), (2.2, 0.85, 8))  # place, size and tilt


def render_svg(art: str, width: float, height: float, scale: float) -> QPixmap:
    """Render SVG elements that are centred on the origin, at `scale` pixels to a unit."""
    box = f"{-width / 2} {-height / 2} {width} {height}"
    svg = f'<svg viewBox="{box}"><g stroke-linecap="round" stroke-linejoin="round">{art}</g></svg>'
    made = blank(width * scale, height * scale)
    with QPainter(made) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    return made


def svg_path(outline: str, fill: str = "none", stroke: str = "none", width: float = 0, more: str = "") -> str:
    """Return an SVG path element, with `more` attributes, or nothing for an empty outline."""
    return outline and f'<path d="{outline}" fill="{fill}" stroke="{stroke}" stroke-width="{width}" {more}/>'


@lru_cache(maxsize=1024)
def glyph_sprite(kind: str, colours: EntityColours, pixels: int) -> QPixmap:
    """Return a square picture of a kind that is in `UNIT_GLYPHS`."""
    shape = UNIT_GLYPHS[kind]
    edge = min(max(110 / pixels, 1.3), 3.4)  # a small glyph needs a bolder outline
    layers = (
        svg_path(shape.limbs, "none", colours.outline, 2.2 + edge)
        + svg_path(shape.body, colours.outline, colours.outline, edge + 0.4),
        svg_path(shape.limbs, "none", colours.body, 2.2)
        + svg_path(shape.body, colours.body, colours.body, 0.4),
        svg_path(shape.marks, "none", colours.marks, 0.6 + edge * 0.35),
    )
    art = "".join(f'{layer}<g transform="scale(-1 1)">{layer}</g>' for layer in layers)
    return render_svg(art, GLYPH_SIDE, GLYPH_SIDE, pixels / GLYPH_SIDE)


@lru_cache(maxsize=256)
def plate_sprite(look: Look, colours: EntityColours, width: int, height: int, ratio: float) -> QPixmap:
    """Return a picture of a kind with no unit glyph: a building, a resource or a user's own kind."""
    building = BUILDING_GLYPHS.get(look.kind) if look.shape != "disc" else None
    if scenery := _SCENERY.get(look.kind):
        art = scenery(colours.body)
        made = render_svg(f'<g transform="scale({width / 20} {height / 10})">{art}</g>', width, height, ratio)
        made.setDevicePixelRatio(ratio)
        return made
    edge = min(max(min(width, height) / 22, 1.0), 2.5)
    outline = _outline(building.plate if building else look.shape, (width - edge) / 2, (height - edge) / 2)
    # Buildings are duller than units, which must stand out in front of them.
    body = qcolour(colours.body).darker(122 if building else 100)
    art = svg_path(outline, body.darker(135).name())
    roof = 'transform="translate(0 -.04) scale(.9 .84)"' if building else ""
    art += svg_path(outline, body.name(), more=roof)
    art += svg_path(outline, "none", colours.outline, edge)
    label = building.label if building else name_of(look.kind)
    size = min(height * 0.24, 12 * width * 0.74 / max(width_of(label, "name"), 1), 15)
    line = QRectF(0, 0, width, height)
    if building:
        named = size >= _MIN_TEXT_PX
        scale = min(width, height) / (46 if named else 30)
        place = f'transform="translate(0 {-height * 0.12 * named}) scale({scale})"'
        art += svg_path(building.emblem, "none", colours.marks, max(2.0, 1.1 / scale), place)
        line = QRectF(0, height * 0.54, width, height * 0.32)
    elif size < _MIN_TEXT_PX:
        label, size = "".join(word[0] for word in label.split()[:2]).upper(), min(width, height) * 0.5
    made = render_svg(art, width, height, ratio)
    made.setDevicePixelRatio(ratio)
    if size >= _MIN_TEXT_PX - (0 if building else 2):
        lettering = QFont(font("name"))
        lettering.setPixelSize(round(size))
        with QPainter(made) as painter:
            painter.setFont(lettering)
            painter.setPen(qcolour(colours.marks))
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, label)
    return made


def name_of(kind: str) -> str:
    """Return a kind or a state as it is shown to the user."""
    words = kind.replace("_", " ")
    return "SCV" if kind == "scv" else words[:1].upper() + words[1:]


def _outline(shape: str, x: float, y: float) -> str:
    cut = min(x, y) * 0.3
    match shape:
        case "terran":
            return f"M{cut - x} {-y}H{x - cut}L{x} {cut - y}V{y}H{-x}V{cut - y}Z"
        case "protoss":
            return f"M{-x} 0L{1.6 * cut - x} {-y}H{x - 1.6 * cut}L{x} 0L{x - 1.6 * cut} {y}H{1.6 * cut - x}Z"
        case "zerg":
            a, b = x * 0.9, y * 0.9
            return f"M{-x} 0Q{-a} {-y} 0 {-y}Q{a} {-y} {x} 0Q{x} {b} 0 {y}Q{-x} {b} {-x} 0Z"
        case "disc":
            return f"M{-x} 0A{x} {y} 0 1 0 {x} 0A{x} {y} 0 1 0 {-x} 0Z"
        case "diamond":
            return f"M{-x} 0L0 {-y}L{x} 0L0 {y}Z"
    return f"M{-x} {-y}H{x}V{y}H{-x}Z"


def _minerals(colour: str) -> str:
    lit, dark = qcolour(colour).lighter(115).name(), qcolour(colour).darker(160).name()
    crystal = svg_path("M-2 0L-2.6-6L0-9L2.6-6L2 0Z", dark, "#0c2a33", 0.5)
    crystal += svg_path("M-1.8-.2L-2.3-6L0-8.6V-.2Z", lit)
    return "".join(
        f'<g transform="translate({x} 4.3) rotate({tilt}) scale({size})">{crystal}</g>'
        for x, size, tilt in _CRYSTALS
    )


def _geyser(colour: str) -> str:
    mound = svg_path("M-9.5 2L-7-2.5L-2-4.5L4-4L8-2L9.5 2L5 4.5H-5Z", "#4c4a40", "#1d1c18", 0.5)
    rings = (
        (5.4, "#1b231b"),
        (4.2, qcolour(colour).darker(150).name()),
        (2.5, qcolour(colour).lighter(120).name()),
    )
    return mound + "".join(f'<ellipse cy="-.4" rx="{r}" ry="{r / 2}" fill="{fill}"/>' for r, fill in rings)


def _rocks(colour: str) -> str:
    lit, dark = qcolour(colour).name(), qcolour(colour).darker(150).name()
    stone = svg_path("M-5 2L-4-1.2L0-2.5L4.5-1L5 2L0 2.6Z", dark, "#1d1c18", 0.35)
    stone += svg_path("M-3.7-1.1L0-2.2L4-.9L.5 .6Z", lit)
    places = (-4, -2.2), (4.4, -1.6), (-4.5, 1.9), (3.6, 2.2)
    return "".join(f'<g transform="translate({x} {y})">{stone}</g>' for x, y in places)


def _critter(colour: str) -> str:
    legs = svg_path("M-4 1V4M3 1V4", "none", qcolour(colour).darker(150).name(), 2)
    return f'{legs}<g fill="{colour}"><ellipse rx="7" ry="2.6"/><ellipse cx="6" cy="-2" rx="3" ry="1.5"/></g>'


_SCENERY = {"mineral_field": _minerals, "vespene_geyser": _geyser, "rocks": _rocks, "critter": _critter}
_SCENERY["resource"] = _minerals  # in MicroRTS
