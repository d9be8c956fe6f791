"""`posh tournament`: many matches, and a table of how they went."""

import json
from typing import Annotated

import typer

from posh_cli.commands.tournament.options import (
    FirstSeedOption,
    JobsOption,
    MapsOption,
    MatchesOption,
    OutOption,
    SchedulerOption,
    TimeoutOption,
    VsOption,
)
from posh_cli.options import (
    JsonOption,
    LibraryOption,
    LimitOption,
    RaceOption,
    RulesOption,
    WorldOption,
    validate_output_name,
)
from posh_cli.output.errors import print_error, reporting_errors


def tournament(
    plans: Annotated[
        list[str] | None, typer.Argument(metavar="PLAN", help="Plans, or a .toml file of settings.")
    ] = None,
    vs: VsOption = None,
    matches: MatchesOption = None,
    world: WorldOption = None,
    libraries: LibraryOption = None,
    maps: MapsOption = None,
    rules: RulesOption = None,
    race: RaceOption = None,
    seed: FirstSeedOption = None,
    limit: LimitOption = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    timeout: TimeoutOption = None,
    out: OutOption = None,
    number: Annotated[
        int | None, typer.Option("--match", min=1, metavar="N", help="Only play this match of --out again.")
    ] = None,
    replay: Annotated[
        str | None,
        typer.Option(
            "--replay",
            metavar="FILE",
            callback=validate_output_name,
            help="With --match, write its recording.",
        ),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="With --match, play it in the debugger.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Play plans against opponents, or against each other, and rank them."""
    from posh_arena.match.config import Contender
    from posh_arena.tournament.config import TournamentConfig, read_config
    from posh_arena.tournament.report.tables import tables
    from posh_arena.tournament.standings import summarise
    from posh_cli.commands.tournament.run import run
    from posh_cli.output.tournament import print_tables

    files = [name for name in plans or () if name.lower().endswith(".toml")]
    if len(files) > 1:
        raise typer.BadParameter("give at most one file of settings.", param_hint="PLAN")
    if replay is not None and number is None:
        raise typer.BadParameter("it needs --match N, to say which match to record.", param_hint="--replay")
    if watch and (number is None or replay is not None or as_json):
        raise typer.BadParameter(
            "it needs --match N, and cannot go with --replay or --json.", param_hint="--watch"
        )
    named = [name for name in plans or () if name not in files]
    settings = TournamentConfig(
        plans=tuple(map(Contender, named)),
        opponents=tuple(map(Contender, vs or ())),
        libraries=tuple(libraries or ()),
        maps=tuple(maps or ()),
        race=race,
        world=world,
        rules=rules,
        limit_seconds=limit,
        matches=matches,
        seed=seed,
        jobs=jobs,
        timeout=timeout,
        out=out,
    )
    if files:
        with reporting_errors():
            settings = read_config(files[0]).under(settings)

    if number is not None:
        from posh_cli.commands.tournament.rematch import play_again, watch_again

        if settings.out is None:
            raise typer.BadParameter(
                f"it needs --out DIR, to play one match again. For a count, write --matches {number}.",
                param_hint="--match",
            )
        if watch:
            watch_again(settings, number)
        play_again(settings, number, replay, as_json)
        return
    if not plans:
        raise typer.BadParameter("name at least one plan, or a file of settings.", param_hint="PLAN")
    if not settings.plans:
        print_error(f"{files[0]}: plans: name at least one plan")
        raise typer.Exit(1)
    result = summarise(*run(settings, scheduler, round_robin=True))
    if as_json:
        typer.echo(json.dumps(result.as_dict()))
    else:
        print_tables(tables(result))
