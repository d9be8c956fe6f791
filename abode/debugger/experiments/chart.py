"""The chart of a comparison."""

from collections.abc import Sequence
from functools import partial
from math import inf

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from abode.diagram.paint import paint_shapes
from abode.diagram.scene import Label, Line, Polygon, Shape
from abode.style.theme import LIGHT, width_of
from posh_arena.tournament.comparison import Comparison, Difference, compare_rows, pairs_of
from posh_arena.tournament.report.tables import number, percent, signed
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule

_LEFT, _MARGIN, _FOOT = 62, 10, 24
_MAX_POINTS = 25
_HEADROOM = 1.4  # for the labels at the top and the bottom


class DifferenceChart(QWidget):
    """Plots the difference between two plans, with its interval, against the matches played.

    It is the difference in their measure, or in their scores while their wins are level.
    """

    def __init__(self) -> None:
        super().__init__()
        self.theme = LIGHT
        self._schedule: Schedule | None = None
        self._comparisons: dict[int, Comparison] = {}  # of the first so many pairs
        self._points: Sequence[Comparison | Difference] = ()
        self._of_rates, self._total = True, 1
        self.setAccessibleName("The difference, as matches came in")
        self.setFixedHeight(150)

    def show_series(self, schedule: Schedule, rows: Sequence[Row]) -> None:
        """Plot the rows so far."""
        if schedule is not self._schedule:
            self._schedule, self._comparisons = schedule, {}
        pairs, self._total = pairs_of(schedule, rows), schedule.total // 2
        step = -(-self._total // _MAX_POINTS)
        counts = [*range(step, len(pairs), step), len(pairs)]
        for count in set(counts) - self._comparisons.keys():
            played = (row for pair in pairs[:count] for row in (pair.a, pair.b))
            self._comparisons[count] = compare_rows(schedule, played)
        points = [self._comparisons[count] for count in counts]
        by_score = points[-1].score is not None and not points[-1].difference
        self._of_rates = points[-1].measure == "win_rate" and not by_score
        self._points = [one.score for one in points if one.score] if by_score else points
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        points = [
            (one.matches, one.difference, one.interval) for one in self._points if one.difference is not None
        ]
        if not (points and self._schedule):
            return
        # The first few intervals are so wide that they would flatten the rest.
        ends = [end for _, middle, ends in points[len(points) // 4 :] for end in ends or (middle,)]
        reach = min(_HEADROOM * max(map(abs, ends)) or 1.0, 1.0 if self._of_rates else inf)
        right, bottom = self.width() - _MARGIN, self.height() - _FOOT

        def at(matches: float, value: float) -> tuple[float, float]:
            height = (min(max(value / reach, -1), 1) + 1) / 2
            return _LEFT + matches / self._total * (right - _LEFT - 6), bottom - height * (bottom - _MARGIN)

        known = [(matches, ends) for matches, _, ends in points if ends]
        band = [at(matches, high) for matches, (_, high) in known]
        band += [at(matches, low) for matches, (low, _) in reversed(known)]
        shapes: list[Shape] = [Polygon(tuple(band), "tint")]
        format_value = partial(signed, formatter=percent if self._of_rates else number)
        for value in -reach, 0, reach:
            (_, y), words = at(0, value), format_value(value) if value else "same"
            shapes.append(Line(((_LEFT, y), (right, y)), "border" if value else "soft", 1))
            shapes.append(Label(_LEFT - 8 - width_of(words, "small"), y, words, "small", "soft"))
        total, measure = f"{self._total:,} matches each", "win rate" if self._of_rates else "score"
        shapes += [
            Line(tuple(at(matches, middle) for matches, middle, _ in points), "accent", 2),
            Label(_LEFT + 6, _MARGIN + 11, f"▲ {self._schedule.name(0)} is ahead", "small", "soft"),
            Label(_LEFT + 6, bottom - 11, f"▼ {self._schedule.name(1)} is ahead", "small", "soft"),
            Label(_LEFT, bottom + 14, f"The difference in {measure}, with its 95% interval", "small", "soft"),
            Label(right - width_of(total, "small"), bottom + 14, total, "small", "soft"),
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_shapes(painter, shapes, self.theme)
