"""The curves of a review, with every player on the same axes."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from abode.diagram.paint import paint_shapes
from abode.diagram.scene import Box, Label, Line, Shape
from abode.style import widgets
from abode.style.theme import LIGHT, Theme, font, width_of
from posh.world.review import Curve, Interval
from posh_arena.review.page.axes import reading_text, time_ticks, value_ticks
from posh_arena.review.page.sections import player_colour
from posh_arena.review.results import Review

_LEAST_WIDTH, _LEAST_HEIGHT = 132, 124
_TOP, _RIGHT, _FOOT, _EDGE = 46, 10, 22, 8
_TIME_LABEL_PX = 46


class CurveChart(QWidget):
    """One curve, with each player's value at the playhead. A click or a drag chooses a time."""

    time_chosen = Signal(float)

    def __init__(self, curve: Curve, times: Sequence[float], theme: Theme) -> None:
        super().__init__()
        self.curve, self._times, self._axis = curve, times, value_ticks(curve)
        self._theme = theme | {f"player {at}": QColor(player_colour(at)) for at in range(len(curve.values))}
        self.seconds = times[0]
        self.shaded: Sequence[Interval] = ()
        self._picture: QPixmap | None = None
        self.setAccessibleName(curve.name)
        self.setMinimumHeight(_LEAST_HEIGHT)
        self.setCursor(Qt.CursorShape.CrossCursor)

    @property
    def plot(self) -> QRectF:
        """The area within the axes."""
        left = _EDGE + 5 + max(width_of(text, "small") for _, text in self._axis)
        return QRectF(left, _TOP, max(self.width() - left - _RIGHT, 1), self.height() - _TOP - _FOOT)

    def x_of(self, seconds: float, plot: QRectF) -> float:
        share = (seconds - self._times[0]) / (self._times[-1] - self._times[0] or 1)
        return plot.left() + min(max(share, 0), 1) * plot.width()

    def readings(self) -> list[str]:
        """Return each player's value at the playhead."""
        place = max(bisect_right(self._times, self.seconds) - 1, 0)
        return [reading_text(self.curve, player, place) for player in range(len(self.curve.values))]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._picture = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            share = (event.position().x() - self.plot.left()) / self.plot.width()
            self.time_chosen.emit(self._times[0] + share * (self._times[-1] - self._times[0]))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self._drawn()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            paint_shapes(painter, self._changing_shapes(), self._theme)

    def _y_of(self, value: float, plot: QRectF) -> float:
        low, high = self._axis[0][0], self._axis[-1][0]
        return plot.bottom() - (min(max(value, low), high) - low) / (high - low) * plot.height()

    def _drawn(self) -> QPixmap:
        picture, plot = QPixmap(self.size() * self.devicePixelRatioF()), self.plot
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(self._theme["card"])
        xs = [self.x_of(one, plot) for one in self._times]
        with QPainter(picture) as painter:
            paint_shapes(painter, self._axes(plot), self._theme)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            styles = (
                (self.curve.limits, 1, Qt.PenStyle.DotLine),
                (self.curve.values, 1.5, Qt.PenStyle.SolidLine),
            )
            for rows, width, style in styles:
                for player, row in enumerate(rows):
                    painter.setPen(QPen(self._theme[f"player {player}"], width, style))
                    painter.drawPolyline(
                        [QPointF(x, self._y_of(y, plot)) for x, y in zip(xs, row, strict=True)]
                    )
        return picture

    def _axes(self, plot: QRectF) -> Iterator[Shape]:
        name, unit = self.curve.name, self.curve.unit
        title = name[:1].upper() + name[1:]
        yield Label(_EDGE, 12, title, "name")
        if unit not in name:
            left = _EDGE + width_of(title, "name") + 6
            words = QFontMetricsF(font("small")).elidedText(
                unit, Qt.TextElideMode.ElideRight, self.width() - left
            )
            yield Label(left, 12, words, "small", "soft")
        for value, text in self._axis:
            y = self._y_of(value, plot)
            yield Line(((plot.left(), y), (plot.right(), y)), "rule" if value else "wire", 1)
            yield Label(plot.left() - 5 - width_of(text, "small"), y, text, "small", "soft")
        for seconds, text in time_ticks(self._times[0], self._times[-1], int(plot.width() / _TIME_LABEL_PX)):
            x = self.x_of(seconds, plot)
            yield Line(((x, plot.top()), (x, plot.bottom() + 3)), "rule", 1)
            left = min(x - width_of(text, "small") / 2, self.width() - width_of(text, "small") - 1)
            yield Label(left, plot.bottom() + 12, text, "small", "soft")

    def _changing_shapes(self) -> Iterator[Shape]:
        plot, left = self.plot, float(_EDGE)
        for start, end in self.shaded:
            x, width = self.x_of(start, plot), self.x_of(end, plot) - self.x_of(start, plot)
            yield Box(QRectF(x, plot.top(), max(width, 1), plot.height()), "drive", alpha=0.2)
        x = self.x_of(self.seconds, plot)
        yield Line(((x, plot.top()), (x, plot.bottom())), "ink", 1)
        for player, text in enumerate(self.readings()):
            yield Box(QRectF(left, 25, 8, 8), f"player {player}")
            yield Label(left + 12, 29, text, "small")
            left += max(width_of(text, "small") + 19, 60)


class CurvesPanel(QScrollArea):
    """A review's charts, in as many columns as fit."""

    time_chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.charts: list[CurveChart] = []
        self._review: Review | None = None
        self._theme = LIGHT
        self._empty = widgets.label("A world's figures are plotted here, if it gives any.", "hint")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setWidget(holder := widgets.panel(QWidget()))
        self._grid = QGridLayout(holder)
        self._grid.setContentsMargins(4, 0, 4, 2)
        self._grid.setSpacing(0)
        self._grid.addWidget(self._empty, 0, 0)
        widgets.set_properties(self, accessibleName="Curves", focusPolicy=Qt.FocusPolicy.NoFocus)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.show_review(self._review)

    def show_review(self, review: Review | None) -> None:
        self._review = review
        for chart in self.charts:
            chart.hide()
            chart.deleteLater()
        self.charts = [CurveChart(one, review.times, self._theme) for one in review.curves] if review else []
        for chart in self.charts:
            chart.time_chosen.connect(self.time_chosen)
        self._empty.setVisible(not self.charts)
        self._arrange()

    def show_time(self, seconds: float, shaded: Sequence[Interval]) -> None:
        """Move the playhead, and shade some stretches of the match."""
        for chart in self.charts:
            if (chart.seconds, chart.shaded) != (seconds, shaded):
                chart.seconds, chart.shaded = seconds, shaded
                chart.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        columns = max(self.width() // _LEAST_WIDTH, 1)
        for place, chart in enumerate(self.charts):
            self._grid.addWidget(chart, *divmod(place, columns))
