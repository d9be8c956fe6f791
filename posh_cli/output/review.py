"""Prints the review of a match."""

import shlex
import shutil
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

import typer

from posh.plan.used_files import gauntlet_plans, shipped_plans
from posh.timefmt import format_time
from posh.world.review import Curve
from posh_arena.recording.format import RecordingHeader
from posh_arena.review.results import Finding, Review
from posh_cli.output.text import visible

_WIDEST = 110
_COLUMNS = 8  # of the table of curves


def print_review(review: Review, header: RecordingHeader) -> None:
    """Print the findings, and then the curves, the openings and the fights."""
    for line in _findings(review, header), _curves(review), _openings(review), _fights(review):
        for text in line:
            typer.echo(visible(text))


def _wrapped(text: str, first: str = "   ", rest: str = "   ") -> list[str]:
    width = max(min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST), 40)
    return textwrap.wrap(
        text,
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _findings(review: Review, header: RecordingHeader) -> Iterator[str]:
    yield review.summary
    if not review.findings:
        yield "The review finds nothing to change."
    for number, finding in enumerate(review.findings, 1):
        cost = f", about {float(f'{finding.cost:.2g}'):,.0f} {review.cost_unit}" if review.cost_unit else ""
        yield from ("", f"{number}. {finding.title[:1].upper()}{finding.title[1:]}{cost}")
        yield from _wrapped(finding.message)
        yield from _wrapped(finding.advice)
        if finding.numbers and header.world:
            yield f"   To tune it: {_tune_command(finding, review.player, header)}"


def _tune_command(finding: Finding, player: int, header: RecordingHeader) -> str:
    setup, shipped = header.setup, {*shipped_plans(), *gauntlet_plans()}
    plans = [
        one.name if one.name in shipped and not Path(one.file).is_file() else one.file
        for one in header.players
    ]
    others = (at for at in range(len(plans)) if at != player)
    options = [("--vs", plans[at]) for at in others if setup.opponent(at) or at not in setup.planless]
    options += [("--world", header.world)] * header.world_is_file
    options += [("--library", one.name) for one in header.players[player].libraries]
    options += [
        (flag, one.file) for flag, one in (("--rules", setup.rules), ("--scenario", setup.scenario)) if one
    ]
    options += [*(("--only", one) for one in finding.numbers), ("-o", "tuned.lap")]
    return shlex.join(["posh", "tune", plans[player], *(word for pair in options for word in pair)])


def _curves(review: Review) -> Iterator[str]:
    times = review.times
    if not review.curves or not times:
        return
    span = times[-1] - times[0]
    step = next((one for one in (1, 5, 10, 30, 60, 120, 300) if span / one <= _COLUMNS), span / _COLUMNS)
    marks = [one * step for one in range(int(times[0] // step) + 1, int(times[-1] // step) + 1)] or [
        times[-1]
    ]
    places = [next((at for at, one in enumerate(times) if one >= mark), -1) for mark in marks]
    rows = [["", "", *map(format_time, marks)]]
    for curve in review.curves:
        for player, one in enumerate(review.players):
            rows.append(
                ["" if player else curve.name, one.name, *(_cell(curve, player, at) for at in places)]
            )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for row in rows:
        cells = enumerate(zip(row, widths, strict=True))
        yield "  ".join(cell.ljust(width) if at < 2 else cell.rjust(width) for at, (cell, width) in cells)


def _cell(curve: Curve, player: int, at: int) -> str:
    value = curve.values[player][at]
    text = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{text}/{curve.limits[player][at]:g}" if curve.limits else text


def _openings(review: Review) -> Iterator[str]:
    for player in review.players:
        if player.opening:
            yield from ("", f"The opening of {player.name}:", *_wrapped(player.opening))


def _fights(review: Review) -> Iterator[str]:
    if review.fights:
        yield from ("", "Fights:")
    for fight in review.fights:
        yield f"   {format_time(fight.start)} to {format_time(fight.end)}, {fight.place}"
        for player, army, lost, value in zip(
            review.players, fight.armies, fight.lost, fight.losses, strict=True
        ):
            worth = f" (worth {value:,})" if value else ""
            yield from _wrapped(
                f"{player.name} had {_force(army)}, and lost {_force(lost)}{worth}", " " * 6, " " * 8
            )


def _force(kinds: Mapping[str, int]) -> str:
    return ", ".join(f"{kind.replace('_', ' ')} x{count}" for kind, count in kinds.items()) or "nothing"
