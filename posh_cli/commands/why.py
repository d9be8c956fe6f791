"""`posh why`: explain what a plan did in a recorded match."""

import re
from contextlib import suppress
from itertools import chain
from typing import Annotated

import typer
from msgspec.structs import replace

from posh.timefmt import format_time, parse_moment
from posh_arena.explain.results import TickTrace
from posh_arena.explain.why import Why
from posh_arena.recording import Recording, RecordingError, read_recording
from posh_arena.result import json_object
from posh_cli.options import JsonOption, ReplayArgument
from posh_cli.output import why as output
from posh_cli.output.errors import reporting_errors
from posh_cli.output.terminal import print_json
from posh_cli.players import PlayerOption, find_player


def _parse_moment(text: str) -> float:
    try:
        return parse_moment(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def why(
    file: ReplayArgument,
    element: Annotated[
        str | None, typer.Argument(metavar="ELEMENT", help="A drive, or an element of a competence.")
    ] = None,
    at: Annotated[
        float | None,
        typer.Option(
            "--at",
            parser=_parse_moment,
            metavar="M:SS",
            help="Show the tick at this time (4:30, or 270), step by step.",
        ),
    ] = None,
    tick: Annotated[
        int | None,
        typer.Option("--tick", min=0, metavar="N", help="Show the tick of this number, counted from 0."),
    ] = None,
    player: PlayerOption = None,
    unit: Annotated[
        int | None,
        typer.Option("--unit", metavar="ID", help="One unit, where each runs the plan. By default, all."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Explain a recorded match: what fired, what never did, and what kept failing."""
    if at is not None and tick is not None:
        raise typer.BadParameter("--at and --tick each choose a tick, so give only one.")
    with reporting_errors():
        recording = read_recording(file)
        number = find_player(recording, player, unit)
        plan, units = recording.header.players[number].name, recording.units(number)
        if not recording.count_ticks(number):
            ended = recording.result.reason if recording.result else recording.problem
            raise RecordingError(
                f"{plan} never ticked, so there is nothing to explain{ended and ': '}{ended}"
            )
        explainer = Why(recording, number, unit)
        name = None if element is None else _find_element(recording, explainer, number, element)
        found: object
        if at is not None or tick is not None:
            if at is None and units and unit is None:
                raise RecordingError("each unit counts its own ticks, so add --unit ID")
            trace = (
                explainer.tick(tick or 0) if at is None else _trace_at(recording, explainer, name, at, unit)
            )
            if trace.unit is not None:
                unit = trace.unit
                typer.echo(f"This is unit {unit}. To see another, add --unit ID.", err=True)
            found = trace = _narrowed(trace, name)
            last = len(recording.tick_times(number, unit or 0)) - 1 if units else None
            if name is None and tick is None:
                lines = output.moment_lines(_title(plan, unit), trace, Why(recording, number, unit), last)
            else:
                lines = output.trace_lines(_title(plan, unit), trace, alone=name is not None, last=last)
        elif name is not None:
            found = explanation = explainer.explain(name)
            lines = output.element_lines(explanation)
        else:
            found = overview = explainer.overview()
            lines = output.overview_lines(
                _title(plan, unit), overview, explainer, len(units) if unit is None else 0
            )
            notes = (one for one in recording.notes if one.player == number and unit in (None, one.agent))
            lines = chain(lines, output.note_lines(notes), output.stop_lines(recording, number))
        if as_json:
            whose = {"plan": plan, "player": number} | ({"unit": unit, "units": units} if units else {})
            # json writes only ASCII, which suits any terminal.
            print_json(whose | json_object(found))
        else:
            output.print_lines(lines)


def _title(plan: str, unit: int | None) -> str:
    return plan if unit is None else f"unit {unit} of {plan}"


def _trace_at(
    recording: Recording, explainer: Why, name: str | None, at: float, unit: int | None
) -> TickTrace:
    """Return the trace of the tick at a time: of those there, the one that says most about an element."""
    if at > recording.seconds:
        raise RecordingError(f"the recording ends at {format_time(recording.seconds)}, before that time")
    # Reports give whole seconds, and a second has several ticks.
    trace = explainer.at(explainer.telling_moment(name, at) if name and isinstance(at, int) else at, name)
    if at < int(trace.seconds):
        first = "the first recorded tick is" if unit is None else f"unit {unit} first ticks"
        raise RecordingError(f"{first} at {format_time(trace.seconds)}, after that time")
    return trace


def _narrowed(trace: TickTrace, name: str | None) -> TickTrace:
    """Return a trace with only one element's verdict, if one is named."""
    if name is None:
        return trace
    if not (verdicts := tuple(one for one in trace.verdicts if one.element == name)):
        raise RecordingError(f"the plan that ran at {format_time(trace.seconds)} has no '{name}'")
    return replace(trace, verdicts=verdicts)


def _find_element(recording: Recording, explainer: Why, player: int, element: str) -> str:
    """Return the element's name in the plan. If it is the other player's, the error says so."""
    try:
        return explainer.find(element)
    except RecordingError as error:
        advice = f" (for a time, write --at {element})" if re.fullmatch(r"[0-9][0-9:.]*", element) else ""
        for other in range(len(recording.header.players)):
            with suppress(RecordingError):
                if other != player and Why(recording, other).find(element):
                    advice = f" (for the other plan's, add --player {other + 1})"
        raise RecordingError(f"{error}{advice}") from None
