"""`posh why`: what a plan did in a recorded match, and why."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from posh_cli.errors import reporting_mistakes
from posh_cli.options import JsonOption
from posh_cli.replay import ReplayArgument

if TYPE_CHECKING:
    from posh_arena.explaining.history import Why
    from posh_arena.recording import Recording


def _moment(text: str) -> float:
    from posh_arena.clock import parse_moment

    try:
        return parse_moment(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def why(
    file: ReplayArgument,
    element: Annotated[
        str | None, typer.Argument(metavar="[ELEMENT]", help="A drive, or an element of a competence.")
    ] = None,
    at: Annotated[
        float | None,
        typer.Option(
            "--at", parser=_moment, metavar="M:SS", help="Show the tick at this time, step by step."
        ),
    ] = None,
    player: Annotated[
        str | None,
        typer.Option("--player", metavar="PLAYER", help="1, 2 or a plan's name. By default, the first."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Explain a recorded match: what fired, what never did, and what kept failing."""
    import msgspec

    from posh_arena.clock import format_time
    from posh_arena.explaining.history import Why
    from posh_arena.recording import RecordingError, read_recording
    from posh_cli import why_report

    with reporting_mistakes():
        recording = read_recording(file)
        number = _player(recording, player)
        plan, answers = recording.header.players[number].name, Why(recording, number)
        if not recording.tick_times(number):
            ended = recording.result.reason if recording.result else recording.problem
            raise RecordingError(f"{plan} never ticked, so there is nothing to explain: {ended}")
        name = None if element is None else _element(recording, answers, number, element)
        found: object
        if at is not None:
            if at > recording.seconds:
                raise RecordingError(
                    f"the recording ends at {format_time(recording.seconds)}, before that time"
                )
            # Reports give whole seconds, and a second has several ticks.
            found = story = answers.at(
                answers.telling_moment(name, at) if name and isinstance(at, int) else at
            )
            if name is not None:
                verdicts = tuple(one for one in story.verdicts if one.element == name)
                if not verdicts:
                    raise RecordingError(f"the plan that ran at {format_time(at)} has no '{name}'")
                found = story = msgspec.structs.replace(story, verdicts=verdicts)
            lines = why_report.story_lines(plan, story, alone=name is not None)
        elif name is not None:
            found = explanation = answers.explain(name)
            lines = why_report.element_lines(explanation)
        else:
            found = overview = answers.overview()
            lines = why_report.overview_lines(plan, overview, answers)
        if as_json:
            typer.echo(
                msgspec.json.encode({"plan": plan, "player": number} | msgspec.to_builtins(found)).decode()
            )
        else:
            why_report.print_lines(lines)


def _player(recording: "Recording", choice: str | None) -> int:
    from posh_arena.recording import RecordingError

    names = [one.name for one in recording.header.players]
    numbers = [str(number + 1) for number in range(len(names))]
    for known in numbers, names:
        if choice is None or choice in known:
            return 0 if choice is None else known.index(choice)
    listed = " and ".join(f"{number} ({name})" for number, name in zip(numbers, names, strict=True))
    raise RecordingError(f"there is no player '{choice}'; the match has {listed}")


def _element(recording: "Recording", answers: "Why", player: int, element: str) -> str:
    """If it is the other player's, the error says so."""
    from posh_arena.explaining.history import Why
    from posh_arena.recording import RecordingError

    try:
        return answers.find(element)
    except RecordingError as error:
        advice = ""
        for other, agent in recording.agents:
            with suppress(RecordingError):
                if other != player and Why(recording, other, agent).find(element):
                    advice = f" (for the other plan's, add --player {other + 1})"
        raise RecordingError(f"{error}{advice}") from None
