"""The map's colours. It is dark in every theme, since the terrain's own colours are."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen

from abode.style.theme import Face, font
from posh_arena.recording.pictures import colours

BACKGROUND, BAR, CARD, EDGE = colours.BACKGROUND, "#14171d", "#1d212a", "#333947"
INK, SOFT, SELECTED = "#eef0f5", "#9ba3b5", "#8dffb0"
GOOD, HURT, CRITICAL = "#6fe07a", "#ffd24a", "#ff5f56"
MINERALS, GAS, PLAIN = "#6fdcf2", "#59c96b", "#808080"


class EntityColours(NamedTuple):
    """The colours in which one owner's entities are drawn."""

    body: str
    outline: str
    marks: str
    bright: str  # for shots, and for text


# One side is light with a dark edge and the other dark with a light edge, so they differ without colour too.
_PLAYER_COLOURS = (
    EntityColours("#ff9d47", "#1c0e03", "#4a2203", colours.PLAYER_COLOURS[0]),
    EntityColours("#1c4fc4", "#d9e9ff", "#d9e9ff", colours.PLAYER_COLOURS[1]),
)


@lru_cache(maxsize=256)
def owner_colours(owner: int, colour: str = PLAIN) -> EntityColours:
    """Return a player's colours or, for what nobody owns, shades of `colour`."""
    if owner >= 0:
        return _PLAYER_COLOURS[owner % len(_PLAYER_COLOURS)]
    body = qcolour(colour)
    marks = body.darker(300) if body.lightness() > 70 else body.lighter(300)
    return EntityColours(body.name(), body.darker(400).name(), marks.name(), body.name())


def qcolour(colour: str | QColor, alpha: float = 1.0) -> QColor:
    """Return a colour with an opacity."""
    made = QColor(colour)
    made.setAlphaF(min(max(alpha, 0.0), 1.0))
    return made


def pen(colour: str | QColor, width: float = 1.0, alpha: float = 1.0) -> QPen:
    """A pen with round caps and joins."""
    return QPen(qcolour(colour, alpha), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def set_style(painter: QPainter, outline: QPen | None, fill: QColor | None = None) -> None:
    """Set the pen and the brush for the next shapes. None means no outline, or no fill."""
    painter.setPen(outline or Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)


def set_text_style(painter: QPainter, face: Face, colour: str) -> None:
    """Set the painter's font and colour for text."""
    painter.setFont(font(face))
    painter.setPen(qcolour(colour))


def health_colour(health: float) -> str:
    """The colour of a health bar that is this full, from 0 to 1."""
    return GOOD if health > 0.6 else HURT if health > 0.3 else CRITICAL
