"""`posh tournament`: play many matches, and print a table of how they went."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from posh_arena.match.model import world_of
from posh_arena.match.opponents import does_not_repeat, repeats
from posh_arena.tournament.config import TournamentConfig, make_config, read_config
from posh_arena.tournament.report.export import REPORT, write_reports
from posh_arena.tournament.report.tables import counted, fault_rule, tables
from posh_arena.tournament.standings import TournamentResult, measure_of, summarise
from posh_arena.tournament.storage.rematch import load_stored_match
from posh_arena.tournament.storage.store import read_results
from posh_cli.commands.edit import open_editor
from posh_cli.commands.play import play_and_report
from posh_cli.commands.tournament.run import play_tournament
from posh_cli.options import JsonOption, output_option
from posh_cli.output.errors import print_error, print_warning, reporting_errors
from posh_cli.output.terminal import notify, print_json
from posh_cli.output.tournament import print_tables
from posh_cli.series_options import SERIES_OPTIONS, OpponentsOption, with_options


@with_options(SERIES_OPTIONS)
def tournament(
    plans: Annotated[
        list[str] | None, typer.Argument(metavar="PLAN", help="Plans, or a .toml file of settings.")
    ] = None,
    *,
    vs: OpponentsOption = None,
    options: dict[str, Any],
    number: Annotated[
        int | None, typer.Option("--match", min=1, metavar="N", help="Only play this match of --out again.")
    ] = None,
    replay: Annotated[
        str | None, output_option("--replay", help="With --match, write its recording.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="With --match, play it in the debugger.")] = False,
    report: Annotated[
        bool, typer.Option("--report", help="With --out alone, write the CSV files and the report again.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Play plans against opponents, or against each other, and rank them.

    With no plans and no scenario, print the results that are stored in --out.
    """
    if report and (plans or number is not None or "out" not in options):
        raise typer.BadParameter(
            "it goes with --out DIR alone; a run writes its report.", param_hint="--report"
        )
    files = [name for name in plans or () if name.lower().endswith(".toml")]
    if len(files) > 1:
        raise typer.BadParameter("give at most one file of settings.", param_hint="PLAN")
    if replay is not None and number is None:
        raise typer.BadParameter("it needs --match N, to say which match to record.", param_hint="--replay")
    if watch and (number is None or replay is not None or as_json):
        raise typer.BadParameter(
            "it needs --match N, and cannot go with --replay or --json.", param_hint="--watch"
        )
    given = [name for name in plans or () if name not in files], vs or (), options
    with reporting_errors():
        config = read_config(files[0], *given) if files else make_config(*given)
    if files and config.python_names:
        notify(f"Running the Python in {', '.join(config.python_names)}.")

    if number is not None:
        if config.out is None:
            raise typer.BadParameter(
                f"it needs --out DIR, to play one match again. For a count, write --matches {number}.",
                param_hint="--match",
            )
        _play_again(config, number, replay, watch=watch, as_json=as_json)
        return
    if config.plans or config.match.scenario is not None:
        result = summarise(*play_tournament(config, round_robin=True))
    elif files:
        print_error(f"{files[0]}: plans: name at least one plan")
        raise typer.Exit(1)
    elif options.keys() == {"out"} and not vs:
        result = _stored_result(options["out"], report=report)
    else:
        problem = (
            "name at least one plan, or a file of settings; or give --out DIR alone, to see its results."
        )
        raise typer.BadParameter(problem, param_hint="PLAN")
    if as_json:
        print_json(result.as_dict())
    else:
        print_tables(tables(result))


def _stored_result(folder: str, *, report: bool) -> TournamentResult:
    """Return the results in a folder, and write its reports if asked. It exits if there are none."""
    with reporting_errors():
        schedule, rows = read_results(folder)
    if len(rows) < schedule.total:
        notify(f"{len(rows):,} of the {schedule.total:,} matches have been played.")
    if faults := sum(row.outcome == "fault" for row in rows):
        notify(f"{counted(faults, 'match', 'matches')} ended in a fault. {fault_rule(measure_of(schedule))}")
    if report and write_reports(folder, schedule, rows, print_warning):
        notify(f"The report is {Path(folder, REPORT)}")
    return summarise(schedule, rows)


def _play_again(
    config: TournamentConfig, number: int, replay: str | None, *, watch: bool, as_json: bool
) -> None:
    """Play one of a stored tournament's matches as `posh play` would."""
    with reporting_errors(), redirect_stdout(sys.stderr):
        match, row = load_stored_match(config, number, notify)
        is_steady = repeats(world_of(match), match.setup)
    if not is_steady:
        print_warning(f"{does_not_repeat(match.world, match.setup)}, so it may differ from the tournament's")
    side = row.side if row else 0
    if watch:
        open_editor([], None, [], (match, side))
    if row and not row.state_hash:
        notify(f"In the tournament, {row.reason}. It now runs in this process, with no timeout.")
    earlier_hash = row.state_hash if row and is_steady else ""
    play_and_report(match, replay, as_json, earlier_hash=earlier_hash, player=side)
