"""Restyles the small parts of a card to show a tick: its clauses' chips, and the badge of a result."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF

from abode.debugger.model.tick_state import FAILED, HELD, INKS, SIGNS
from abode.diagram.chips import ClauseChip
from abode.diagram.layouts.debug_room import shows_both_sides
from abode.diagram.scene import Box, Label, Shape
from abode.style.theme import elided, width_of
from posh_arena.explain.results import Result, TraceStep
from posh_arena.explain.sentences import reading_text
from posh_arena.explain.values import value_text

_DIGITS = 4


def result_badge(x: float, y: float, result: Result) -> Iterator[Shape]:
    """Yield a small disc with a result's sign, centred on a point."""
    sign = "▶" if result == "running" else SIGNS[result]
    yield Box(QRectF(x - 7, y - 6, 14, 14), INKS[result], None, 7)
    yield Label(x - width_of(sign, "badge") / 2, y + 1, sign, "badge", "on_accent")


def clause_chip(
    shapes: list[Shape], rect: QRectF, chip: ClauseChip, step: TraceStep | None
) -> Iterator[Shape]:
    """Restyle a chip among a card's shapes: ticked if it held, crossed if not, and dashed if unread."""
    # A chip shows the truth of its own words, whatever `not` stands round it.
    held = step and step.clause and step.held is not None and step.held ^ step.clause.negated ^ chip.inverted
    drawn = False
    for shape in shapes:
        if isinstance(shape, Box) and shape.rect == rect and shape.fill == "chip":
            continue
        if not (isinstance(shape, Label) and rect.contains(QPointF(shape.x + 1, shape.y))):
            yield shape
            continue
        if not drawn:
            drawn, pad = True, 4 * (shape.x - rect.left() < 4)  # in a tree, a clause has no margin
            plate = rect.adjusted(-pad, 0, pad, 0)
            yield from _reading(plate, pad, chip, step, held=bool(held)) if step else _unread(plate, chip)
        yield shape if step and not held else shape._replace(ink="good" if step else "soft")


def _unread(plate: QRectF, chip: ClauseChip) -> Iterator[Shape]:
    words = "unread" if chip.test else "?"
    yield Box(plate, None, "wire", plate.height() / 2, dashed=True)
    yield Label(plate.right() - 8 - width_of(words, "small"), plate.center().y(), words, "small", "wire")


def _reading(plate: QRectF, pad: float, chip: ClauseChip, step: TraceStep, *, held: bool) -> Iterator[Shape]:
    end, y, ink = plate.right() - 16 + pad / 2, plate.center().y(), "good" if held else "ink"
    yield Box(plate, "good_tint" if held else "card", "card" if held else "ink", plate.height() / 2)
    yield Label(end, y, HELD if held else FAILED, "small", ink)
    if not (chip.test and (clause := step.clause)):
        return
    value, room = reading_text(clause, step.value, step.other, _DIGITS), chip.room - 16
    forms = [f"is {value}", value]
    if shows_both_sides(chip):
        forms[0] = (
            f"{value} vs {value_text(step.other if clause.other else clause.needs, step.value, _DIGITS)}"
        )
    words = next((one for one in forms if width_of(one, "small") <= room), None) or elided(
        value, "small", room
    )
    yield Label(end - 4 - width_of(words, "small"), y, words, "small", ink)
