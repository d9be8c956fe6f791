"""The small parts that every layout draws on its cards.

Each drawing function takes the `x` of the part's left end and the `y` of its middle, and most return the `x`
of its right end. Each `*_width` function measures a part without drawing it.
"""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QRectF

from abode.diagram.rows import ClauseChip, DiagramRow, Target
from abode.diagram.scene import Box, Card, Hotspot, Label, Line, Part, Polygon, Shape
from abode.style.theme import Face, width_of

CHIP_HEIGHT = 20
CHIP_GAP = 5
MARKER_ROOM = 23
_CHIP_PADDING = 8
_POINT = 7  # of a step's chevron
_NOTE_ROOM = 16
FOLD_ROOM = 18
_BUBBLE = ((0, -4.5), (10, -4.5), (10, 2.5), (5, 2.5), (2, 5.5), (2, 2.5), (0, 2.5), (0, -4.5))
_BADGES = {"competence": ("C", 17), "pattern": ("AP", 22)}


def text(card: Card, x: float, y: float, words: str, face: Face, ink: str = "ink") -> float:
    """Draw one line of text."""
    if words:
        card.shapes.append(Label(x, y, words, face, ink))
    return x + width_of(words, face)


def add_hotspot(card: Card, part: Part, left: float, right: float, y: float) -> None:
    """Mark a stretch of a card's line as one of its parts."""
    card.spots.append(Hotspot(part, QRectF(left, y - CHIP_HEIGHT / 2, right - left, CHIP_HEIGHT)))


def name_width(row: DiagramRow, face: Face) -> float:
    """The width that `name` draws."""
    note = _NOTE_ROOM if row.note else 0
    muted = width_of("muted", "small") + 6 if row.muted else 0
    return width_of(row.name, face) + note + muted + MARKER_ROOM


def name(card: Card, x: float, y: float, face: Face) -> float:
    """Draw a row's name with its muted and note signs, and leave room for a problem's icon."""
    row = card.row
    end = text(card, x, y, row.name, face)
    add_hotspot(card, "name", x - 3, end + 3, y)
    if row.muted:
        card.shapes.append(Line(((x, y), (end, y)), "ink", 1))
        end = text(card, end + 6, y, "muted", "small", "soft")
    if row.note:
        card.shapes.append(Line(tuple((end + 6 + dx, y + dy) for dx, dy in _BUBBLE), "soft", 1))
        add_hotspot(card, "note", end + 4, end + _NOTE_ROOM + 1, y)
        end += _NOTE_ROOM
    card.marker = (end + MARKER_ROOM / 2, y)
    return end + MARKER_ROOM


def _runs(negated: bool, sense: str, test: str) -> list[tuple[str, Face, str]]:
    runs: list[tuple[str, Face, str]] = [("not", "code", "soft")] if negated else []
    runs.append((sense, "code", "ink"))
    return [*runs, (test, "code_bold", "ink")] if test else runs


def words_width(clause: ClauseChip) -> float:
    """The width that `words` draws."""
    return _runs_width(clause.negated, clause.sense, clause.test) + clause.room


@lru_cache(maxsize=20_000)
def _runs_width(negated: bool, sense: str, test: str) -> float:
    space = width_of(" ", "code")
    return sum(width_of(words, face) + space for words, face, _ in _runs(negated, sense, test)) - space


def words(card: Card, x: float, y: float, clause: ClauseChip) -> float:
    """Draw a test's text."""
    if clause.muted:
        card.shapes.append(Line(((x, y), (x + words_width(clause) - clause.room, y)), "soft", 1))
    for run, face, ink in _runs(clause.negated, clause.sense, clause.test):
        x = text(card, x, y, run, face, "soft" if clause.muted else ink) + width_of(" ", "code")
    return x - width_of(" ", "code") + clause.room


def chip_width(clause: ClauseChip) -> float:
    """The width that `chip` draws."""
    return words_width(clause) + 2 * _CHIP_PADDING


