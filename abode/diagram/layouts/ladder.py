"""The Logic perspective: a rung for each drive, in order of priority, with open definitions beneath."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF

from abode.diagram.index import file_title
from abode.diagram.layouts import clauses, parts
from abode.diagram.layouts.parts import CHIP_GAP, CHIP_HEIGHT, flow
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Box, Card, Hotspot, Label, Line, Scene
from abode.style.theme import Face, width_of

_MARGIN = 16
_RUNG = 28
_LINE = 24  # each further line of a trigger that wraps
_TRAIL = 15  # for the debugger to show what a folded row hides
_GAP = 4
_INDENT = 40
_PADDING = 12
_MIN_TRIGGER_WIDTH = 64  # for the word "always"
_AMPLE_TRIGGER_WIDTH = 450
_SPARE_GAUGE_ROOM = 50  # what a narrow rung can take from the debugger's room

# A wide rung is one line. A stacked one has its trigger beneath, and a narrow one its target too.
_Form = Literal["wide", "stacked", "narrow"]


class _Columns(NamedTuple):
    """The column widths that a list of rungs shares, so that their parts line up."""

    rank: float
    name: float
    limit: float
    target: float
    room: float  # the part of `limit` that is the debugger's

    @property
    def fixed(self) -> float:
        """The width of all but the trigger."""
        return self.rank + self.name + self.limit + self.target + _PADDING

    def narrowed(self, width: float) -> "_Columns":
        """The columns of a narrow rung's first line, which has no target, and less room for the debugger."""
        cut = min(max(self.fixed - self.target - width, 0), _SPARE_GAUGE_ROOM, self.room)
        return self._replace(target=0, limit=self.limit - cut, room=self.room - cut)


def _face(row: DiagramRow) -> Face:
    return "name" if row.kind == "drive" else "text"


def _limit_width(row: DiagramRow) -> float:
    period = width_of(row.limit, "small")
    return period + parts.tag_width("once") + (6 if period else 0) if row.once else period


def _columns(rows: Sequence[DiagramRow]) -> _Columns:
    room = rows[0].room if rows else 0
    return _Columns(
        rank=max([width_of("00", "small"), *(width_of(row.rank, "small") for row in rows)]) + 20,
        name=max((parts.name_width(row, _face(row)) for row in rows), default=0) + 6,
        limit=max([28, *map(_limit_width, rows)]) + 20 + room,
        target=max((parts.target_width(row.target) for row in rows if row.target), default=0),
        room=room,
    )


def _add_label(row: DiagramRow) -> str:
    return {"collection": "+ Add drive", "competence": "+ element", "pattern": "+ step"}[row.kind]


def _goal_prefix(row: DiagramRow) -> str:
    """The words between a heading's name and its goal."""
    return " · ".join(filter(None, [row.limit, "until" if row.clauses else "no goal"]))


def _corner_width(row: DiagramRow) -> float:
    """The width of a definition's add button, or of the name of its file, which takes that place."""
    return (
        parts.tag_width(f"from {file_title(row.file)}") if row.file else parts.button_width(_add_label(row))
    )


def _goal_width(row: DiagramRow) -> float:
    """The width of the words before a heading's goal."""
    return 0 if row.kind == "pattern" else width_of(_goal_prefix(row), "small") + 8


def _heading_width(row: DiagramRow) -> float:
    """The width of a heading without its goal or steps."""
    if row.kind == "collection":
        return parts.name_width(row, "title") + 4
    fold = parts.FOLD_ROOM if row.foldable else 0
    start = fold + parts.badge_width(row.kind) + parts.name_width(row, "name")
    return 4 * _PADDING + start + width_of(row.usage, "small") + _corner_width(row)


