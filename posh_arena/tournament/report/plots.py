"""Where the marks of the report's plots go. Places are percentages of a plot's width or height."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from posh_arena.tournament.report.tables import NumberFormat, interval_text, number, percent
from posh_arena.tournament.rows import Row
from posh_arena.tournament.standings import Measure, Standing, margin

_MAX_DOTS = 400  # in a line; more would only hide each other
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples scatter evenly


class PlotDot(NamedTuple):
    x: float
    y: float
    kind: str
    tip: str


class PlotLine(NamedTuple):
    label: str
    dots: list[PlotDot]
    bar: tuple[float, float] | None = None


class Plot(NamedTuple):
    title: str
    caption: str
    ticks: list[tuple[float, str]]
    lines: list[PlotLine]


class _PlotAxis:
    def __init__(self, values: Sequence[float], style: NumberFormat = number) -> None:
        low, high = min(values, default=0.0), max(values, default=0.0)
        rough = (high - low or abs(high) or 5.0) / 5
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
        first = math.floor(low / step)
        last = max(math.ceil(high / step), first + 1)
        self._low, self._length = first * step, (last - first) * step
        self.ticks = [(self.place(at * step), style(at * step)) for at in range(first, last + 1)]

    def place(self, value: float) -> float:
        return round(100 * (value - self._low) / self._length, 2)


def interval_plot(title: str, standings: Sequence[tuple[str, Standing]], measure: Measure) -> Plot:
    values = [one.mean_score if measure == "score" else one.win_rate for _, one in standings]
    if measure == "score":
        ends = [end for _, one in standings for end in one.interval or ()]
        style, axis = number, _PlotAxis(ends + [value for value in values if value is not None])
    else:
        style, axis = percent, _PlotAxis([0, 1], percent)
    lines = []
    for (label, one), value in zip(standings, values, strict=True):
        tip = f"{style(value)} ({interval_text(one.interval, style)})"
        bar = one.interval and (axis.place(one.interval[0]), axis.place(one.interval[1]))
        lines.append(
            PlotLine(label, [] if value is None else [PlotDot(axis.place(value), 50, "mean", tip)], bar)
        )
    return Plot(title, "The bar is the 95% interval.", axis.ticks, lines)


def score_plot(groups: Sequence[tuple[str, Sequence[Row]]], measure: Measure) -> Plot:
    def worth(row: Row) -> float:
        return (row.score if measure == "score" else margin(row)) or 0.0

    shown = [(label, [row for row in rows if row.outcome != "fault"][:_MAX_DOTS]) for label, rows in groups]
    axis = _PlotAxis([0.0, *(worth(row) for _, rows in shown for row in rows)])

    def dot(at: int, row: Row) -> PlotDot:
        tip = f"match {row.number}, seed {row.seed}: {row.outcome}, {number(worth(row))}"
        return PlotDot(axis.place(worth(row)), round(20 + 60 * ((0.5 + at * _GOLDEN) % 1)), row.outcome, tip)

    lines = [PlotLine(label, [dot(at, row) for at, row in enumerate(rows)]) for label, rows in shown]
    caption = "Filled is a win, hollow a loss, and grey a draw. Point at one for its number."
    if any(len(rows) > _MAX_DOTS for _, rows in groups):
        caption += f" Each line shows its first {_MAX_DOTS} matches."
    title = "Score in each match" if measure == "score" else "Score less the opponent's, in each match"
    return Plot(title, caption, axis.ticks, lines)
