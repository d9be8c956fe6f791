"""Whether one plan is better than another, from matches on the same seeds and sides."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any, Literal

import msgspec
from msgspec import Struct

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
    """`difference` is `a` less `b`, and `verdict` says what A is. A pair with a fault counts for neither."""

    measure: Measure
    plans: tuple[str, str]
    matches: int  # that each plan played
    faults: int  # of those, the pairs that were left out
    a: float | None
    b: float | None
    difference: float | None
    interval: Interval | None
    verdict: Verdict
    parted: tuple[Pair, ...]  # where the outcomes differ, or the scores if they are the measure

    def as_dict(self) -> dict[str, Any]:
        """The object that `posh compare --json` prints."""
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return plain


def pairs_of(schedule: Schedule, rows: Iterable[Row]) -> list[Pair]:
    """Of a schedule of two plans against the same opponents. A match whose twin is not in yet is left out."""
    by_number = {row.number: row for row in rows}
    apart = len(schedule.pairings) // 2
    return [
        Pair(row, by_number[number + apart])
        for number, row in sorted(by_number.items())
        if schedule.slot(number).plan == 0 and number + apart in by_number
    ]


def compare_rows(schedule: Schedule, rows: Iterable[Row]) -> Comparison:
    measure = measure_of(schedule)

    def worth(row: Row) -> float:
        return (row.score or 0.0) if measure == "score" else float(row.outcome == "won")

    pairs = pairs_of(schedule, rows)
    sound = [pair for pair in pairs if "fault" not in (pair.a.outcome, pair.b.outcome)]
    by_seed = defaultdict(list)
    for pair in sound:
        by_seed[pair.a.seed].append(worth(pair.a) - worth(pair.b))
    interval = difference_interval(list(by_seed.values()), least_step=float(measure == "win_rate"))
    if sound and measure == "win_rate":
        low, high = interval or (-1.0, 1.0)
        interval = max(low, -1.0), min(high, 1.0)
    return Comparison(
        measure=measure,
        plans=(schedule.name(0), schedule.name(1)),
        matches=len(pairs),
        faults=len(pairs) - len(sound),
        a=fmean(worth(pair.a) for pair in sound) if sound else None,
        b=fmean(worth(pair.b) for pair in sound) if sound else None,
        difference=fmean(worth(pair.a) - worth(pair.b) for pair in sound) if sound else None,
        interval=interval,
        verdict=verdict_of(interval),
        parted=tuple(one for one in sound if one.a.outcome != one.b.outcome or worth(one.a) != worth(one.b)),
    )


def verdict_of(interval: Interval | None) -> Verdict:
    if interval is None or interval[0] <= 0 <= interval[1]:
        return "not yet known"
    return "better" if interval[0] > 0 else "worse"
