"""The map as a widget."""

from collections.abc import Mapping
from functools import partial
from typing import Literal

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QStackedLayout, QVBoxLayout, QWidget

from abode.mapview.button_bar import Strip
from abode.mapview.canvas import ZOOM_STEP, Canvas
from abode.mapview.model.manual_orders import Order
from abode.mapview.painting.images import size_of
from abode.mapview.painting.palette import VOID
from abode.mapview.readouts import Scoreboard, Senses, readings_of
from abode.mapview.scene import Stage
from abode.mapview.sensor_view import Scope, rays_from_within
from posh_arena.recording import Recording, RecordingError
from posh_arena.recording.format import RecordingHeader

Sight = Literal["everything", "fog", "blind"]
_NARROW_PX = 430  # any narrower, and the lesser buttons go


class MapView(QWidget):
    """It has its own buttons for sight and zoom, and is dark in every theme. Only read its attributes."""

    ordered = Signal(int, object)  # the player, and a dict for `World.order`; one click may give two
    selected = Signal(object)  # the `Entity` that was picked, or the first of several, or None
    sight_changed = Signal(str, int)  # the user chose a `Sight` and a player on the map itself

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.recording: Recording | None = None
        self.seconds = 0.0
        self.sight: Sight = "everything"
        self.player = 0
        self.taking_over = False
        self.canvas, self.scoreboard, self.senses = Canvas(), Scoreboard(), Senses()
        self.scope = Scope()
        self.controls, self.commands = Strip(), Strip()
        self._header: RecordingHeader | None = None
        self._values: Mapping[str, object] = {}
        self._catching_up = QTimer(self, singleShot=True, interval=0)
        self._catching_up.timeout.connect(self._refresh)
        self.canvas.ordered.connect(self._emit_order)
        self.canvas.picking.connect(self._on_picking)
        self.canvas.zoomed.connect(self._refresh_buttons)
        self._lay_out()
        self._add_controls()
        self.set_recording(None)

    def set_recording(self, recording: Recording | None) -> None:
        """It may have no frames yet. Another run of the same match keeps the zoom and the selection."""
        if recording is None or recording is not self.recording:
            self.recording = recording
            stage = self.canvas.stage = Stage(recording) if recording else None
            if recording:
                self._keep_or_reset(recording.header)
            self.scope.reset()
            self.commands.clear()
            self.commands.note.setText(stage.orders.hint if stage else "")
            for label, do in stage.orders.buttons if stage else ():
                self.commands.add(do, label, "", partial(self._press, do))
        self._refresh()

    def show_time(self, seconds: float) -> None:
        """Any game time, between frames too. Call it again when the recording grows."""
        self.seconds = seconds
        self._refresh()

    def set_sight(self, sight: Sight) -> None:
        self.sight = sight
        self._refresh()

    def set_player(self, player: int) -> None:
        """Whose fog and senses are shown, and who is taken over. From 0."""
        self.player = player
        self._refresh()

    def set_senses(self, values: Mapping[str, object]) -> None:
        """What blind mode shows: each sense's name, and the value that the plan last read."""
        self._values = dict(values)
        if self.sight == "blind":
            self.senses.show_values(self._values)

    def set_take_over(self, on: bool) -> None:
        """While it is on, a drag selects the player's units, and a right click emits `ordered`."""
        self.taking_over = on
        self._refresh()

    def point_of(self, x: float, y: float) -> QPoint:
        """Where a place, in tiles, is on `canvas`, which is the widget that takes the mouse."""
        return self.canvas.camera.transform.map(QPointF(x, y)).toPoint()

    def sizeHint(self) -> QSize:
        return QSize(640, 700)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for name in ("follow", "out", "in"):
            self.controls.buttons[name].setVisible(self.width() >= _NARROW_PX)
        ways = QBoxLayout.Direction
        self._blind.setDirection(ways.LeftToRight if self.width() > self.height() else ways.TopToBottom)

    def _keep_or_reset(self, header: RecordingHeader) -> None:
        last, self._header = self._header, header
        if last is None or (last.world, last.map, last.setup) != (header.world, header.map, header.setup):
            self.canvas.pick([])
            self.canvas.following, self.canvas.camera.zoom = False, 1.0

    def _lay_out(self) -> None:
        values, blind = QScrollArea(widgetResizable=True), QWidget()
        values.setFrameShape(QFrame.Shape.NoFrame)
        values.setStyleSheet(f"QScrollArea {{ background: {VOID}; }}")
        values.setWidget(self.senses)
        self._blind = QBoxLayout(QBoxLayout.Direction.TopToBottom, blind)
        self._blind.setContentsMargins(0, 0, 0, 0)
        self._blind.setSpacing(0)
        self._blind.addWidget(self.scope, 3)
        self._blind.addWidget(values, 2)
        self._pages = QStackedLayout()
        self._pages.addWidget(self.canvas)
        self._pages.addWidget(blind)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.scoreboard)
        column.addLayout(self._pages, 1)
        column.addWidget(self.commands)
        column.addWidget(self.controls)

    def _add_controls(self) -> None:
        add, zoom = self.controls.add, self.canvas.zoom_by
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
    def _side(self) -> int:
        """The player, who may have been chosen for an earlier match that had more."""
        return self.player if self.player < len(self._players) else 0

    def _refresh(self) -> None:
        canvas, stage, blind = self.canvas, self.canvas.stage, self.sight == "blind"
        canvas.commander = self._side if self.taking_over else None
        canvas.message = "Waiting for the match to start…" if stage else "No match is open."
        figures: tuple[dict[str, float], ...] = ()
        if stage:
            try:
                stage.go_to(self.seconds, self._side if self.sight == "fog" else None)
            except RecordingError as error:
                canvas.message = str(error)
            if stage.moment:
                figures = stage.moment.before.figures
                canvas.camera.ground = QRectF(0, 0, *size_of(stage.moment.before.terrain))
            if not stage.caught_up:
                self._catching_up.start()
        known = {"everything": range(len(figures)), "fog": range(len(figures))[self._side :][:1]}.get(
            self.sight, ()
        )
        self.scoreboard.show_lines(
            [(name, readings_of(figures[n]) if n in known else []) for n, name in enumerate(self._players)]
        )
        if blind:
            self.senses.show_values(self._values)
            self.scope.show_rays(
                rays_from_within(stage.moment.before, self._side) if stage and stage.moment else ()
            )
        self._pages.setCurrentIndex(blind)
        self._refresh_buttons()
        (self.senses if blind else canvas).update()

    def _refresh_buttons(self) -> None:
        canvas, buttons, seeing = self.canvas, self.controls.buttons, self.sight != "blind"
        chosen = f"fog {self._side}" if self.sight == "fog" else self.sight
        for name in ("everything", "fog 0", "fog 1", "blind"):
            buttons[name].setChecked(name == chosen)
        stage = canvas.stage
        for name in ("fog 0", "fog 1"):
            buttons[name].setEnabled(
                not stage or not stage.moment or stage.scenery.hides(stage.moment.before)
            )
        buttons["fog 0"].setText("Fog 1" if len(self._players) > 1 else "Fog")
        buttons["fog 1"].setVisible(len(self._players) > 1)
        buttons["follow"].setChecked(canvas.following)
        buttons["follow"].setEnabled(seeing and (canvas.following or bool(canvas.picked)))
        buttons["in"].setEnabled(seeing and canvas.camera.zoom < canvas.camera.most_zoom - 0.01)
        for name in ("out", "fit"):
            buttons[name].setEnabled(seeing and canvas.camera.zoom > 1)
        self.commands.setVisible(self.taking_over and canvas.stage is not None)
        if self.taking_over and canvas.stage:
            units = canvas.commanded
            for do, button in self.commands.buttons.items():
                button.setEnabled(bool(canvas.stage.orders.press(do, units)))

    def _choose(self, sight: Sight, player: int | None = None) -> None:
        self.sight, self.player = sight, self._side if player is None else player
        self._refresh()
        self.sight_changed.emit(self.sight, self.player)

    def _follow(self) -> None:
        self.canvas.following = not self.canvas.following
        camera = self.canvas.camera
        self.canvas.zoom_by(ZOOM_STEP**3 if self.canvas.following and camera.zoom == 1 else 1)

    def _press(self, do: str) -> None:
        if stage := self.canvas.stage:
            for order in stage.orders.press(do, self.canvas.commanded):
                self._emit_order(order)

    def _emit_order(self, order: Order) -> None:
        self.ordered.emit(self._side, order)

    def _on_picking(self) -> None:
        picked = self.canvas.picked
        self._refresh_buttons()
        self.selected.emit(picked[0].entity() if picked else None)
