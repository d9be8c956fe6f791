"""Prints the results of `posh tune`."""

import typer

from posh_arena.tournament.report.tables import (
    TextTable,
    counted,
    fault_rule,
    interval_text,
    number,
    percent,
    signed,
)
from posh_arena.tuning.result import TuningResult
from posh_arena.tuning.space import plan_number
from posh_arena.tuning.tunables import Tunable
from posh_cli.output.terminal import print_json
from posh_cli.output.text import visible
from posh_cli.output.tournament import print_tables

_MEASURES = {"win_rate": "Win rate", "score": "Mean score", "fitness": "Mean fitness"}
_VERDICTS = {
    "better": "The tuned plan is better.",
    "worse": "The tuned plan is worse: keep the old one.",
    "not yet known": "No gain is shown: the difference may be chance.",
}


def print_tunables(selected: list[Tunable], others: list[Tunable], as_json: bool) -> None:
    """Print the tables of `posh tune --list`."""

    def row(tunable: Tunable) -> list[str]:
        bounds = f"{tunable.low:.10g}..{tunable.high:.10g}"
        return [
            tunable.name,
            tunable.kind,
            str(tunable.line or ""),
            _format_value(tunable.as_value(tunable.values)),
            bounds,
        ]

    if as_json:
        rows = [tunable.as_dict() | {"tuned": tunable in selected} for tunable in selected + others]
        print_json({"tunable": rows})
    elif not selected + others:
        typer.echo("This plan has no number to tune.", err=True)
    else:
        header = ["name", "kind", "line", "value", "bounds"]
        groups = ("Tuned", selected), ("Tuned only if named", others)
        print_tables(
            [TextTable(title, 2, header, [*map(row, tunables)]) for title, tunables in groups if tunables]
        )


def print_tuning(result: TuningResult, output: str, as_json: bool) -> None:
    """Print the verdict, the gain, and the changes that were written to `output`."""
    if as_json:
        print_json(result.as_dict())
        return
    formatter = percent if result.measure == "win_rate" else number
    unchanged = "No gain: the search found nothing better than the plan as it is."
    typer.secho(_VERDICTS[result.verdict] if result.changes else unchanged, bold=True)
    played = counted(result.matches, "match", "matches")
    means = f"{formatter(result.before)} before, {formatter(result.after)} after"
    typer.echo(f"{_MEASURES[result.measure]} over {played} on unseen seeds: {means}.")
    interval = interval_text(result.interval, lambda end: signed(end, formatter))
    typer.echo(f"Gain: {signed(result.gain, formatter)} (95% interval {interval}).")
    if result.faults_before or result.faults_after:
        faults = f"{result.faults_before:,} before, {result.faults_after:,} after"
        typer.echo(f"Matches with a fault: {faults}. {fault_rule(result.measure)}")
    name = visible(typer.format_filename(output))
    if result.changes:
        rows = [
            [one.name, str(one.line or ""), _format_value(one.before), _format_value(one.after)]
            for one in result.changes
        ]
        typer.echo()
        print_tables([TextTable(f"Written to {name}", 1, ["name", "line", "before", "after"], rows)])
    else:
        typer.echo(f"Written to {name}, unchanged.")


def _format_value(value: float | list[float]) -> str:
    return counted(len(value), "number", "numbers") if isinstance(value, list) else plan_number(value)
