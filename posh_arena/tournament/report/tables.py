"""A tournament's tables as text, the same in the terminal and in the report."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

from posh_arena.tournament.findings import FindingCount
from posh_arena.tournament.standings import Standing, TournamentResult
from posh_arena.tournament.statistics import Interval

MISSING, ALL = "-", "(all)"
NumberFormat = Callable[[float | None], str]


class TextTable(NamedTuple):
    """A titled table whose cells are already text."""

    title: str
    name_columns: int  # how many of the first columns hold names, not numbers
    header: list[str]
    rows: list[list[str]]


def percent(value: float | None) -> str:
    """Format a rate as a whole percentage."""
    return MISSING if value is None else f"{value:z.0%}"


def number(value: float | None) -> str:
    """Format a number as a whole one, or to three significant digits if it is small."""
    if value is None:
        return MISSING
    return f"{value:z,.0f}" if abs(value) >= 100 or value == round(value) else f"{value:z.3g}"


def signed(value: float | None, formatter: NumberFormat = number) -> str:
    """Format a number with a plus sign if it is positive."""
    return ("+" if value and value > 0 else "") + formatter(value)


def interval_text(interval: Interval | None, formatter: NumberFormat = number) -> str:
    """Format an interval as `low to high`."""
    return MISSING if interval is None else f"{formatter(interval[0])} to {formatter(interval[1])}"


def counted(count: int, one: str, many: str) -> str:
    """Format a count with its singular or plural noun."""
    return f"{count:,} {one if count == 1 else many}"


def fault_rule(measure: str) -> str:
    """Return the sentence that says how faults are counted."""
    if measure != "win_rate":
        return "A plan's own fault scores less than any other match, and the world's is left out."
    return "A plan's own fault counts as its loss and its opponent's win, and the world's is left out."


def tables(result: TournamentResult) -> list[TextTable]:
    """Return wins and scores by opponent, the ranking, and what the reviews of the losses found."""
    return standings_tables(result) + findings_tables(result.findings)


def findings_tables(findings: Iterable[FindingCount]) -> list[TextTable]:
    """Return a table for each plan that has findings, with a row for each in the order given."""
    header = ["finding", "most to blame", "the costliest in", "see match"]
    return [
        TextTable(
            f"Why {plan} lost",
            2,
            header,
            [
                [
                    f"in {one.count:,} of {counted(one.losses, 'loss', 'losses')}, {one.title}",
                    *(one.element or MISSING, f"{one.first:,}", str(one.example)),
                ]
                for one in counts
            ],
        )
        for plan, counts in groupby(findings, lambda one: one.plan)
    ]


def standings_tables(result: TournamentResult) -> list[TextTable]:
    """Return wins and scores by opponent, and the ranking. With one player there is only the ranking."""
    ranks = [([str(place), one.plan], one) for place, one in enumerate(result.ranking, 1)]
    if result.measure == "score":
        return [
            _table("Ranking", ["#", "plan"], ranks, _solo_scores),
            _table("Wins", ["#", "plan"], ranks, _wins),
        ]
    lines = _by_opponent(result)
    names, title = ["plan", "opponent"], ""
    if len(result.ranking) == 1:
        names, title, lines = names[1:], f" of {result.ranking[0].plan}", [(of[1:], one) for of, one in lines]
    found = [_table(f"Wins{title}", names, lines, _wins), _table(f"Scores{title}", names, lines, _scores)]
    return found + ([_table("Ranking", ["#", "plan"], ranks, _wins)] if len(ranks) > 1 else [])


def _by_opponent(result: TournamentResult) -> list[tuple[list[str], Standing]]:
    """A plan gets a line for all its opponents, unless some of its matches are listed under other plans."""
    lines = []
    totals = {one.plan: one for one in result.ranking}
    for plan in dict.fromkeys(one.plan for one in result.pairings):
        own = [one for one in result.pairings if one.plan == plan]
        lines += [([plan, one.opponent or ""], one) for one in own]
        if len(own) > 1 and len(own) * len(totals) == len(result.pairings):
            lines.append(([plan, ALL], totals[plan]))
    return lines


def _table(
    title: str,
    names: list[str],
    lines: list[tuple[list[str], Standing]],
    cells: Callable[[Standing], list[tuple[str, str]]],
) -> TextTable:
    header = names + [heading for heading, _ in cells(lines[0][1])]
    return TextTable(title, len(names), header, [of + [cell for _, cell in cells(one)] for of, one in lines])


def _wins(one: Standing) -> list[tuple[str, str]]:
    counts = {"matches": one.matches, "wins": one.wins, "losses": one.losses, "draws": one.draws}
    return [
        *((heading, f"{count:,}") for heading, count in counts.items()),
        ("faults", _faults(one)),
        ("win rate", percent(one.win_rate)),
        ("95% interval", interval_text(one.win_rate_interval, percent)),
    ]


def _faults(one: Standing) -> str:
    kinds = {"own": one.forfeits, "theirs": one.opponent_forfeits}
    whose = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
    return f"{one.faults:,} ({whose})" if whose else f"{one.faults:,}"


def _scores(one: Standing) -> list[tuple[str, str]]:
    return [
        ("mean", number(one.mean_score)),
        ("s.d.", number(one.score_deviation)),
        ("their mean", number(one.opponent_mean_score)),
        ("s.d.", number(one.opponent_score_deviation)),
        ("difference", signed(one.score_difference)),
        ("95% interval", interval_text(one.score_difference_interval, signed)),
    ]


def _solo_scores(one: Standing) -> list[tuple[str, str]]:
    return [
        ("matches", f"{one.matches:,}"),
        ("mean score", number(one.mean_score)),
        ("s.d.", number(one.score_deviation)),
        ("95% interval", interval_text(one.score_interval)),
    ]
