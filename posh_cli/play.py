"""`posh play`: play one match and report it."""

import json
from typing import Annotated

import typer

from posh_cli.diagnostics import print_diagnostics
from posh_cli.errors import reporting_mistakes


def _seconds(text: str) -> int:
    from posh_arena.clock import parse_time

    try:
        seconds = parse_time(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    if not seconds:
        raise typer.BadParameter("a match needs more time than that.")
    return seconds


def play(
    plan: Annotated[
        str | None, typer.Argument(metavar="[PLAN]", help="A .lap file, or a shipped plan's name.")
    ] = None,
    vs: Annotated[str | None, typer.Option("--vs", metavar="PLAN", help="The opponent's plan.")] = None,
    world: Annotated[
        str | None, typer.Option("--world", metavar="WORLD", help="By default the plan's own, else rts.")
    ] = None,
    map_name: Annotated[
        str | None,
        typer.Option(
            "--map", metavar="MAP", help="heartland, crossroads, or a generated random2 or random4."
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, metavar="N", help="Picks the starts, and all other chance.")
    ] = 1,
    limit: Annotated[
        int | None,
        typer.Option(
            parser=_seconds, metavar="M:SS", help="The game time at which it is a draw, such as 30:00."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
) -> None:
    """Play one match. With no arguments, two shipped plans play."""
    from posh_arena.setup import arrange, start
    from posh_cli.report import follow, print_result

    with reporting_mistakes():
        match, warnings = arrange(plan, vs, world=world, map=map_name, seed=seed, limit_seconds=limit)
        print_diagnostics(warnings)
        runner = start(match, say=lambda message: typer.echo(message, err=True))
    if as_json:
        typer.echo(json.dumps(runner.finish().as_dict()))
    else:
        print_result(follow(runner))
