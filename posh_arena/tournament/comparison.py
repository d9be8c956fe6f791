"""Decides whether one plan is better than another, from matches on the same seeds and sides."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any, Literal

from msgspec import Struct

from posh_arena.result import json_object
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.standings import Measure, measure_of
from posh_arena.tournament.statistics import Interval, difference_interval

Verdict = Literal["better", "worse", "not yet known"]


class Pair(Struct, frozen=True):
    """The two plans' matches against one opponent, on one seed and side."""

    a: Row
    b: Row


class Comparison(Struct, frozen=True):
    """The result of comparing plan A with plan B.

    `difference` is `a` less `b`, and `verdict` says what A is. A pair with a fault counts for neither.
    """

    measure: Measure
    plans: tuple[str, str]
    matches: int  # that each plan played
    faults: int  # of those, the pairs that were left out
    a: float | None
    b: float | None
    difference: float | None
    interval: Interval | None
    verdict: Verdict
    parted: tuple[Pair, ...]  # the pairs whose outcomes differ, or the scores if they are the measure

    def as_dict(self) -> dict[str, Any]:
        """Return the object that `posh compare --json` prints."""
        return json_object(self)


def pairs_of(schedule: Schedule, rows: Iterable[Row]) -> list[Pair]:
    """Pair up the rows of two plans against the same opponents. A row with no partner yet is left out."""
    by_number = {row.number: row for row in rows}
    offset = len(schedule.pairings) // 2
    return [
        Pair(row, by_number[number + offset])
        for number, row in sorted(by_number.items())
        if schedule.fixture(number).plan == 0 and number + offset in by_number
    ]


def compare_rows(schedule: Schedule, rows: Iterable[Row]) -> Comparison:
    """Return the comparison of a schedule's two tested plans, from the rows so far."""
    measure = measure_of(schedule)

    def value(row: Row) -> float:
        return (row.score or 0.0) if measure == "score" else float(row.outcome == "won")

    pairs = pairs_of(schedule, rows)
    valid = [pair for pair in pairs if "fault" not in (pair.a.outcome, pair.b.outcome)]
    by_seed = defaultdict(list)
    for pair in valid:
        by_seed[pair.a.seed].append(value(pair.a) - value(pair.b))
    interval = difference_interval(list(by_seed.values()), of_rates=measure == "win_rate")
    return Comparison(
        measure=measure,
        plans=(schedule.name(0), schedule.name(1)),
        matches=len(pairs),
        faults=len(pairs) - len(valid),
        a=fmean(value(pair.a) for pair in valid) if valid else None,
        b=fmean(value(pair.b) for pair in valid) if valid else None,
        difference=fmean(value(pair.a) - value(pair.b) for pair in valid) if valid else None,
        interval=interval,
        verdict=verdict_of(interval),
        parted=tuple(one for one in valid if one.a.outcome != one.b.outcome or value(one.a) != value(one.b)),
    )


def verdict_of(interval: Interval | None) -> Verdict:
    """Return what the interval of a difference proves, if it leaves out 0."""
    if interval is None or interval[0] <= 0 <= interval[1]:
        return "not yet known"
    return "better" if interval[0] > 0 else "worse"
