"""Shows the tick under the playhead on the plan's diagram, with its breakpoints and any fault."""

from bisect import bisect_right
from collections.abc import Iterator
from math import log1p

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from abode.debugger.model.target import DebugTarget
from abode.debugger.model.tick_state import FAILED, HELD, TickState, tick_state_at
from abode.diagram.chips import ClauseChip
from abode.diagram.debug_room import GAUGE_ROOM
from abode.diagram.index import owner_of
from abode.diagram.problems import offset_of
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Box, Card, Label, Polygon, Scene, Shape
from abode.style.theme import Face, width_of
from posh import parse_plan
from posh.plan.edits import Address, address_at, find_uses
from posh.plan.model import ActionPattern
from posh_arena.explain.outline import clause_text
from posh_arena.explain.results import TraceStep
from posh_arena.explain.sentences import value_text
from posh_arena.faults import Fault
from posh_arena.live.breakpoints import Breakpoint
from posh_arena.timefmt import format_time

_GLOW_SECONDS = 1.2  # of real time
_GUTTER = 30

Shapes = list[Shape]


def elided(text: str, face: Face, room: float) -> str:
    """Return the text, cut short with an ellipsis if it is wider than `room`."""
    if width_of(text, face) <= room:
        return text
    fits = bisect_right(range(len(text)), room, key=lambda end: width_of(f"{text[:end]}…", face))
    return f"{text[: max(fits - 1, 0)]}…"


