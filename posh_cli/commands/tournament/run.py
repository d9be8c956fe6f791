"""Runs a tournament's matches in a terminal, with its progress and its faults on stderr."""

import sys
from collections import Counter
from contextlib import closing, redirect_stdout, suppress
from pathlib import Path
from time import monotonic

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from posh.world import SetupError
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.execution import play_schedule
from posh_arena.tournament.report.export import REPORT
from posh_arena.tournament.report.tables import counted
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule, make_schedule
from posh_arena.tournament.store import ResultStore
from posh_arena.workers.pool import open_pool
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import reporting_errors

_INTERRUPTED = 130
_FAULTS_SHOWN = 10
_SECONDS_BETWEEN_LINES = 10  # of progress, where no bar can be drawn


def run(
    settings: TournamentConfig, scheduler: str | None, *, round_robin: bool
) -> tuple[Schedule, list[Row]]:
    if scheduler is not None and settings.jobs is not None:
        typer.echo("With --scheduler, the cluster's workers decide how many matches run at once.", err=True)
    # What a user's code prints must not spoil the results.
    with reporting_errors(), redirect_stdout(sys.stderr):
        schedule, warnings = make_schedule(
            settings.plans,
            settings.opponents,
            world=settings.world,
            maps=settings.maps,
            matches=settings.matches,
            seed=settings.seed,
            limit_seconds=settings.limit_seconds,
            libraries=settings.libraries,
            rules=settings.rules,
            race=settings.race,
            round_robin=round_robin,
        )
        print_diagnostics(warnings)
        meter = _Meter(schedule.total)
        try:
            with meter.bar, open_pool(settings.jobs, scheduler, settings.timeout, meter.say) as pool:
                rows = play_schedule(schedule, pool, out=settings.out, on_row=meter.count, say=meter.say)
        except KeyboardInterrupt:
            done, advice = meter.done, "With --out DIR, they would have been kept."
            if settings.out:
                advice = "The same command resumes."
                # The last match may have been kept and not yet counted.
                with suppress(SetupError), closing(ResultStore(settings.out)) as store:
                    done = len(store.rows(1, schedule.total))
            meter.say(f"Stopped after {done:,} of {schedule.total:,} matches. {advice}")
            raise typer.Exit(_INTERRUPTED) from None
    meter.sum_up()
    if settings.out is not None:
        meter.say(f"The report is {Path(settings.out, REPORT)}")
    return schedule, rows


class _Meter:
    def __init__(self, total: int) -> None:
        self.done, self._total = 0, total
        self._faults: Counter[str | None] = Counter()
        self._traces: set[str] = set()
        self._console = Console(stderr=True, highlight=False, soft_wrap=True)
        self._line_at = monotonic() + _SECONDS_BETWEEN_LINES
        columns = TextColumn("Playing"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        self.bar = Progress(*columns, console=self._console, transient=True, disable=not sys.stderr.isatty())
        self._task = self.bar.add_task("", total=total)

    def say(self, message: str) -> None:
        self._console.print(Text(message))

    def count(self, row: Row) -> None:
        self.done += 1
        self.bar.advance(self._task)
        if row.outcome == "fault":
            self._show_fault(row)
        if self.bar.disable and monotonic() > self._line_at:
            self._line_at = monotonic() + _SECONDS_BETWEEN_LINES
            self.say(f"Played {self.done:,} of {self._total:,} matches.")

    def sum_up(self) -> None:
        if self._faults:
            whose = ", ".join(
                f"{count:,} of {name or 'no one plan'}" for name, count in self._faults.most_common()
            )
            total = counted(self._faults.total(), "match", "matches")
            self.say(f"{total} ended in a fault ({whose}). Rates and scores leave faults out.")

    def _show_fault(self, row: Row) -> None:
        self._faults[row.at_fault] += 1
        if self._faults.total() > _FAULTS_SHOWN:
            return
        whose = f" of {row.at_fault}" if row.at_fault else ""
        self._console.print(
            Text.assemble(f"match {row.number}: ", (f"fault{whose}: ", "bold red"), row.reason)
        )
        if row.trace and row.trace not in self._traces:
            self._traces.add(row.trace)
            self.say(row.trace)
