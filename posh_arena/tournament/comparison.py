"""Decides whether one plan is better than another, from matches on the same seeds and sides."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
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


class Difference(Struct, frozen=True):
    """How one figure differs between plans A and B, over the `matches` in which both have it."""

    matches: int
    a: float | None
    b: float | None
    difference: float | None
    interval: Interval | None
    verdict: Verdict
    higher: int  # the matches in which A's is higher
    lower: int


class OpponentComparison(Struct, frozen=True):
    """How two plans' win rates and scores differ against one opponent."""

    opponent: str
    win_rate: Difference
    score: Difference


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
    score: Difference | None = None  # between two players, where the measure is the win rate
    seconds: tuple[float, float] | None = None  # the mean length of each plan's matches
    opponents: tuple[OpponentComparison, ...] = ()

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
    wins = {row.number: float(row.counted_as == "won") for row in rows if row.counted_as}
    scores = {row.number: row.score for row in with_forfeit_scores(rows, measure) if row.score is not None}
    values, pairs = scores if measure == "score" else wins, pairs_of(schedule, rows)
    valid = [pair for pair in pairs if pair.a.number in values and pair.b.number in values]
    whole = _difference(valid, values, of_rates=measure == "win_rate")
    by_opponent: dict[str, list[Pair]] = {schedule.name(one): [] for _, one in schedule.pairings if one}
    for pair in valid:
        if opponent := schedule.fixture(pair.a.number).opponent:
            by_opponent[schedule.name(opponent)].append(pair)
    lengths = [(pair.a.game_seconds, pair.b.game_seconds) for pair in valid]
    return Comparison(
        measure=measure,
        plans=(schedule.name(0), schedule.name(1)),
        matches=len(pairs),
        faults=sum("fault" in (pair.a.outcome, pair.b.outcome) for pair in pairs),
        a=whole.a,
        b=whole.b,
        difference=whole.difference,
        interval=whole.interval,
        verdict=whole.verdict,
        parted=tuple(
            pair
            for pair in valid
            if values[pair.a.number] != values[pair.b.number] or pair.a.outcome != pair.b.outcome
        ),
        left_out=len(pairs) - len(valid),
        forfeits=(sum(pair.a.is_forfeit for pair in pairs), sum(pair.b.is_forfeit for pair in pairs)),
        score=None if measure == "score" else _difference(valid, scores, of_rates=False),
        seconds=(fmean(a for a, _ in lengths), fmean(b for _, b in lengths)) if valid else None,
        opponents=tuple(
            OpponentComparison(
                name, _difference(own, wins, of_rates=True), _difference(own, scores, of_rates=False)
            )
            for name, own in by_opponent.items()
        ),
    )


def _difference(pairs: Sequence[Pair], values: Mapping[int, float], *, of_rates: bool) -> Difference:
    """Compare the pairs whose matches both have a value. `values` are by the matches' numbers."""
    by_seed = defaultdict(list)
    for pair in pairs:
        if pair.a.number in values and pair.b.number in values:
            by_seed[pair.a.seed].append((values[pair.a.number], values[pair.b.number]))
    both = [one for seed in by_seed.values() for one in seed]
    interval = difference_interval(list(by_seed.values()), of_rates=of_rates)
    return Difference(
        matches=len(both),
        a=fmean(a for a, _ in both) if both else None,
        b=fmean(b for _, b in both) if both else None,
        difference=fmean(a - b for a, b in both) if both else None,
        interval=interval,
        verdict=verdict_of(interval),
        higher=sum(a > b for a, b in both),
        lower=sum(a < b for a, b in both),
    )


def verdict_of(interval: Interval | None) -> Verdict:
    """Return what the interval of a difference proves, if it leaves out 0."""
    if interval is None or interval[0] <= 0 <= interval[1]:
        return "not yet known"
    return "better" if interval[0] > 0 else "worse"