class TickOverlay:
    """Restyles the diagram's cards to show a tick. With `heat`, rows are shaded by their firings."""

    def __init__(self, target: DebugTarget) -> None:
        self._target, self._playback = target, target.playback
        self.heat = False
        self.tick: TickState | None = None
        self._fault: Fault | None = None
        self._fault_addresses: list[Address] = []
        self._fired: dict[str, list[float]] = {}
        self._max_firings = 1

    def update(self) -> None:
        """Read the tick under the playhead."""
        self.tick, self._fired = None, {}
        if run := self._target.run:
            self.tick = tick_state_at(run, self._target.player, self._playback.seconds)
            self._fired = run.tally(self._target.player).fired
            self._max_firings = max([1, *map(len, self._fired.values())])

    def reveal_new_fault(self) -> None:
        """If the run has a new fault, show the unit that raised it and select the node that it came from."""
        run, player = self._target.run, self._target.player
        if not run or (fault := run.fault(player)) is self._fault:
            return
        self._fault = fault
        if fault and (unit := run.culprit(player)) is not None:
            self._playback.session.choose_unit(player, unit)
        found: list[Address | None] = []
        if fault and fault.primitive:
            plan = parse_plan(run.last_text(player))
            if fault.line and fault.column:
                found = [address_at(plan, offset_of(plan, fault.line, fault.column))]
            else:  # a worker that hung could only say which primitive it was in
                found = [use.address for use in find_uses(plan, fault.primitive) if not use.muted]
        self._fault_addresses = [owner_of(one) for one in found if one]
        for address in self._fault_addresses[:1]:
            self._target.view_state.reveal(address)

    def shapes(self, card: Card) -> Shapes:
        """Return the shapes to paint in place of a card's own."""
        row, shapes = card.row, list(card.shapes)
        name, reached = self._target.element_name(row), self._reached(row)
        if self.tick and not row.silenced:
            if row.kind == "step":
                return [*self._pattern_step(card, shapes, reached)]
            spots = [spot.rect for spot in card.spots if spot.part == "clause"]
            for clause, rect in zip(row.clauses, spots, strict=True):
                step = self.tick.clauses.get((name or row.name, self._clause_text(clause)))
                shapes = [*_clause_chip(shapes, rect, clause, step if reached else None)]
        if name and self.tick:
            # A drive's or a tree node's first shape is its background.
            under = int(isinstance(shapes[0], Box) and shapes[0].rect == card.rect)
            shapes[under:under] = self._glow(card, name, reached)
            shapes += [*self._status(card, name, reached), *self._folded_summary(card, name)]
        if name and Breakpoint("fires", name, self._target.player) in self._playback.breakpoints:
            rank = next((one for one in shapes if isinstance(one, Label) and one.text == row.rank), None)
            if rank:
                shapes.remove(rank)
                x = rank.x + width_of(rank.text, "small") - 9
                shapes.append(Box(QRectF(x, rank.y - 6, 12, 12), "error", None, 6))
        return shapes

    def above(self, scene: Scene) -> Iterator[Shape]:
        """Yield the shapes that mark the fault that stopped the match, on the nodes that it came from."""
        fault = self._fault if self._target.run else None
        for card in scene.cards.values() if fault and self._fault_addresses else ():
            if fault and card.row.item.address in self._fault_addresses:
                yield Box(card.rect.adjusted(-2, -2, 2, 2), None, "error", 6)
                # The words cover the next row, so they go once the user has dismissed the notice.
                message = fault.message if self._playback.session.error else "fault"
                words = elided(f"!  {message}", "name", scene.width - 60)
                width = width_of(words, "name") + 20
                tag = QRectF(max(card.rect.right() - width, 8), card.rect.bottom() + 1, width, 24)
                yield Box(tag, "error_tint", "error", 5)
                yield Label(tag.left() + 10, tag.center().y(), words, "name", "error")

    def _clause_text(self, clause: ClauseChip) -> str:
        return "" if clause.muted else clause_text(clause.node)

    def _reached(self, row: DiagramRow) -> bool:
        """Return whether all above a row fired. A shared competence is drawn under each of its callers."""
        above = row.parent
        while above and self.tick:
            if (name := self._target.element_name(above)) and not self.tick.fired(name):
                return False
            above = above.parent
        return True

    def _glow(self, card: Card, name: str, reached: bool) -> Shapes:
        assert self.tick
        times, now, rect = self._fired.get(name, []), self.tick.trace.seconds, card.rect
        glow: Shapes = []
        if self.heat:
            share = log1p(len(times)) / log1p(self._max_firings)
            bar = QRectF(rect.left(), rect.top(), rect.width() * share, rect.height())
            glow.append(Box(bar, "drive", None, 5, alpha=0.08 + 0.2 * share))
        elif before := bisect_right(times, now):
            speed = max(self._playback.speed, 2) if self._playback.playing else 2
            age = (now - times[before - 1]) / (_GLOW_SECONDS * speed)
            if age < 1 and (reached or age):
                glow.append(Box(rect, "good", None, 5, alpha=0.13 * (1 - age) ** 2))
        if reached and self.tick.fired(name):
            glow += [Box(rect.adjusted(-by, -by, by, by), None, "good", 5) for by in (0, 1)]
        return glow

    def _status(self, card: Card, name: str, reached: bool) -> Iterator[Shape]:
        assert self.tick
        if spot := card.spot("limit"):
            x, y, times = spot.rect.left() + 4, spot.rect.center().y(), self._fired.get(name, [])
            state = self.tick.state(name) if reached else "· not reached"
            fired = reached and self.tick.fired(name)
            yield Label(x, y, state, "name" if fired else "small", "good" if fired else "soft")
            count = len(times) if self.heat else bisect_right(times, self.tick.trace.seconds)
            words = f"{count}×" if count < 10_000 else f"{count // 1000}k×"
            right = x + GAUGE_ROOM - 10
            last, plate = self.tick.trace.steps[-1:], card.spot("target")
            if fired and plate and not card.row.foldable and last[0].kind == "acted":
                yield from _result_badge(plate.rect.right(), plate.rect.top() + 3, worked=bool(last[0].held))
            yield Label(right - width_of(words, "small"), y, words, "small", "ink" if count else "soft")

    def _folded_summary(self, card: Card, name: str) -> Iterator[Shape]:
        """Yield the line that says what a folded row did when it last fired."""
        run, times, room = self._playback.run, self._fired.get(name, []), card.inside
        assert run and self.tick
        if room is None:
            return
        words, ink = "↳ nothing yet", "wire"
        before = bisect_right(times, self.tick.trace.seconds)
        if before and (then := tick_state_at(run, self._target.player, times[before - 1])):
            when = "" if then is self.tick else f"{format_time(then.trace.seconds)}   "
            words, ink = f"↳ {when}{then.trail(name)}", "soft" if when else "good"
        yield Label(room.left(), room.center().y(), elided(words, "small", room.width()), "small", ink)

    def _pattern_step(self, card: Card, shapes: Shapes, reached: bool) -> Iterator[Shape]:
        row, step = card.row, None
        pattern = row.item.parent.node if row.item.parent else None
        if self.tick and reached and isinstance(pattern, ActionPattern):
            place = next((at for at, one in enumerate(pattern.steps) if one is row.item.node), -1)
            step = self.tick.steps.get((pattern.name.text, place))
        if row.clauses:
            yield from _clause_chip(
                shapes, card.tests[0][1], row.clauses[0], step if step and step.clause else None
            )
            return
        for shape in shapes:
            lit = step and isinstance(shape, Polygon)
            yield Polygon(shape.points, "good_tint", "good") if lit and isinstance(shape, Polygon) else shape
        if step and step.held is not None:
            yield from _result_badge(*card.marker, worked=step.held)


