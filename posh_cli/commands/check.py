"""`posh check`: report what is wrong with plans."""

from typing import Annotated

import typer

from posh.diagnostics import Diagnostic, PlanError, has_errors
from posh.plan.reader import read_plan
from posh_arena.checking import PlanChecker
from posh_cli.options import JsonOption, LibraryOption, RaceOption, RulesOption, WorldOption
from posh_cli.output.diagnostics import diagnostic_json, print_diagnostics
from posh_cli.output.errors import reporting_errors
from posh_cli.output.terminal import print_json
from posh_cli.output.text import visible
from posh_cli.plan_files import STDIN, STDIN_NAME, StdinNameOption, read_stdin, with_folders_listed

_NAMES_NOT_CHECKED = " (names not checked: it names no world, so give one, as in --world rts)"


def check(
    plans: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAN", help=".lap files, folders, shipped plans' names, or - for standard input."
        ),
    ],
    world: WorldOption = None,
    library: LibraryOption = None,
    rules: RulesOption = None,
    race: RaceOption = None,
    as_json: JsonOption = False,
    stdin_filename: StdinNameOption = STDIN_NAME,
) -> None:
    """Report the errors and warnings in plans, without running them.

    Names are checked if the plan's header or --world names a world, or if there is a --library.
    """
    everything: list[Diagnostic] = []
    with reporting_errors():
        checker = PlanChecker(world, library or (), rules, race)
        for plan in with_folders_listed(plans):
            is_stdin = plan == STDIN
            found, names_checked = _check_stdin(checker, stdin_filename) if is_stdin else checker.check(plan)
            everything += found
            if not as_json:
                print_diagnostics(found)
                caveat = "" if names_checked or has_errors(found) else _NAMES_NOT_CHECKED
                typer.echo(f"{visible(stdin_filename if is_stdin else plan)}: {_summary(found)}{caveat}")
    if as_json:
        print_json({"diagnostics": [diagnostic_json(found) for found in everything]})
    if has_errors(everything):
        raise typer.Exit(1)


def _check_stdin(checker: PlanChecker, name: str) -> tuple[list[Diagnostic], bool]:
    try:
        text, _ = read_stdin(name)
    except PlanError as error:
        return error.diagnostics, False
    return checker.check_reading(*read_plan(text, name))


def _summary(diagnostics: list[Diagnostic]) -> str:
    counts = {kind: sum(found.severity == kind for found in diagnostics) for kind in ("error", "warning")}
    return ", ".join(f"{n} {kind}{'s' if n > 1 else ''}" for kind, n in counts.items() if n) or "ok"
