"""`posh play`: play one match and report it."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from typing import Annotated

import typer

from posh import PrimitiveError
from posh.library.loading.tracebacks import format_traceback
from posh.timefmt import format_time
from posh_arena.faults import WorldError
from posh_arena.match.build import build_match
from posh_arena.match.config import DEFAULT_SEED, MatchConfig
from posh_arena.match.model import Match
from posh_arena.match.profiling import Profile
from posh_arena.match.runner import Runner
from posh_arena.recording import RecordingError, recording_to
from posh_cli.commands.edit import open_editor
from posh_cli.options import (
    JsonOption,
    LibraryOption,
    LimitOption,
    MapOption,
    RaceOption,
    RulesOption,
    ScenarioOption,
    SeedOption,
    VsLibraryOption,
    WorldOption,
    output_option,
    single_value,
)
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import print_error, reporting_errors
from posh_cli.output.match import play_with_progress, print_faults, print_profile, print_result
from posh_cli.output.terminal import notify, print_json


def play(
    plan: Annotated[
        str | None, typer.Argument(metavar="PLAN", help="A .lap file, or a shipped plan's name.")
    ] = None,
    vs: Annotated[
        list[str] | None,
        typer.Option(
            "--vs", metavar="PLAN", help="The opponent's plan, or one of the world's own opponents."
        ),
    ] = None,
    world: WorldOption = None,
    libraries: LibraryOption = None,
    vs_libraries: VsLibraryOption = None,
    maps: MapOption = None,
    rules: RulesOption = None,
    scenario: ScenarioOption = None,
    race: RaceOption = None,
    seed: SeedOption = DEFAULT_SEED,
    limit: LimitOption = None,
    replay: Annotated[
        str | None, output_option("--replay", help="Record the match, for posh review, why and replay.")
    ] = None,
    profile: Annotated[
        bool, typer.Option("--profile", help="Show the time spent in each primitive.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Play it in the debugger.")] = False,
    debug: Annotated[
        bool, typer.Option("--pdb", help="Stop in Python's debugger where a primitive or a world raises.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Play one match. With no arguments, two shipped plans play. --library and --race are for PLAN."""
    if watch and (replay is not None or profile or debug or as_json):
        raise typer.BadParameter(
            "it cannot go with --replay, --profile, --pdb or --json.", param_hint="--watch"
        )
    config = MatchConfig(
        plan,
        single_value(vs, "--vs"),
        world=world,
        map=single_value(maps, "--map"),
        seed=seed,
        limit_seconds=limit,
        libraries=libraries or (),
        rules=rules,
        race=race,
        scenario=scenario,
        vs_libraries=vs_libraries or (),
    )
    with reporting_errors():
        match = build_match(config, print_diagnostics)
    if watch:
        open_editor([], None, [], (match, 0))
    play_and_report(match, replay, as_json, profile=profile, debug=debug)


def play_and_report(
    match: Match,
    replay: str | None,
    as_json: bool,
    *,
    profile: bool = False,
    debug: bool = False,
    earlier_hash: str = "",
    player: int = 0,
) -> None:
    """Play a match and print its report. It exits with 1 after a fault, or if the recording was not saved.

    `earlier_hash` is the state hash that the match had in a tournament, which it should have again.
    `player` is the one whose plan is being tested.
    """
    result, unsaved, kept = None, None, ""
    with (
        reporting_errors(),
        _debugging_world() if debug else nullcontext(),
        Runner(match, notify, on_fault=_post_mortem if debug else None) as runner,
    ):
        with runner.user_code():
            start_seconds = runner.world.now_ms / 1000
        timings = Profile(runner) if profile else None
        try:
            with nullcontext() if replay is None else recording_to(runner, replay):
                kept = f" The recording so far is in {shlex.quote(replay)}." if replay else ""
                result = runner.finish() if as_json or debug else play_with_progress(runner)
                kept = ""  # an interruption of the saving keeps nothing
        except RecordingError as error:
            if result is None:
                raise
            unsaved = str(error)  # a full disk must not cost the result too
        except KeyboardInterrupt:
            notify(f"Stopped at {format_time(runner.step_ms / 1000)}.{kept}")
            raise
    if as_json:
        print_diagnostics(runner.warnings)
        print_json(result.as_dict() | ({"profile": list(map(asdict, timings.costs))} if timings else {}))
    else:
        print_result(result, start_seconds)
        if timings:
            print_profile(timings.costs, result)
        if replay is not None and not unsaved:
            arguments = shlex.quote(replay) + (f" --player {player + 1}" if player else "")
            notify(f"Recorded. To see what the plan did: posh why {arguments}")
            notify(f"To see what it should change: posh review {arguments}")
    if earlier_hash not in ("", result.state_hash):
        notify("It ended differently in the tournament: some code has changed, or uses unseeded randomness.")
    print_faults(match, result)
    if unsaved:
        print_error(unsaved)
    if unsaved or runner.close_fault or any(player.fault for player in result.players):
        raise typer.Exit(1)


def _post_mortem(error: BaseException) -> None:
    """Run Python's debugger in the frame in which a user's code raised."""
    import pdb

    error = (error.__cause__ or error) if isinstance(error, PrimitiveError) else error
    notify(f"{format_traceback(error)}\nThis is Python's debugger. Type h for help, or c to see the report.")
    pdb.post_mortem(error.__traceback__)


@contextmanager
def _debugging_world() -> Iterator[None]:
    try:
        yield
    except WorldError as error:
        if error.__cause__:
            _post_mortem(error.__cause__)
        raise
