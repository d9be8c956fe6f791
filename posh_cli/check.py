"""`posh check`: report what is wrong with plans."""

import json
from typing import Annotated

import typer

from posh.plan.checks import check_file
from posh.plan.diagnostics import Diagnostic, has_errors
from posh_cli.diagnostics import diagnostic_json, print_diagnostics


def check(
    plans: Annotated[list[str], typer.Argument(metavar="PLAN...", help="The .lap files to check.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the diagnostics as one JSON object.")
    ] = False,
) -> None:
    """Report the errors and warnings in plans, without running them."""
    everything: list[Diagnostic] = []
    for plan in plans:
        found = check_file(plan)
        everything += found
        if not as_json:
            print_diagnostics(found)
            typer.echo(f"{typer.format_filename(plan)}: {_summary(found)}")
    if as_json:
        typer.echo(json.dumps({"diagnostics": [diagnostic_json(found) for found in everything]}))
    if has_errors(everything):
        raise typer.Exit(1)


def _summary(diagnostics: list[Diagnostic]) -> str:
    counts = {kind: sum(found.severity == kind for found in diagnostics) for kind in ("error", "warning")}
    return ", ".join(f"{n} {kind}{'s' if n > 1 else ''}" for kind, n in counts.items() if n) or "ok"
