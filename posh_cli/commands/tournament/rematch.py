"""`posh tournament --match`: play one of a tournament's matches again, as `posh play` would."""

import json
import sys
from contextlib import nullcontext, redirect_stdout
from typing import NoReturn

import typer

from posh.world import World
from posh_arena.match.model import world_of
from posh_arena.match.runner import Runner
from posh_arena.recording import recording_to
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.rematch import load_stored_match
from posh_cli.commands.edit import open_editor
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import print_warning, reporting_errors
from posh_cli.output.match import play_with_progress, print_faults, print_result
from posh_cli.output.terminal import notify


def watch_again(config: TournamentConfig, number: int) -> NoReturn:
    """Open a stored match in the debugger."""
    with reporting_errors():
        match, before = load_stored_match(config, number, notify)
        _warn_if_unrepeatable(world_of(match))
    open_editor([], None, [], (match, before.side if before else 0))


def play_again(config: TournamentConfig, number: int, replay: str | None, as_json: bool) -> None:
    """Play a stored match and print its report. It exits with 1 after a fault."""
    with reporting_errors(), redirect_stdout(sys.stderr if as_json else sys.stdout):
        match, before = load_stored_match(config, number, notify)
        if before and not before.state_hash:
            notify(f"In the tournament, {before.reason}. It now runs in this process, with no timeout.")
        with Runner(match, notify) as runner:
            _warn_if_unrepeatable(type(runner.world))
            with nullcontext() if replay is None else recording_to(runner, replay):
                result = runner.finish() if as_json else play_with_progress(runner)
    if as_json:
        print_diagnostics(runner.warnings)
        typer.echo(json.dumps(result.as_dict()))
    else:
        print_result(result)
    if before and runner.world.deterministic and before.state_hash not in ("", result.state_hash):
        notify("It ended differently in the tournament: some code has changed, or uses unseeded randomness.")
    if any(player.fault for player in result.players):
        print_faults(match, result)
        raise typer.Exit(1)


def _warn_if_unrepeatable(world: type[World]) -> None:
    if not world.deterministic:
        print_warning("this world does not repeat from a seed, so the match may differ from the tournament's")
