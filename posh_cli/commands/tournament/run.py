"""Plays a tournament or a comparison in a terminal, with its progress and its faults on stderr."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import typer

from posh.world import SetupError
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.execution import play_schedule, pool_for
from posh_arena.tournament.loading import load_schedule
from posh_arena.tournament.report.export import REPORT
from posh_arena.tournament.report.tables import counted, fault_rule
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.standings import measure_of
from posh_arena.tournament.storage.store import read_results
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import print_warning, reporting_errors
from posh_cli.output.progress import INTERRUPTED, ProgressDisplay

_MAX_FAULTS_SHOWN = 10


def play_tournament(config: TournamentConfig, *, round_robin: bool) -> tuple[Schedule, list[Row]]:
    """Play all of a config's matches, and return its schedule and rows. It exits on an error or Ctrl-C."""
    faults: Counter[str | None] = Counter()
    display = ProgressDisplay("Playing", config)

    def on_row(row: Row) -> None:
        if row.outcome == "fault":
            faults[row.at_fault] += 1
            if faults.total() <= _MAX_FAULTS_SHOWN:
                label = f"fault of {row.at_fault}" if row.at_fault else "fault"
                display.show_fault(row.reason, row.trace, f"match {row.number}: ", label)
        display.update(display.done + 1, schedule.total)

    warnings: list[str] = []
    with reporting_errors(), pool_for(config, display.notify) as pool:
        schedule = load_schedule(config, pool, print_diagnostics, round_robin=round_robin)
        display.update(0, schedule.total)
        try:
            with display.bar:
                rows = play_schedule(
                    schedule, pool, out=config.out, on_row=on_row, notify=display.notify, warn=warnings.append
                )
        except KeyboardInterrupt:
            done, advice = display.done, "With --out DIR, they would have been kept."
            if config.out:
                advice = "The same command resumes."
                with suppress(SetupError):  # the last match may have been kept and not yet counted
                    done = sum(row.number <= schedule.total for row in read_results(config.out)[1])
            display.notify(f"Stopped after {done:,} of {schedule.total:,} matches. {advice}")
            raise typer.Exit(INTERRUPTED) from None
    if faults:
        whose = ", ".join(f"{count:,} of {name or 'no one plan'}" for name, count in faults.most_common())
        total = counted(faults.total(), "match", "matches")
        display.notify(f"{total} ended in a fault ({whose}). {fault_rule(measure_of(schedule))}")
    for warning in warnings:
        print_warning(warning)
    if config.out is not None and not warnings:
        display.notify(f"The report is {Path(config.out, REPORT)}")
    return schedule, rows
