"""`posh fmt`: rewrite plans in the canonical layout."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from posh import load_plan, parse_plan
from posh.plan.format.formatter import format_plan
from posh.world import SetupError
from posh_arena.registry import find_plan
from posh_cli.output.errors import reporting_errors
from posh_cli.output.text import visible


def fmt(
    plans: Annotated[list[str], typer.Argument(metavar="PLAN", help="The .lap files to rewrite.")],
    only_check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and exit with 1 if any plan would change.")
    ] = False,
) -> None:
    """Rewrite plans in the canonical layout, keeping their comments and their meaning."""
    failed = False
    for plan in plans:
        try:
            with reporting_errors():
                changed = _format(plan, save=not only_check)
        except typer.Exit:
            failed = True  # one broken plan does not hold up the others
            continue
        verdict = "unchanged" if not changed else "would be reformatted" if only_check else "reformatted"
        typer.echo(f"{visible(plan)}: {verdict}")
        failed = failed or (changed and only_check)
    if failed:
        raise typer.Exit(1)


def _format(name: str, *, save: bool) -> bool:
    """Return whether a plan's layout differs from the canonical one, and `save` it in that if asked."""
    path = find_plan(name)
    plan = load_plan(path)
    text = format_plan(plan)
    if save and text != plan.text:
        if path != Path(name):
            raise SetupError(f"'{name}' is a shipped plan, which is left as it is; format a copy of {path}")
        try:
            # Parse it first, since the layout can take a huge plan past the size that loads.
            replace(parse_plan(text, plan.file), encoding=plan.encoding).save(path)
        except OSError as error:
            raise SetupError(f"cannot write '{name}': {error.strerror}") from None
    return text != plan.text