def _width_needed(row: DiagramRow, *, whole: bool) -> float:
    """The width of a heading and all beneath it: with `whole` triggers on one line, or the least."""

    def span(widths: list[float]) -> float:
        return sum(widths) + CHIP_GAP * len(widths) if whole else max(widths, default=0)

    opened = (one for child in row.children for one in child.children)
    inner = max((_width_needed(one, whole=whole) + _INDENT + 6 for one in opened), default=0)
    if row.kind == "pattern":
        rest, rungs = span([clauses.step_width(step) for step in row.children]), 0.0
    else:
        goal, *triggers = (span(list(map(clauses.chip_width, one.clauses))) for one in (row, *row.children))
        columns, trigger = _columns(row.children), max([_MIN_TRIGGER_WIDTH, *triggers])
        targets = (parts.target_width(one.target, tagged=False) for one in row.children if one.target)
        narrow = max(columns.narrowed(0).fixed, columns.rank + max([trigger, *targets]) + _PADDING)
        rest, rungs = _goal_width(row) + goal, columns.fixed + trigger if whole else narrow
    heading = _heading_width(row) + rest if whole else max(_heading_width(row), rest + 2 * _PADDING)
    return max(inner, heading, rungs)


def _form_of(rows: Sequence[DiagramRow], columns: _Columns, width: float) -> _Form:
    """The form in which some rungs fit a width. Triggers are also stacked if they then take fewer lines."""
    beside, beneath = width - columns.fixed, width - columns.rank - _PADDING
    if beside + 0.01 < _MIN_TRIGGER_WIDTH * any(not row.clauses for row in rows):
        return "narrow"
    triggers = [[clauses.chip_width(clause) for clause in row.clauses] for row in rows if row.clauses]
    if any(max(chips) > beside + 0.01 for chips in triggers):
        return "stacked"

    def wraps(room: float) -> int:
        return sum(flow(chips, room, CHIP_GAP)[-1][1] for chips in triggers)

    is_shorter = beside < _AMPLE_TRIGGER_WIDTH and len(triggers) + wraps(beneath) <= wraps(beside)
    return "stacked" if is_shorter else "wide"


def lay_out_ladder(roots: Sequence[DiagramRow], width: float | None, *, buttons: bool) -> Scene:
    """Lay out a ladder to fill `width`, or exceed it rather than cut a name. With None, nothing wraps."""
    needed = max((_width_needed(root, whole=width is None) for root in roots), default=0) + 2 * _MARGIN
    ladder = _Ladder(buttons)
    scene, y = ladder.scene, 8.0
    scene.width = max(needed, width or 0)
    for index, root in enumerate(roots):
        if root.kind == "collection":
            y = ladder.collection(root, _MARGIN, y, scene.width - _MARGIN)
            continue
        if index and roots[index - 1].kind == "collection":
            scene.backdrop.append(Label(_MARGIN, y + 22, "Not used by any drive", "name", "soft"))
            y += 32
        y = ladder.definition(root, _MARGIN, y + 6, scene.width - _MARGIN)
    scene.height = y + _MARGIN
    return scene


def _make_room(card: Card, room: float) -> list[tuple[float, int]]:
    """Let a card grow to hold its trigger or goal, and say where each clause goes."""
    chips = card.row.clauses
    places = flow([clauses.chip_width(one) for one in chips], room, CHIP_GAP, [one.depth for one in chips])
    if places and places[-1][1]:
        card.rect.setHeight(card.rect.height() + _LINE * places[-1][1])
    return places


def _start_line(card: Card) -> tuple[float, float]:
    """Give a heading a second line, and return its left and right ends."""
    card.rect.setHeight(card.rect.height() + _LINE)
    return card.rect.left() + _PADDING, card.rect.right() - _PADDING


def _draw_chips(card: Card, left: float, right: float, y: float, places: list[tuple[float, int]]) -> None:
    area = QRectF(left - 3, y - CHIP_HEIGHT / 2, right - left, card.rect.bottom() - y + CHIP_HEIGHT / 2 - 4)
    card.spots.insert(0, Hotspot("trigger", area))
    for clause, (offset, line) in zip(card.row.clauses, places, strict=True):
        clauses.chip(card, left + offset, y + line * _LINE, clause)


