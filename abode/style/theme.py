"""Colours and fonts. Diagrams name them by role, so one layout can be painted in any theme."""

from bisect import bisect_right
from functools import cache, lru_cache
from typing import Literal

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF

# role: (light, dark, print)
_COLOURS = {
    "canvas": ("#f4f5f8", "#16181d", "#ffffff"),
    "card": ("#ffffff", "#20232a", "#ffffff"),
    "borrowed": ("#f9f7f0", "#1b1d23", "#ffffff"),
    "border": ("#d9dde5", "#383d49", "#000000"),
    "rule": ("#eceef3", "#2b2f38", "#000000"),
    "wire": ("#a9b0bf", "#5d6577", "#000000"),
    "ink": ("#1c2130", "#e6e8ee", "#000000"),
    "soft": ("#626b7f", "#9ba3b5", "#000000"),
    "chip": ("#eceef3", "#30343f", "#ffffff"),
    "accent": ("#2b59e8", "#7ea2ff", "#000000"),
    "on_accent": ("#ffffff", "#11141b", "#ffffff"),
    "tint": ("#e5ecfd", "#26324f", "#ffffff"),
    "action": ("#dfeafd", "#233657", "#ffffff"),
    "action_ink": ("#1d48b0", "#a9c4ff", "#000000"),
    "collection": ("#47516b", "#aab3c9", "#000000"),
    "drive": ("#eda01b", "#e8a838", "#000000"),
    "element": ("#1f9e94", "#45c2b7", "#000000"),
    "competence": ("#dc5a41", "#f08870", "#000000"),
    "pattern": ("#7a5ad8", "#ad94f5", "#000000"),
    "error": ("#cf2338", "#ff8290", "#000000"),
    "error_tint": ("#fde6e8", "#4a252c", "#ffffff"),
    "warning": ("#ad6400", "#f0b95a", "#000000"),
    "warning_tint": ("#fdf2d7", "#43371d", "#ffffff"),
    "good": ("#17773b", "#6fd695", "#000000"),
    "good_tint": ("#dcf3e3", "#1f3d2b", "#ffffff"),
    "running": ("#8a3fd1", "#c79bff", "#000000"),
    "running_tint": ("#f0e4fc", "#3a2b52", "#ffffff"),
    "found": ("#ffe566", "#6e5c0e", "#ffffff"),
    "comment": ("#5f7d62", "#86a389", "#000000"),
}

Theme = dict[str, QColor]
LIGHT, DARK, PRINT = ({role: QColor(row[index]) for role, row in _COLOURS.items()} for index in range(3))

Face = Literal["title", "name", "text", "small", "badge", "code", "code_bold"]

_SANS = ("Inter", "Segoe UI", "SF Pro Text", "Noto Sans", "Liberation Sans")
_MONO = ("JetBrains Mono", "Cascadia Mono", "SF Mono", "Menlo", "Consolas", "DejaVu Sans Mono")
_FACES: dict[Face, tuple[bool, int, QFont.Weight]] = {
    "title": (False, 16, QFont.Weight.Bold),
    "name": (False, 13, QFont.Weight.DemiBold),
    "text": (False, 13, QFont.Weight.Normal),
    "small": (False, 12, QFont.Weight.Normal),
    "badge": (False, 9, QFont.Weight.Bold),
    "code": (True, 12, QFont.Weight.Normal),
    "code_bold": (True, 12, QFont.Weight.Bold),
}


@cache
def font(face: Face) -> QFont:
    """The font of a face, in the first of its preferred families that is installed."""
    mono, pixels, weight = _FACES[face]
    system = QFontDatabase.SystemFont.FixedFont if mono else QFontDatabase.SystemFont.GeneralFont
    installed = (name for name in (_MONO if mono else _SANS) if QFontDatabase.hasFamily(name))
    made = QFont(next(installed, None) or QFontDatabase.systemFont(system).family())
    made.setStyleHint(QFont.StyleHint.Monospace if mono else QFont.StyleHint.SansSerif)
    made.setPixelSize(pixels)
    made.setWeight(weight)
    # Unhinted text is as wide at every zoom and on every device, so what was measured always fits.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setFeature(QFont.Tag("calt"), 0)  # or `>=` and `->` become ligatures
    return made


@cache
def _metrics(face: Face) -> QFontMetricsF:
    return QFontMetricsF(font(face))


@lru_cache(maxsize=100_000)
def width_of(text: str, face: Face) -> float:
    """The width of some text, in pixels."""
    return _metrics(face).horizontalAdvance(text)


def elided(text: str, face: Face, room: float) -> str:
    """Return the text on one line, cut short with an ellipsis if it is wider than `room`."""
    text = " ".join(text.splitlines())
    if width_of(text, face) <= room:
        return text
    fits = bisect_right(range(len(text)), room, key=lambda end: width_of(f"{text[:end]}…", face))
    return f"{text[: max(fits - 1, 0)]}…"


@cache
def baseline_drop(face: Face) -> float:
    """How far below a line's middle its baseline lies."""
    return round(_metrics(face).capHeight() / 2)
