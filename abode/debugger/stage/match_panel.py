"""The panel beside the plan in Debug mode: the match options, the map and the playback's controls."""

from collections.abc import Mapping
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.stage.map_window import MapWindow
from abode.debugger.stage.playback_bar import PlaybackBar
from abode.mapview import MapView
from abode.mapview.model.interpolation import AnimatedEntity
from abode.style import widgets
from abode.style.keys import FocusedShortcuts
from posh.world import NONE
from posh_arena.match.model import Order

MapPlace = Literal["beside", "filling", "window"]  # beside the plan, filling the window, or in its own

_PLACE_BUTTONS = {"fill": "Fill", "map_window": "Window"}


class MatchPanel(QWidget):
    """Keeps the map at the playhead, and passes its orders and chosen units to the playback."""

    changed = Signal()  # the user chose another unit or another kind of sight
    window_closed = Signal()  # the user closed the map's own window
    opponent_requested = Signal()  # one of the opponent's units was clicked

    def __init__(self, target: DebugTarget, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._target = target
        self.place: MapPlace = "beside"
        self.map, self.bar = MapView(), PlaybackBar(target, actions)
        self._top, self._screen = QWidget(), QWidget()
        self.options_slot = widgets.row(self._top, margins=(10, 4))
        widgets.column(self._screen, self.map, self.bar).setStretchFactor(self.map, 1)
        self._layout = widgets.column(widgets.panel(self), self._top)
        self._layout.addWidget(self._screen, 1)
        self.map_window = MapWindow(target.page, actions.values())
        self.map_window.closed.connect(self.window_closed)
        for name, label in _PLACE_BUTTONS.items():
            tip = f"{actions[name].iconText()}  ({actions[name].shortcut().toString()})"
            self.map.view_bar.add(name, label, tip, actions[name].trigger, right=True)
            self.map.view_bar.buttons[name].setCheckable(True)
        pause = FocusedShortcuts(self.map.canvas)
        pause.add("Space", actions["pause"].trigger)
        self.map.setMinimumSize(240, 160)
        self.map.set_player(target.player)
        self.map.ordered.connect(lambda who, order: target.playback.intervene(Order(player=who, order=order)))
        self.map.selected.connect(self._on_entity_selected)
        self.map.sight_changed.connect(self.changed)

    def set_place(self, place: MapPlace, *, has_options: bool) -> None:
        """Put the map in this panel or in its own window. The page shows or hides the panel."""
        if (place == "window") != (self.place == "window"):
            (self.map_window.slot if place == "window" else self._layout).addWidget(self._screen, 1)
        self.place = place
        self._top.setVisible(has_options)
        self.bar.scrubber.setVisible(place != "beside")
        self.map.view_bar.buttons["fill"].setChecked(place == "filling")
        self.map.view_bar.buttons["map_window"].setChecked(place == "window")

    def show_window(self, wanted: bool) -> None:
        """Show the map's own window, if it has one and that is `wanted`, and otherwise hide it."""
        self.map_window.setWindowTitle(
            f"Map of {self._target.page.file.title} - ABODE".replace("[*]", "[*][*]")
        )
        self.map_window.setVisible(wanted and self.place == "window")

    def follow_playhead(self) -> None:
        playback, player = self._target.playback, self._target.player
        run, seconds = playback.run, playback.seconds
        if run and self.map.sight == "blind" and self.map.player in run.players:
            read = run.tally(self.map.player).read.items()
            self.map.senses.show_values({name: last[1] for name, one in read if (last := one.at(seconds))})
        self.map.show_time(seconds)
        self.bar.follow_playhead()
        if run and run.has_units(player) and playback.session.chosen_unit(player) is None:
            self.show_unit(run.agent(player))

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
