"""The small parts that every layout draws on its cards.

Each drawing function takes the `x` of the part's left end and the `y` of its middle, and most return the `x`
of its right end. Each `*_width` function measures a part without drawing it.
"""

import re
from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QRectF

from abode.diagram.index import file_title
from abode.diagram.rows import DiagramRow, Target
from abode.diagram.scene import Box, Card, Hotspot, Label, Line, Part, Shape
from abode.style.theme import Face, width_of

CHIP_HEIGHT = 20
CHIP_GAP = 5
MARKER_ROOM = 23
CHIP_PADDING = 8
_NOTE_ROOM = 16
_INDENT = 16
FOLD_ROOM = 18
_BUBBLE = ((0, -4.5), (10, -4.5), (10, 2.5), (5, 2.5), (2, 5.5), (2, 2.5), (0, 2.5), (0, -4.5))
VARIABLE = re.compile(r'"[^"]*"|(\$[\w-]+)')  # its group is empty for a string
_BADGES = {"competence": ("C", 17), "pattern": ("AP", 22)}


def text(card: Card, x: float, y: float, words: str, face: Face, ink: str = "ink") -> float:
    """Draw one line of text."""
    if words:
        card.shapes.append(Label(x, y, words, face, ink))
    return x + width_of(words, face)


def code(card: Card, x: float, y: float, words: str, face: Face = "code", ink: str = "ink") -> float:
    """Draw a line of code, with any `$name` in a colour of its own."""
    done = 0
    for found in VARIABLE.finditer(words) if "$" in words else ():
        if found[1]:
            x = text(
                card, text(card, x, y, words[done : found.start()], face, ink), y, found[1], face, "pattern"
            )
            done = found.end()
    return text(card, x, y, words[done:], face, ink)


def add_hotspot(card: Card, part: Part, left: float, right: float, y: float) -> None:
    """Mark a stretch of a card's line as one of its parts."""
    card.spots.append(Hotspot(part, QRectF(left, y - CHIP_HEIGHT / 2, right - left, CHIP_HEIGHT)))


def name_width(row: DiagramRow, face: Face) -> float:
    """The width that `name` draws."""
    note = _NOTE_ROOM if row.note else 0
    muted = width_of("muted", "small") + 6 if row.muted else 0
    return width_of(row.name, face) + width_of(row.detail, "code") + note + muted + MARKER_ROOM


def name(card: Card, x: float, y: float, face: Face) -> float:
    """Draw a row's name with its parameters and signs, and leave room for a problem's icon."""
    row = card.row
    end = text(card, x, y, row.name, face)
    add_hotspot(card, "name", x - 3, end + 3, y)
    if row.detail:
        start, end = end, code(card, end, y, row.detail)
        add_hotspot(card, "detail", start, end, y)
    if row.muted:
        card.shapes.append(Line(((x, y), (end, y)), "ink", 1))
        end = text(card, end + 6, y, "muted", "small", "soft")
    if row.note:
        card.shapes.append(Line(tuple((end + 6 + dx, y + dy) for dx, dy in _BUBBLE), "soft", 1))
        add_hotspot(card, "note", end + 4, end + _NOTE_ROOM + 1, y)
        end += _NOTE_ROOM
    card.marker = (end + MARKER_ROOM / 2, y)
    return end + MARKER_ROOM


def flow(
    widths: Sequence[float], room: float, gap: float, depths: Sequence[int] = ()
) -> list[tuple[float, int]]:
    """Wrap things of some widths like words in a paragraph. Returns the offset and the line of each.

    One that starts a line is indented by its depth, as far as there is room.
    """
    places, x, line = list[tuple[float, int]](), 0.0, 0
    for number, width in enumerate(widths):
        if x and x + width > room + 0.01:
            x, line = max(min(depths[number] * _INDENT, room - width), 0) if depths else 0, line + 1
        places.append((x, line))
        x += width + gap
    return places


def tag_width(words: str) -> float:
    """The width of a tag, or 0 if it has no words."""
    return width_of(words, "small") + 12 if words else 0


def tag(card: Card, x: float, y: float, words: str, part: Literal["file", "once"]) -> float:
    """Draw the outlined tag that names a used file, or that says `once`."""
    if words:
        ink = "soft" if part == "file" else "warning"
        card.shapes.append(
            Box(QRectF(x, y - 8.5, tag_width(words), 17), None, "wire" if part == "file" else ink, 4)
        )
        text(card, x + 6, y, words, "small", ink)
        add_hotspot(card, part, x, x + tag_width(words), y)
    return x + tag_width(words)