def chip(card: Card, x: float, y: float, clause: ClauseChip) -> float:
    """Draw a test in a rounded chip."""
    rect = QRectF(x, y - CHIP_HEIGHT / 2, chip_width(clause), CHIP_HEIGHT)
    card.shapes.append(Box(rect, "chip", None, CHIP_HEIGHT / 2))
    words(card, x + _CHIP_PADDING, y, clause)
    card.spots.append(Hotspot("clause", rect, clause.address))
    return rect.right()


def flow(widths: Sequence[float], room: float, gap: float) -> list[tuple[float, int]]:
    """Wrap things of some widths like words in a paragraph. Returns the offset and the line of each."""
    places, x, line = list[tuple[float, int]](), 0.0, 0
    for width in widths:
        if x and x + width > room + 0.01:
            x, line = 0.0, line + 1
        places.append((x, line))
        x += width + gap
    return places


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


def target_width(target: Target) -> float:
    """The width that `target` draws."""
    if target.definition is None:
        return width_of(target.name, "code") + 2 * _CHIP_PADDING
    aside = width_of(_annotation(target), "small") + 6 if _annotation(target) else 0
    return FOLD_ROOM + badge_width(target.kind) + width_of(target.name, "text") + aside


def target(card: Card, x: float, y: float, *, outlined: bool = False) -> float:
    """Draw what a row calls: an action's plate, or a definition's name with its fold arrow."""
    does = card.row.target
    assert does
    end = x + target_width(does)
    if does.definition is None:
        rect = QRectF(x, y - CHIP_HEIGHT / 2, end - x, CHIP_HEIGHT)
        card.shapes.append(Box(rect, "action", "border" if outlined else None, 3))
        text(card, x + _CHIP_PADDING, y, does.name, "code", "action_ink")
        add_hotspot(card, "target", x, end, y)
        return end
    start = badge(card, fold(card, x, y), y, does.kind)
    after = text(card, start, y, does.name, "text")
    add_hotspot(card, "fold", x - 4, start - 3, y)
    add_hotspot(card, "target", start - 3, after + 3, y)
    if _annotation(does):
        text(card, after + 6, y, _annotation(does), "small", "soft")
        add_hotspot(card, "uses", after + 3, end + 2, y)
    return end


def fold(card: Card, x: float, y: float, *, is_open: bool | None = None) -> float:
    """Draw a fold arrow."""
    down = bool(card.row.children) if is_open is None else is_open
    points = ((2, -2), (6, 2), (10, -2)) if down else ((4, -4), (8, 0), (4, 4))
    card.shapes.append(Line(tuple((x + dx, y + dy) for dx, dy in points), "soft", 1.6))
    return x + FOLD_ROOM


def step_width(row: DiagramRow) -> float:
    """The width of the card that `step` fills."""
    muted = width_of("muted", "small") + 6 if row.muted else 0
    if row.clauses:
        return chip_width(row.clauses[0]) + muted
    assert row.target
    return target_width(row.target) + (2 * _POINT + 8 if row.target.definition else _POINT + 3) + muted


def step(card: Card, *, outlined: bool = False) -> None:
    """Fill a card with a pattern's step: a test as a chip, and anything that acts as a chevron."""
    row, rect = card.row, card.rect
    left, right, y = rect.left(), rect.right(), rect.center().y()
    card.marker = (right - 4, rect.top())
    stroke = "border" if outlined else None
    if row.clauses:
        card.shapes.append(Box(rect, "chip", stroke, rect.height() / 2))
        end = words(card, left + _CHIP_PADDING, y, row.clauses[0])
    else:
        assert row.target
        top, bottom, shoulder = rect.top(), rect.bottom(), right - _POINT
        outline = ((left, top), (shoulder, top), (right, y), (shoulder, bottom), (left, bottom))
        card.shapes.append(Polygon((*outline, (left + _POINT, y)), "action", stroke))
        if row.target.definition:
            end = target(card, left + _POINT + 4, y)
        else:
            end = text(card, left + _POINT + 6, y, row.target.name, "code", "action_ink")
    if row.muted:
        text(card, end + 6, y, "muted", "small", "soft")
    card.spots.insert(0, Hotspot("name", rect))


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
