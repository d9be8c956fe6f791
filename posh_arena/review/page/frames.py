"""A recording's frames, as the plain data that the page's map draws."""

from typing import Any

import numpy as np

from posh.world.frames import COLUMNS, NONE, WHOLE, Look, Snapshot
from posh_arena.recording import Recording
from posh_arena.recording.pictures.colours import WorldColours

_COLUMNS = "id", "look", "owner", "x", "y", "health", "state", "target", "progress", "heading"
_WHOLE = 32  # a tile, full health or a finished building
_SCALED = [_COLUMNS.index(name) for name in ("x", "y", "health", "progress")]
_ID, _LOOK, _STATE = (COLUMNS.index(name) for name in ("id", "look", "state"))
_MAX_FRAMES = 6000
_MAX_CELLS = 16_000_000  # of all the frames, which the browser holds at once


def least_frame_step(recording: Recording) -> int:
    """Return the step between the frames that are kept, at which a browser has room for them."""
    times = recording.frame_times
    rows = max((len(recording.snapshot_at(one)[1].rows) for one in times[:: len(times) // 4 + 1]), default=0)
    return max(len(times) * rows * len(_COLUMNS) // _MAX_CELLS, len(times) // _MAX_FRAMES) + 1


def frame_data(recording: Recording, step: int) -> dict[str, Any]:
    """Return every `step`th frame, and the last.

    A frame's entities are a table with `columns`, stored as its changes since the frame before: for each
    column, the gaps between the rows that changed, and by how much. Its terrain is the rows that changed.
    """
    times = recording.frame_times
    looks: dict[Look, int] = {}
    states: dict[str, int] = {}
    letters, frames = {" "}, []
    table, terrain = np.zeros((0, len(_COLUMNS)), np.int64), tuple[str, ...]()
    for seconds in dict.fromkeys([*times[::step], *times[-1:]]):
        shot = recording.snapshot_at(seconds)[1]
        rows = _table_of(shot, looks, states, len(table))
        deltas = rows - np.pad(table, ((0, len(rows) - len(table)), (0, 0)))
        changes = []
        for column in deltas.T:
            places = np.flatnonzero(column)
            changes.append([np.diff(places, prepend=0).tolist(), column[places].tolist()])
        ground = {}
        if shot.terrain != terrain:
            ground = {at: row for at, row in enumerate(shot.terrain) if (row,) != terrain[at : at + 1]}
            letters.update(*ground.values())
        areas = [(one.owner, round(one.x, 2), round(one.y, 2), round(one.radius, 2)) for one in shot.areas]
        frames.append((round(seconds, 3), len(rows), changes, len(shot.terrain), ground, areas))
        table, terrain = rows, shot.terrain
    colours, traits = WorldColours(recording.header.colours), recording.view.traits
    return {
        "columns": _COLUMNS,
        "whole": _WHOLE,
        "frames": frames,
        "states": list(states),
        "ground": [(letter, colours[letter]) for letter in sorted(letters)],
        "looks": [
            {
                "kind": one.kind.replace("_", " "),
                "width": one.width,
                "height": one.height,
                "shape": one.shape,
                "colour": colours[one.kind],
                "counts": one.shape != "box" and "munition" not in traits.get(one.kind, ()),
            }
            for one in looks
        ],
    }


def _table_of(
    shot: Snapshot, looks: dict[Look, int], states: dict[str, int], least: int
) -> np.ndarray[Any, np.dtype[np.int64]]:
    """Return a snapshot's entities in at `least` so many rows, and add to the `looks` and the `states`."""
    table = np.full((max(len(shot.rows), least), len(_COLUMNS)), NONE, np.int64)
    present = np.flatnonzero(shot.rows[:, _ID] != NONE)
    rows = shot.rows[present].astype(np.int64)
    used, places = np.unique(rows[:, _LOOK], return_inverse=True)
    rows[:, _LOOK] = np.array([looks.setdefault(shot.looks[one], len(looks)) for one in used])[places]
    used, places = np.unique(rows[:, _STATE], return_inverse=True)
    rows[:, _STATE] = np.array([states.setdefault(shot.states[one], len(states)) for one in used])[places]
    rows[:, _SCALED] //= WHOLE // _WHOLE  # which leaves NONE as it is
    rows[:, -1] = NONE if shot.headings is None else shot.headings[present] // WHOLE
    table[present] = rows
    return table
