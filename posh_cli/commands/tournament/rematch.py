"""`posh tournament --match`: one of a tournament's matches again, as `posh play` would show it."""

import json
import sys
from contextlib import nullcontext, redirect_stdout
from typing import NoReturn

import typer

from posh_arena.match.build import start
from posh_arena.recording.recorder import recording_to
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.rematch import load_stored_match
from posh_cli.commands.edit import open_editor
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import reporting_errors
from posh_cli.output.match import play_with_progress, print_faults, print_result


def watch_again(settings: TournamentConfig, number: int) -> NoReturn:
    with reporting_errors():
        match, before = load_stored_match(settings, number, lambda message: typer.echo(message, err=True))
    open_editor([], None, [], (match, before.side if before else 0))


def play_again(settings: TournamentConfig, number: int, replay: str | None, as_json: bool) -> None:
    def say(message: str) -> None:
        typer.echo(message, err=True)

    with reporting_errors(), redirect_stdout(sys.stderr if as_json else sys.stdout):
        match, before = load_stored_match(settings, number, say)
        if before and not before.state_hash:
            say(f"In the tournament, {before.reason}. It now runs in this process, with no timeout.")
        runner = start(match, say)
        with nullcontext() if replay is None else recording_to(runner, replay):
            result = runner.finish() if as_json else play_with_progress(runner)
    if as_json:
        print_diagnostics(runner.warnings)
        typer.echo(json.dumps(result.as_dict()))
    else:
        print_result(result)
    if before and before.state_hash not in ("", result.state_hash):
        say("It ended otherwise in the tournament: some code has changed, or uses chance that has no seed.")
    if any(player.fault for player in result.players):
        print_faults(match, result)
        raise typer.Exit(1)
