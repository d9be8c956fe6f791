"""A tournament's tables as text, the same in the terminal and in the report."""

from collections.abc import Callable
from typing import NamedTuple

from posh_arena.tournament.standings import Standing, TournamentResult
from posh_arena.tournament.statistics import Interval

NONE = "-"
NumberFormat = Callable[[float | None], str]


class TextTable(NamedTuple):
    title: str
    names: int  # how many of the first columns hold names, not figures
    header: list[str]
    rows: list[list[str]]


def percent(value: float | None) -> str:
    return NONE if value is None else f"{value:z.0%}"


def number(value: float | None) -> str:
    if value is None:
        return NONE
    return f"{value:z,.0f}" if abs(value) >= 100 or value == round(value) else f"{value:z.3g}"


def signed(value: float | None, style: NumberFormat = number) -> str:
    return ("+" if value and value > 0 else "") + style(value)


def interval_text(interval: Interval | None, style: NumberFormat = number) -> str:
    return NONE if interval is None else f"{style(interval[0])} to {style(interval[1])}"


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def tables(result: TournamentResult) -> list[TextTable]:
    """Wins and scores by opponent, then the ranking. With one player, the ranking says it all."""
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
            lines.append(([plan, "(all)"], totals[plan]))
    return lines


def _table(
    title: str,
    names: list[str],
    lines: list[tuple[list[str], Standing]],
    figures: Callable[[Standing], list[tuple[str, str]]],
) -> TextTable:
    header = names + [heading for heading, _ in figures(lines[0][1])]
    return TextTable(
        title, len(names), header, [of + [cell for _, cell in figures(one)] for of, one in lines]
    )


def _wins(one: Standing) -> list[tuple[str, str]]:
    counts = {"matches": one.matches, "wins": one.wins, "losses": one.losses, "draws": one.draws}
    return [
        *((heading, f"{count:,}") for heading, count in counts.items()),
        ("faults", f"{one.faults:,}"),
        ("win rate", percent(one.win_rate)),
        ("95% interval", interval_text(one.win_rate_interval, percent)),
    ]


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
