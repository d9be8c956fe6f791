"""One timeline for the map, the plan and the values."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from abode.debugger.panels.tick_overlay import element_name
from abode.debugger.timeline.tracks import LANE, NAMES, PLOT, Axis, Lane, Lanes, Mark, Plot, Plots, Scale
from abode.document.view_state import ViewState
from abode.style import widgets
from abode.style.theme import Theme
from posh.plan.checks.value_ranges import conditions_in
from posh.plan.model import Condition
from posh_arena.explain.sentences import needs_text
from posh_arena.explain.tick_trace import clause_of
from posh_arena.live.playback import Playback
from posh_arena.live.run import Run
from posh_arena.live.session import describe

MAX_PLOTS = 4
_LEAST_SPAN = 2.0
_MAX_THRESHOLDS = 3


def _has_level(test: Condition) -> bool:
    value = test.value.value if test.value else None
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > 1e300:
        return False
    return value != 0 or test.symbol not in ("==", "!=")


class Timeline(QWidget):
    """`focus` is the sense that most explains the selection, which is plotted unasked."""

    moved = Signal()

    def __init__(self, session: ViewState, playback: Playback, player: int) -> None:
        super().__init__()
        self._session, self._playback, self.player = session, playback, player
        self.focus: str | None = None
        self.scale = Scale()
        self.axis = Axis(self.scale, "Clock and events")
        self.lanes, self.plots = Lanes(self.scale, "Drives"), Plots(self.scale, "Plots")
        self._strips = self.axis, self.lanes, self.plots
        self._whole, self._zoomed = 60.0, False
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(self.lanes)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setMinimumHeight(2 * LANE)
        self.axis.setFixedHeight(Axis.line_height)
        widgets.set_properties(self, focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="Timeline")
        widgets.column(self, self.axis, self._scroll, self.plots)
        for strip in self._strips:
            strip.scrubbed.connect(self._scrub)
            strip.zoomed.connect(self._zoom)
        self.lanes.picked.connect(self._select)
        self.plots.picked.connect(self._pin_line)

    def set_theme(self, theme: Theme) -> None:
        for strip in self._strips:
            strip.theme = theme
            strip.redraw()

    def follow(self) -> None:
        """Move the playhead alone."""
        scale = self.scale
        before, scale.playhead = scale.playhead, self._playback.seconds
        if not scale.start <= scale.playhead <= scale.end:
            self._show(scale.playhead - (scale.end - scale.start) / 5, scale.end - scale.start)
            self.refill()
        for strip in self._strips:
            for seconds in before, scale.playhead:
                x = round(min(max(scale.x(seconds), 0), strip.width()))
                strip.update(x - 3, 0, 6, strip.height())

    def refill(self) -> None:
        run, plan = self._playback.run, self._session.index.plan
        run = run if run and self.player in run.players else None
        earlier = run.earlier if run else None
        self._fit(run)
        drives = (
            element_name(self._session, row) for row in self._session.rows.values() if row.kind == "drive"
        )
        names, chosen = list(filter(None, drives)), element_name(self._session, self._session.row)
        names += [chosen] if chosen and chosen not in names else []
        now, then = (one.tally(self.player).fired if one else None for one in (run, earlier))
        self.lanes.lanes = [
            Lane(name, now.get(name, ()) if now else (), None if then is None else then.get(name, ()))
            for name in names
        ]
        self.lanes.setMinimumHeight(LANE * len(names))
        if chosen != self.lanes.chosen and chosen:
            self.lanes.resize(self.lanes.width(), max(self.lanes.height(), LANE * len(names)))
            self._scroll.ensureVisible(0, names.index(chosen) * LANE + LANE // 2, 0, LANE)
        self.lanes.chosen = chosen
        self.axis.marks = self._marks(run) if run else ()
        pinned = [name for player, name in self._playback.plotted if player == self.player]
        tests = list(conditions_in(plan)) if plan else []
        self.plots.plots = [
            Plot(
                sense,
                run.series(self.player, sense),
                earlier.series(self.player, sense) if earlier else None,
                self._thresholds(sense, tests),
                sense in pinned,
            )
            for sense in dict.fromkeys(filter(None, [*pinned, self.focus]))
            if run
        ]
        self.plots.setFixedHeight(PLOT * len(self.plots.plots))
        for strip in self._strips:
            strip.redraw()

    def pin(self, sense: str) -> None:
        """Keep a sense's plot, or let it go. One too many pushes out the oldest."""
        plotted, key = self._playback.plotted, (self.player, sense)
        plotted[:] = (
            [one for one in plotted if one != key] if key in plotted else [*plotted, key][-MAX_PLOTS:]
        )
        self.moved.emit()

    def _thresholds(self, sense: str, everywhere: list[Condition]) -> list[tuple[float, str]]:
        """The selection's, or else those of the first few clauses in the plan."""
        row = self._session.row
        own = [test for test, _ in self._session.index.tests_of(row.item)] if row else []
        for tests in own, everywhere:
            clauses = [clause_of(one) for one in tests if one.sense.text == sense and _has_level(one)]
            if found := {float(one.needs or 0): f"needs {needs_text(one)}" for one in clauses}:
                return sorted(list(found.items())[:_MAX_THRESHOLDS])
        return []

    def _marks(self, run: Run) -> list[Mark]:
        players = run.recording.header.players
        marks = [
            Mark(
                one.seconds,
                f"{players[one.player].name}: {one.text}",
                "ours" if one.player == self.player else "theirs",
                one.player,
            )
            for one in run.recording.events
            if one.player in run.players
        ]
        changes = run.recording.interventions
        return marks + [Mark(one.intervention.seconds, f"You {describe(one)}", "change") for one in changes]

    def _fit(self, run: Run | None) -> None:
        """The scale grows in jumps, so that what has been drawn mostly stands still."""
        self.scale.edge = edge = run.recording.seconds if run else 0.0
        self.scale.pixels = max(self.width() - NAMES - 16, 10)
        whole = max(edge, 1.0) if run and run.over else 60.0
        while whole < edge:
            whole *= 1.5
        self._whole = max(whole, run.earlier.recording.seconds if run and run.earlier else 0)
        self._show(self.scale.start, self.scale.end - self.scale.start if self._zoomed else self._whole)

    def _show(self, start: float, span: float) -> None:
        span = min(max(span, _LEAST_SPAN), self._whole)
        self.scale.start = min(max(start, 0), self._whole - span)
        self.scale.end, self._zoomed = self.scale.start + span, span < self._whole

    def _zoom(self, factor: float, about: float) -> None:
        self._show(about - (about - self.scale.start) / factor, (self.scale.end - self.scale.start) / factor)
        self.refill()

    def _scrub(self, seconds: float) -> None:
        self.setFocus()
        self._playback.seek(seconds)
        self.moved.emit()

    def _select(self, line: int) -> None:
        wanted = [lane.name for lane in self.lanes.lanes[line : line + 1]]
        for row in self._session.rows.values():
            if element_name(self._session, row) in wanted:
                self._session.select(row)
                return

    def _pin_line(self, line: int) -> None:
        for plot in self.plots.plots[line : line + 1]:
            self.pin(plot.sense)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        playback, key = self._playback, event.key()
        if key == Qt.Key.Key_Space:
            (playback.pause if playback.playing else playback.go)()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            playback.step(-1 if key == Qt.Key.Key_Left else 1)
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            playback.seek(playback.seconds + (-10 if key == Qt.Key.Key_PageUp else 10))
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            playback.seek(0 if key == Qt.Key.Key_Home else self.scale.edge)
        else:
            super().keyPressEvent(event)
        self.moved.emit()
