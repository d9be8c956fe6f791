"""Plays a tournament or a comparison in a terminal, with its progress and its faults on stderr."""

import sys
from collections import Counter
from contextlib import closing, redirect_stdout, suppress
from pathlib import Path

import typer

from posh.world import SetupError
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.execution import play_schedule, pool_for
from posh_arena.tournament.report.export import REPORT
from posh_arena.tournament.report.tables import counted
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule, build_schedule
from posh_arena.tournament.store import ResultStore
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import reporting_errors
from posh_cli.output.progress import INTERRUPTED, ProgressDisplay

_MAX_FAULTS_SHOWN = 10


def play_tournament(config: TournamentConfig, *, round_robin: bool) -> tuple[Schedule, list[Row]]:
    """Play all of a config's matches, and return its schedule and rows. It exits on an error or Ctrl-C."""
    faults: Counter[str | None] = Counter()

    def on_row(row: Row) -> None:
        if row.outcome == "fault":
            faults[row.at_fault] += 1
            if faults.total() <= _MAX_FAULTS_SHOWN:
                label = f"fault of {row.at_fault}" if row.at_fault else "fault"
                display.show_fault(row.reason, row.trace, f"match {row.number}: ", label)
        display.update(display.done + 1, schedule.total)

    # What a user's code prints must not spoil the results.
    with reporting_errors(), redirect_stdout(sys.stderr):
        schedule = build_schedule(config, print_diagnostics, round_robin=round_robin)
        display = ProgressDisplay("Playing", config, schedule.total)
        try:
            with display.bar, pool_for(config, display.notify) as pool:
                rows = play_schedule(schedule, pool, out=config.out, on_row=on_row, notify=display.notify)
        except KeyboardInterrupt:
            done, advice = display.done, "With --out DIR, they would have been kept."
            if config.out:
                advice = "The same command resumes."
                # The last match may have been kept and not yet counted.
                with suppress(SetupError), closing(ResultStore(config.out)) as store:
                    done = len(store.rows(1, schedule.total))
            display.notify(f"Stopped after {done:,} of {schedule.total:,} matches. {advice}")
            raise typer.Exit(INTERRUPTED) from None
    if faults:
        whose = ", ".join(f"{count:,} of {name or 'no one plan'}" for name, count in faults.most_common())
        total = counted(faults.total(), "match", "matches")
        display.notify(f"{total} ended in a fault ({whose}). Rates and scores leave faults out.")
    if config.out is not None:
        display.notify(f"The report is {Path(config.out, REPORT)}")
    return schedule, rows
