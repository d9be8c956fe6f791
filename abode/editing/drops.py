"""Drag and drop on the diagram: works out which edit a drop at a point would make."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from abode.diagram.index import DECLARATIONS
from abode.diagram.scene import Box, Card, Scene, Shape
from abode.editing.editor import Editor
from posh.plan import edits
from posh.plan.edits import COLLECTION, Address, Place

_EDGE = 0.28  # the share of a row's height, at its top and bottom, where a drop goes between rows


class LibraryName(NamedTuple):
    """The name of a primitive or a definition, as picked or dragged from the library panel."""

    text: str
    is_sense: bool


Dragged = LibraryName | Address


class Drop(NamedTuple):
    """A possible drop: its description, the shape that marks its place, and the edit to perform."""

    text: str
    shape: Shape
    perform: Callable[[], object]


def drop_at(editor: Editor, scene: Scene, point: QPointF, dragged: Dragged) -> Drop | None:
    """The drop of a library name or a plan's item at a point of the scene, if one is possible there."""
    nearby = (scene.card_at(point + QPointF(0, dy)) for dy in (0, -5, 5))  # rows have gaps between them
    card = next(filter(None, nearby), None)
    if card is None or (card is scene.footer and not card.rect.contains(point)):
        return _onto_nothing(editor, scene, point, dragged)
    if card.row.file or card.row.kind in DECLARATIONS:
        return None
    if isinstance(dragged, Address):
        return _move(editor, card, point, dragged)
    row = card.row
    if dragged.is_sense:
        whole = Place(row.item.address), _around(card)
        place, shape = _beside_step(card, point) if row.kind == "step" else whole
        words = {"pattern": "test as a step", "step": "test as a step", "drive": "add to the trigger"}
        what = words.get("drive" if row.kind == "element" else row.kind, "add to the goal")
        return Drop(what, shape, lambda: editor.add_test(place, dragged.text))
    place, shape = _place_on(card, point)
    if place.where.startswith("join"):
        return Drop(f"{row.name} does this", shape, lambda: editor.set_target(row.item.address, dragged.text))
    made = {"collection": "drive", "competence": "element", "pattern": "step"}.get(row.kind, row.kind)
    return Drop(f"new {made}", shape, lambda: editor.add_call(place, dragged.text))


def _onto_nothing(editor: Editor, scene: Scene, point: QPointF, dragged: Dragged) -> Drop | None:
    cards = [card for card in scene.cards.values() if card.row.path[0] == "collection:"]
    if not cards or point.y() < (bottom := max(card.rect.bottom() for card in cards)):
        return None
    rect = next((card.rect for card in cards if card.row.kind == "drive"), cards[0].rect)
    line = _bar(rect, bottom + 2)
    end = Place(COLLECTION)
    if isinstance(dragged, Address):
        return _moving(editor, dragged, end, line, "move to the end") if dragged.kind == "drive" else None
    return None if dragged.is_sense else Drop("new drive", line, lambda: editor.add_call(end, dragged.text))


def _move(editor: Editor, card: Card, point: QPointF, address: Address) -> Drop | None:
    row = card.row
    if address.kind == "clause":
        spot = card.spot_at(point)
        if spot and spot.clause and spot.clause != address:
            return _moving(editor, address, *_beside(spot.clause, spot.rect, point), "move here")
        guard = row.item.address.guard
        if row.kind in ("pattern", "step") or guard == address.parent:
            return None
        return _moving(editor, address, Place(guard), _around(card), f"move to {row.name}")
    container = {"drive": "collection", "element": "competence", "step": "pattern"}.get(address.kind)
    if row.item.address == address or row.kind not in (address.kind, container):
        return None
    place, shape = _place_on(card, point)
    words = f"same priority as {row.name}" if place.where.startswith("join") else "move here"
    return _moving(editor, address, place, shape, words)


def _moving(editor: Editor, address: Address, place: Place, shape: Shape, words: str) -> Drop:
    return Drop(words, shape, lambda: editor.attempt("move", lambda plan: edits.move(plan, address, place)))


def _place_on(card: Card, point: QPointF) -> tuple[Place, Shape]:
    row, rect = card.row, card.rect
    if row.kind == "step":
        return _beside_step(card, point)
    if row.kind not in ("drive", "element"):
        return Place(row.item.address, "last" if row.kind == "pattern" else "first"), _around(card)
    height = (point.y() - rect.top()) / rect.height()
    if height < _EDGE:
        return Place(row.item.address, "before"), _bar(rect, rect.top() - 1)
    if height > 1 - _EDGE:
        return Place(row.item.address, "after"), _bar(rect, rect.bottom() + 1)
    return Place(row.item.address, "join-after"), _around(card)


def _beside_step(card: Card, point: QPointF) -> tuple[Place, Shape]:
    return _beside(card.row.item.address, card.rect, point)


def _beside(address: Address, rect: QRectF, point: QPointF) -> tuple[Place, Shape]:
    before = point.x() < rect.center().x()
    bar = QRectF((rect.left() if before else rect.right()) - 1.5, rect.top() - 3, 3, rect.height() + 6)
    return Place(address, "before" if before else "after"), Box(bar, "accent", None, 1.5)


def _bar(rect: QRectF, y: float) -> Shape:
    return Box(QRectF(rect.left(), y - 1.5, rect.width(), 3), "accent", None, 1.5)


def _around(card: Card) -> Shape:
    return Box(card.rect, None, "accent", 6, dashed=True)
