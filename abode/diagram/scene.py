"""A laid-out diagram: plain shapes, and the hotspots that respond to the mouse."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF

from abode.diagram.chips import ClauseChip
from abode.diagram.folds import RowPath
from abode.diagram.rows import DiagramRow
from abode.style.theme import Face
from posh.plan.edits import Address

Point = tuple[float, float]
Part = Literal[
    "name", "trigger", "clause", "limit", "target", "fold", "uses", "note", "add", "detail", "file", "once"
]


class Box(NamedTuple):
    """A rounded rectangle. Here and in the other shapes, colours are roles in `abode.style.theme`."""

    rect: QRectF
    fill: str | None
    stroke: str | None = None
    radius: float = 0
    dashed: bool = False
    alpha: float = 1  # of the fill


class Label(NamedTuple):
    """One line of text, placed by its left end and its middle."""

    x: float
    y: float
    text: str
    face: Face
    ink: str = "ink"


class Line(NamedTuple):
    """A line through some points."""

    points: tuple[Point, ...]
    stroke: str = "wire"
    width: float = 1.2


class Polygon(NamedTuple):
    """A filled polygon."""

    points: tuple[Point, ...]
    fill: str
    stroke: str | None = None


Shape = Box | Label | Line | Polygon


class Hotspot(NamedTuple):
    """The area of one part of a card, which can be clicked or edited."""

    part: Part
    rect: QRectF
    clause: Address | None = None


class Card:
    """One row as it is drawn. `marker` is the centre of the room left for a problem's icon.

    Most rows of a large plan are off screen, so a layout may set `fill` to draw the card on demand.
    """

    __slots__ = ("_shapes", "_spots", "_tests", "fill", "inside", "marker", "rect", "room", "row")

    def __init__(self, row: DiagramRow, rect: QRectF) -> None:
        self.row, self.rect = row, rect
        self.marker: Point = (0, 0)
        self.inside: QRectF | None = None  # for the debugger to say what a folded row or a pattern is at
        self.room = row.room  # for the debugger to show the row's state, which a layout may reduce
        self.fill: Callable[[Card], None] | None = None
        self._shapes: list[Shape] = []
        self._spots: list[Hotspot] = []
        self._tests: list[tuple[ClauseChip, QRectF]] = []

    @property
    def shapes(self) -> list[Shape]:
        self._finish()
        return self._shapes

    @property
    def spots(self) -> list[Hotspot]:
        self._finish()
        return self._spots

    @property
    def tests(self) -> list[tuple[ClauseChip, QRectF]]:
        """Each of the row's chips, with its place."""
        self._finish()
        return self._tests

    def _finish(self) -> None:
        if fill := self.fill:
            self.fill = None
            fill(self)

    def spot(self, part: Part) -> Hotspot | None:
        """The first hotspot of a part, if there is one."""
        return next((spot for spot in self.spots if spot.part == part), None)

    def spot_at(self, point: QPointF) -> Hotspot | None:
        """The topmost hotspot at a point, if there is one."""
        return next((spot for spot in reversed(self.spots) if spot.rect.contains(point)), None)


@dataclass(slots=True)
class Scene:
    """A whole diagram: `cards` in reading order, over a `backdrop` of frames and connectors."""

    cards: dict[RowPath, Card] = field(default_factory=dict)
    backdrop: list[Shape] = field(default_factory=list)
    footer: Card | None = None  # the collection's card, whose add button lies below all the drives
    width: float = 0
    height: float = 0

    def add(self, row: DiagramRow, rect: QRectF) -> Card:
        """Add and return an empty card for a row."""
        self.cards[row.path] = card = Card(row, rect)
        return card

    def cards_within(self, top: float, bottom: float) -> Iterator[Card]:
        """The cards that may paint between two heights."""
        for card in self.cards.values():
            if card is self.footer or (card.rect.top() <= bottom and card.rect.bottom() >= top):
                yield card

    def card_at(self, point: QPointF) -> Card | None:
        near = reversed(list(self.cards_within(point.y() - 2, point.y() + 2)))
        return next((card for card in near if card.rect.contains(point) or card.spot_at(point)), None)
