"""Checks of a record's values, beyond their types. Each raises ValueError, with the cause."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import isfinite, prod

from posh.library.marks import MAX_COORDINATE
from posh.world import COLUMNS, Area, Symptom
from posh_arena.recording.format import Chunk, Frames, RecordingHeader, arrays_of
from posh_arena.result import MatchResult

MAX_MS = 1e15  # a float holds every whole number up to here
_MAX_TILES = 1e6  # across one entity
_WORD_BITS = 32
_NUMBERS = {"note": 0, "point": 2, "line": 4, "circle": 3}


def check_header(header: RecordingHeader) -> None:
    """Check the world, the players and the time limit. A `View` checks itself as it is decoded."""
    if header.world.lower().endswith(".py") and not header.world_is_file:  # or playing it would run the file
        raise ValueError(f"it gives the file '{header.world}' as an installed world")
    if len(header.players) not in (1, 2):
        raise ValueError(f"it has {len(header.players)} players")
    if not header.limit_seconds > 0:
        raise ValueError(f"its time limit is {header.limit_seconds}")


def check_chunk(chunk: Chunk, players: int, plans: int) -> None:
    """Check a chunk's times and references. `plans` counts those of this chunk and of all before it."""
    _check_times([chunk.until_ms])
    for batch in chunk.ticks:
        if not batch.logs or len(batch.logs) != len(batch.times_ms):
            raise ValueError("the ticks and their times do not match")
        if batch.player not in range(players) or batch.plan not in range(plans):
            raise ValueError("some ticks are of no player or of no plan")
        _check_times(batch.times_ms)
        for kind, _, numbers, _ in (mark for marks in batch.marks.values() for mark in marks):
            if len(numbers) != _NUMBERS[kind] or not all(abs(one) <= MAX_COORDINATE for one in numbers):
                raise ValueError(f"a {kind} has the wrong numbers")
    for event in chunk.events:
        _check_times(
            sorted([event.seconds * 1000, *(1000 * (one or 0) for one in (event.began, event.ended))])
        )
        if not all(abs(one) <= MAX_COORDINATE for one in event.at or ()):
            raise ValueError("an event is at no place")
    for applied in chunk.interventions:
        _check_times([applied.intervention.seconds * 1000])
        if applied.intervention.player not in range(players):
            raise ValueError("an intervention is for no player")
    if chunk.frames:
        _check_times(chunk.frames.times_ms)


def check_frames(frames: Frames) -> None:
    """Check that the arrays' shapes agree, and that sizes can be drawn."""
    count, rows = len(frames.times_ms), frames.rows.shape
    if len(rows) != 3 or rows[2] != len(COLUMNS) or len(frames.sight_shape) != (3 if frames.sight else 0):
        raise ValueError("an array has the wrong shape")
    if {len(frames.terrain), len(frames.figures)} != {count}:
        raise ValueError("the frames and their times do not match")
    if any(one.shape[:1] != (count,) or min(one.shape) < 0 for one in arrays_of(frames)):
        raise ValueError("an array has the wrong shape")
    if frames.headings and frames.headings.shape != rows[:2]:
        raise ValueError("the headings and the entities do not match")
    if frames.sight:
        bits = _WORD_BITS * prod(frames.sight.shape[1:])
        if not all(0 <= one <= bits for one in (*frames.sight_shape[1:], prod(frames.sight_shape))):
            raise ValueError("the fog has the wrong size")
    for look in frames.looks.values():
        if not (abs(look.width) <= _MAX_TILES and abs(look.height) <= _MAX_TILES):
            raise ValueError(f"a {look.kind} measures {look.width} by {look.height}")
    for areas in frames.areas.values():
        for area in areas:
            check_area(area)


def check_area(area: Area) -> None:
    """Raise ValueError if an area's owner, place or radius is impossible."""
    if area.owner < 0:
        raise ValueError(f"an area's owner must be a player's number, not {area.owner}")
    if not (abs(area.x) <= _MAX_TILES and abs(area.y) <= _MAX_TILES and 0 <= area.radius <= _MAX_TILES):
        raise ValueError(f"an area has a radius of {area.radius} at {area.x}, {area.y}")


def check_result(result: MatchResult, players: int) -> None:
    """Raise ValueError if a result does not fit a match of this many players."""
    if len(result.players) != players or result.winner not in (None, *range(players)):
        raise ValueError("its result is of other players")
    for seconds in result.game_seconds, result.cpu_seconds:
        _check_times([seconds * 1000])


def check_symptoms(symptoms: Mapping[int, Sequence[Symptom]]) -> None:
    """Raise ValueError if a symptom's times or cost are impossible."""
    for one in (one for some in symptoms.values() for one in some):
        for start, end in ((one.start, one.end), *one.during):
            _check_times([start * 1000, end * 1000])
        if not all(map(isfinite, (one.cost, *(one.at or ())))):
            raise ValueError(f"the cost and the place of '{one.code}' must be numbers")


def _check_times(times_ms: Sequence[float]) -> None:
    if not times_ms or not -MAX_MS <= times_ms[0] <= times_ms[-1] <= MAX_MS:
        raise ValueError("a time is missing or impossible")
    if not all(before <= after for before, after in pairwise(times_ms)):
        raise ValueError("its times are out of order")
