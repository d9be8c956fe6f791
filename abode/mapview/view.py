"""`MapView`, the map with its score lines and buttons."""

from bisect import bisect_right
from functools import partial
from time import monotonic
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QStackedLayout, QWidget

from abode.mapview import armies
from abode.mapview.button_bar import ButtonBar
from abode.mapview.canvas import ZOOM_STEP, MapCanvas
from abode.mapview.model.fight_camera import CLOSE_UP_TILES, FightCamera
from abode.mapview.painting.images import size_of
from abode.mapview.painting.palette import BACKGROUND
from abode.mapview.readouts import Scoreboard, SenseTable, readings_of
from abode.mapview.scene import MapScene
from abode.mapview.sensor_view import SensorView, egocentric_rays
from abode.style import widgets
from posh_arena.recording import Recording, RecordingError

Sight = Literal["everything", "fog", "blind"]
_NO_FRAMES = "The program has given no frames. To see its game here, call recorder.frame(frame)."
_BARS_PX = 90  # the height of the score lines and the buttons
_NARROW_PX = 590  # any narrower, and the zoom buttons are hidden
_GLIDE_MS = 40  # longer than a frame of a playback, so that it fires only while that is paused


class MapView(QWidget):
    """The debugger's map widget. It is dark in every theme. `senses` takes the values for blind mode."""

    ordered = Signal(int, object)  # the player, and a dict for `World.order`; one click may give two
    selected = Signal(object)  # the `AnimatedEntity` that was selected, or the first of several, or None
    sight_changed = Signal(str, int)  # the user chose a `Sight` and a player on the map itself

    def __init__(self) -> None:
        super().__init__()
        self.recording: Recording | None = None
        self.seconds = 0.0
        self.sight: Sight = "everything"
        self.player = 0
        self.taking_over = False
        self.canvas, self.scoreboard, self.senses = MapCanvas(), Scoreboard(), SenseTable()
        self.sensor_view, self.view_bar, self.order_bar = SensorView(), ButtonBar(), ButtonBar()
        self.armies = armies.ArmyStrip(0), armies.ArmyStrip(1)
        self._soldiers: list[str] = []
        self._counted: object = None  # the frame and the sight for which the armies were counted
        self._match: object = None  # what was last shown, by which a rerun is known
        self._catch_up_timer = widgets.single_shot(self, 0, self._refresh)
        self._glide_timer = widgets.single_shot(self, _GLIDE_MS, self._refresh)
        self.canvas.ordered.connect(self.ordered)
        self.canvas.selection_changed.connect(self._on_selection_changed)
        self.canvas.zoomed.connect(self._refresh_buttons)
        self._lay_out()
        self._add_view_buttons()
        self.set_recording(None)

    def set_recording(self, recording: Recording | None) -> None:
        """Show a recording, even one with no frames yet. A rerun of a match keeps the zoom and selection."""
        scene = self.canvas.scene = MapScene(recording) if recording else None
        self.recording = recording
        self.sensor_view.reset()
        self.order_bar.clear()
        self._soldiers, self._counted = armies.soldier_kinds(recording.view.traits) if recording else [], None
        if self.canvas.fight_camera:
            self.canvas.fight_camera = FightCamera(self.canvas.camera) if self._soldiers else None
            self.canvas.camera.zoom = 1.0
        if recording and scene:
            header = recording.header
            if self._match != (match := (header.world, header.map, header.setup)):
                self._match, self.canvas.following, self.canvas.camera.zoom = match, False, 1.0
                self.canvas.select([])
            self.order_bar.note.setText(recording.view.hint or scene.controls.hint)
            for label, do in recording.view.buttons.items():
                self.order_bar.add(label, label, "", partial(self._press, do))
        self._refresh()

    def show_time(self, seconds: float) -> None:
        """Show any game time, between frames too. The map has no clock, so call this for each picture."""
        self.seconds = seconds
        self._refresh()

    def set_player(self, player: int) -> None:
        """Choose the player, from 0, whose fog and senses are shown and who is taken over."""
        self.player = player
        self._refresh()

    def set_take_over(self, on: bool) -> None:
        """Turn manual control on or off. While it is on, a drag selects and a right click emits `ordered`."""
        self.taking_over = on
        self._refresh()

    def select_entity(self, entity_id: int) -> None:
        """Select an entity, if it is in sight."""
        if (scene := self.canvas.scene) and entity_id in scene.entities:
            self.canvas.select([scene.entities[entity_id]])

    def look_at(self, x: float, y: float) -> None:
        """Show a place, in tiles, from near enough to make out a fight."""
        camera, self.canvas.following, self.canvas.fight_camera = self.canvas.camera, False, None
        self.canvas.zoom_by(max(camera.ground.height() / CLOSE_UP_TILES / camera.zoom, 1))
        camera.look_at(QPointF(x, y))

    @property
    def has_fights(self) -> bool:
        """Whether the world has armies, on a map that is too large to make them out."""
        return bool(self._soldiers) and self.canvas.camera.ground.height() > CLOSE_UP_TILES

    def toggle_fight_camera(self) -> None:
        """Start or stop following the fighting."""
        canvas, starts = self.canvas, self.has_fights and not self.canvas.fight_camera
        canvas.following, canvas.fight_camera = False, FightCamera(canvas.camera) if starts else None
        self._refresh()

    def copy_camera(self, other: "MapView") -> None:
        """Show the part of the map that another view shows."""
        self.canvas.camera.zoom = other.canvas.camera.zoom
        self.canvas.camera.look_at(other.canvas.camera.centre)

    def sizeHint(self) -> QSize:
        return QSize(640, 700)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for name in ("out", "in"):
            self.view_bar.buttons[name].setVisible(self.width() >= _NARROW_PX)
        shape, ways = armies.shape_for(self.width(), self.height() - _BARS_PX), QBoxLayout.Direction
        self._ground.setDirection(ways.TopToBottom if shape == "row" else ways.LeftToRight)
        for strip in self.armies:
            strip.set_shape(shape)
        self._blind.setDirection(ways.LeftToRight if self.width() > self.height() else ways.TopToBottom)

    def _lay_out(self) -> None:
        values, blind = QScrollArea(widgetResizable=True), QWidget()
        values.setFrameShape(QFrame.Shape.NoFrame)
        values.setStyleSheet(f"QScrollArea {{ background: {BACKGROUND}; }}")
        values.setWidget(self.senses)
        self._blind = widgets.column(blind)
        self._blind.addWidget(self.sensor_view, 3)
        self._blind.addWidget(values, 2)
        self._pages = QStackedLayout()
        widgets.column(self, self.scoreboard, self.order_bar, self.view_bar).insertLayout(1, self._pages, 1)
        self._ground = widgets.row(
            ground := QWidget(), self.armies[0], self.canvas, self.armies[1], spacing=0
        )
        self._ground.setStretchFactor(self.canvas, 1)
        self._pages.addWidget(ground)  # only now, or it would flash up as a window and take the keys
        self._pages.addWidget(blind)

    def _add_view_buttons(self) -> None:
        add, zoom = self.view_bar.add, self.canvas.zoom_by
        add("everything", "Everything", "See everything", partial(self.set_sight, "everything"))
        add("fog 0", "Fog 1", "See what player 1 sees", partial(self.set_sight, "fog", 0))
        add("fog 1", "Fog 2", "See what player 2 sees", partial(self.set_sight, "fog", 1))
        add("blind", "Blind", "See only what the plan's senses return", partial(self.set_sight, "blind"))
        add("fights", "Fights", "Follow the fighting", self.toggle_fight_camera, right=True)
        add("follow", "Follow", "Keep what is selected in view", self._follow, right=True)
        for button in self.view_bar.buttons.values():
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
        canvas, scene, player = self.canvas, self.canvas.scene, self._valid_player
        canvas.controlled_player = player if self.taking_over else None
        canvas.message = "Waiting for the match to start…" if scene else "No match is open."
        if scene and scene.recording.header.own_loop:
            canvas.message = "" if scene.recording.drawings else _NO_FRAMES
        if scene:
            try:
                scene.seek(self.seconds, player if self.sight == "fog" else None)
            except RecordingError as error:
                canvas.message = str(error)
            if not scene.caught_up:
                self._catch_up_timer.start()
        snapshot = scene.frame.before if scene and scene.frame else None
        if snapshot:
            canvas.camera.ground = QRectF(0, 0, *size_of(snapshot.terrain))
        if (
            scene
            and scene.frame
            and canvas.fight_camera
            and canvas.fight_camera.update(scene.frame, monotonic())
        ):
            self._glide_timer.start()
        self._count_armies()
        figures = dict(enumerate(snapshot.figures)) if snapshot and self.sight != "blind" else {}
        if self.sight == "fog":
            figures = {player: figures.get(player, {})}
        lines = [(name, readings_of(figures.get(n, {}))) for n, name in enumerate(self._players)]
        self.scoreboard.show_lines(lines)
        if self.sight == "blind":
            self.sensor_view.show_rays(egocentric_rays(snapshot, player) if snapshot else ())
        self._pages.setCurrentIndex(self.sight == "blind")
        self._refresh_buttons()
        canvas.update()

    def _count_armies(self) -> None:
        frame = self.canvas.scene.frame if self.canvas.scene else None
        counted = frame and (
            bisect_right(self.recording.frame_times, self.seconds) if self.recording else 0,
            self.sight,
            self._valid_player,
        )
        for strip in self.armies:
            strip.setVisible(bool(self._soldiers) and strip.player < len(self._players))
            if counted != self._counted or frame is None:
                strip.show_army(armies.army_of(frame, strip.player, self._soldiers) if frame else ())
        self._counted = counted

    def _refresh_buttons(self) -> None:
        canvas, scene, buttons = self.canvas, self.canvas.scene, self.view_bar.buttons
        chosen = f"fog {self._valid_player}" if self.sight == "fog" else self.sight
        for name in ("everything", "fog 0", "fog 1", "blind"):
            buttons[name].setChecked(name == chosen)
        has_fog = not scene or bool(scene.frame and scene.terrain_painter.has_fog(scene.frame.before))
        for name in ("fog 0", "fog 1"):
            buttons[name].setEnabled(has_fog)
        buttons["fog 0"].setText("Fog 1" if len(self._players) > 1 else "Fog")
        buttons["fog 1"].setVisible(len(self._players) > 1)
        buttons["fights"].setVisible(self.has_fights)
        buttons["fights"].setChecked(canvas.fight_camera is not None)
        buttons["fights"].setEnabled(self.sight != "blind")
        buttons["follow"].setChecked(canvas.following)
        buttons["follow"].setEnabled(self.sight != "blind" and (canvas.following or bool(canvas.selected)))
        zoomable = self.sight != "blind" and bool(not scene or scene.frame)
        buttons["in"].setEnabled(zoomable and canvas.camera.zoom < canvas.camera.max_zoom - 0.01)
        for name in ("out", "fit"):
            buttons[name].setEnabled(self.sight != "blind" and canvas.camera.zoom > 1)
        self.order_bar.setVisible(self.taking_over and scene is not None)
        if self.taking_over and scene:
            units, own = canvas.controlled, canvas.own()
            for label, do in scene.recording.view.buttons.items():
                self.order_bar.buttons[label].setEnabled(bool(scene.controls.press(do, units)))
                self.order_bar.buttons[label].setVisible(bool(scene.controls.press(do, own)))

    def set_sight(self, sight: Sight, player: int | None = None) -> None:
        """Choose what is shown and, if one is given, for which player."""
        self.sight, self.player = sight, self._valid_player if player is None else player
        self._refresh()
        self.sight_changed.emit(self.sight, self.player)

    def _follow(self) -> None:
        self.canvas.following, self.canvas.fight_camera = not self.canvas.following, None
        self.canvas.zoom_by(ZOOM_STEP**3 if self.canvas.following and self.canvas.camera.zoom == 1 else 1)

    def _press(self, do: str) -> None:
        if scene := self.canvas.scene:
            for order in scene.controls.press(do, self.canvas.controlled):
                self.ordered.emit(self._valid_player, order)

    def _on_selection_changed(self) -> None:
        self._refresh_buttons()
        self.selected.emit(next(iter(self.canvas.selected), None))
