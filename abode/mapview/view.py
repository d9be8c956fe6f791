"""`MapView`, the map with its score lines and buttons."""

from collections.abc import Mapping
from functools import partial
from typing import Literal

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QStackedLayout, QVBoxLayout, QWidget

from abode.mapview.button_bar import ButtonBar
from abode.mapview.canvas import ZOOM_STEP, MapCanvas
from abode.mapview.model.manual_orders import ManualOrder
from abode.mapview.painting.images import size_of
from abode.mapview.painting.palette import BACKGROUND
from abode.mapview.readouts import Scoreboard, SenseTable, readings_of
from abode.mapview.scene import MapScene
from abode.mapview.sensor_view import SensorView, egocentric_rays
from posh_arena.recording import Recording, RecordingError
from posh_arena.recording.format import RecordingHeader

Sight = Literal["everything", "fog", "blind"]
_NARROW_PX = 430  # any narrower, and the Follow and zoom buttons are hidden


class MapView(QWidget):
    """The debugger's map widget. It is dark in every theme. Change it only through its methods."""

    ordered = Signal(int, object)  # the player, and a dict for `World.order`; one click may give two
    selected = Signal(object)  # the `Entity` that was selected, or the first of several, or None
    sight_changed = Signal(str, int)  # the user chose a `Sight` and a player on the map itself

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.recording: Recording | None = None
        self.seconds = 0.0
        self.sight: Sight = "everything"
        self.player = 0
        self.taking_over = False
        self.canvas, self.scoreboard, self.senses = MapCanvas(), Scoreboard(), SenseTable()
        self.sensor_view = SensorView()
        self.view_bar, self.order_bar = ButtonBar(), ButtonBar()
        self._header: RecordingHeader | None = None
        self._values: Mapping[str, object] = {}
        self._catch_up_timer = QTimer(self, singleShot=True, interval=0)
        self._catch_up_timer.timeout.connect(self._refresh)
        self.canvas.ordered.connect(self._emit_order)
        self.canvas.selection_changed.connect(self._on_selection_changed)
        self.canvas.zoomed.connect(self._refresh_buttons)
        self._lay_out()
        self._add_view_buttons()
        self.set_recording(None)

    def set_recording(self, recording: Recording | None) -> None:
        """Show a recording, even one with no frames yet. A rerun of a match keeps the zoom and selection."""
        if recording is None or recording is not self.recording:
            self.recording = recording
            scene = self.canvas.scene = MapScene(recording) if recording else None
            if recording:
                self._keep_or_reset(recording.header)
            self.sensor_view.reset()
            self.order_bar.clear()
            self.order_bar.note.setText(scene.recording.view.hint or scene.controls.hint if scene else "")
            for label, do in scene.recording.view.buttons.items() if scene else ():
                self.order_bar.add(label, label, "", partial(self._press, do))
        self._refresh()

    def show_time(self, seconds: float) -> None:
        """Show any game time, between frames too. Call it again when the recording grows."""
        self.seconds = seconds
        self._refresh()

    def set_sight(self, sight: Sight) -> None:
        self.sight = sight
        self._refresh()

    def set_player(self, player: int) -> None:
        """Choose the player, from 0, whose fog and senses are shown and who is taken over."""
        self.player = player
        self._refresh()

    def set_senses(self, values: Mapping[str, object]) -> None:
        """Set what blind mode shows: each sense's name, and the value that the plan last read."""
        self._values = dict(values)
        if self.sight == "blind":
            self.senses.show_values(self._values)

    def set_take_over(self, on: bool) -> None:
        """Turn manual control on or off. While it is on, a drag selects and a right click emits `ordered`."""
        self.taking_over = on
        self._refresh()

    def select_entity(self, entity_id: int) -> None:
        """Select an entity, if it is in sight."""
        if (scene := self.canvas.scene) and entity_id in scene.entities:
            self.canvas.select([scene.entities[entity_id]])

    def copy_camera(self, other: "MapView") -> None:
        """Show the part of the map that another view shows."""
        self.canvas.camera.zoom = other.canvas.camera.zoom
        self.canvas.camera.look_at(other.canvas.camera.centre)

    def point_of(self, x: float, y: float) -> QPoint:
        """Return the pixel of `canvas` that shows a place given in tiles."""
        return self.canvas.camera.transform.map(QPointF(x, y)).toPoint()

    def sizeHint(self) -> QSize:
        return QSize(640, 700)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for name in ("follow", "out", "in"):
            self.view_bar.buttons[name].setVisible(self.width() >= _NARROW_PX)
        ways = QBoxLayout.Direction
        self._blind.setDirection(ways.LeftToRight if self.width() > self.height() else ways.TopToBottom)

    def _keep_or_reset(self, header: RecordingHeader) -> None:
        last, self._header = self._header, header
        if last is None or (last.world, last.map, last.setup) != (header.world, header.map, header.setup):
            self.canvas.select([])
            self.canvas.following, self.canvas.camera.zoom = False, 1.0

    def _lay_out(self) -> None:
        values, blind = QScrollArea(widgetResizable=True), QWidget()
        values.setFrameShape(QFrame.Shape.NoFrame)
        values.setStyleSheet(f"QScrollArea {{ background: {BACKGROUND}; }}")
        values.setWidget(self.senses)
        self._blind = QBoxLayout(QBoxLayout.Direction.TopToBottom, blind)
        self._blind.setContentsMargins(0, 0, 0, 0)
        self._blind.setSpacing(0)
        self._blind.addWidget(self.sensor_view, 3)
        self._blind.addWidget(values, 2)
        self._pages = QStackedLayout()
        self._pages.addWidget(self.canvas)
        self._pages.addWidget(blind)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.scoreboard)
        column.addLayout(self._pages, 1)
        column.addWidget(self.order_bar)
        column.addWidget(self.view_bar)

    def _add_view_buttons(self) -> None:
        add, zoom = self.view_bar.add, self.canvas.zoom_by
        toggles = (
            add("everything", "Everything", "See everything", partial(self._choose, "everything")),
            add("fog 0", "Fog 1", "See what player 1 sees", partial(self._choose, "fog", 0)),
            add("fog 1", "Fog 2", "See what player 2 sees", partial(self._choose, "fog", 1)),
            add("blind", "Blind", "See only what the plan's senses return", partial(self._choose, "blind")),
            add("follow", "Follow", "Keep what is selected in view", self._follow, right=True),
        )
        for button in toggles:
            button.setCheckable(True)
        add("out", "\N{MINUS SIGN}", "Zoom out (-)", partial(zoom, 1 / ZOOM_STEP), right=True)
        add("in", "+", "Zoom in (+)", partial(zoom, ZOOM_STEP), right=True)
        add("fit", "Fit", "Show the whole map (0)", partial(zoom, 0), right=True)

    @property
    def _players(self) -> list[str]:
        return [one.name for one in self.recording.header.players] if self.recording else []

    @property
    def _valid_player(self) -> int:
        """The chosen player, or 0 if it was chosen for an earlier match that had more players."""
        return self.player if self.player < len(self._players) else 0

    def _refresh(self) -> None:
        canvas, scene, blind = self.canvas, self.canvas.scene, self.sight == "blind"
        canvas.controlled_player = self._valid_player if self.taking_over else None
        canvas.message = "Waiting for the match to start…" if scene else "No match is open."
        figures: tuple[dict[str, float], ...] = ()
        if scene:
            try:
                scene.seek(self.seconds, self._valid_player if self.sight == "fog" else None)
            except RecordingError as error:
                canvas.message = str(error)
            if scene.frame:
                figures = scene.frame.before.figures
                canvas.camera.ground = QRectF(0, 0, *size_of(scene.frame.before.terrain))
            if not scene.caught_up:
                self._catch_up_timer.start()
        known = [
            n
            for n in range(len(figures))
            if self.sight == "everything" or (self.sight == "fog" and n == self._valid_player)
        ]
        self.scoreboard.show_lines(
            [(name, readings_of(figures[n]) if n in known else []) for n, name in enumerate(self._players)]
        )
        if blind:
            self.senses.show_values(self._values)
            self.sensor_view.show_rays(
                egocentric_rays(scene.frame.before, self._valid_player) if scene and scene.frame else ()
            )
        self._pages.setCurrentIndex(blind)
        self._refresh_buttons()
        (self.senses if blind else canvas).update()

    def _refresh_buttons(self) -> None:
        canvas, buttons, seeing = self.canvas, self.view_bar.buttons, self.sight != "blind"
        chosen = f"fog {self._valid_player}" if self.sight == "fog" else self.sight
        for name in ("everything", "fog 0", "fog 1", "blind"):
            buttons[name].setChecked(name == chosen)
        scene = canvas.scene
        for name in ("fog 0", "fog 1"):
            buttons[name].setEnabled(
                not scene or not scene.frame or scene.terrain_painter.has_fog(scene.frame.before)
            )
        buttons["fog 0"].setText("Fog 1" if len(self._players) > 1 else "Fog")
        buttons["fog 1"].setVisible(len(self._players) > 1)
        buttons["follow"].setChecked(canvas.following)
        buttons["follow"].setEnabled(seeing and (canvas.following or bool(canvas.selected)))
        buttons["in"].setEnabled(seeing and canvas.camera.zoom < canvas.camera.max_zoom - 0.01)
        for name in ("out", "fit"):
            buttons[name].setEnabled(seeing and canvas.camera.zoom > 1)
        self.order_bar.setVisible(self.taking_over and canvas.scene is not None)
        if self.taking_over and canvas.scene:
            units = canvas.controlled
            for label, do in canvas.scene.recording.view.buttons.items():
                self.order_bar.buttons[label].setEnabled(bool(canvas.scene.controls.press(do, units)))

    def _choose(self, sight: Sight, player: int | None = None) -> None:
        self.sight, self.player = sight, self._valid_player if player is None else player
        self._refresh()
        self.sight_changed.emit(self.sight, self.player)

    def _follow(self) -> None:
        self.canvas.following = not self.canvas.following
        camera = self.canvas.camera
        self.canvas.zoom_by(ZOOM_STEP**3 if self.canvas.following and camera.zoom == 1 else 1)

    def _press(self, do: str) -> None:
        if scene := self.canvas.scene:
            for order in scene.controls.press(do, self.canvas.controlled):
                self._emit_order(order)

    def _emit_order(self, order: ManualOrder) -> None:
        self.ordered.emit(self._valid_player, order)

    def _on_selection_changed(self) -> None:
        selected = self.canvas.selected
        self._refresh_buttons()
        self.selected.emit(selected[0].to_entity() if selected else None)
