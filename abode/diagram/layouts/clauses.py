"""Draws tests and the steps of patterns, in the manner of `abode.diagram.layouts.parts`."""

from functools import lru_cache

from PySide6.QtCore import QRectF

from abode.diagram.chips import ClauseChip
from abode.diagram.layouts import parts
from abode.diagram.layouts.parts import CHIP_GAP, CHIP_HEIGHT, CHIP_PADDING
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Box, Card, Hotspot, Line, Polygon
from abode.style.theme import Face, width_of

_FRAME = 4  # on each side of a bare test, for the frame that the debugger draws
_POINT = 7  # of a step's chevron


def _runs(negated: bool, sense: str, test: str) -> list[tuple[str, Face, str]]:
    runs: list[tuple[str, Face, str]] = [("not", "code", "soft")] if negated else []
    runs.append((sense, "code", "ink"))
    return [*runs, (test, "code_bold", "ink")] if test else runs


@lru_cache(maxsize=20_000)
def _runs_width(negated: bool, sense: str, test: str) -> float:
    space = width_of(" ", "code")
    return sum(width_of(words, face) + space for words, face, _ in _runs(negated, sense, test)) - space


def _joint_width(word: str) -> float:
    return width_of(word, "name") + (2 if word in "()" else CHIP_GAP)


def chip_width(clause: ClauseChip, padding: float = CHIP_PADDING) -> float:
    """The width of a test with its words and brackets."""
    width = _runs_width(clause.negated, clause.sense, clause.test) + clause.room
    width += 2 * (padding or _FRAME * bool(clause.room))
    return (
        width + sum(map(_joint_width, clause.before + clause.after))
        if clause.before or clause.after
        else width
    )


def chip(card: Card, x: float, y: float, clause: ClauseChip, *, height: float | None = None) -> float:
    """Draw a test in a rounded chip between its words and brackets, or bare on a line of some `height`."""
    for word in clause.before:
        parts.text(card, x, y, word, "name", "action_ink" if word == "or" else "soft")
        x += _joint_width(word)
    padding, tall = (0, height) if height else (CHIP_PADDING, CHIP_HEIGHT)
    length = _runs_width(clause.negated, clause.sense, clause.test)
    margin = 0 if padding else _FRAME * bool(clause.room)
    x += margin
    rect = QRectF(x, y - tall / 2, length + clause.room + 2 * padding, tall)
    if padding:
        card.shapes.append(Box(rect, "chip", None, tall / 2))
    x += padding
    if clause.muted:
        card.shapes.append(Line(((x, y), (x + length, y)), "soft", 1))
    for run, face, ink in _runs(clause.negated, clause.sense, clause.test):
        x = parts.code(card, x, y, run, face, "soft" if clause.muted else ink) + width_of(" ", "code")
    card.tests.append((clause, rect))
    if card.row.kind != "step":
        card.spots.append(Hotspot("clause", rect, clause.address))
    x = rect.right() + margin
    for word in clause.after:
        x = parts.text(card, x + 2, y, word, "name", "soft")
    return x


def step_width(row: DiagramRow) -> float:
    """The width of a pattern's step."""
    extra = width_of("muted", "small") + 6 if row.muted else 0
    if row.target is None:
        return sum(chip_width(clause) + CHIP_GAP for clause in row.clauses) - CHIP_GAP + extra
    return parts.target_width(row.target) + (2 * _POINT + 8 if row.target.definition else _POINT + 3) + extra


def step(card: Card, *, outlined: bool = False) -> None:
    """Fill a card with a pattern's step: a test as chips, and anything that acts as a chevron."""
    row, rect = card.row, card.rect
    left, right, y = rect.left(), rect.right(), rect.center().y()
    card.marker = (right - 4, rect.top())
    stroke = "border" if outlined else None
    card.spots.append(Hotspot("name", rect))
    if row.target is None:
        if len(row.clauses) > 1:
            card.shapes.append(Box(rect, "card", "border", rect.height() / 2))
        end = left - CHIP_GAP
        for clause in row.clauses:
            end = chip(card, end + CHIP_GAP, y, clause)
        if outlined:
            card.shapes.append(Box(rect, None, "border", rect.height() / 2))
    else:
        top, bottom, shoulder = rect.top(), rect.bottom(), right - _POINT
        outline = ((left, top), (shoulder, top), (right, y), (shoulder, bottom), (left, bottom))
        card.shapes.append(Polygon((*outline, (left + _POINT, y)), "action", stroke))
        if row.target.definition:
            end = parts.target(card, left + _POINT + 4, y)
        else:
            end = parts.code(card, left + _POINT + 6, y, row.target.text, ink="action_ink")
    if row.muted:
        parts.text(card, end + 4, y, "muted", "small", "soft")
