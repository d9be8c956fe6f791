"""Shows the tick under the playhead on the plan's diagram, with its breakpoints and any fault."""

from bisect import bisect_right
from collections.abc import Iterator
from math import log1p

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from abode.debugger.model.row_subject import RowSubject
from abode.debugger.model.target import DebugTarget
from abode.debugger.model.tick_state import INKS, RowState, StepKey, TickState, tick_state_at
from abode.debugger.panels.chips import clause_chip, result_badge
from abode.diagram.index import owner_of
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Box, Card, Label, Polygon, Scene, Shape
from abode.style.theme import elided, width_of
from posh.plan.edits import Address
from posh.plan.structure import definitions_of
from posh.plan.traversal import calls_in, steps_in
from posh.timefmt import format_time
from posh_arena.explain.results import Progress
from posh_arena.explain.sentences import progress_text, stuck_now_text
from posh_arena.faults import Fault
from posh_arena.live.breakpoints import Breakpoint

_GLOW_SECONDS = 1.2  # of real time
_GUTTER = 30
_UNREACHED = RowState("· not reached")

Shapes = list[Shape]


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
        self._fault_addresses = self._addresses_of(fault) if fault else []
        for address in self._fault_addresses[:1]:
            self._target.view_state.reveal(address)

    def shapes(self, card: Card) -> Shapes:
        """Return the shapes to paint in place of a card's own."""
        row, shapes, subject = card.row, list(card.shapes), self._target.subject(card.row)
        name = subject.member.name if subject and subject.member else None
        if (tick := self.tick) and subject:
            drive, reached = self._drive_above(row, tick)
            in_this_tick = reached and (drive == tick.trace.drive or row.kind in ("collection", "drive"))
            for chip, rect in card.tests:
                branch = subject.branch(chip) if in_this_tick else None
                shapes = [
                    *clause_chip(shapes, rect, chip, tick.read(subject.key, branch) if branch else None)
                ]
            if name:
                state = (
                    tick.state(name) if reached and (in_this_tick or self._leads(drive, name)) else _UNREACHED
                )
                # A drive's or a tree node's first shape is its background.
                under = int(isinstance(shapes[0], Box) and shapes[0].rect == card.rect)
                shapes[under:under] = self._glow(card, name, state)
                shapes += [*self._status(card, name, state), *self._folded_summary(card, name, state)]
            elif isinstance(subject.key, tuple) and reached:
                shapes = [*self._pattern_step(card, shapes, drive, subject.key)]
            elif card.inside:
                shapes.append(self._pattern_line(card.inside, drive if reached else None, subject))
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

    def _addresses_of(self, fault: Fault) -> list[Address]:
        """Return the row of the call that raised, or all a primitive's rows if only its name is known."""
        index = self._target.view_state.index
        owners = (
            [*filter(None, [index.plan.collection]), *definitions_of(index.plan).values()]
            if index.plan
            else []
        )
        spans = [
            call.span
            for owner in owners
            for call in calls_in(steps_in(owner))
            if call.text == fault.primitive
        ]
        exact = [span for span in spans if (span.line, span.column) == (fault.line, fault.column)]
        found = (index.address_at(span.start, span.file) for span in exact or spans)
        return [owner_of(one) for one in found if one]

    def _drive_above(self, row: DiagramRow, tick: TickState) -> tuple[str, bool]:
        """Return the drive that a row is under, and whether that and each element on the way is active.

        A shared definition is drawn under each of its callers. One shown by itself is under the tick's drive.
        """
        drive, reached, above = tick.trace.drive or "", True, row.parent
        while above:
            if name := self._target.element_name(above):
                reached &= tick.is_active(name)
                drive = name if above.kind == "drive" else drive
            above = above.parent
        return drive, reached

    def _leads(self, drive: str, element: str) -> bool:
        """Return whether an element led to what a drive has under way, or to what was just halted."""
        assert self.tick
        progress, verdict = self.tick.progress.get(drive), self.tick.verdicts.get(element)
        return element in progress.through if progress else bool(verdict and verdict.result == "halted")

    def _glow(self, card: Card, name: str, state: RowState) -> Shapes:
        assert self.tick
        times, now, rect = self._fired.get(name, []), self._playback.tick_seconds, card.rect
        glow: Shapes = []
        if self.heat:
            share = log1p(len(times)) / log1p(self._max_firings)
            bar = QRectF(rect.left(), rect.top(), rect.width() * share, rect.height())
            glow.append(Box(bar, "drive", None, 5, alpha=0.08 + 0.2 * share))
        elif state.result:
            glow.append(Box(rect, INKS[state.result], None, 5, alpha=0.11))
        elif then := self._last_firing(name):
            speed = max(self._playback.speed, 2) if self._playback.playing else 2
            if 0 < (age := (now - then.trace.seconds) / (_GLOW_SECONDS * speed)) < 1:
                glow.append(
                    Box(rect, INKS[then.trace.result or "succeeded"], None, 5, alpha=0.11 * (1 - age) ** 2)
                )
        if state.result:
            fires = self.tick.verdicts[name].cause.status in ("fired", "elsewhere")
            edges = (0, 1) if fires else (0,)
            glow += [
                Box(rect.adjusted(-by, -by, by, by), None, INKS[state.result], 5, not fires) for by in edges
            ]
        return glow

    def _last_firing(self, name: str) -> TickState | None:
        run, times = self._target.run, self._fired.get(name, [])
        before = bisect_right(times, self._playback.tick_seconds)
        return tick_state_at(run, self._target.player, times[before - 1]) if run and before else None

    def _status(self, card: Card, name: str, state: RowState) -> Iterator[Shape]:
        if spot := card.spot("limit"):
            x, y, times = spot.rect.left() + 4, spot.rect.center().y(), self._fired.get(name, [])
            count = len(times) if self.heat else bisect_right(times, self._playback.tick_seconds)
            words = f"{count}×" if count < 10_000 else f"{count // 1000}k×"
            left = x + card.room - 10 - width_of(words, "small")
            if state.result:
                yield Label(x, y, elided(state.words, "name", left - x - 4), "name", INKS[state.result])
            else:
                yield Label(x, y, elided(state.words, "small", left - x - 4), "small", "soft")
            if state.result and not card.row.foldable and (plate := card.spot("target")):
                yield from result_badge(plate.rect.right(), plate.rect.top() + 3, state.result)
            yield Label(left, y, words, "small", "ink" if count else "soft")

    def _folded_summary(self, card: Card, name: str, state: RowState) -> Iterator[Shape]:
        """Yield the line that says what a folded row has under way, or else what it last did."""
        assert self.tick
        if (room := card.inside) is None:
            return
        if state is not _UNREACHED and (progress := self.tick.progress_of(name)):
            yield self._progress_line(room, progress)
            return
        words, ink = "↳ nothing yet", "wire"
        if then := self._last_firing(name):
            when = "" if then is self.tick else f"{format_time(then.trace.seconds)}   "
            words, ink = (
                f"↳ {when}{then.trail(name)}",
                "soft" if when else INKS[then.trace.result or "succeeded"],
            )
        yield Label(room.left(), room.center().y(), elided(words, "small", room.width()), "small", ink)

    def _pattern_line(self, room: QRectF, drive: str | None, subject: RowSubject) -> Label:
        """Return the line under an open pattern that says which step it is on, or at which it failed."""
        assert self.tick
        trace, progress = self.tick.trace, self.tick.progress.get(drive or "")
        if progress and progress.pattern == subject.key:
            return self._progress_line(room, progress)
        words, ink = "" if progress or (drive and drive == trace.drive) else "↳ not under way", "wire"
        if trace.result == "failed" and drive == trace.drive and self.tick.last_pattern == subject.key:
            words, ink = f"↳ {stuck_now_text(trace)}, so it starts again", INKS["failed"]
        return Label(room.left(), room.center().y(), elided(words, "small", room.width()), "small", ink)

    def _progress_line(self, room: QRectF, progress: Progress) -> Label:
        assert self.tick
        words = elided(f"↳ {progress_text(progress, self.tick.trace.seconds)}", "small", room.width())
        ink = "soft" if progress.state == "next" else INKS[progress.state]
        return Label(room.left(), room.center().y(), words, "small", ink)

    def _pattern_step(self, card: Card, shapes: Shapes, drive: str, step: StepKey) -> Iterator[Shape]:
        assert self.tick
        if (result := self.tick.step_result(drive, step)) is None:
            yield from shapes
            return
        ink = INKS[result]
        for shape in shapes:
            yield Polygon(shape.points, f"{ink}_tint", ink) if isinstance(shape, Polygon) else shape
        if not card.tests:
            yield from result_badge(*card.marker, result)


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
