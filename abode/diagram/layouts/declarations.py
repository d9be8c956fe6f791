"""Lays out the files that a plan uses and its constants, which every perspective lists below the rest."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from abode.diagram.layouts import parts
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Box, Card, Hotspot, Label, Line, Scene
from abode.style.theme import width_of

_HEIGHT = 26
_GAP = 6
_PADDING = 10
_TITLES = {"use": "Uses", "constant": "Constants"}


def lay_out_declarations(scene: Scene, rows: Sequence[DiagramRow], left: float, top: float) -> float:
    """Add a wrapped line of cards for each kind of row, from `top`. Returns the bottom."""
    start = left + width_of(_TITLES["constant"], "name") + 12
    for kind, title in _TITLES.items():
        if not (listed := [row for row in rows if row.kind == kind]):
            continue
        top += 10
        scene.backdrop.append(Label(left, top + _HEIGHT / 2, title, "name", "soft"))
        widths = list(map(_width, listed))
        scene.width = max(scene.width, start + max(widths) + left)
        places = parts.flow(widths, scene.width - start - left, _GAP)
        for row, width, (x, line) in zip(listed, widths, places, strict=True):
            _draw(card := scene.add(row, QRectF(start + x, top + line * (_HEIGHT + _GAP), width, _HEIGHT)))
        top = card.rect.bottom()
    return top


def _value(row: DiagramRow) -> str:
    return f" = {row.detail}" if row.detail else ""


def _width(row: DiagramRow) -> float:
    return width_of(row.name + _value(row), "code") + 2 * _PADDING


def _draw(card: Card) -> None:
    row, rect = card.row, card.rect
    x, y = rect.left() + _PADDING, rect.center().y()
    card.marker = (rect.right() - 3, rect.top() + 1)
    card.shapes.append(Box(rect, "card", "border", 5, dashed=row.muted))
    card.spots.append(Hotspot("name", rect))
    middle = parts.text(card, x, y, row.name, "code", "pattern" if row.kind == "constant" else "ink")
    end = parts.text(card, middle, y, _value(row), "code")
    if row.detail:
        parts.add_hotspot(card, "detail", middle, rect.right(), y)
    if row.muted:
        card.shapes.append(Line(((x, y), (end, y)), "ink", 1))
