"""Lays out the report's plots. Positions are percentages of a plot's width or height."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from posh_arena.tournament.report.tables import NumberFormat, interval_text, number, percent
from posh_arena.tournament.rows import Row
from posh_arena.tournament.standings import Measure, Standing, margin

_MAX_DOTS = 400  # in a line; more would only hide each other
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples scatter evenly


class PlotDot(NamedTuple):
    """A dot, with its CSS class and its tooltip."""

    x: float
    y: float
    kind: str
    tip: str


class PlotLine(NamedTuple):
    """One labelled row of a plot: its dots, and perhaps the bar of an interval."""

    label: str
    dots: list[PlotDot]
    bar: tuple[float, float] | None = None


class ReportPlot(NamedTuple):
    """A plot with one horizontal axis, and a row for each plan or pairing."""

    title: str
    caption: str
    ticks: list[tuple[float, str]]
    lines: list[PlotLine]


class _PlotAxis:
    """A horizontal axis with round ticks that cover some values."""

    def __init__(self, values: Sequence[float], formatter: NumberFormat = number) -> None:
        low, high = min(values, default=0.0), max(values, default=0.0)
        rough = (high - low or abs(high) or 5.0) / 5
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
        first = math.floor(low / step)
        last = max(math.ceil(high / step), first + 1)
        self._low, self._length = first * step, (last - first) * step
        self.ticks = [(self.position(at * step), formatter(at * step)) for at in range(first, last + 1)]

    def position(self, value: float) -> float:
        """Return where a value lies, from 0 to 100."""
        return round(100 * (value - self._low) / self._length, 2)


def interval_plot(title: str, standings: Sequence[tuple[str, Standing]], measure: Measure) -> ReportPlot:
    """Return a plot of each labelled standing's measure and its interval."""
    values = [one.mean_score if measure == "score" else one.win_rate for _, one in standings]
    if measure == "score":
        ends = [end for _, one in standings for end in one.interval or ()]
        formatter, axis = number, _PlotAxis(ends + [value for value in values if value is not None])
    else:
        formatter, axis = percent, _PlotAxis([0, 1], percent)
    lines = []
    for (label, one), value in zip(standings, values, strict=True):
        tip = f"{formatter(value)} ({interval_text(one.interval, formatter)})"
        bar = one.interval and (axis.position(one.interval[0]), axis.position(one.interval[1]))
        lines.append(
            PlotLine(label, [] if value is None else [PlotDot(axis.position(value), 50, "mean", tip)], bar)
        )
    return ReportPlot(title, "The bar is the 95% interval.", axis.ticks, lines)


def score_plot(groups: Sequence[tuple[str, Sequence[Row]]], measure: Measure) -> ReportPlot:
    """Return a plot with a dot for each match, at its score or its margin."""

    def value_of(row: Row) -> float:
        return (row.score if measure == "score" else margin(row)) or 0.0

    shown = [(label, [row for row in rows if row.outcome != "fault"][:_MAX_DOTS]) for label, rows in groups]
    axis = _PlotAxis([0.0, *(value_of(row) for _, rows in shown for row in rows)])

    def dot(at: int, row: Row) -> PlotDot:
        tip = f"match {row.number}, seed {row.seed}: {row.outcome}, {number(value_of(row))}"
        return PlotDot(
            axis.position(value_of(row)), round(20 + 60 * ((0.5 + at * _GOLDEN) % 1)), row.outcome, tip
        )

    lines = [PlotLine(label, [dot(at, row) for at, row in enumerate(rows)]) for label, rows in shown]
    caption = "Filled is a win, hollow a loss, and grey a draw. Point at one for its number."
    if any(len(rows) > _MAX_DOTS for _, rows in groups):
        caption += f" Each line shows its first {_MAX_DOTS} matches."
    title = "Score in each match" if measure == "score" else "Score less the opponent's, in each match"
    return ReportPlot(title, caption, axis.ticks, lines)
