"""The match report that `posh play` prints."""

from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from posh_arena import MatchResult
from posh_arena.clock import format_time
from posh_arena.runner import Runner

_STYLES = ("dark_orange", "dodger_blue1")
_PROGRESS_SECONDS = 60
_SLICE_SECONDS = 10


def follow(runner: Runner) -> MatchResult:
    """Play a match, with its key events on stdout as they happen, and its progress on stderr."""
    out, err = Console(highlight=False, soft_wrap=True), Console(stderr=True, highlight=False, soft_wrap=True)
    match, world = runner.match, runner.world
    names = _names(entrant.name for entrant in match.entrants)
    place = f" on {world.map_name}" if world.map_name else ""
    out.print(Text(" against ").join(names) + Text(f"{place}, seed {match.setup.seed}\n"))
    width = max(map(len, names))
    seconds = 0
    while runner.ending is None:
        seconds += _SLICE_SECONDS
        for event in runner.play_until(seconds):
            name = names[event.player]
            gap = " " * (width - len(name) + 2)
            out.print(Text.assemble(f"{format_time(event.seconds):>6}  ", name, gap, event.text))
        if runner.ending is None and seconds % _PROGRESS_SECONDS == 0:
            scores = " to ".join(f"{world.score(player):,g}" for player in range(len(names)))
            err.print(Text(f"{format_time(seconds):>6}  ... score {scores}", style="dim"))
    return runner.finish()


def print_result(result: MatchResult) -> None:
    out = Console(highlight=False)
    names = _names(player.plan for player in result.players)
    verdict = Text("A draw") if result.winner is None else names[result.winner] + Text(" wins")
    ending = f" at {format_time(result.game_seconds)}: {result.reason}."
    out.print(Text.assemble("\n", verdict, ending, "\n", style="bold"), soft_wrap=True)

    table = Table(box=None, pad_edge=False)
    table.add_column()
    for name in names:
        table.add_column(name, justify="right", overflow="fold")
    table.add_row("score", *(f"{player.score:,g}" for player in result.players), style="bold")
    for figure in result.players[0].figures:
        table.add_row(
            figure.replace("_", " "), *(f"{player.figures[figure]:,g}" for player in result.players)
        )
    out.print(table)
    speed = result.game_seconds / max(result.cpu_seconds, 0.001)
    out.print(f"\nPlayed in {result.cpu_seconds:.2f} s, {speed:,.0f} times real time.", style="dim")


def _names(plans: Iterable[str]) -> list[Text]:
    """In a mirror match, the players are told apart by number."""
    listed = list(plans)
    alike = len(set(listed)) < len(listed)
    return [
        Text(f"{name} ({player + 1})" if alike else name, style=_STYLES[player])
        for player, name in enumerate(listed)
    ]