def _draw_rung(card: Card, columns: _Columns, places: list[tuple[float, int]], form: _Form) -> None:
    row, rect = card.row, card.rect
    x, y = rect.left() + columns.rank, rect.top() + _RUNG / 2
    does = rect.right() - _PADDING - columns.target
    if row.kind == "drive":
        card.shapes.extend([Box(rect, "card", "border", 5, dashed=row.muted), parts.stripe(rect, "drive")])
    else:
        top = rect.top() + 0.5
        card.shapes.append(Line(((rect.left() + 4, top), (rect.right() - 1, top)), "rule", 1))
    parts.text(card, x - 7 - width_of(row.rank, "small"), y, row.rank, "small", "soft")
    parts.name(card, x, y, _face(row))
    if form != "wide" and row.clauses:
        _draw_chips(card, x, rect.right() - _PADDING, y + _LINE, places)
    else:
        start = x + (parts.name_width(row, _face(row)) if form == "narrow" else columns.name)
        _draw_chips(card, start, does - columns.limit, y, places)
        if not row.clauses and start + _MIN_TRIGGER_WIDTH <= does - columns.limit + 0.01:
            parts.text(card, start + 8, y, "always", "small", "soft")
    parts.text(card, does - 12 - width_of(row.limit, "small"), y, row.limit, "small", "soft")
    parts.add_hotspot(card, "limit", does - columns.limit + 4, does - 6, y)
    if row.once:
        parts.tag(card, does - 12 - _limit_width(row), y, "once", "once")
    if form == "narrow":
        does, y = x, rect.bottom() - _RUNG / 2
    parts.target(card, does, y, tagged=form != "narrow")


