"""`PlaybackBar`, the controls under the map."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QComboBox, QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.panels.bottom_panels import outcome_of
from abode.debugger.timeline.markers import EventMarker
from abode.debugger.timeline.tracks import AxisTrack, TimeScale
from abode.style import widgets
from posh.timefmt import format_moment, format_time
from posh_arena.live.playback import SPEEDS

_SIGNS = {"earlier": "◀◀", "back": "❙◀", "pause": "▶", "forward": "▶❙", "later": "▶▶"}
_EDGE_PX = 14


class PlaybackBar(QWidget):
    """The playback's buttons, speed and clock. `scrubber` stands in for the timeline when that is hidden."""

    speed_chosen = Signal(float)

    def __init__(self, target: DebugTarget, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._target, self._playback = target, target.playback
        self.scrubber = AxisTrack(TimeScale(left=_EDGE_PX), "Scrubber")
        self.scrubber.hide()
        self.buttons = {name: widgets.action_button(actions[name], sign) for name, sign in _SIGNS.items()}
        self.buttons["pause"].setFixedWidth(44)
        self.speed = QComboBox()
        widgets.set_properties(self.speed, accessibleName="Speed", focusPolicy=Qt.FocusPolicy.NoFocus)
        self.speed.addItems([f"{one:g}×" for one in SPEEDS])
        self.clock, self.state = widgets.label(name="clock"), widgets.ElidedLabel("hint")
        self.clock.setFixedWidth(70)
        self.clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        row = widgets.row(bar := QWidget(), *self.buttons.values(), self.speed, self.clock, spacing=2)
        row.setContentsMargins(4, 3, 8, 3)
        row.addSpacing(3)
        row.addWidget(self.state, 1)
        widgets.column(widgets.panel(self), self.scrubber, bar)
        self.speed.activated.connect(lambda index: self.speed_chosen.emit(SPEEDS[index]))

    def refresh(self, markers: Sequence[EventMarker], start: float, span: float) -> None:
        """Give the scrubber a run's events, and the stretch of time that it covers."""
        for button in self.buttons.values():
            button.setEnabled(self._playback.run is not None)
        scrubber = self.scrubber
        scrubber.markers, scrubber.player = markers, self._target.player
        scrubber.scale.start, scrubber.scale.span = start, span
        scrubber.redraw()

    def follow_playhead(self) -> None:
        """Update what changes at every frame: the clock, the status and the scrubber."""
        playback, run = self._playback, self._playback.run
        self.buttons["pause"].setText("❚❚" if playback.playing else "▶")
        self.speed.setCurrentIndex(SPEEDS.index(playback.speed))
        now = format_time(playback.seconds) if playback.playing else format_moment(playback.tick_seconds)
        self.clock.setText(now)
        parts = [playback.session.waiting]
        if run and not parts[0]:
            is_live = playback.is_live or playback.is_following
            parts = ["live" if is_live else f"of {format_time(run.recording.seconds)}"]
            parts.append(f"● paused because {playback.hit.breakpoint}" if playback.hit else "")
            if not playback.playing and len(steps := run.steps_at_once(playback.seconds)) > 1:
                place = run.step_at(playback.seconds) - steps[0] + 1
                parts.append(f"tick {place} of {len(steps)} at this time")
            parts.append(outcome_of(run, self._target.player))
            parts.append(run.title if len(playback.session.runs) > 1 else "")
            parts.append(run.recording.result.reason if run.recording.result else "")
        self.state.setText(" · ".join(filter(None, parts)))
        self.scrubber.scale.playhead = playback.seconds
        self.scrubber.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.scrubber.scale.pixels = max(self.width() - 2 * _EDGE_PX, 10)
        self.scrubber.redraw()
