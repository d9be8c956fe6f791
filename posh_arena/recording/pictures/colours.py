"""The colours in which a world is drawn, which are the same in a GIF and in the debugger's map."""

from collections.abc import Mapping
from colorsys import hls_to_rgb
from zlib import crc32

from PIL import ImageColor

PLAYER_COLOURS = ("#ff8c3a", "#5a9cff")
BACKGROUND = "#0b0d11"
_USUAL = {"#": "#2a2e38", ".": "#808080", " ": "#808080"}  # a wall, and the floor


class WorldColours(dict[str, str]):
    """An opaque `#rrggbb` for any terrain letter or kind of entity.

    A world's colours are read as CSS, and a translucent one is blended with the background. `unreadable` has
    those that are no colour. They, and the names that the world left out, each get a colour of their own.
    """

    def __init__(self, given: Mapping[str, str]) -> None:
        super().__init__()
        self.unreadable: dict[str, str] = {}
        for name, colour in given.items():
            try:
                self[name] = _opaque(colour)
            except ValueError:
                self.unreadable[name] = colour

    def __missing__(self, name: str) -> str:
        hue = crc32(name.encode(errors="replace")) % 360 / 360
        # Terrain is dark and dull, so that entities stand out on it.
        lightness, saturation = (0.3, 0.35) if len(name) == 1 else (0.7, 0.7)
        return _USUAL.get(name) or _hex(*(255 * part for part in hls_to_rgb(hue, lightness, saturation)))


def _opaque(colour: str) -> str:
    *parts, alpha = (*ImageColor.getrgb(colour), 255)[:4]
    behind = ImageColor.getrgb(BACKGROUND)
    return _hex(*(back + (part - back) * alpha / 255 for part, back in zip(parts, behind, strict=True)))


def _hex(*parts: float) -> str:
    return "#" + bytes(round(part) for part in parts).hex()
