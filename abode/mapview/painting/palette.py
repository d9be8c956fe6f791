"""The map's colours. It is dark in every theme, since the terrain's own colours are."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from posh_arena.recording.render import PLAYER_COLOURS

VOID, BAR, CARD, EDGE = "#0b0d11", "#14171d", "#1d212a", "#333947"
INK, SOFT, PICKED = "#eef0f5", "#9ba3b5", "#8dffb0"
GOOD, HURT, DYING = "#6fe07a", "#ffd24a", "#ff5f56"
MINERALS, GAS, PLAIN = "#6fdcf2", "#59c96b", "#808080"


class Livery(NamedTuple):
    body: str
    outline: str
    marks: str
    bright: str  # for shots, and for text


# One side is light with a dark edge and the other dark with a light edge, so they differ without colour too.
_LIVERIES = (
    Livery("#ff9d47", "#1c0e03", "#4a2203", PLAYER_COLOURS[0]),
    Livery("#1c4fc4", "#d9e9ff", "#d9e9ff", PLAYER_COLOURS[1]),
)


def livery(owner: int, colour: str = PLAIN) -> Livery:
    """`colour` is for what nobody owns."""
    if owner >= 0:
        return _LIVERIES[owner % len(_LIVERIES)]
    body = shade(colour)
    marks = body.darker(300) if body.lightness() > 70 else body.lighter(300)
    return Livery(body.name(), body.darker(400).name(), marks.name(), body.name())


def shade(colour: str | QColor, alpha: float = 1.0) -> QColor:
    """A world may name a colour that Qt does not know."""
    made = QColor(colour) if QColor(colour).isValid() else QColor(PLAIN)
    made.setAlphaF(min(max(alpha, 0.0), 1.0))
    return made


def pen(colour: str | QColor, width: float = 1.0, alpha: float = 1.0) -> QPen:
    return QPen(shade(colour, alpha), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def health_colour(health: float) -> str:
    return GOOD if health > 0.6 else HURT if health > 0.3 else DYING
