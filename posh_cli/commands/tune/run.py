"""Runs a search in a terminal, with its progress and its faults on stderr."""

import os
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from time import monotonic

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from posh.world import SetupError
from posh_arena.tournament.report.tables import counted
from posh_arena.tuning.result import TuningListener, TuningResult
from posh_arena.tuning.task import TuneOptions, TuningTask, build_task, list_tunables
from posh_arena.tuning.tunables import Tunable
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import reporting_errors

_INTERRUPTED = 130
_SECONDS_BETWEEN_LINES = 10  # of progress, where no bar can be drawn


def survey(plan: str, vs: list[str], options: TuneOptions) -> tuple[list[Tunable], list[Tunable]]:
    with reporting_errors(), redirect_stdout(sys.stderr):
        return list_tunables(plan, vs, options)


def run(
    plan: str,
    vs: list[str],
    options: TuneOptions,
    output: str,
    *,
    out: str | None,
    jobs: int | None,
    scheduler: str | None,
    timeout: float | None,
) -> TuningResult:
    if scheduler is not None and jobs is not None:
        typer.echo("With --scheduler, the cluster's workers decide how many matches run at once.", err=True)
    # What a user's code prints must not spoil the results.
    with reporting_errors(), redirect_stdout(sys.stderr):
        task, warnings = build_task(plan, vs, options)
        print_diagnostics(warnings)
        _refuse_unfit(output, task)

        from posh_arena.tuning.journal import FILE, TuningJournal
        from posh_arena.tuning.tuner import Tuner
        from posh_arena.workers.pool import open_pool

        meter, file = _Meter(), Path(f"{output}.tuning") if out is None else Path(out, FILE)
        try:
            with (
                meter.bar,
                open_pool(jobs, scheduler, timeout, meter.say) as pool,
                closing(TuningJournal(file, task.fingerprint())) as journal,
            ):
                result = Tuner(task, pool, journal, TuningListener(meter.say, meter.count, meter.fault)).run()
                _save(result, output)
                if out is None:
                    journal.discard()
        except KeyboardInterrupt:
            meter.say(f"Stopped after {counted(meter.done, 'match', 'matches')}. The same command resumes.")
            raise typer.Exit(_INTERRUPTED) from None
    return result


def _refuse_unfit(output: str, task: TuningTask) -> None:
    """Now, rather than after an hour's search."""
    path = Path(output)
    try:
        if path.is_dir():
            raise SetupError(f"'{output}' is a folder; name a file, such as {path / 'tuned.lap'}")
        if not path.parent.is_dir():
            raise SetupError(f"cannot write '{output}': there is no folder '{path.parent}'")
        if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise SetupError(f"cannot write '{output}': it or its folder is read-only")
        if path.exists() and any(path.samefile(side.entrant.file) for side in task.schedule.sides):
            raise SetupError(
                f"'{output}' is one of the plans that are to play; write the tuned one elsewhere"
            )
        if path.exists() and path.suffix.lower() != ".lap":
            raise SetupError(f"'{output}' exists and is not a .lap file, so it will not be written over")
    except OSError as error:
        raise SetupError(f"cannot write '{output}': {error.strerror}") from None


def _save(result: TuningResult, output: str) -> None:
    try:
        result.plan.save(output)
    except (OSError, UnicodeEncodeError) as error:
        cause = getattr(error, "strerror", error)
        raise SetupError(f"cannot write '{output}': {cause}. The same command resumes.") from None


class _Meter:
    def __init__(self) -> None:
        self.done = 0
        self._traces: set[str] = set()
        self._console = Console(stderr=True, highlight=False, soft_wrap=True)
        self._line_at = monotonic() + _SECONDS_BETWEEN_LINES
        columns = TextColumn("Tuning"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        self.bar = Progress(*columns, console=self._console, transient=True, disable=not sys.stderr.isatty())
        self._task = self.bar.add_task("", total=None)

    def say(self, message: str) -> None:
        self._line_at = monotonic() + _SECONDS_BETWEEN_LINES
        self._console.print(Text(message))

    def count(self, done: int, total: int) -> None:
        self.done = done
        self.bar.update(self._task, completed=done, total=total)
        if self.bar.disable and monotonic() > self._line_at:
            self.say(f"Played {done:,} of {total:,} matches.")

    def fault(self, message: str, trace: str) -> None:
        self._console.print(Text.assemble(("fault: ", "bold red"), message))
        if trace and trace not in self._traces:
            self._traces.add(trace)
            self.say(trace)
