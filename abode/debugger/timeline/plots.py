"""The timeline's plots of senses, each with an axis of values."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from abode.debugger.timeline.tracks import NAMES_WIDTH, Track
from abode.diagram.paint import paint_shapes
from abode.diagram.scene import Box, Label, Line, Shape
from abode.style.theme import Theme, elided, width_of
from posh.world.review import Curve
from posh_arena.live.firing_index import Series
from posh_arena.review.page.axes import AxisTicks, value_ticks

PLOT_HEIGHT = 58
_MARGIN = 8  # above and below the axis
_LABEL_PITCH = 14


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
        ticks = value_ticks(Curve(plot.sense, "", ((*ends, *(level for level, _ in plot.thresholds)),)))
        low, right = ticks[0][0], NAMES_WIDTH + self.scale.pixels
        pitch = (PLOT_HEIGHT - 2 * _MARGIN) / (ticks[-1][0] - low)
        floor = top + PLOT_HEIGHT - _MARGIN + low * pitch
        room = NAMES_WIDTH - 22 - max(width_of(text, "small") for _, text in ticks)
        peak = f"peak {max(ends[-2:]):.5g}" if ends else "no numbers"
        shapes: list[Shape] = [
            Line(((10, top + 0.5), (right, top + 0.5)), "border", 1),
            Label(10, top + 13, elided(plot.sense, "code", room), "code"),
            Label(10, top + 30, elided(peak, "small", room), "small", "soft"),
            Label(10, top + 46, "✕ remove" if plot.pinned else "+ keep", "small", "accent"),
            *self._axes(ticks, floor, pitch, top),
        ]
        paint_shapes(painter, shapes, self.theme)
        painter.setClipRect(QRectF(NAMES_WIDTH, top, self.scale.pixels, PLOT_HEIGHT))
        for places, values, ink in curves:
            painter.setPen(QPen(self.theme[ink], 1.6))
            points = list(map(QPointF, places.tolist(), (floor - values * pitch).tolist()))
            painter.drawLines([*map(QLineF, points, points[1:])])  # far quicker than one wide polyline
        painter.setPen(QPen(self.theme["soft"], 1, Qt.PenStyle.DashLine))
        for level, _ in plot.thresholds:
            painter.drawLine(QLineF(NAMES_WIDTH, floor - level * pitch, right, floor - level * pitch))
        # The key is at the top left, where a match's early values seldom are.
        key = [f"┄ {words}" for _, words in plot.thresholds] + (
            [f"― {plot.against[0]}"] if plot.against else []
        )
        if words := "   ".join(key):
            backing = QRectF(NAMES_WIDTH + 2, top + 2, width_of(words, "small") + 8, 14)
            shapes = [
                Box(backing, "card", alpha=0.85),
                Label(NAMES_WIDTH + 6, top + 9, words, "small", "soft"),
            ]
            paint_shapes(painter, shapes, self.theme)
        painter.setClipping(False)

    def _axes(self, ticks: AxisTicks, floor: float, pitch: float, top: int) -> Iterator[Shape]:
        """Yield the grid, with a label at each end of the values and at as many between as fit."""
        for _, x in self.scale.ticks():
            yield Line(((x, top + _MARGIN), (x, top + PLOT_HEIGHT - _MARGIN)), "rule", 1)
        last = np.inf
        for value, text in ticks:
            y = floor - value * pitch
            if value == ticks[-1][0] or min(last - y, y - top - _MARGIN) >= _LABEL_PITCH:
                last = y
                yield Line(((NAMES_WIDTH - 3, y), (NAMES_WIDTH + self.scale.pixels, y)), "rule", 1)
                yield Label(NAMES_WIDTH - 6 - width_of(text, "small"), y, text, "small", "soft")
        yield Line(((NAMES_WIDTH, top + _MARGIN), (NAMES_WIDTH, top + PLOT_HEIGHT - _MARGIN)), "wire", 1)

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
