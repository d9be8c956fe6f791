"""The foot of the debugger: the playhead's controls, over the timeline and its drawers."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedWidget, QTabBar, QToolButton, QWidget

from abode.debugger.panels.bottom_panels import (
    Breakpoints,
    Console,
    NameField,
    Runs,
    names_of,
    outcome_of,
    unknown,
)
from abode.debugger.timeline.view import Timeline
from abode.document.view_state import ViewState
from abode.style import widgets
from posh_arena.live.playback import SPEEDS, Playback
from posh_arena.timefmt import format_moment, format_time

_SIGNS = {"earlier": "◀◀", "back": "❙◀", "pause": "▶", "forward": "▶❙", "later": "▶▶"}


def tool(action: QAction, text: str) -> QToolButton:
    """A button for a menu's action, with words of its own."""
    tip = f"{action.iconText()}  ({action.shortcut().toString()})"
    made = widgets.button(text, action.trigger, flat=True, tip=tip)
    return widgets.set_properties(made, focusPolicy=Qt.FocusPolicy.NoFocus, accessibleName=action.iconText())


class Transport(QWidget):
    changed = Signal()
    said = Signal(str)

    def __init__(
        self, session: ViewState, playback: Playback, player: int, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._session, self._playback, self.player = session, playback, player
        self.timeline, self.runs = Timeline(session, playback, player), Runs(playback, player)
        self.breakpoints, self.console = (
            Breakpoints(session, playback, player),
            Console(session, playback, player),
        )
        self.tabs = widgets.set_properties(QTabBar(), objectName="findings", drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setUsesScrollButtons(False)
        self._drawers = QStackedWidget()
        for drawer in self.timeline, self.breakpoints, self.console, self.runs:
            self._drawers.addWidget(drawer)
        for title in "Timeline", "Breakpoints", "Console", "Runs":
            self.tabs.addTab(title)
        self.buttons = {name: tool(actions[name], sign) for name, sign in _SIGNS.items()}
        self.buttons["pause"].setFixedWidth(48)
        self.speed = widgets.set_properties(
            QComboBox(), accessibleName="Speed", focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.speed.addItems([f"{one:g}×" for one in SPEEDS])
        self.clock, self.state = widgets.label(name="clock"), widgets.label(name="hint")
        self.clock.setFixedWidth(76)
        self.clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.state.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.plot = NameField("Plot a sense", "Plot a sense", lambda: names_of(session, "sense"))
        self.plot.setFixedWidth(190)
        bar = QWidget()
        parts = *self.buttons.values(), self.speed, self.clock, self.state, self.plot
        layout = widgets.row(bar, self.tabs, *parts, margins=(8, 4), spacing=4)
        layout.insertSpacing(1, 16)
        layout.setStretchFactor(self.state, 1)
        widgets.column(widgets.panel(self), bar, self._drawers)
        self.tabs.currentChanged.connect(self._drawers.setCurrentIndex)
        self.speed.activated.connect(self._set_speed)
        self.plot.returnPressed.connect(self._plot)
        self.runs.picked.connect(self._show_run)
        self.breakpoints.changed.connect(self.changed)

    def open(self, drawer: QWidget) -> None:
        self.tabs.setCurrentIndex(self._drawers.indexOf(drawer))

    def follow(self) -> None:
        playback, run = self._playback, self._playback.run
        self.buttons["pause"].setText("❚❚" if playback.playing else "▶")
        self.speed.setCurrentIndex(SPEEDS.index(playback.speed))
        self.clock.setText(
            format_time(playback.seconds) if playback.playing else format_moment(playback.tick_seconds)
        )
        parts = [playback.session.waiting]
        if run and not parts[0]:
            parts = ["live" if playback.is_live else f"of {format_time(run.recording.seconds)}"]
            parts.append(outcome_of(run, self.player))
            parts.append(run.recording.result.reason if run.recording.result else "")
            parts.append(run.title if len(playback.session.runs) > 1 else "")
            parts.append(f"● paused, as {playback.hit.breakpoint}" if playback.hit else "")
        self.state.setText(" · ".join(filter(None, parts)))
        self.timeline.follow()

    def refill(self) -> None:
        for drawer in self.timeline, self.breakpoints, self.console, self.runs:
            drawer.refill()
        for button in self.buttons.values():
            button.setEnabled(self._playback.run is not None)
        counts = {
            1: ("Breakpoints", len(self._playback.breakpoints)),
            3: ("Runs", len(self._playback.session.runs)),
        }
        for index, (title, count) in counts.items():
            if self.tabs.tabText(index) != (text := f"{title}  {count}" if count else title):
                self.tabs.setTabText(index, text)

    def _set_speed(self, index: int) -> None:
        self._playback.speed = SPEEDS[index]

    def _show_run(self, row: int) -> None:
        self._playback.show(self._playback.session.runs[row])
        self.changed.emit()

    def _plot(self) -> None:
        name = self.plot.text().strip()
        if refusal := unknown(name, "sense", names_of(self._session, "sense")):
            self.said.emit(refusal)
            return
        self.plot.clear()
        self.open(self.timeline)
        if (self.player, name) not in self._playback.plotted:
            self.timeline.pin(name)
