"""`posh compare`: is one plan better than another?"""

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
from posh_cli.options import JsonOption, LibraryOption, LimitOption, RaceOption, RulesOption, WorldOption


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The plan to judge, such as your edit.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The plan to judge it by.")],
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
    as_json: JsonOption = False,
) -> None:
    """Say whether A is better than B, from matches on the same seeds and sides."""
    from posh_arena.match.config import Contender
    from posh_arena.tournament.comparison import compare_rows
    from posh_arena.tournament.config import TournamentConfig
    from posh_cli.commands.tournament.run import run
    from posh_cli.output.tournament import print_comparison

    settings = TournamentConfig(
        plans=tuple(map(Contender, (a, b))),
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
    found = compare_rows(*run(settings, scheduler, round_robin=False))
    if as_json:
        typer.echo(json.dumps(found.as_dict()))
    else:
        print_comparison(found)
