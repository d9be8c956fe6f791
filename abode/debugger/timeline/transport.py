"""`Transport`, the foot of the window in Debug mode."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar, QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.model.typed_calls import sentence_of, typed_call
from abode.debugger.panels import bottom_panels
from abode.debugger.panels.bottom_panels import NameField, outcome_of
from abode.debugger.panels.match_panel import action_button
from abode.debugger.review.curves import CurvesPanel
from abode.debugger.timeline.view import Timeline
from abode.style import widgets
from posh.timefmt import format_moment, format_time
from posh.world import SetupError
from posh_arena.live.playback import SPEEDS

_TABS = "Timeline", "Breakpoints", "Console", "Runs", "Curves"
_SIGNS = {"earlier": "◀◀", "back": "❙◀", "pause": "▶", "forward": "▶❙", "later": "▶▶"}


class Transport(QWidget):
    """The playback controls, over tabs for the timeline, breakpoints, console, runs and a review's curves."""

    changed = Signal()

    def __init__(self, target: DebugTarget, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._target, self._playback = target, target.playback
        self.timeline, self.runs = Timeline(target), bottom_panels.RunsPanel(target)
        self.breakpoints = bottom_panels.BreakpointsPanel(target)
        self.console = bottom_panels.ConsolePanel(target)
        self.curves = CurvesPanel()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        widgets.set_properties(self.tabs, focusPolicy=Qt.FocusPolicy.NoFocus, objectName="panel_tabs")
        self._panels = QStackedWidget()
        for panel in self.timeline, self.breakpoints, self.console, self.runs, self.curves:
            self._panels.addWidget(panel)
            self.tabs.addTab("")
        self.buttons = {name: action_button(actions[name], sign) for name, sign in _SIGNS.items()}
        self.buttons["pause"].setFixedWidth(48)
        self.speed = QComboBox()
        widgets.set_properties(self.speed, accessibleName="Speed", focusPolicy=Qt.FocusPolicy.NoFocus)
        self.speed.addItems([f"{one:g}×" for one in SPEEDS])
        self.clock, self.state = widgets.label(name="clock"), widgets.ElidedLabel("hint")
        self.clock.setFixedWidth(76)
        self.clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.plot = NameField("Plot a sense", "Plot a sense", lambda: target.primitive_names("sense"))
        self.plot.setFixedWidth(190)
        bar = QWidget()
        parts = *self.buttons.values(), self.speed, self.clock, self.state, self.timeline.key, self.plot
        layout = widgets.row(bar, self.tabs, *parts, margins=(8, 4), spacing=4)
        layout.insertSpacing(1, 16)
        layout.setStretchFactor(self.state, 1)
        widgets.column(widgets.panel(self), bar, self._panels)
        self.tabs.currentChanged.connect(self._panels.setCurrentIndex)
        self.tabs.currentChanged.connect(self._on_tab_changed)
        self.curves.time_chosen.connect(self.timeline.seek)
        self.speed.activated.connect(self._set_speed)
        self.plot.returnPressed.connect(self._plot)
        self.runs.picked.connect(self._show_run)
        self.breakpoints.changed.connect(self.changed)

    def open(self, panel: QWidget) -> None:
        """Show the tab of one of the panels."""
        self.tabs.setCurrentIndex(self._panels.indexOf(panel))

    def set_reviewing(self, reviewing: bool) -> None:
        """Add and open the tab of the curves, or take it away."""
        was_open = self._panels.currentWidget() is self.curves
        widgets.set_tab_visible(self.tabs, self._panels.indexOf(self.curves), reviewing)
        if reviewing or was_open:
            self.open(self.curves if reviewing else self.timeline)

    def follow_playhead(self) -> None:
        """Update what changes at every frame: the clock, the status and the playhead."""
        playback, run = self._playback, self._playback.run
        self.buttons["pause"].setText("❚❚" if playback.playing else "▶")
        self.speed.setCurrentIndex(SPEEDS.index(playback.speed))
        now = format_time(playback.seconds) if playback.playing else format_moment(playback.tick_seconds)
        self.clock.setText(now)
        parts = [playback.session.waiting]
        if run and not parts[0]:
            parts = [
                "live"
                if playback.is_live or playback.is_following
                else f"of {format_time(run.recording.seconds)}"
            ]
            if not playback.playing and len(steps := run.steps_at_once(playback.seconds)) > 1:
                place = run.step_at(playback.seconds) - steps[0] + 1
                parts.append(f"tick {place} of {len(steps)} at this time")
            parts.append(outcome_of(run, self._target.player))
            parts.append(run.recording.result.reason if run.recording.result else "")
            parts.append(run.title if len(playback.session.runs) > 1 else "")
            parts.append(f"● paused because {playback.hit.breakpoint}" if playback.hit else "")
        self.state.setText(" · ".join(filter(None, parts)))
        self.timeline.follow_playhead()

    def refresh(self) -> None:
        """Update the contents of every tab."""
        for panel in self.timeline, self.breakpoints, self.console, self.runs:
            panel.refresh()
        for button in self.buttons.values():
            button.setEnabled(self._playback.run is not None)
        counts = 0, len(self._playback.breakpoints), 0, len(self._playback.session.runs), 0
        for index, (title, count) in enumerate(zip(_TABS, counts, strict=True)):
            if self.tabs.tabText(index) != (text := f"{title}  {count}" if count else title):
                self.tabs.setTabText(index, text)

    def _on_tab_changed(self) -> None:
        for part in self.timeline.key, self.plot:  # which are of no use with the curves
            part.setVisible(self._panels.currentWidget() is not self.curves)

    def _set_speed(self, index: int) -> None:
        self._playback.speed = SPEEDS[index]

    def _show_run(self, row: int) -> None:
        self._playback.show(self._playback.session.runs[row])
        self.changed.emit()

    def _plot(self) -> None:
        try:
            name = typed_call(self._target, self.plot.text(), "sense")
        except SetupError as error:
            self._target.page.notified.emit(sentence_of(error))
            return
        self.plot.clear()
        self.open(self.timeline)
        if (self._target.player, name) not in self._playback.plotted:
            self.timeline.toggle_plot(name)
