"""The panel beside the plan in Debug mode: the match options, the map and Why."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QToolButton, QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.panels.why import WhyPanel
from abode.mapview import MapView
from abode.mapview.model.interpolation import AnimatedEntity
from abode.style import widgets
from posh.world import NONE
from posh_arena.match.model import Order

_SWITCHES = {"heat": "Shade by firings", "take_over": "Take over", "opponent": "Opponent's plan"}


def action_button(action: QAction, text: str) -> QToolButton:
    """Return a button that triggers a menu's action, and has a label of its own."""
    keys = action.shortcut().toString()
    tip = f"{action.iconText()}  ({keys})" if keys else action.iconText()
    made = widgets.button(text, action.trigger, flat=True, tip=tip)
    return widgets.set_properties(made, focusPolicy=Qt.FocusPolicy.NoFocus, accessibleName=action.iconText())


class MatchPanel(QWidget):
    """Keeps the map at the playhead, and passes its orders and chosen units to the playback."""

    changed = Signal()  # the user chose another unit or another kind of sight
    opponent_requested = Signal()  # one of the opponent's units was clicked

    def __init__(self, target: DebugTarget, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._target = target
        self.map, self.why = MapView(), WhyPanel()
        self.switches = {
            name: widgets.set_properties(action_button(actions[name], text), checkable=name != "opponent")
            for name, text in _SWITCHES.items()
        }
        top, tools, below = QWidget(), QWidget(), QWidget()
        self._bars = top, tools
        self.options_slot = widgets.row(top, margins=(10, 4))
        widgets.row(tools, *self.switches.values(), None, spacing=2)
        widgets.column(below, tools, self.why, margins=(8, 4), spacing=2)
        split = QSplitter(Qt.Orientation.Vertical)
        widgets.fill_splitter(split, (self.map, 500, True), (below, 145, False))
        widgets.column(widgets.panel(self), top).addWidget(split, 1)
        self.map.setMinimumSize(240, 160)
        self.map.set_player(target.player)
        self.map.ordered.connect(lambda who, order: target.playback.intervene(Order(player=who, order=order)))
        self.map.selected.connect(self._on_entity_selected)
        self.map.sight_changed.connect(self.changed)

    def refresh(self, *, heat: bool) -> None:
        """Update the switches, and the part of Why that covers the whole match."""
        run = self._target.run
        self.why.analyse(run, self._target.player, self._target.selected_element)
        self.switches["heat"].setChecked(heat)
        self.switches["take_over"].setChecked(self.map.taking_over)
        self.switches["take_over"].setVisible(not self._target.is_own_loop)
        self.switches["opponent"].setVisible(bool(run and len(run.players) > 1))

    def follow_playhead(self) -> None:
        playback, player = self._target.playback, self._target.player
        run, seconds = playback.run, playback.seconds
        if run and self.map.sight == "blind" and self.map.player in run.players:
            read = run.tally(self.map.player).read.items()
            self.map.senses.show_values({name: last[1] for name, one in read if (last := one.at(seconds))})
        self.map.show_time(seconds)
        if run and run.has_units(player) and playback.session.chosen_unit(player) is None:
            self.show_unit(run.agent(player))

    def set_reviewing(self, reviewing: bool) -> None:
        """Leave out the match options and the switches, which Review mode has no room for."""
        for bar in self._bars:
            bar.setVisible(not reviewing)

    def show_unit(self, unit: int) -> None:
        """Show a unit's copy of the plan, and select the unit on the map."""
        self._target.playback.session.choose_unit(self._target.player, unit)
        self.changed.emit()
        self.map.select_entity(unit)

    def _on_entity_selected(self, entity: AnimatedEntity | None) -> None:
        run, owner = self._target.playback.run, entity.owner if entity else NONE
        if run and entity and owner != NONE and run.has_units(owner) and entity.id in run.agents[owner]:
            self._target.playback.session.choose_unit(owner, entity.id)
            self.changed.emit()
            if owner != self._target.player and not self.map.taking_over:
                self.opponent_requested.emit()
