"""Decides whether one plan is better than another, from matches on the same seeds and sides."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any, Literal

from msgspec import Struct

from posh_arena.result import json_object
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.standings import Measure, measure_of, with_forfeit_scores
from posh_arena.tournament.statistics import Interval, difference_interval

Verdict = Literal["better", "worse", "not yet known"]


class Pair(Struct, frozen=True):
    """The two plans' matches against one opponent, on one seed and side."""

    a: Row
    b: Row


class Comparison(Struct, frozen=True):
    """The result of comparing plan A with plan B.

    `difference` is `a` less `b`, and `verdict` says what A is. A plan loses a match by its own fault, and
    wins by its opponent's. A pair with any other fault counts for neither.
    """

    measure: Measure
    plans: tuple[str, str]
    matches: int  # that each plan played
    faults: int  # of those, the pairs with a fault of any kind
    a: float | None
    b: float | None
    difference: float | None
    interval: Interval | None
    verdict: Verdict
    parted: tuple[Pair, ...]  # the pairs whose outcomes differ, or the scores if they are the measure
    left_out: int = 0  # of the pairs with a fault, those that count for neither
    forfeits: tuple[int, int] = (0, 0)  # the matches that each plan lost by a fault of its own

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
    measure, rows = measure_of(schedule), list(rows)
    values = {
        row.number: row.score if measure == "score" else float(row.counted_as == "won")
        for row in with_forfeit_scores(rows, measure)
        if row.counted_as
    }
    pairs, by_seed, parted = pairs_of(schedule, rows), defaultdict(list), []
    for pair in pairs:
        a, b = values.get(pair.a.number), values.get(pair.b.number)
        if a is not None and b is not None:
            by_seed[pair.a.seed].append((a, b))
            if a != b or pair.a.outcome != pair.b.outcome:
                parted.append(pair)
    valid = [both for seed in by_seed.values() for both in seed]
    interval = difference_interval(list(by_seed.values()), of_rates=measure == "win_rate")
    return Comparison(
        measure=measure,
        plans=(schedule.name(0), schedule.name(1)),
        matches=len(pairs),
        faults=sum("fault" in (pair.a.outcome, pair.b.outcome) for pair in pairs),
        a=fmean(a for a, _ in valid) if valid else None,
        b=fmean(b for _, b in valid) if valid else None,
        difference=fmean(a - b for a, b in valid) if valid else None,
        interval=interval,
        verdict=verdict_of(interval),
        parted=tuple(parted),
        left_out=len(pairs) - len(valid),
        forfeits=(sum(pair.a.is_forfeit for pair in pairs), sum(pair.b.is_forfeit for pair in pairs)),
    )


def verdict_of(interval: Interval | None) -> Verdict:
    """Return what the interval of a difference proves, if it leaves out 0."""
    if interval is None or interval[0] <= 0 <= interval[1]:
        return "not yet known"
    return "better" if interval[0] > 0 else "worse"
