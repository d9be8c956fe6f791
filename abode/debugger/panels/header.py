"""The bar above the plan in Debug mode, and the notice that goes with it."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.model.tick_state import TickState
from abode.diagram.index import file_title
from abode.panels.bars import Notice
from abode.style import widgets

_SWITCHES = {"heat": "Shade", "take_over": "Take over", "opponent": "Opponent's plan"}


class TickHeader(QWidget):
    """Shows the path of the tick, and lists the units in a world where each runs its own copy of the plan.

    `notice` reports errors in the plan or the match. The page places it.
    """

    unit_chosen = Signal(int)
    console_requested = Signal()
    error_dismissed = Signal()

    def __init__(self, target: DebugTarget, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._target = target
        self._units: list[int] = []
        self.notice = Notice()
        self.unit = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        tip = "Each unit runs its own copy of the plan. Choose one here, or click it on the map."
        widgets.set_properties(self.unit, accessibleName="Unit", toolTip=tip, visible=False)
        self.unit.activated.connect(lambda at: self.unit_chosen.emit(self._units[at]))
        self.trail = widgets.ElidedLabel()
        self.edited = widgets.label(name="pending")
        self.switches = {
            name: widgets.set_properties(
                widgets.action_button(actions[name], text), checkable=name != "opponent"
            )
            for name, text in _SWITCHES.items()
        }
        self.tools, line, self.options_row = QWidget(), QWidget(minimumHeight=30), QWidget()
        widgets.row(self.tools, *self.switches.values(), spacing=0)
        layout = widgets.row(line, self.unit, self.trail, self.edited, self.tools)
        layout.setContentsMargins(18, 1, 4, 2)
        layout.setStretchFactor(self.trail, 1)
        self.options_slot = widgets.row(self.options_row, margins=(18, 4))  # while the map has its own window
        widgets.column(widgets.panel(self, "bar"), self.options_row, line)

    def refresh(self, *, heat: bool, taking_over: bool) -> None:
        """List the run's units, and update the switches."""
        run, player = self._target.run, self._target.player
        units = sorted({*run.agents[player], run.agent(player)}) if run and run.has_units(player) else []
        if units != self._units:
            self._units = units
            self.unit.clear()
            self.unit.addItems([f"Unit {one}" for one in units])
        if run and units and not self.unit.view().isVisible():
            self.unit.setCurrentIndex(units.index(run.agent(player)))
        self.unit.setVisible(bool(units))
        self.switches["heat"].setChecked(heat)
        self.switches["take_over"].setChecked(taking_over)
        self.switches["take_over"].setVisible(not self._target.is_own_loop)
        self.switches["opponent"].setVisible(bool(run and len(run.planned) > 1))

    def show_tick(self, tick: TickState | None) -> None:
        """Show a tick's path, whether the plan has been edited since the run, and any error."""
        target = self._target
        playback, run, errors = target.playback, target.run, target.errors
        absent = "is not in the match at this time" if self._units else "No match yet"
        absent = "The program has not ticked yet" if target.is_own_loop else absent
        self.trail.setText(f"This tick:  {tick.summary()}" if tick else absent)
        edited = run and run.last_plan(target.player) != target.plan_texts
        about, repeats = run and run.recording.header.own_loop, run and run.recording.header.deterministic
        advice = "resume (F7) to play it" if repeats else "start a new match (F5) to play it"
        if about:
            can_reload = about.reloads and playback.is_growing and target.page.file.modified
            advice = "save it to run it" if can_reload else "the program has another version"
        self.edited.setText(f"Edited: {advice}")
        self.edited.setVisible(bool(edited) and not (errors or playback.is_live or playback.session.starting))
        if run and errors:
            file = f" of {file_title(errors[0].used)}" if errors[0].used else ""
            where = f"Line {errors[0].line}{file}: {errors[0].message}."
            self.notice.set_message(f"The match keeps the last good plan. {where}")
        else:
            choices = ("Console", self.console_requested.emit), ("OK", self._dismiss_error)
            self.notice.set_message(playback.session.error.partition("\n")[0], *choices)

    def _dismiss_error(self) -> None:
        self._target.playback.session.clear_error()
        self.error_dismissed.emit()
