"""The timeline's tracks: their base, the axis and the plots. A drag on any of them scrubs."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from abode.debugger.panels.chips import elided
from abode.diagram.paint import paint_shapes
from abode.diagram.scene import Box, Label, Line, Polygon, Shape
from abode.style.theme import LIGHT, Theme, width_of
from posh.timefmt import format_time
from posh_arena.live.firing_index import Series
from posh_arena.recording.reader import TimedMark

NAMES_WIDTH = 170
LANE_HEIGHT = 14
PLOT_HEIGHT = 48
_STRIDES = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 36_000, 360_000)


@dataclass(slots=True)
class TimeScale:
    """The stretch of game time that the tracks show, and its mapping to pixels."""

    start: float = 0.0
    span: float = 60.0
    pixels: float = 100.0
    playhead: float = 0.0
    edge: float = 0.0  # how far the match has been played

    def x(self, seconds: float) -> float:
        return NAMES_WIDTH + (seconds - self.start) / self.span * self.pixels

    def seconds(self, x: float) -> float:
        return self.start + (x - NAMES_WIDTH) / self.pixels * self.span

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
        self._scrubbing = event.position().x() >= NAMES_WIDTH - 6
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


class EventMarker(NamedTuple):
    """An event of the match, or one of the user's changes, on the axis."""

    seconds: float
    text: str
    player: int | None = None  # whose event it is, or None for a change


class AxisTrack(Track):
    """The time axis, with our events above the line, the opponent's below, and changes and notes on it."""

    markers: Sequence[EventMarker] = ()
    notes: Sequence[TimedMark] = ()
    player = 0
    line_height = 36

    def draw(self, painter: QPainter, theme: Theme) -> None:
        scale = self.scale
        stride = next((one for one in _STRIDES if scale.x(one) - scale.x(0) >= 70), _STRIDES[-1])
        shapes: list[Shape] = [
            Label(10, 25, "events and notes" if self.notes else "events", "small", "soft"),
            Line(((NAMES_WIDTH, 25), (NAMES_WIDTH + scale.pixels, 25)), "border", 1),
        ]
        for seconds in range(
            -(-int(scale.start) // stride) * stride, int(scale.start + scale.span) + 1, stride
        ):
            if NAMES_WIDTH <= (x := scale.x(seconds)) < NAMES_WIDTH + scale.pixels - 36:
                shapes.append(Line(((x, 2), (x, 14)), "wire", 1))
                shapes.append(Label(x + 4, 8, format_time(seconds), "small", "soft"))
        for x in np.unique(scale.places([one.seconds for one in self.notes]) // 3 * 3).tolist():
            if NAMES_WIDTH - 3 <= x <= NAMES_WIDTH + scale.pixels:
                shapes.append(Box(QRectF(x, 22, 2, 6), "element"))
        for marker in self.markers:
            x = scale.x(marker.seconds)
            if marker.player is None and x >= NAMES_WIDTH:
                shapes.append(Polygon(((x, 18), (x + 6, 25), (x, 32), (x - 6, 25)), "pattern", "card"))
            elif marker.player is not None and x >= NAMES_WIDTH:
                y = 17 if marker.player == self.player else 33
                colour = ("drive", "accent")[marker.player]  # as on the map
                shapes.append(Polygon(((x - 4, y), (x + 4, y), (x, 25)), colour))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_shapes(painter, shapes, theme)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            marks: list[EventMarker | TimedMark] = [*self.markers, *self.notes]
            near = [one for one in marks if abs(self.scale.x(one.seconds) - event.pos().x()) <= 6][:12]
            lines = (f"<nobr><b>{format_time(one.seconds)}</b> {escape(one.text)}</nobr>" for one in near)
            QToolTip.showText(event.globalPos(), "<br>".join(lines), self)
            return True
        return super().event(event)


class SensePlot(NamedTuple):
    """A sense's values in this run and in the earlier one, with the plan's thresholds for it."""

    sense: str
    series: Series
    earlier: Series | None
    thresholds: Sequence[tuple[float, str]]
    pinned: bool
    against: tuple[str, Series] | None = None  # a sense that it is compared with


class PlotTrack(Track):
    """Plots of senses against the thresholds that the plan compares them with."""

    plots: Sequence[SensePlot] = ()
    line_height = PLOT_HEIGHT

    def draw(self, painter: QPainter, theme: Theme) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number, plot in enumerate(self.plots):
            self._plot(painter, plot, number * PLOT_HEIGHT)

    def _plot(self, painter: QPainter, plot: SensePlot, top: int) -> None:
        inks = (plot.earlier, "wire"), (plot.against and plot.against[1], "ink"), (plot.series, "accent")
        curves = [(*self._curve(one), ink) for one, ink in inks if one]
        ends = [float(end) for _, values, _ in curves if len(values) for end in (values.min(), values.max())]
        levels = [0.0, *ends, *(level for level, _ in plot.thresholds)]
        low, high, right = min(levels), max(levels), NAMES_WIDTH + self.scale.pixels
        pitch = (PLOT_HEIGHT - 14) / (high - low or 1)
        floor = top + PLOT_HEIGHT - 5 + low * pitch
        peak = f"peak {max(ends[-2:]):.5g}" if ends else "no numbers"
        hint = f"{peak} · {'✕ remove' if plot.pinned else '+ keep'}"
        shapes: list[Shape] = [
            Line(((10, top + 0.5), (right, top + 0.5)), "rule", 1),
            Label(10, top + 16, elided(plot.sense, "code", NAMES_WIDTH - 16), "code"),
            Label(10, top + 33, hint, "small", "soft"),
        ]
        paint_shapes(painter, shapes, self.theme)
        painter.setClipRect(QRectF(NAMES_WIDTH, top, self.scale.pixels, PLOT_HEIGHT))
        for places, values, ink in curves:
            painter.setPen(QPen(self.theme[ink], 1.6))
            points = list(map(QPointF, places.tolist(), (floor - values * pitch).tolist()))
            painter.drawLines([*map(QLineF, points, points[1:])])  # far quicker than one wide polyline
        shapes, x = [], NAMES_WIDTH + 4.0
        if plot.against:
            shapes.append(Label(x + 4, top + 9, f"― {plot.against[0]}", "small", "ink"))
        for level, words in plot.thresholds:
            y, width = floor - level * pitch, width_of(words, "small") + 8
            painter.setPen(QPen(self.theme["soft"], 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(NAMES_WIDTH, y, right, y))
            y = min(y, top + PLOT_HEIGHT - 8)
            shapes += [Box(QRectF(x, y - 7, width, 14), "card"), Label(x + 4, y, words, "small", "soft")]
            x += width + 14
        paint_shapes(painter, shapes, self.theme)
        painter.setClipping(False)

    def _curve(self, series: Series) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the points to plot: only the extremes of each few pixels, so that no spike is lost."""
        values = np.array([one if isinstance(one, int | float) else np.nan for one in series.values], float)
        places = self.scale.places(series.times).clip(NAMES_WIDTH - 6, NAMES_WIDTH + self.scale.pixels + 6)
        places, values = places[np.isfinite(values)], values[np.isfinite(values)]
        if len(values) < self.scale.pixels / 2:
            return places, values
        _, starts = np.unique(places // 3, return_index=True)
        least, most = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        rising = values[starts] <= values[np.append(starts[1:], len(values)) - 1]
        pairs = np.where(rising, least, most), np.where(rising, most, least)
        return np.repeat(places[starts], 2), np.column_stack(pairs).ravel()
