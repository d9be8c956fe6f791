"""Sums a tournament's rows into standings and a ranking."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, stdev
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from posh_arena.result import PlayerOutcome, json_object
from posh_arena.tournament.findings import FindingCount, count_findings
from posh_arena.tournament.rows import Blame, Row, forfeit_score
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.statistics import Interval, mean_interval, rate_interval

Measure = Literal["win_rate", "score"]
_REVERSED: dict[PlayerOutcome, PlayerOutcome] = {"won": "lost", "lost": "won"}
_REVERSED_BLAME: dict[Blame | None, Blame] = {"plan": "opponent", "opponent": "plan"}


class Standing(Struct, frozen=True):
    """One plan's totals, against one opponent or all.

    `wins`, `losses`, `draws` and `faults` add up to `matches`. Of the faults, the win rate counts `forfeits`
    as losses and `opponent_forfeits` as wins, and leaves out the rest. A figure is None with too few matches.
    """

    plan: str
    opponent: str | None  # None in a ranking, and in a world with one player
    matches: int
    wins: int
    losses: int
    draws: int
    faults: int
    win_rate: float | None
    interval: Interval | None  # of the tournament's measure
    win_rate_interval: Interval | None
    mean_score: float | None
    score_deviation: float | None
    score_interval: Interval | None
    opponent_mean_score: float | None
    opponent_score_deviation: float | None
    score_difference: float | None
    score_difference_interval: Interval | None
    forfeits: int = 0
    opponent_forfeits: int = 0


class TournamentResult(Struct, frozen=True):
    """A tournament's standings for each pairing, its ranking, and a row for each match."""

    world: str
    measure: Measure
    matches: int
    pairings: tuple[Standing, ...]
    ranking: tuple[Standing, ...]  # of the plans under test, best first
    results: tuple[Row, ...]
    findings: tuple[FindingCount, ...] = ()  # of the losses of the plans under test

    def as_dict(self) -> dict[str, Any]:
        """Return the object that `posh tournament --json` prints."""
        return json_object(self)


def measure_of(schedule: Schedule) -> Measure:
    """Return what plans are ranked by: their score with one player, and otherwise their win rate."""
    return "score" if schedule.solo else "win_rate"


def summarise(schedule: Schedule, rows: Iterable[Row]) -> TournamentResult:
    """Return the result of the rows so far, which may be any part of the schedule, in any order."""
    ordered = sorted(rows, key=lambda row: row.number)
    measure = measure_of(schedule)
    by_pairing: dict[tuple[int, int | None], list[Row]] = {pairing: [] for pairing in schedule.pairings}
    by_plan: list[list[Row]] = [[] for _ in range(schedule.tested)]
    for row in with_forfeit_scores(ordered, measure):
        fixture = schedule.fixture(row.number)
        by_pairing[fixture.plan, fixture.opponent].append(row)
        by_plan[fixture.plan].append(row)
        if fixture.opponent is not None and fixture.opponent < schedule.tested:
            by_plan[fixture.opponent].append(_for_opponent(row))
    pairings = tuple(
        standing(schedule.name(plan), None if opponent is None else schedule.name(opponent), own, measure)
        for (plan, opponent), own in by_pairing.items()
    )
    ranking = [standing(schedule.name(plan), None, own, measure) for plan, own in enumerate(by_plan)]
    ranking.sort(key=lambda one: _rank_key(one, measure), reverse=True)
    return TournamentResult(
        schedule.world,
        measure,
        len(ordered),
        pairings,
        tuple(ranking),
        tuple(ordered),
        count_findings(ordered),
    )


def with_forfeit_scores(rows: Sequence[Row], measure: Measure) -> Sequence[Row]:
    """Return the rows with the worst of scores for each forfeit, if scores are what ranks the plans."""
    scores = [row.score for row in rows if row.score is not None]
    if measure != "score" or not scores:
        return rows
    worst = forfeit_score(scores)
    return [replace(row, score=worst) if row.is_forfeit else row for row in rows]


def standing(plan: str, opponent: str | None, rows: Sequence[Row], measure: Measure) -> Standing:
    """Return the totals of some rows of one plan."""
    outcomes = Counter(row.outcome for row in rows)
    wins = _by_seed(rows, lambda row: float(row.counted_as == "won"))
    scores = _by_seed(rows, lambda row: row.score)
    theirs = _by_seed(rows, lambda row: row.opponent_score)
    margins = _by_seed(rows, margin)
    return Standing(
        plan=plan,
        opponent=opponent,
        matches=len(rows),
        wins=outcomes["won"],
        losses=outcomes["lost"],
        draws=outcomes["draw"],
        faults=outcomes["fault"],
        win_rate=_mean(wins),
        interval=mean_interval(scores) if measure == "score" else rate_interval(wins),
        win_rate_interval=rate_interval(wins),
        mean_score=_mean(scores),
        score_deviation=_deviation(scores),
        score_interval=mean_interval(scores),
        opponent_mean_score=_mean(theirs),
        opponent_score_deviation=_deviation(theirs),
        score_difference=_mean(margins),
        score_difference_interval=mean_interval(margins),
        forfeits=sum(row.is_forfeit for row in rows),
        opponent_forfeits=sum(row.blame == "opponent" for row in rows),
    )


def margin(row: Row) -> float | None:
    """Return the plan's score less its opponent's, or None if either has none."""
    return None if row.score is None or row.opponent_score is None else row.score - row.opponent_score


def _for_opponent(row: Row) -> Row:
    """Return the row with its outcome and scores as the opponent saw them."""
    outcome = row.outcome if row.winner is None else _REVERSED[row.outcome]  # both players may lose
    blame = _REVERSED_BLAME.get(row.blame, row.blame)
    return replace(row, outcome=outcome, blame=blame, score=row.opponent_score, opponent_score=row.score)


def _rank_key(one: Standing, measure: Measure) -> tuple[float, ...]:
    if one.win_rate is None:
        return ()
    if measure == "score":
        return one.mean_score or 0.0, one.win_rate, -one.forfeits
    counted = one.matches - one.faults + one.forfeits + one.opponent_forfeits
    return one.win_rate, -(one.losses + one.forfeits) / counted, -one.forfeits, one.score_difference or 0.0


def _by_seed(rows: Iterable[Row], value: Callable[[Row], float | None]) -> list[list[float]]:
    groups = defaultdict(list)
    for row in rows:
        if row.counted_as and (found := value(row)) is not None:
            groups[row.seed].append(found)
    return list(groups.values())


def _mean(groups: list[list[float]]) -> float | None:
    return fmean(value for group in groups for value in group) if groups else None


def _deviation(groups: list[list[float]]) -> float | None:
    values = [value for group in groups for value in group]
    return stdev(values) if len(values) > 1 else None
