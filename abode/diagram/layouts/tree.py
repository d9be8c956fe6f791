"""The Overview and Print perspectives: the classic tree, read from left to right."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF

from abode.diagram.index import file_title
from abode.diagram.layouts import clauses, parts
from abode.diagram.rows import DiagramRow, Target
from abode.diagram.scene import Box, Card, Hotspot, Label, Line, Polygon, Scene
from abode.style.theme import Face, width_of

_MARGIN = 16
_LINE = 17
_NODE = 2 * _LINE + 4
_GAP = 4
_WIRE = 36
_STUB = 12  # of wire, before the arguments of a call
_PADDING = 11
_TRAIL = 440  # for the debugger to show what a folded row hides
_WRAP = 430  # a trigger goes on to another line beyond this


def lay_out_tree(roots: Sequence[DiagramRow], *, printed: bool) -> Scene:
    """Lay out a tree. If `printed`, a caption gives each node's kind, since there is no colour."""
    tree, y = _Tree(printed), float(_MARGIN - 4)
    for index, root in enumerate(roots):
        if index and roots[index - 1].kind == "collection":
            tree.scene.backdrop.append(Label(_MARGIN, y + 20, "Not used by any drive", "name", "soft"))
            y += 36
        y = tree.heading(root, _MARGIN, y) + _GAP
    tree.scene.height = y + _MARGIN - _GAP
    return tree.scene


def _face(row: DiagramRow) -> Face:
    return "text" if row.kind == "element" else "name"


def _clause_prefix(row: DiagramRow) -> str:
    if row.kind in ("drive", "element"):
        return "if" if row.clauses else "always"
    if row.kind == "pattern":
        return "1 step" if len(row.item.children) == 1 else f"{len(row.item.children)} steps"
    return "until" if row.clauses else "no goal"


def _lead(row: DiagramRow, index: int) -> str:
    """The word before a chip, unless it brings its own."""
    return _clause_prefix(row) if index == 0 else "" if row.clauses[index].before else "and"


def _clause_places(row: DiagramRow) -> tuple[list[tuple[float, int]], float]:
    """Where each chip goes, with the word before it, and the width of them all."""
    leads = [_lead(row, index) for index in range(max(len(row.clauses), 1))]
    rooms = [width_of(lead, "small") + 6 if lead else 0 for lead in leads]
    widths = [room + clauses.chip_width(one, 0) for room, one in zip(rooms, row.clauses, strict=False)]
    places = parts.flow(widths, _WRAP, 6, [one.depth for one in row.clauses])
    return places, max((x + width for (x, _), width in zip(places, widths, strict=True)), default=rooms[0])


def _tag(row: DiagramRow) -> str:
    """What a node's tag says: `once`, or the file of a used definition."""
    return "once" if row.once else file_title(row.file) if row.usage else ""


