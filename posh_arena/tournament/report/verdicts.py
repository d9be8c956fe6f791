"""A comparison or a tournament in words, the same in the terminal and in the editor."""

from collections.abc import Iterator
from typing import NamedTuple

from posh.timefmt import format_time
from posh_arena.tournament.comparison import Comparison, Difference, OpponentComparison, Verdict
from posh_arena.tournament.report.tables import (
    NumberFormat,
    TextTable,
    counted,
    interval_text,
    number,
    percent,
    signed,
)
from posh_arena.tournament.standings import TournamentResult
from posh_arena.tournament.statistics import MIN_SEEDS_FOR_VERDICT, Interval

_MAX_OPPONENTS_NAMED = 6


class Description(NamedTuple):
    """A result in a headline and some sentences. `verdict` is what the headline says of the plan."""

    headline: str
    lines: list[str]
    verdict: Verdict = "not yet known"


def describe(comparison: Comparison) -> Description:
    """Return the verdict on plan A, by its wins or else by its score, and the figures behind it."""
    (a, b), score = comparison.plans, comparison.score
    lines = list(_sentences(comparison))
    if comparison.verdict != "not yet known":
        return Description(f"{a} is {comparison.verdict} than {b}.", lines, comparison.verdict)
    if score and (leaning := _leaning(score)) != "not yet known":
        wins = "The wins do not settle it" if comparison.difference else "The wins are level"
        way, count = ("higher", score.higher) if leaning == "better" else ("lower", score.lower)
        headline = f"{wins}, but {a} scores {way} than {b} in {count:,} of {score.matches:,} matches."
        return Description(headline, lines)
    return Description(f"It is not yet known whether {a} is better or worse than {b}.", lines)


def describe_tournament(result: TournamentResult) -> Description:
    """Return how the first plan of the ranking did."""
    best, played = result.ranking[0], counted(result.ranking[0].matches, "match", "matches")
    if result.measure == "score":
        did = f"scored {number(best.mean_score)} on average over {played}"
        lines = [f"The 95% interval of that mean is {interval_text(best.interval)}."] if best.interval else []
    else:
        did = f"won {best.wins + best.opponent_forfeits:,} of {played}"
        lines = [
            f"Win rate: {percent(best.win_rate)} (95% interval {interval_text(best.interval, percent)})."
        ]
    return Description(f"{best.plan} {'ranks first: it ' * (len(result.ranking) > 1)}{did}.", lines)


def opponents_table(comparison: Comparison) -> TextTable:
    """Return both plans' wins and scores against each opponent, starting with those where A fell most."""
    a, b = comparison.plans
    rows = [
        [
            one.opponent,
            f"{one.win_rate.matches:,}",
            *(f"{count:,}" for count in _wins(one)),
            signed(one.win_rate.higher - one.win_rate.lower),
            number(one.score.a),
            number(one.score.b),
        ]
        for one in by_change(comparison)
    ]
    header = ["opponent", "matches", f"{a} won", f"{b} won", "change", f"{a} scored", f"{b} scored"]
    return TextTable("By opponent", 1, header, rows)


def by_change(comparison: Comparison) -> list[OpponentComparison]:
    """Return the opponents, from the one against which A's wins fell most to that where they rose most."""
    return sorted(comparison.opponents, key=lambda one: one.win_rate.difference or 0.0)


def difference_text(difference: float | None, interval: Interval | None, formatter: NumberFormat) -> str:
    """Format a difference with its interval, if it has one."""
    ends = interval_text(interval, lambda end: signed(end, formatter))
    return signed(difference, formatter) + (f" (95% interval {ends})" if interval else "")


def _leaning(score: Difference) -> Verdict:
    """A score that went one way in every match is worth saying, even on too few seeds for a verdict."""
    if MIN_SEEDS_FOR_VERDICT <= score.matches == max(score.higher, score.lower):
        return "better" if score.higher else "worse"
    return score.verdict


def _sentences(comparison: Comparison) -> Iterator[str]:
    (a, b), score = comparison.plans, comparison.score
    formatter, measure = (number, "Mean score") if comparison.measure == "score" else (percent, "Win rate")
    valid = comparison.matches - comparison.left_out
    played = counted(valid, "match", "matches")
    yield f"{measure} over {played} each: {a} {formatter(comparison.a)}, {b} {formatter(comparison.b)}."
    yield f"Difference: {difference_text(comparison.difference, comparison.interval, formatter)}."
    if comparison.opponents[1:]:
        ordered = by_change(comparison)
        fell = [one for one in ordered if one.win_rate.lower > one.win_rate.higher]
        rose = [one for one in reversed(ordered) if one.win_rate.higher > one.win_rate.lower]
        for way, opponents in ("Fewer", fell), ("More", rose):
            if opponents:
                yield f"{way} wins against {_listed(opponents)}."
    scores_differ = bool(score and (score.higher or score.lower))
    if score and scores_differ and comparison.verdict == "not yet known":
        difference = difference_text(score.difference, score.interval, number)
        yield f"Mean score: {a} {number(score.a)}, {b} {number(score.b)}. Difference: {difference}."
        # A quick win scores less than a slow one in some worlds, so the lengths say how to read the score.
        ours, theirs = map(format_time, comparison.seconds or (0, 0))
        if ours != theirs:
            yield f"Mean length of a match: {a} {ours}, {b} {theirs}."
    if 0 < len({pair.a.seed for pair in comparison.parted}) < MIN_SEEDS_FOR_VERDICT:
        yield f"A verdict needs at least {MIN_SEEDS_FOR_VERDICT} seeds that differ: play more matches."
    elif score and comparison.verdict == score.verdict != _leaning(score):
        yield "These are too few seeds to rule out chance: play more matches."
    for name, forfeits in zip((a, b), comparison.forfeits, strict=True):
        if forfeits:
            yield f"{name} lost {counted(forfeits, 'match', 'matches')} by a fault of its own."
    if comparison.left_out:
        yield f"Left out: {counted(comparison.left_out, 'pair', 'pairs')} of matches with a fault."
    if valid and not (comparison.parted or scores_differ):
        yield "Their results are the same on every seed."


def _wins(one: OpponentComparison) -> tuple[int, int]:
    rates = one.win_rate
    return round((rates.a or 0) * rates.matches), round((rates.b or 0) * rates.matches)


def _listed(opponents: list[OpponentComparison]) -> str:
    named = [
        "{0} (from {2:,} to {1:,} of {3:,})".format(one.opponent, *_wins(one), one.win_rate.matches)
        for one in opponents[:_MAX_OPPONENTS_NAMED]
    ]
    return ", ".join(named) + (f" and {more} more" if (more := len(opponents) - len(named)) else "")
