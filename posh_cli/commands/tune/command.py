"""`posh tune`: search a plan's numbers for those that play best."""

import re
from typing import Annotated

import typer

from posh_cli.commands.tournament.options import (
    FirstSeedOption,
    JobsOption,
    MapsOption,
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

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_BOUNDS = rf"\s*(\S+?)\s*=\s*({_NUMBER})\s*\.\.\s*({_NUMBER})\s*"


def tune(
    plan: Annotated[str, typer.Argument(metavar="PLAN", help="A .lap file, or a shipped plan's name.")],
    vs: VsOption = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            callback=validate_output_name,
            help="Where to write the tuned plan.",
        ),
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Only show what can be tuned.")] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(
            "--only",
            metavar="NAME",
            help="A name from --list, or a drive, element or sense. May be repeated.",
        ),
    ] = None,
    bounds: Annotated[
        list[str] | None,
        typer.Option("--bounds", metavar="NAME=LOW..HIGH", help="A range to search. May be repeated."),
    ] = None,
    fitness: Annotated[
        str | None,
        typer.Option(
            "--fitness", metavar="FILE[:NAME]", help="Your own fitness(result, player), to maximise."
        ),
    ] = None,
    generations: Annotated[
        int | None, typer.Option("--generations", min=1, metavar="N", help="20 unless given.")
    ] = None,
    population: Annotated[
        int | None,
        typer.Option("--population", min=4, metavar="N", help="Candidates in each; 8 or more unless given."),
    ] = None,
    spread: Annotated[
        float | None,
        typer.Option("--spread", metavar="SHARE", help="The size of the first steps, as a share of a range."),
    ] = None,
    matches: Annotated[
        int | None,
        typer.Option(
            "--matches", min=1, metavar="N", help="For each candidate and opponent; 4 unless given."
        ),
    ] = None,
    test_matches: Annotated[
        int | None,
        typer.Option(
            "--test-matches", min=1, metavar="N", help="The same, on unseen seeds; 50 unless given."
        ),
    ] = None,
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
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            metavar="DIR",
            callback=validate_output_name,
            help="Keep the search here, to resume it or go on with it later.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Search a plan's thresholds, periods and parameters, and write the best plan found."""
    if output is None and not listing:
        aside = "" if out is None else " --out is only a folder to keep the search in."
        raise typer.BadParameter(
            f"say where to write the tuned plan, as in -o tuned.lap.{aside}", param_hint="--output"
        )
    ranges = dict(map(_range, bounds or ()))

    from posh_arena.tuning.task import TuneOptions
    from posh_cli.commands.tune.run import run, survey
    from posh_cli.output.tune import print_tunables, print_tuning

    options = TuneOptions(
        only=only or (),
        bounds=ranges,
        fitness=fitness,
        generations=generations,
        population=population,
        spread=spread,
        matches=matches,
        test_matches=test_matches,
        world=world,
        maps=maps or (),
        seed=seed,
        limit_seconds=limit,
        libraries=libraries or (),
        rules=rules,
        race=race,
    )
    if listing or output is None:
        print_tunables(*survey(plan, vs or [], options), as_json)
    else:
        result = run(
            plan, vs or [], options, output, out=out, jobs=jobs, scheduler=scheduler, timeout=timeout
        )
        print_tuning(result, output, as_json)


def _range(text: str) -> tuple[str, tuple[float, float]]:
    if not (found := re.fullmatch(_BOUNDS, text)):
        raise typer.BadParameter(
            f"write it like attack.army_size=2..40 or gap=0.5..2, not '{text}'.", param_hint="--bounds"
        )
    return found[1], (float(found[2]), float(found[3]))
