"""`Timeline`, which fills the tracks from a run and moves the playhead."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.timeline import tracks
from abode.debugger.timeline.lanes import LaneKey, LaneTrack
from abode.debugger.timeline.markers import markers_of
from abode.debugger.timeline.plots import PLOT_HEIGHT, PlotTrack, SensePlot
from abode.debugger.timeline.tracks import LANE_HEIGHT
from abode.diagram.chips import ClauseChip
from abode.style import widgets
from abode.style.theme import Theme
from posh_arena.explain.results import ClauseValue
from posh_arena.explain.sentences import needs_text
from posh_arena.live.run import Run
from posh_arena.recording.reader import TimedMark

MAX_PLOTS = 4
_MIN_SPAN_SECONDS = 2.0
_MAX_THRESHOLDS = 3
_MIN_LANES = 5  # which plots leave in view, by scrolling if they must


def _has_threshold(test: ClauseValue) -> bool:
    value = test.needs
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > 1e300:
        return False
    return value != 0 or test.predicate not in ("==", "!=")


def _scrolling(track: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(track)
    return widgets.set_properties(area, focusPolicy=Qt.FocusPolicy.NoFocus)


class Timeline(QWidget):
    """The tracks, with zooming and keys. Set `obstacle` to the sense that blocked the selection."""

    moved = Signal()
    room_wanted = Signal(int)  # a change in the height of the plots, in pixels

    def __init__(self, target: DebugTarget) -> None:
        super().__init__()
        self._target, self._playback = target, target.playback
        self.obstacle: str | None = None
        self.scale = tracks.TimeScale()
        self.axis = tracks.AxisTrack(self.scale, "Clock and events")
        self.lanes, self.plots = LaneTrack(self.scale, "Drives"), PlotTrack(self.scale, "Plots")
        self.key = LaneKey()  # which the transport places
        self._tracks = self.axis, self.lanes, self.plots
        self.origin, self.full_span, self._zoomed = 0.0, 60.0, False
        self._scroll, self._plot_scroll = _scrolling(self.lanes), _scrolling(self.plots)
        self._scroll.setMinimumHeight(2 * LANE_HEIGHT)
        self._scroll_soon = widgets.single_shot(self, 20, self._show_chosen_lane)
        widgets.set_properties(self, focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="Timeline")
        layout = widgets.column(self, self.axis, self._scroll)
        layout.addWidget(self._plot_scroll, 1000)  # it takes its greatest height before the lanes grow
        layout.setStretchFactor(self._scroll, 1)
        for track in self._tracks:
            track.scrubbed.connect(self._scrub)
            track.zoomed.connect(self._zoom)
        self.lanes.picked.connect(self._on_lane_clicked)
        self.plots.picked.connect(self._on_plot_clicked)

    def set_theme(self, theme: Theme) -> None:
        self.key.theme = theme
        self.key.update()
        for track in self._tracks:
            track.theme = theme
            track.redraw()

    def follow_playhead(self) -> None:
        """Move the playhead, and scroll if it has left the view."""
        scale = self.scale
        before, scale.playhead = scale.playhead, self._playback.seconds
        if scale.playhead != before and not 0 <= scale.playhead - scale.start <= scale.span:
            self._show_span(scale.playhead - scale.span / 5, scale.span)
            self.refresh()
        for track in self._tracks:
            for seconds in before, scale.playhead:
                x = round(min(max(scale.x(seconds), 0), track.width()))
                track.update(x - 3, 0, 6, track.height())

    def refresh(self) -> None:
        """Fill the tracks again from the run, the plan and the selection."""
        run = self._target.run
        self._fit(run)
        self._fill_lanes(run)
        self.axis.markers, self.axis.player = markers_of(run) if run else (), self._target.player
        self.axis.notes = self._notes(run) if run else ()
        self.axis.names = [one.name for one in run.recording.header.players] if run else ()
        self._fill_plots(list(self._plots(run)) if run else [])
        for track in self._tracks:
            track.redraw()

    def _fill_plots(self, plots: list[SensePlot]) -> None:
        # Only kept plots ask for room, or the panes would jump with each change of the selection.
        more = sum(one.pinned for one in plots) - sum(one.pinned for one in self.plots.plots)
        self.plots.plots = plots
        self.plots.setFixedHeight(PLOT_HEIGHT * len(plots))
        lanes = LANE_HEIGHT * min(len(self.lanes.names), _MIN_LANES)
        fitting = max((self.height() - self.axis.height() - lanes) // PLOT_HEIGHT, 1)
        self._plot_scroll.setMaximumHeight(PLOT_HEIGHT * min(len(plots), fitting))
        if more:
            self.room_wanted.emit(more * PLOT_HEIGHT)

    def _fill_lanes(self, run: Run | None) -> None:
        target, lanes = self._target, self.lanes
        drives = [row for row in target.view_state.rows.values() if row.kind == "drive"]
        chosen = target.element_name(target.view_state.row)
        names = list(dict.fromkeys(filter(None, [*map(target.element_name, drives), chosen])))
        lanes.names, lanes.lanes = names, run.tally(target.player).lanes() if run else {}
        lanes.fired_earlier = run.earlier.tally(target.player).fired if run and run.earlier else None
        lanes.setMinimumHeight(LANE_HEIGHT * len(names))
        if chosen and chosen != lanes.chosen:
            self._scroll_soon.start()  # once the plots have taken their room
        lanes.chosen = chosen

    def _show_chosen_lane(self) -> None:
        if self.lanes.chosen in self.lanes.names:
            middle = int((self.lanes.names.index(self.lanes.chosen) + 0.5) * LANE_HEIGHT)
            self._scroll.ensureVisible(0, middle, 0, LANE_HEIGHT)

    def _plots(self, run: Run) -> Iterator[SensePlot]:
        player, selected = self._target.player, self._selected_tests()
        pinned = [name for owner, name in self._playback.plotted if owner == player]
        for sense in dict.fromkeys(filter(None, [*pinned, self._key_sense(selected)])):
            earlier = run.earlier.series(player, sense) if run.earlier else None
            other = next((one.other for one in selected.values() if one.sense == sense and one.other), None)
            against = (other, run.series(player, other)) if other else None
            thresholds = [] if other else self._thresholds(sense, selected)
            yield SensePlot(sense, run.series(player, sense), earlier, thresholds, sense in pinned, against)

    def toggle_plot(self, sense: str) -> None:
        """Keep a sense's plot, or remove it. Beyond MAX_PLOTS, the oldest is removed."""
        self._playback.toggle_plotted(self._target.player, sense)
        for oldest in self._playback.plotted[:-MAX_PLOTS]:
            self._playback.toggle_plotted(*oldest)
        self.moved.emit()

    def seek(self, seconds: float) -> None:
        self._playback.seek(seconds)
        self.moved.emit()

    def go_to_time(self, seconds: float) -> None:
        """Go to a game time. Of several ticks there, go to one in which the selection fired, if it did."""
        run, name = self._target.run, self._target.selected_element
        moments = [run.times[step] for step in run.steps_at_once(seconds)] if run else []
        fired = {*run.tally(self._target.player).fired.get(name, ())} if run and name else set()
        self.seek(next((one for one in moments if one in fired and one >= seconds), seconds))

    def _selected_tests(self) -> dict[ClauseChip, ClauseValue]:
        """Return the test of each of the selected row's chips, with its arguments and constants filled in."""
        row = self._target.view_state.row
        subject = self._target.subject(row)
        return (
            {chip: one.value for chip in row.clauses if (one := subject.branch(chip))}
            if row and subject
            else {}
        )

    def _key_sense(self, selected: dict[ClauseChip, ClauseValue]) -> str | None:
        """Return the sense to plot unasked: the clicked clause's, the obstacle, or the first compared one."""
        address = self._target.view_state.address
        clicked = [one for chip, one in selected.items() if chip.address == address]
        clicked.sort(key=lambda one: one.predicate is None)
        compared = [one.sense for chip, one in selected.items() if chip.test]
        return next(filter(None, [*(one.sense for one in clicked), self.obstacle, *compared]), None)

    def _thresholds(self, sense: str, selected: dict[ClauseChip, ClauseValue]) -> list[tuple[float, str]]:
        """Return a sense's thresholds in the selection, or else its first few in the plan."""
        outline = self._target.outline
        owners = (outline.collection, *outline.competences.values()) if outline else ()
        everywhere = (branch.value for owner in owners for branch, _ in owner.branches.values())
        for tests in selected.values(), everywhere:
            clauses = [one for one in tests if one.sense == sense and _has_threshold(one)]
            if result := {float(one.needs or 0): f"needs {needs_text(one)}" for one in clauses}:
                return sorted(list(result.items())[:_MAX_THRESHOLDS])
        return []

    def _notes(self, run: Run) -> list[TimedMark]:
        player, agent = self._target.player, run.agent(self._target.player)
        return [one for one in run.recording.notes if one.player == player and one.agent == agent]

    def _fit(self, run: Run | None) -> None:
        """Fit the scale to the run. It grows in jumps, so that what has been drawn mostly stands still."""
        self.scale.edge = edge = run.end if run else 0.0
        self.scale.pixels = max(self.width() - tracks.NAMES_WIDTH - 16, 10)
        self.origin = origin = run.start if run else 0.0
        whole = max(edge - origin, 1.0) if run and run.over else 60.0
        while whole < edge - origin:
            whole *= 1.5
        self.full_span = max(whole, run.earlier.recording.seconds - origin if run and run.earlier else 0)
        self._show_span(self.scale.start, self.scale.span if self._zoomed else self.full_span)

    def _show_span(self, start: float, span: float) -> None:
        span = min(max(span, _MIN_SPAN_SECONDS), self.full_span)
        self.scale.start = min(max(start, self.origin), self.origin + self.full_span - span)
        self.scale.span, self._zoomed = span, span < self.full_span

    def _zoom(self, factor: float, about: float) -> None:
        factor = min(factor, self.scale.span / _MIN_SPAN_SECONDS)
        self._show_span(about - (about - self.scale.start) / factor, self.scale.span / factor)
        self.refresh()

    def _scrub(self, seconds: float) -> None:
        self.setFocus()
        self.seek(seconds)

    def _on_lane_clicked(self, line: int) -> None:
        wanted = self.lanes.names[line : line + 1]
        for row in self._target.view_state.rows.values():
            if self._target.element_name(row) in wanted:
                self._target.view_state.select(row)
                return

    def _on_plot_clicked(self, line: int) -> None:
        for plot in self.plots.plots[line : line + 1]:
            self.toggle_plot(plot.sense)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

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
