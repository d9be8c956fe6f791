"""The timeline's tracks: their base and the axis. A drag on any of them scrubs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from abode.debugger.timeline.markers import EventMarker, mark_shapes
from abode.diagram.paint import paint_shapes
from abode.diagram.scene import Box, Label, Line, Shape
from abode.style.theme import LIGHT, Theme, elided
from posh.timefmt import format_time
from posh_arena.recording.reader import TimedMark

NAMES_WIDTH = 170
LANE_HEIGHT = 14
_STRIDES = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 36_000, 360_000)


@dataclass(slots=True)
class TimeScale:
    """The stretch of game time that the tracks show, and its mapping to pixels."""

    start: float = 0.0
    span: float = 60.0
    pixels: float = 100.0
    playhead: float = 0.0
    edge: float = 0.0  # how far the match has been played
    left: int = NAMES_WIDTH

    def x(self, seconds: float) -> float:
        return self.left + (seconds - self.start) / self.span * self.pixels

    def seconds(self, x: float) -> float:
        return self.start + (x - self.left) / self.pixels * self.span

    def ticks(self) -> Iterator[tuple[int, float]]:
        """Yield the round times that are in view and have room for a label, each with its x."""
        stride = next((one for one in _STRIDES if self.x(one) - self.x(0) >= 70), _STRIDES[-1])
        for seconds in range(-(-int(self.start) // stride) * stride, int(self.start + self.span) + 1, stride):
            if self.left <= (x := self.x(seconds)) < self.left + self.pixels - 36:
                yield seconds, x

    def places(self, times: Sequence[float]) -> NDArray[np.float64]:
        """Return the x of each time."""
        return np.asarray(times, np.float64) * (self.pixels / self.span) + self.x(0)


class Track(QWidget):
    """The base of a timeline track. It is drawn once into a cached picture, over which the playhead moves."""

    scrubbed = Signal(float)
    zoomed = Signal(float, float)  # by a factor, about a time
    picked = Signal(int)  # a line, by a click on its name

    line_height = LANE_HEIGHT

    def __init__(self, scale: TimeScale, name: str) -> None:
        super().__init__()
        self.scale, self.theme = scale, LIGHT
        self.setAccessibleName(name)
        self._picture: QPixmap | None = None
        self._scrubbing = False

    def redraw(self) -> None:
        """Discard the cached picture."""
        self._picture = None
        self.update()

    def draw(self, painter: QPainter, theme: Theme) -> None:
        """Paint the track's contents, without the playhead."""
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._picture is None or self._picture.size() != self.size() * ratio:
            self._picture = QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(self.theme["card"])
            with QPainter(self._picture) as painter:
                self.draw(painter, self.theme)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if 0 <= self.scale.playhead - self.scale.start <= self.scale.span:
                x = self.scale.x(self.scale.playhead)
                painter.fillRect(QRectF(x - 1, 0, 2, self.height()), self.theme["ink"])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._scrubbing = event.position().x() >= self.scale.left - 6
        if self._scrubbing:
            self.mouseMoveEvent(event)
        else:
            self.picked.emit(int(event.position().y() // self.line_height))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._scrubbing:
            self.scrubbed.emit(self.scale.seconds(event.position().x()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(1.3 ** (event.angleDelta().y() / 120), self.scale.seconds(event.position().x()))
        else:
            event.ignore()


class AxisTrack(Track):
    """The time axis, over a row of our events and notes and a row of the opponent's events.

    The user's changes lie between the rows. `names` are the players', which label them.
    """

    markers: Sequence[EventMarker] = ()
    notes: Sequence[TimedMark] = ()
    names: Sequence[str] = ()
    player = 0
    line_height = 46
    _ROWS = 23, 38

    def __init__(self, scale: TimeScale, name: str) -> None:
        super().__init__(scale, name)
        self.setFixedHeight(self.line_height)

    def draw(self, painter: QPainter, theme: Theme) -> None:
        scale, (ours, theirs) = self.scale, self._ROWS
        left, right = scale.left, scale.left + scale.pixels
        shapes: list[Shape] = [Line(((left, y), (right, y)), "rule", 1) for y in self._ROWS]
        for number, name in enumerate(self.names):
            y = ours if number == self.player else theirs
            shapes.append(Label(10, y, elided(f"{number + 1} · {name}", "name", left - 16), "name", "soft"))
        for seconds, x in scale.ticks():
            shapes.append(Line(((x, 2), (x, 14)), "wire", 1))
            shapes.append(Label(x + 4, 8, format_time(seconds), "small", "soft"))
        for x in np.unique(scale.places([one.seconds for one in self.notes]) // 3 * 3).tolist():
            if left - 3 <= x <= right:
                shapes.append(Box(QRectF(x, ours + 4, 2, 6), "element"))
        # Fights and changes come last, so that nothing covers them.
        for marker in sorted(self.markers, key=lambda one: one.kind in ("fight", "change")):
            if left <= (x := scale.x(marker.seconds)) <= right + 1:
                y = {None: (ours + theirs) // 2, self.player: ours}.get(marker.player, theirs)
                shapes += mark_shapes(marker.kind, marker.player, x, y)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_shapes(painter, shapes, theme)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            marks = [(one.seconds, f"{one.who} {one.text}") for one in self.markers]
            marks += [(one.seconds, one.text) for one in self.notes]
            near = [one for one in marks if abs(self.scale.x(one[0]) - event.pos().x()) <= 6][:12]
            lines = (f"<nobr><b>{format_time(seconds)}</b> {escape(text)}</nobr>" for seconds, text in near)
            QToolTip.showText(event.globalPos(), "<br>".join(lines), self)
            return True
        return super().event(event)
