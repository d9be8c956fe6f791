"""The chart in Compare mode."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from abode.diagram.paint import paint_shapes
from abode.diagram.scene import Label, Line, Polygon, Shape
from abode.style.theme import LIGHT, width_of
from posh_arena.tournament.comparison import Comparison

_LEFT, _MARGIN, _FOOT = 62, 12, 24


class DifferenceChart(QWidget):
    """Plots the difference between two plans, with its interval, against the matches played."""

    def __init__(self) -> None:
        super().__init__()
        self.theme = LIGHT
        self._history: Sequence[Comparison] = ()
        self._total = 1
        self._format: Callable[[float], str] = str
        self.setAccessibleName("The difference, as matches came in")
        self.setFixedHeight(210)

    def show_history(self, history: list[Comparison], total: int, formatter: Callable[[float], str]) -> None:
        """Plot the comparisons so far, out of `total` matches for each plan."""
        self._history, self._total, self._format = history, total, formatter
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        points = [
            (one.matches, one.difference, one.interval) for one in self._history if one.difference is not None
        ]
        if not points:
            return
        # The first few intervals are so wide that they would flatten the rest.
        ends = [end for _, middle, ends in points[len(points) // 4 :] for end in ends or (middle,)]
        reach = max(map(abs, ends)) or 1.0
        right, bottom = self.width() - _MARGIN, self.height() - _FOOT

        def at(matches: float, value: float) -> tuple[float, float]:
            height = (min(max(value / reach, -1), 1) + 1) / 2
            return _LEFT + matches / self._total * (right - _LEFT - 6), bottom - height * (bottom - _MARGIN)

        known = [(matches, ends) for matches, _, ends in points if ends]
        band = [at(matches, high) for matches, (_, high) in known]
        band += [at(matches, low) for matches, (low, _) in reversed(known)]
        shapes: list[Shape] = [Polygon(tuple(band), "tint")]
        for value in -reach, 0, reach:
            (_, y), words = at(0, value), self._format(value) if value else "same"
            shapes.append(Line(((_LEFT, y), (right, y)), "border" if value else "soft", 1))
            shapes.append(Label(_LEFT - 8 - width_of(words, "small"), y, words, "small", "soft"))
        total = f"{self._total} matches each"
        shapes += [
            Line(tuple(at(matches, middle) for matches, middle, _ in points), "accent", 2),
            Label(_LEFT + 6, _MARGIN + 11, "▲ edited is better", "small", "soft"),
            Label(_LEFT + 6, bottom - 11, "▼ saved is better", "small", "soft"),
            Label(_LEFT, bottom + 14, "The difference, with its 95% interval", "small", "soft"),
            Label(right - width_of(total, "small"), bottom + 14, total, "small", "soft"),
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_shapes(painter, shapes, self.theme)
