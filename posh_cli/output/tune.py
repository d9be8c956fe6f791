"""Prints the results of `posh tune`."""

import typer

from posh_arena.tournament.report.tables import TextTable
from posh_arena.tuning.report import changes_table, describe_tuning, format_value
from posh_arena.tuning.result import TuningResult
from posh_arena.tuning.tunables import Tunable
from posh_cli.output.terminal import print_json
from posh_cli.output.text import visible
from posh_cli.output.tournament import print_tables


def print_tunables(selected: list[Tunable], others: list[Tunable], as_json: bool) -> None:
    """Print the tables of `posh tune --list`."""

    def row(tunable: Tunable) -> list[str]:
        bounds = f"{tunable.low:.10g}..{tunable.high:.10g}"
        return [
            tunable.name,
            tunable.kind,
            str(tunable.line or ""),
            format_value(tunable.as_value(tunable.values)),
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
    verdict = describe_tuning(result)
    typer.secho(verdict.headline, bold=True)
    for line in verdict.lines:
        typer.echo(line)
    name = visible(typer.format_filename(output))
    if result.changes:
        typer.echo()
        print_tables([changes_table(result, f"Written to {name}")])
    else:
        typer.echo(f"Written to {name}, unchanged.")