class BreakpointGutter(QObject):
    """Sets or removes a breakpoint when a row's number is clicked in Debug mode."""

    toggled = Signal()

    def __init__(self, target: DebugTarget) -> None:
        super().__init__(target.page)
        self._target = target
        target.page.canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        page = self._target.page
        pressed = event.type() == QEvent.Type.MouseButtonPress and page.mode == "debug"
        if pressed and isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton:
            point = page.canvas.to_scene(event.position())
            card = page.canvas.scene.card_at(point)
            if card and card.row.rank and not card.spot_at(point) and point.x() < card.rect.left() + _GUTTER:
                page.view_state.select(card.row)
                self._target.toggle_breakpoint()
                self.toggled.emit()
                return True
        return False


def _result_badge(x: float, y: float, *, worked: bool) -> Iterator[Shape]:
    sign = HELD if worked else FAILED
    yield Box(QRectF(x - 7, y - 6, 14, 14), "good" if worked else "error", None, 7)
    yield Label(x - width_of(sign, "badge") / 2, y + 1, sign, "badge", "on_accent")


def _clause_chip(shapes: Shapes, rect: QRectF, clause: ClauseChip, step: TraceStep | None) -> Iterator[Shape]:
    """Restyle a clause: filled and ticked if it held, crossed if it failed, and dashed if unread."""
    drawn, radius = False, rect.height() / 2
    for shape in shapes:
        if isinstance(shape, Box) and shape.rect == rect and shape.fill == "chip":
            continue
        if not (isinstance(shape, Label) and rect.contains(QPointF(shape.x + 1, shape.y))):
            yield shape
            continue
        if not drawn:
            drawn, pad = True, 4 * (shape.x - rect.left() < 4)  # in a tree, a clause has no margin
            plate = rect.adjusted(-pad, 0, pad, 0)
            if step is None:
                yield Box(plate, None, "wire", radius, dashed=True)
                words = "unread" if clause.test else "?"
                yield Label(plate.right() - 8 - width_of(words, "small"), shape.y, words, "small", "wire")
            else:
                yield Box(plate, "good_tint" if step.held else "card", "card" if step.held else "ink", radius)
                end, ink = plate.right() - 16 + pad / 2, "good" if step.held else "ink"
                yield Label(end, shape.y, HELD if step.held else FAILED, "small", ink)
                if clause.test:
                    value = f"{step.value:.4g}" if isinstance(step.value, float) else value_text(step.value)
                    room = clause.room - 16
                    words = f"is {value}" if width_of(f"is {value}", "small") <= room else value
                    words = elided(words, "small", room)
                    yield Label(end - 4 - width_of(words, "small"), shape.y, words, "small", ink)
        yield shape if step and not step.held else shape._replace(ink="good" if step else "soft")
