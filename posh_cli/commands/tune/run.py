"""Runs a tuning search in a terminal, with its progress and its faults on stderr."""

import os
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path

import typer

from posh.plan.used_files import path_of
from posh.world import SetupError
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.execution import pool_for
from posh_arena.tournament.report.tables import counted
from posh_arena.tuning.journal import FILE, TuningJournal
from posh_arena.tuning.result import TuningResult, relocated
from posh_arena.tuning.task import SearchOptions, TuningTask, build_task
from posh_arena.tuning.tuner import Tuner, TuningListener
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import reporting_errors
from posh_cli.output.progress import INTERRUPTED, ProgressDisplay


def run_search(config: TournamentConfig, options: SearchOptions, output: str) -> TuningResult:
    """Tune a plan, write the result to `output`, and return it. It exits on an error or Ctrl-C."""
    # What a user's code prints must not spoil the results.
    with reporting_errors(), redirect_stdout(sys.stderr):
        display = ProgressDisplay("Tuning", config)
        listener = TuningListener(display.notify, display.update, display.show_fault)
        file = Path(f"{output}.tuning") if config.out is None else Path(config.out, FILE)
        try:
            with pool_for(config, display.notify) as pool:
                task = build_task(config, options, pool, print_diagnostics)
                _validate_output(output, task)
                with display.bar, closing(TuningJournal(file, task.fingerprint(pool))) as journal:
                    result = Tuner(task, pool, journal, listener).run()
                    _save(result, output)
                    if config.out is None:
                        journal.discard()
        except KeyboardInterrupt:
            played = counted(display.done, "match", "matches")
            display.notify(f"Stopped after {played}. The same command resumes.")
            raise typer.Exit(INTERRUPTED) from None
    return result


def _validate_output(output: str, task: TuningTask) -> None:
    """Raise SetupError if the tuned plan cannot be written: now, and not after an hour's search."""
    path = Path(output)
    try:
        if path.is_dir():
            raise SetupError(f"'{output}' is a folder; name a file, such as {path / 'tuned.lap'}")
        if not path.parent.is_dir():
            raise SetupError(f"cannot write '{output}': there is no folder '{path.parent}'")
        if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise SetupError(f"cannot write '{output}': it or its folder is read-only")
        contenders = task.schedule.contenders
        plans = [Path(one.file) for one in contenders]
        plans += [path_of(key, one.file) for one in contenders for key in one.used]
        if path.exists() and any(plan.exists() and path.samefile(plan) for plan in plans):
            raise SetupError(
                f"'{output}' is one of the plans that are to play; write the tuned one elsewhere"
            )
        if path.exists() and path.suffix.lower() != ".lap":
            raise SetupError(f"'{output}' exists and is not a .lap file, so it will not be written over")
    except OSError as error:
        raise SetupError(f"cannot write '{output}': {error.strerror}") from None
    relocated(task.space.plan, output)


def _save(result: TuningResult, output: str) -> None:
    try:
        result.save(output)
    except (OSError, UnicodeEncodeError) as error:
        cause = getattr(error, "strerror", error)
        raise SetupError(f"cannot write '{output}': {cause}. The same command resumes.") from None
