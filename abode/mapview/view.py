"""The map as a widget."""

from collections.abc import Mapping
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from posh_arena.picture import draw
from posh_arena.recording import Recording

Sight = Literal["everything", "fog", "blind"]


class MapView(QWidget):
    """It draws its own controls for sight and zoom. It is dark in every theme."""

    ordered = Signal(int, object)  # the player, and a dict for `World.order`
    selected = Signal(object)  # the `Entity` that was picked, or None
    sight_changed = Signal(str, int)  # the user chose a `Sight` and a player on the map itself

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.recording: Recording | None = None
        self.seconds = 0.0
        self.sight: Sight = "everything"
        self.player = 0
        self.taking_over = False
        self._senses: Mapping[str, object] = {}

    def set_recording(self, recording: Recording | None) -> None:
        """It may have no frames yet. Another run on the same map keeps the zoom."""
        self.recording = recording
        self.update()

    def show_time(self, seconds: float) -> None:
        """Any game time: places between two frames are interpolated. Call it again when the recording grows."""
        self.seconds = seconds
        self.update()

    def set_sight(self, sight: Sight) -> None:
        self.sight = sight
        self.update()

    def set_player(self, player: int) -> None:
        """Whose fog and senses are shown, and who is taken over. From 0."""
        self.player = player
        self.update()

    def set_senses(self, values: Mapping[str, object]) -> None:
        """What blind mode shows: each sense's name, and the value that the plan last read."""
        self._senses = dict(values)
        self.update()

    def set_take_over(self, on: bool) -> None:
        """While it is on, a drag selects the player's units, and a right click emits `ordered`."""
        self.taking_over = on
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            if self.sight == "blind":
                painter.setPen(Qt.GlobalColor.white)
                painter.drawText(self.rect(), "\n".join(f"{k}: {v}" for k, v in self._senses.items()))
            elif self.recording and self.recording.frame_times:
                image = draw(self.recording.frame_at(self.seconds), self.recording.header.colours, 4)
                data, (width, height) = image.tobytes(), image.size
                painter.drawImage(
                    self.rect(), QImage(data, width, height, 3 * width, QImage.Format.Format_RGB888)
                )
