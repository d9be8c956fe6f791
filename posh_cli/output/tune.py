"""What `posh tune` prints."""

import json

import typer

from posh_arena.tournament.report.tables import Table, counted, number, percent, signed, span
from posh_arena.tuning.result import TuningResult
from posh_arena.tuning.space import written
from posh_arena.tuning.tunables import Knob
from posh_cli.output.tournament import print_tables

_MEASURES = {"win_rate": "Win rate", "score": "Mean score", "fitness": "Mean fitness"}
_VERDICTS = {
    "better": "The tuned plan is better.",
    "worse": "The tuned plan is worse: keep the old one.",
    "not yet known": "No gain is shown: the difference may be chance.",
}


def print_knobs(chosen: list[Knob], others: list[Knob], as_json: bool) -> None:
    def row(knob: Knob) -> list[str]:
        bounds = f"{knob.low:.10g}..{knob.high:.10g}"
        return [knob.name, knob.kind, str(knob.line or ""), _shown(knob.shown(knob.values)), bounds]

    if as_json:
        rows = [knob.as_dict() | {"tuned": knob in chosen} for knob in chosen + others]
        typer.echo(json.dumps({"tunable": rows}))
    elif not chosen + others:
        typer.echo("This plan has no threshold, period or parameter to tune.", err=True)
    else:
        header = ["name", "kind", "line", "value", "bounds"]
        groups = ("Tuned", chosen), ("Tuned only if named", others)
        print_tables([Table(title, 2, header, [*map(row, knobs)]) for title, knobs in groups if knobs])


def print_tuning(result: TuningResult, output: str, as_json: bool) -> None:
    if as_json:
        typer.echo(json.dumps(result.as_dict()))
        return
    style = percent if result.measure == "win_rate" else number
    unchanged = "No gain: the search found nothing better than the plan as it is."
    typer.secho(_VERDICTS[result.verdict] if result.changes else unchanged, bold=True)
    played = counted(result.matches, "match", "matches")
    figures = f"{style(result.before)} before, {style(result.after)} after"
    typer.echo(f"{_MEASURES[result.measure]} over {played} on unseen seeds: {figures}.")
    interval = span(result.interval, lambda end: signed(end, style))
    typer.echo(f"Gain: {signed(result.gain, style)} (95% interval {interval}).")
    if result.faults_before or result.faults_after:
        faults = f"{result.faults_before:,} before, {result.faults_after:,} after"
        typer.echo(f"Matches with a fault: {faults}. The figures leave them out for both plans.")
    name = typer.format_filename(output)
    if result.changes:
        rows = [
            [one.name, str(one.line or ""), _shown(one.before), _shown(one.after)] for one in result.changes
        ]
        typer.echo()
        print_tables([Table(f"Written to {name}", 1, ["name", "line", "before", "after"], rows)])
    else:
        typer.echo(f"Written to {name}, unchanged.")


def _shown(value: float | list[float]) -> str:
    return counted(len(value), "number", "numbers") if isinstance(value, list) else written(value)
