"""`posh fmt`: rewrite plans in the canonical layout."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from posh import load_plan, parse_plan
from posh.fileio import encode
from posh.plan.format.formatter import format_plan, format_text
from posh.world import SetupError
from posh_arena.registry import find_plan
from posh_cli.output.errors import reporting_errors
from posh_cli.output.text import visible
from posh_cli.plan_files import STDIN, STDIN_NAME, StdinNameOption, read_stdin, with_folders_listed


def fmt(
    plans: Annotated[
        list[str],
        typer.Argument(metavar="PLAN", help=".lap files or folders to rewrite, or - for standard input."),
    ],
    only_check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and exit with 1 if any plan would change.")
    ] = False,
    stdin_filename: StdinNameOption = STDIN_NAME,
) -> None:
    """Rewrite plans in the canonical layout, keeping their comments and their meaning."""
    if STDIN in plans:
        if len(plans) > 1:
            raise typer.BadParameter(
                "- prints the formatted plan, so it must be the only one.", param_hint="PLAN"
            )
        _format_stdin(stdin_filename, only_check=only_check)
        return
    with reporting_errors():
        plans = with_folders_listed(plans)
    failed = False
    for plan in plans:
        try:
            with reporting_errors():
                changed = _format(plan, save=not only_check)
        except typer.Exit:
            failed = True  # one broken plan does not hold up the others
            continue
        _print_verdict(plan, changed=changed, only_check=only_check)
        failed = failed or (changed and only_check)
    if failed:
        raise typer.Exit(1)


def _print_verdict(name: str, *, changed: bool, only_check: bool) -> None:
    verdict = "unchanged" if not changed else "would be reformatted" if only_check else "reformatted"
    typer.echo(f"{visible(name)}: {verdict}")


def _format_stdin(name: str, *, only_check: bool) -> None:
    """Print the plan on standard input in the canonical layout, and in the encoding that it came in."""
    with reporting_errors():
        text, encoding = read_stdin(name)
        formatted = format_text(text, name)
    if only_check:
        _print_verdict(name, changed=formatted != text, only_check=True)
        raise typer.Exit(int(formatted != text))
    typer.echo(encode(formatted, encoding), nl=False)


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
