"""`posh replay`: summarise a recording, check it against a fresh match, or draw it."""

import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer

from posh.timefmt import format_time
from posh_arena.recording import Recording, read_recording
from posh_arena.recording.verify import Verification, match_of, verify
from posh_arena.result import json_object
from posh_cli.options import JsonOption, LibraryOption, ReplayArgument, output_option
from posh_cli.output.errors import print_warning, reporting_errors
from posh_cli.output.match import print_recording
from posh_cli.output.terminal import notify, print_json
from posh_cli.output.text import visible


def replay(
    file: ReplayArgument,
    check: Annotated[bool, typer.Option("--verify", help="Play the match again, and compare.")] = False,
    gif: Annotated[str | None, output_option("--gif", help="Draw it as an animation.")] = None,
    libraries: LibraryOption = None,
    world: Annotated[
        str | None, typer.Option("--world", metavar="FILE", help="The world's .py file, if it had one.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Summarise a recording. Only --verify runs code: name the match's own with --library and --world."""
    if (libraries or world) and not check:
        raise typer.BadParameter("--library and --world are only for --verify.")
    with reporting_errors():
        recording = read_recording(file)
        if gif is not None:
            from posh_arena.recording.pictures.animation import write_gif  # slow to import

            notify(f"Drew {write_gif(recording, gif)} frames in {gif}.")
        found = _verify(recording, libraries or [], world) if check else None
        if as_json:
            print_json(_summary(recording, found))
        elif found:
            typer.echo(visible(_verdict(recording, found)))
        elif gif is None:
            print_recording(recording)
    if found and not found.same:
        raise typer.Exit(1)


def _verify(recording: Recording, libraries: list[str], world: str | None) -> Verification:
    with redirect_stdout(sys.stderr):  # what a user's code prints must not spoil the result
        match, changes = match_of(recording, libraries, world)
        for change in changes:
            print_warning(change)
        return verify(recording, match, changes, notify)


def _verdict(recording: Recording, found: Verification) -> str:
    if difference := found.first_difference:
        return f"Not the same match: at {format_time(difference.seconds)}, {difference.text}."
    planned = (key for key in recording.agents if not recording.header.setup.opponent(key[0]))
    ticks = sum(len(recording.tick_times(*key)) for key in planned)
    end = (
        f"the final state, {recording.result.state_hash}" if recording.result else "frames, as far as it went"
    )
    return f"Verified: playing it again gives the same {ticks:,} ticks and {end}."


def _summary(recording: Recording, found: Verification | None) -> dict[str, Any]:
    with recording.reading():
        header, result = recording.header, recording.result and recording.result.as_dict()
    summary = {
        "world": header.world,
        "map": header.map,
        "seed": header.setup.seed,
        "game_seconds": recording.seconds,
        "frames": len(recording.frame_times),
        "players": [
            {
                "plan": one.name,
                "text": one.text,
                "used": one.used,
                "libraries": one.libraries,
                "ticks": recording.count_ticks(at),
                "units": recording.units(at),
            }
            for at, one in enumerate(header.players)
        ],
        "interventions": recording.interventions,
        "result": result,
        "problem": recording.problem or None,
        "verification": found,
    }
    with recording.reading():
        return json_object(summary)