class _Tree:
    """Builds a tree's scene. A node is laid out with all that is to its right, and the bottom returned."""

    def __init__(self, printed: bool) -> None:
        self.scene = Scene()
        self._printed = printed

    def heading(self, row: DiagramRow, left: float, top: float, parent: Card | None = None) -> float:
        card = self._node(row, left, top, self._width(row), folds=parent is not None or row.foldable)
        if row.kind == "pattern":
            return max(card.rect.bottom(), self._steps(card, top))
        x, y, cards = card.rect.right() + _WIRE, top, []
        width = max(map(self._width, row.children), default=0)
        for member in row.children:
            cards.append(node := self._node(member, x, y, width))
            self._wire(card.rect.right(), top, x, y)
            y = max(node.rect.bottom(), self._target(node)) + _GAP
        self.scene.backdrop += parts.ties(cards, x - 11)
        return max(card.rect.bottom(), y - _GAP)

    def _annotation(self, row: DiagramRow) -> str:
        kind = {"collection": "", "pattern": "action pattern"}.get(row.kind, row.kind)
        limit = "" if row.kind == "collection" else row.limit
        usage = "" if row.usage == "used once" else row.usage
        return " · ".join(filter(None, [limit, usage, kind if self._printed else ""]))

    def _prefix_width(self, row: DiagramRow) -> float:
        if row.kind in ("competence", "pattern"):
            return parts.FOLD_ROOM + parts.badge_width(row.kind)
        return width_of(row.rank, "small") + 7 if row.rank else 0

    def _width(self, row: DiagramRow) -> float:
        name = self._prefix_width(row) + parts.name_width(row, _face(row))
        tag = parts.tag_width(_tag(row)) + 8 if _tag(row) else 0
        room = 0 if row.kind == "pattern" else row.room
        first = name + tag + width_of(self._annotation(row), "small") + room
        kind = width_of(row.limit, "small") if row.kind == "collection" else 0
        return max(first, kind, _clause_places(row)[1]) + 2 * _PADDING

    def _node(self, row: DiagramRow, left: float, top: float, width: float, *, folds: bool = False) -> Card:
        places, _ = _clause_places(row)
        lines = (places[-1][1] if places else 0) + (row.kind == "collection")
        card = self.scene.add(row, QRectF(left, top, width, _NODE + lines * _LINE))
        card.fill = partial(self._draw_node, places=places, folds=folds)
        self.scene.width = max(self.scene.width, left + width + _MARGIN)
        return card

    def _draw_node(self, card: Card, places: list[tuple[float, int]], folds: bool) -> None:
        row, rect = card.row, card.rect
        left, top = rect.left(), rect.top()
        self._frame(card, rect, row.kind)
        x, y = left + _PADDING, top + 2 + _LINE / 2
        if folds:
            parts.add_hotspot(card, "fold", left, x + self._prefix_width(row) - 3, y)
            x = parts.fold(card, x - 2, y, is_open=None if row.foldable else True) + 2
        if row.kind in ("competence", "pattern"):
            x = parts.badge(card, x, y, row.kind)
        elif row.rank:
            x = parts.text(card, x, y, row.rank, "small", "soft") + 7
        after_name = parts.name(card, x, y, _face(row))
        x = rect.right() - _PADDING - width_of(self._annotation(row), "small")
        parts.text(card, x, y, self._annotation(row), "small", "soft")
        if row.kind != "collection":
            parts.add_hotspot(card, "uses" if row.usage else "limit", x - 4 - row.room, rect.right(), y)
            parts.tag(card, after_name, y, _tag(row), "once" if row.once else "file")
        else:
            y += _LINE
            parts.text(card, left + _PADDING, y, row.limit, "small", "soft")
        self._clauses(card, places, y + _LINE)
        if row.target and not row.children:
            self._draw_target(card, row.target)
        elif row.target and row.target.arguments:
            start, y = rect.right() + _STUB + 4, top + _NODE / 2
            parts.add_hotspot(card, "target", start, parts.code(card, start, y, row.target.arguments), y)

    def _frame(self, card: Card, rect: QRectF, kind: str) -> None:
        radius = 0 if self._printed and kind in ("drive", "element") else 6
        card.shapes.append(
            Box(rect, "borrowed" if card.row.file else "card", "border", radius, dashed=card.row.muted)
        )
        if not self._printed:
            card.shapes.append(parts.stripe(rect, kind))

    def _clauses(self, card: Card, places: list[tuple[float, int]], y: float) -> None:
        left, rect = card.rect.left() + _PADDING, card.rect
        if card.row.kind != "pattern":
            area = QRectF(left - 3, y - _LINE / 2, rect.width() - _PADDING, rect.bottom() - y + _LINE / 2)
            card.spots.append(Hotspot("trigger", area))
        if not places:
            parts.text(card, left, y, _clause_prefix(card.row), "small", "soft")
        for index, (clause, (x, line)) in enumerate(zip(card.row.clauses, places, strict=True)):
            middle = y + line * _LINE
            word = _lead(card.row, index)
            start = parts.text(card, left + x, middle, word, "small", "soft") + (6 if word else 0)
            clauses.chip(card, start, middle, clause, height=_LINE)

    def _target(self, card: Card) -> float:
        row, rect = card.row, card.rect
        assert row.target
        start, top = rect.right(), rect.top()
        if row.children and row.target.arguments:
            # The open definition shows its parameters, so what this call gives them is written in the wire.
            self._wire(start, top, start + _STUB, top, arrow=False)
            start += _STUB + width_of(row.target.arguments, "code") + 7
        x = start + _WIRE - 8
        self._wire(start, top, x, top)
        if row.children:
            return self.heading(row.children[0], x, top, card)
        end = x + parts.target_width(row.target) + 20
        if row.room and row.foldable:
            card.inside = QRectF(end + 8, top, _TRAIL, _NODE)
            end = card.inside.right()
        self.scene.width = max(self.scene.width, end + _MARGIN)
        return top + _NODE

    def _draw_target(self, card: Card, target: Target) -> None:
        x, top = card.rect.right() + _WIRE - 8, card.rect.top()
        if target.definition:
            self._frame(card, QRectF(x, top + 5, parts.target_width(target) + 20, _NODE - 10), target.kind)
            x += 9
        parts.target(card, x, top + _NODE / 2, outlined=self._printed)

    def _steps(self, pattern: Card, top: float) -> float:
        cards, x = [], pattern.rect.right()
        for step in pattern.row.children:
            self._wire(x, top, x + 16, top, arrow=False)
            rect = QRectF(x + 10, top + _NODE / 2 - 11, clauses.step_width(step), 22)
            cards.append(card := self.scene.add(step, rect))
            clauses.step(card, outlined=self._printed)
            x = rect.right()
        if pattern.row.room:
            pattern.inside = QRectF(x + 8, top, _TRAIL, _NODE)
            x = pattern.inside.right()
        self.scene.width = max(self.scene.width, x + _MARGIN)
        bottom = top + _NODE
        # From the right, so that no connector crosses what an earlier step has open.
        for card in reversed(cards):
            if card.row.children:
                stem, y = card.rect.left() + 18, bottom + _GAP
                self.scene.backdrop.append(Line(((stem, card.rect.bottom()), (stem, y + _NODE / 2))))
                self._wire(stem, y, stem + 18, y)
                bottom = self.heading(card.row.children[0], stem + 18, y, card)
        return bottom

    def _wire(self, left: float, from_top: float, right: float, to_top: float, *, arrow: bool = True) -> None:
        start, end, bend = from_top + _NODE / 2 + 0.5, to_top + _NODE / 2 + 0.5, round(left) + 14.5
        middle = ((bend, start), (bend, end)) if start != end else ()
        self.scene.backdrop.append(Line(((left, start), *middle, (right - 1, end)), "wire", 1))
        if arrow:
            head = (right - 6, end - 3), (right, end), (right - 6, end + 3)
            self.scene.backdrop.append(Polygon(head, "wire"))