class _Ladder:
    """Builds a ladder's scene. Each method lays out one thing from `top`, and returns its bottom."""

    def __init__(self, buttons: bool) -> None:
        self.scene = Scene()
        self._buttons = buttons

    def collection(self, row: DiagramRow, left: float, top: float, right: float) -> float:
        card = self.scene.add(row, QRectF(left, top, right - left, _RUNG))
        y = top + _RUNG / 2
        self._goal(card, parts.name(card, left + 4, y, "title"), right)
        bottom = self._rungs(row.children, left, card.rect.bottom() + _GAP, right)
        if not self._buttons:
            return bottom
        end = parts.button(card, left, bottom + 14, _add_label(row))
        if not row.children:
            hint = "A drive says what to do, and when. The highest one that is ready acts."
            self.scene.backdrop.append(Label(end + 10, bottom + 14, hint, "small", "soft"))
        self.scene.footer = card
        return bottom + _RUNG

    def definition(self, row: DiagramRow, left: float, top: float, right: float) -> float:
        frame = QRectF(left, top, right - left, 0)  # it grows once its contents are known
        self.scene.backdrop.append(
            Box(frame, "borrowed" if row.file else "card", "border", 6, dashed=row.muted)
        )
        card = self.scene.add(row, QRectF(left, top, right - left, _RUNG + 2))
        y = top + _RUNG / 2 + 1
        x = parts.fold(card, left + 10, y) if row.foldable else left + _PADDING
        x = parts.badge(card, x, y, row.kind)
        if row.foldable:
            parts.add_hotspot(card, "fold", left, x - 3, y)
        x = parts.name(card, x, y, "name")
        end = right - _PADDING - width_of(row.usage, "small")
        parts.add_hotspot(card, "uses", end - 3, parts.text(card, end, y, row.usage, "small", "soft") + 3, y)
        end -= _corner_width(row) + _PADDING
        if row.file:
            parts.tag(card, end, y, f"from {file_title(row.file)}", "file")
        if row.kind == "pattern":
            bottom = self._steps(card, x, end - _PADDING, right)
        else:
            self._goal(card, x, end - _PADDING)
            bottom = self._rungs(row.children, left, card.rect.bottom(), right)
            if self._buttons and not (row.muted or row.file):
                parts.button(card, end, y, _add_label(row))
        frame.setBottom(bottom)
        self.scene.backdrop.append(parts.stripe(frame, row.kind))
        return bottom

    def _goal(self, card: Card, x: float, right: float) -> None:
        y, widths = card.rect.center().y(), [clauses.chip_width(one) for one in card.row.clauses]
        if x + _goal_width(card.row) + max(widths, default=0) > right + 0.01:
            (x, right), y = _start_line(card), y + _LINE
        start = parts.text(card, x, y, _goal_prefix(card.row), "small", "soft") + 8
        parts.add_hotspot(card, "trigger", x + width_of(card.row.limit, "small"), start, y)
        _draw_chips(card, start, right, y, _make_room(card, right - start))

    def _steps(self, card: Card, left: float, end: float, right: float) -> float:
        steps, y = card.row.children, card.rect.center().y()
        widths = [clauses.step_width(step) for step in steps]
        if is_below := left + max(widths, default=0) > end + 0.01:
            button_at, (left, end), y = (end + _PADDING, y), _start_line(card), y + _LINE
        x = left
        for step, width, (offset, line) in zip(steps, widths, flow(widths, end - left, -2), strict=True):
            rect = QRectF(left + offset, y + line * _LINE - CHIP_HEIGHT / 2, width, CHIP_HEIGHT)
            clauses.step(self.scene.add(step, rect))
            card.rect.setBottom(rect.bottom() + 5)
            x = rect.right() + 8
        if self._buttons and not (card.row.muted or card.row.file):
            x, y = button_at if is_below else (x, card.rect.bottom() - 15)
            parts.button(card, x, y, _add_label(card.row))
        if card.row.room:
            card.inside = QRectF(left, card.rect.bottom() - 2, right - _PADDING - left, _TRAIL)
            card.rect.setBottom(card.inside.bottom() + 3)
        bottom = card.rect.bottom()
        for step in steps:
            bottom = self._inside(step, card.rect.left(), card.rect.bottom(), bottom, right)
        return bottom

    def _rungs(self, rows: Sequence[DiagramRow], left: float, top: float, right: float) -> float:
        columns, cards = _columns(rows), []
        if (form := _form_of(rows, columns, right - left)) == "narrow":
            columns = columns.narrowed(right - left)
        for row in rows:
            rect = QRectF(left, top, right - left, _RUNG)
            cards.append(card := self._rung(row, columns, rect, form))
            top = self._inside(row, left, card.rect.bottom(), card.rect.bottom(), right)
            top += _GAP if row.kind == "drive" and not row.children else 0
        if cards:
            self.scene.backdrop += parts.ties(cards, left - 9 if rows[0].kind == "drive" else left + 8)
        return top

    def _rung(self, row: DiagramRow, columns: _Columns, rect: QRectF, form: _Form) -> Card:
        card = self.scene.add(row, rect)
        is_stacked = form != "wide" and bool(row.clauses)
        places = _make_room(card, rect.width() - (columns.rank + _PADDING if is_stacked else columns.fixed))
        rect.setHeight(rect.height() + _LINE * (is_stacked + (form == "narrow")))
        card.room = columns.room
        if row.room and row.target and row.foldable and not row.children:
            if form == "narrow":  # it follows the target
                left = columns.rank + parts.target_width(row.target, tagged=False) + 10
                inside = rect.adjusted(left, rect.height() - _RUNG, -_PADDING, 0)
                card.inside = inside if inside.width() >= _MIN_TRIGGER_WIDTH else None
            else:
                rect.setHeight(rect.height() + _TRAIL)
                card.inside = rect.adjusted(columns.rank, rect.height() - _TRAIL - 3, -_PADDING, -3)
        card.fill = partial(_draw_rung, columns=columns, places=places, form=form)
        return card

    def _inside(self, row: DiagramRow, left: float, parent_bottom: float, top: float, right: float) -> float:
        """Lay out the definition that a row has expanded, if any, joined to it by an elbow."""
        if not row.children:
            return top
        drive = row.kind == "drive"
        x, y = left + _INDENT, top + (_GAP if drive else 1)
        self.scene.backdrop.append(Line(((x - 16, parent_bottom), (x - 16, y + 15), (x, y + 15))))
        return self.definition(row.children[0], x, y, right - (0 if drive else 6)) + 6
