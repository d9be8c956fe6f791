"""Paints a scene on a screen or into a file, with an overlay for what changes more often than layout."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from abode.diagram.changes import ChangeMarks
from abode.diagram.folds import RowPath
from abode.diagram.problems import ProblemMarks
from abode.diagram.scene import Box, Card, Label, Line, Point, Polygon, Scene, Shape
from abode.style.theme import Theme, baseline_drop, font, width_of
from posh.plan.edits import Address

_MUTED_OPACITY = 0.55
_STALE_OPACITY = 0.4


class MatchOverlay(Protocol):
    """What the debugger implements to show a running match on the diagram."""

    def shapes(self, card: Card) -> list[Shape]:
        """The shapes to paint in place of the card's own."""

    def above(self, scene: Scene) -> Iterable[Shape]:
        """The shapes to paint over the whole scene."""


@dataclass(slots=True)
class Overlay:
    """What is painted over a scene: the selection, problems, changes, search matches and a running match."""

    selected: RowPath | None = None
    clause: Address | None = None  # within the selected card
    also_selected: Sequence[RowPath] = ()  # the other rows of a selected range
    marks: ProblemMarks = field(default_factory=ProblemMarks)
    changes: ChangeMarks | None = None
    search_text: str = ""
    stale: bool = False  # the text has been edited since, and has errors
    extras: list[Shape] = field(default_factory=list)
    match_overlay: MatchOverlay | None = None


def paint_scene(painter: QPainter, scene: Scene, theme: Theme, area: QRectF, overlay: Overlay) -> None:
    """Paint what lies within `area`, which is in the scene's own units."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    top, bottom = area.top() - 12, area.bottom() + 12
    opacity = _STALE_OPACITY if overlay.stale else 1.0
    painter.setOpacity(opacity)
    paint_shapes(painter, (shape for shape in scene.backdrop if _reaches(shape, top, bottom)), theme)
    for card in scene.cards_within(top, bottom):
        painter.setOpacity(opacity * (_MUTED_OPACITY if card.row.silenced else 1))
        shapes = overlay.match_overlay.shapes(card) if overlay.match_overlay else card.shapes
        paint_shapes(painter, _with_matches(shapes, overlay.search_text), theme)
        painter.setOpacity(opacity)
        if overlay.changes:
            paint_shapes(painter, overlay.changes.shapes(card), theme)
        if not overlay.stale:
            paint_shapes(painter, _problem_marks(card, overlay.marks), theme)
    for path in () if overlay.stale else (overlay.selected, *overlay.also_selected):
        if path in scene.cards:
            paint_shapes(painter, _selection(scene.cards[path], overlay.clause), theme, pen_width=2)
    if changes := overlay.changes:
        paint_shapes(
            painter, (one for card in scene.cards_within(top, bottom) for one in changes.gaps(card)), theme
        )
    above = overlay.match_overlay.above(scene) if overlay.match_overlay else ()
    paint_shapes(painter, (*above, *overlay.extras), theme, pen_width=1.5)
    painter.setOpacity(1)


def paint_shapes(painter: QPainter, shapes: Iterable[Shape], theme: Theme, pen_width: float = 1) -> None:
    """Paint shapes in order, in a theme's colours."""

    def use(fill: str | None, stroke: str | None, width: float, dashed: bool = False) -> None:
        painter.setBrush(theme[fill] if fill else Qt.BrushStyle.NoBrush)
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(theme[stroke], width, style) if stroke else QPen(Qt.PenStyle.NoPen))

    for shape in shapes:
        if isinstance(shape, Label):
            painter.setFont(font(shape.face))
            painter.setPen(theme[shape.ink])
            painter.drawText(QPointF(shape.x, shape.y + baseline_drop(shape.face)), shape.text)
        elif isinstance(shape, Box):
            use(shape.fill, shape.stroke, pen_width, shape.dashed)
            if shape.fill and shape.alpha < 1:
                translucent = QColor(theme[shape.fill])
                translucent.setAlphaF(shape.alpha)
                painter.setBrush(translucent)
            inset = 0.5 if shape.stroke and pen_width == 1 else 0  # onto whole pixels
            rect = shape.rect.adjusted(inset, inset, -inset, -inset)
            painter.drawRoundedRect(rect, shape.radius, shape.radius)
        elif isinstance(shape, Line):
            use(None, shape.stroke, shape.width)
            painter.drawPolyline(_points(shape.points))
        else:
            use(shape.fill, shape.stroke, pen_width)
            painter.drawPolygon(_points(shape.points))


def _points(points: Iterable[Point]) -> list[QPointF]:
    return [QPointF(x, y) for x, y in points]


def _reaches(shape: Shape, top: float, bottom: float) -> bool:
    if isinstance(shape, Box):
        return shape.rect.top() <= bottom and shape.rect.bottom() >= top
    heights = [shape.y] if isinstance(shape, Label) else [y for _, y in shape.points]
    return min(heights) <= bottom and max(heights) >= top


def _with_matches(shapes: Iterable[Shape], query: str) -> Iterable[Shape]:
    for shape in shapes:
        if query and isinstance(shape, Label) and (at := shape.text.lower().find(query.lower())) >= 0:
            left, right = (width_of(shape.text[:end], shape.face) for end in (at, at + len(query)))
            yield Box(QRectF(shape.x + left - 1, shape.y - 8, right - left + 2, 16), "found", None, 2)
        yield shape


def _problem_marks(card: Card, marks: ProblemMarks) -> Iterable[Shape]:
    """Outlines for a card's parts that have problems, and an icon: hollow if it is folded away."""
    for spot in card.spots:
        if severity := marks.severity_at(card.row, spot):
            yield Box(spot.rect, None, severity, spot.rect.height() / 2 if spot.part == "clause" else 3)
    own = marks.severity_of(card.row)
    severity = own or marks.severity_beneath(card.row)
    if severity:
        yield from problem_icon(card.marker, severity, solid=own is not None)


def problem_icon(centre: Point, severity: str, *, solid: bool) -> Iterable[Shape]:
    """A disc for an error, or a triangle for a warning."""
    (x, y), fill = centre, severity if solid else "card"
    if severity == "error":
        yield Box(QRectF(x - 6.5, y - 6.5, 13, 13), fill, severity, 6.5)
    else:
        yield Polygon(((x, y - 6.5), (x + 6.5, y + 5.5), (x - 6.5, y + 5.5)), fill, severity)
    ink = "on_accent" if solid else severity
    yield Label(x - width_of("!", "badge") / 2, y + (severity == "warning"), "!", "badge", ink)


def _selection(card: Card, clause: Address | None) -> Iterable[Shape]:
    chosen = [spot.rect for spot in card.spots if clause and spot.clause == clause]
    return [Box(rect, None, "accent", rect.height() / 2) for rect in chosen] or [
        Box(card.rect, None, "accent", 6)
    ]
