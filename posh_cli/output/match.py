"""Prints a match's report, for `posh play` and `posh replay`."""

import json
import math
from collections.abc import Iterable
from itertools import count
from numbers import Real

from rich.console import Console
from rich.table import Table
from rich.text import Text

from posh.diagnostics import Diagnostic
from posh.fileio import storable_text
from posh.timefmt import format_time
from posh.world import Event
from posh_arena.explain.sentences import units_text
from posh_arena.match.model import Applied, Call, Match, Swap
from posh_arena.match.profiling import Cost
from posh_arena.match.runner import Runner
from posh_arena.recording import Recording
from posh_arena.result import MatchResult
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import print_error
from posh_cli.output.terminal import notify
from posh_cli.output.text import visible, visible_lines

_STYLES = ("dark_orange", "dodger_blue1")
_MAX_PROGRESS_LINES = 30  # in a match that runs to its limit
_SLICES = 6  # between two lines of progress


def play_with_progress(runner: Runner) -> MatchResult:
    """Play a match, with its key events on stdout as they happen, and its progress on stderr."""
    out, err = Console(highlight=False, soft_wrap=True), Console(stderr=True, highlight=False, soft_wrap=True)
    match, world = runner.match, runner.world
    names = _names(contender.name for contender in match.contenders)
    with runner.user_code():
        map_name, start = str(world.map_name or ""), world.now_ms / 1000
    out.print(_title(names, map_name, match.setup.seed))
    slice_seconds = 60 * math.ceil(max(match.limit_seconds - start, 1) / 60 / _MAX_PROGRESS_LINES) / _SLICES
    warned = 0
    for slices in count(int(start // slice_seconds) + 1):
        seconds = slices * slice_seconds
        for event in runner.play_until(seconds):
            out.print(_event_line(event, names))
        print_diagnostics(runner.warnings[warned:])
        warned = len(runner.warnings)
        if runner.ending is not None:
            break
        if slices % _SLICES == 0:
            with runner.user_code():
                scores = " to ".join(_number(world.score(player)) for player in range(len(names)))
            err.print(Text(f"{format_time(seconds):>6}  ... score {scores}", style="dim"))
    return runner.finish()


def print_result(result: MatchResult, start_seconds: float) -> None:
    """Print who won, and a table of each player's score and figures."""
    out = Console(highlight=False)
    names = _names(player.plan for player in result.players)
    out.print(Text.assemble("\n", _verdict(result, names), "\n", style="bold"), soft_wrap=True)

    table = Table(box=None, pad_edge=False)
    table.add_column()
    for name in names:
        table.add_column(name, justify="right", overflow="fold")
    table.add_row("score", *(_number(player.score) for player in result.players), style="bold")
    for figure in dict.fromkeys(name for player in result.players for name in player.figures):
        table.add_row(
            Text(visible(str(figure)).replace("_", " ")),
            *(_number(player.figures.get(figure)) for player in result.players),
        )
    out.print(table)
    speed = (result.game_seconds - start_seconds) / max(result.cpu_seconds, 0.001)
    out.print(f"\nPlayed in {result.cpu_seconds:.2f} s, {speed:,.0f} times real time.", style="dim")


def print_recording(recording: Recording) -> None:
    """Print the report that a recorded match gave when it was played, with its interventions."""
    out, header = Console(highlight=False, soft_wrap=True), recording.header
    names = _names(player.name for player in header.players)
    own_loop = names[0] + Text(", in a program's own loop\n")
    out.print(own_loop if header.own_loop else _title(names, header.map, header.setup.seed))
    events = [*recording.events, *(_as_event(one, recording) for one in recording.interventions)]
    for event in sorted(events, key=lambda one: one.seconds):
        out.print(_event_line(event, names))
    if recording.result:
        print_result(recording.result, next(iter(recording.frame_times), 0))
        for fault in filter(None, (player.fault for player in recording.result.players)):
            out.print(Text(visible_lines(f"\nThe fault: {fault.message}\n{fault.trace}")))
    elif header.own_loop:
        span = f"from {format_time(recording.start_seconds)} to {format_time(recording.seconds)}"
        stopped = recording.problem if recording.ended else "the program is still running, or was killed"
        out.print(Text(f"\nThe recording runs {span}{stopped and ': '}{visible_lines(stopped)}"))
    else:
        problem = visible_lines(recording.problem)
        out.print(Text(f"\nThe match stopped at {format_time(recording.seconds)}, with no result: {problem}"))
    ticks = sum(len(recording.tick_times(*key)) for key in recording.agents)
    units = sum(len(recording.units(player)) for player in range(len(names)))
    whose = f" of {units_text(units)}" if units else ""
    out.print(
        Text(f"It holds {len(recording.frame_times):,} frames and {ticks:,} ticks{whose}.", style="dim")
    )


def print_profile(costs: list[Cost], result: MatchResult) -> None:
    """Print a table of the time that each player spent in each primitive."""
    out = Console(highlight=False)
    for player, name in enumerate(_names(one.plan for one in result.players)):
        own = [cost for cost in costs if cost.player == player]
        total = sum(cost.seconds for cost in own)
        out.print(Text.assemble("\n", name, f" spent {total * 1000:,.1f} ms in its behaviours", style="bold"))
        table = Table("", "", box=None, pad_edge=False)
        table.columns[0].overflow = "fold"
        for heading in "calls", "ms", "share", "µs each", "longest µs":
            table.add_column(heading, justify="right", no_wrap=True)
        for cost in own:
            table.add_row(
                *((Text("(upkeep)"), "") if cost.kind == "upkeep" else (Text(cost.name), cost.kind)),
                *(f"{cost.calls:,}", f"{cost.seconds * 1000:,.1f}", f"{cost.seconds / (total or 1):.0%}"),
                *(f"{cost.seconds / cost.calls * 1e6:,.1f}", f"{cost.longest_seconds * 1e6:,.0f}"),
            )
        out.print(table)


def print_faults(match: Match, result: MatchResult) -> None:
    """Print each fault on stderr: the line of the plan, what was raised and when, and the user's frames."""
    for contender, player in zip(match.contenders, result.players, strict=True):
        if not (fault := player.fault):
            continue
        if fault.primitive and fault.line and fault.column:
            plan = contender.plan()
            source = next((one for one in plan.used if storable_text(one.file) == fault.file), plan.source)
            place, text = (source.file, fault.line, fault.column), source.line(fault.line)
            print_diagnostics(
                [Diagnostic(*place, "error", "fault", fault.message, None, text, len(fault.primitive))]
            )
        else:
            print_error(fault.message)
        if fault.trace:
            notify(fault.trace)


def _title(names: list[Text], map_name: str, seed: int) -> Text:
    place = f" on {visible(map_name)}" if map_name else ""
    return Text(" against ").join(names) + Text(f"{place}, seed {seed}\n")


def _event_line(event: Event, names: list[Text]) -> Text:
    who = Text()
    if len(names) > 1:
        name = names[event.player] if event.player in range(len(names)) else who
        who = name + Text(" " * (max(map(len, names)) - len(name) + 2))
    return Text.assemble(f"{format_time(event.seconds):>6}  ", who, visible(str(event.text)))


def _as_event(applied: Applied, recording: Recording) -> Event:
    one = applied.intervention
    if isinstance(one, Swap):
        text = f"is given the plan {one.file}"
    else:
        text = (
            f"is told to {one.action}"
            if isinstance(one, Call)
            else f"is ordered {json.dumps(one.order, default=repr)}"
        )
    if isinstance(one, Call) and recording.has_units(one.player):
        text += f" with unit {one.agent}"
    failed = ", which fails" + (f": {applied.reason}" if applied.reason else "")
    return Event(one.seconds, one.player, text if applied.worked else text + failed)


def _verdict(result: MatchResult, names: list[Text]) -> Text:
    outcomes = [player.outcome for player in result.players]
    when = f" at {format_time(result.game_seconds)}"
    if "fault" in outcomes:
        return names[outcomes.index("fault")] + Text(f" stops with a fault{when}.")
    if result.winner is not None:
        who = names[result.winner] + Text(" wins")
    elif len(names) > 1:
        who = Text("Both lose" if "lost" in outcomes else "A draw")
    else:
        who = names[0] + Text(" loses" if "lost" in outcomes else " finishes")
    return who + Text(f"{when}: {visible(str(result.reason))}.")


def _number(value: object) -> str:
    if not isinstance(value, Real):
        return ""
    return f"{float(value):,.2f}".rstrip("0").removesuffix(".")


def _names(plans: Iterable[str]) -> list[Text]:
    """Return the plans' names in their colours. Equal names are told apart by number."""
    listed = list(map(visible, plans))
    alike = len(set(listed)) < len(listed)
    return [
        Text(f"{name} ({player + 1})" if alike else name, style=_STYLES[player])
        for player, name in enumerate(listed)
    ]