def badge_width(kind: str) -> float:
    """The width that `badge` draws."""
    return _BADGES[kind][1] + 6 if kind in _BADGES else 0


def badge(card: Card, x: float, y: float, kind: str) -> float:
    """Draw the C or AP badge of a definition."""
    letters, width = _BADGES[kind]
    card.shapes.append(Box(QRectF(x, y - 8, width, 16), kind, None, 4))
    text(card, x + (width - width_of(letters, "badge")) / 2, y, letters, "badge", "on_accent")
    return x + badge_width(kind)


def _annotation(target: Target) -> str:
    return "recursive" if target.recursive else f"×{target.uses}" if target.uses > 1 else ""


def target_width(target: Target, *, tagged: bool = True) -> float:
    """The width that `target` draws."""
    if target.definition is None:
        return width_of(target.text, "code") + 2 * CHIP_PADDING
    aside = width_of(_annotation(target), "small") + 6 if _annotation(target) else 0
    call = width_of(target.name, "text") + width_of(target.arguments, "code")
    file = tag_width(file_title(target.file)) if tagged else 0
    return FOLD_ROOM + badge_width(target.kind) + call + aside + (file + 6 if file else 0)


def target(card: Card, x: float, y: float, *, outlined: bool = False, tagged: bool = True) -> float:
    """Draw what a row calls: an action's plate, or a definition's name with its fold arrow and its file."""
    does = card.row.target
    assert does
    end = x + target_width(does, tagged=tagged)
    if does.definition is None:
        rect = QRectF(x, y - CHIP_HEIGHT / 2, end - x, CHIP_HEIGHT)
        card.shapes.append(Box(rect, "action", "border" if outlined else None, 3))
        code(card, x + CHIP_PADDING, y, does.text, ink="action_ink")
        add_hotspot(card, "target", x, end, y)
        return end
    start = badge(card, fold(card, x, y), y, does.kind)
    after = code(card, text(card, start, y, does.name, "text"), y, does.arguments)
    add_hotspot(card, "fold", x - 4, start - 3, y)
    add_hotspot(card, "target", start - 3, after + 3, y)
    if _annotation(does):
        start, after = after, text(card, after + 6, y, _annotation(does), "small", "soft")
        add_hotspot(card, "uses", start + 3, after + 2, y)
    tag(card, after + 6, y, file_title(does.file) if tagged else "", "file")
    return end


def fold(card: Card, x: float, y: float, *, is_open: bool | None = None) -> float:
    """Draw a fold arrow."""
    down = bool(card.row.children) if is_open is None else is_open
    points = ((2, -2), (6, 2), (10, -2)) if down else ((4, -4), (8, 0), (4, 4))
    card.shapes.append(Line(tuple((x + dx, y + dy) for dx, dy in points), "soft", 1.6))
    return x + FOLD_ROOM


def button_width(words: str) -> float:
    """The width that `button` draws."""
    return width_of(words, "small") + 16


def button(card: Card, x: float, y: float, words: str) -> float:
    """Draw the dashed button that adds a drive, an element or a step."""
    rect = QRectF(x, y - CHIP_HEIGHT / 2, button_width(words), CHIP_HEIGHT)
    card.shapes.append(Box(rect, None, "wire", 5, dashed=True))
    text(card, x + 8, y, words, "small", "soft")
    card.spots.append(Hotspot("add", rect))
    return rect.right()


def stripe(rect: QRectF, kind: str) -> Shape:
    """The coloured stripe at a card's left edge that shows its kind."""
    return Box(QRectF(rect.left(), rect.top(), 4, rect.height()), kind, None, 2)


def ties(cards: Sequence[Card], x: float) -> list[Shape]:
    """A bracket, with its back at `x`, around each group of equal priority."""
    runs: dict[int, list[Card]] = {}
    for card in cards:
        if card.row.tied:
            runs.setdefault(card.row.group, []).append(card)
    ends = [(run[0].rect.top() + 5, run[-1].rect.bottom() - 5) for run in runs.values()]
    return [Line(((x + 5, top), (x, top), (x, end), (x + 5, end)), "accent", 2) for top, end in ends]
