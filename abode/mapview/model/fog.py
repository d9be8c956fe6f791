"""Fog of war: what one player sees, and what it remembers having seen."""

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from abode.mapview.model.interpolation import AnimatedEntity, entities_of
from posh.world import COLUMNS, NONE, Area, Snapshot
from posh_arena.recording import Recording

Mask = NDArray[np.bool_]  # as [row, column]

_LOOK, _OWNER, _SEEN_BY = map(COLUMNS.index, ("look", "owner", "seen_by"))
_FRAMES_PER_CALL = 25  # so that a seek to the end of a long match does not hold up the window
_UNEXPLORED, _OUT_OF_SIGHT = 180, 112  # how dark, of 255


def in_sight(entity: AnimatedEntity | Area, player: int, sight: Mask | None) -> bool:
    """Return whether a player sees an entity or an area, given the tiles that it sees."""
    if entity.owner == player:
        return True
    if isinstance(entity, AnimatedEntity) and entity.seen_by != NONE:
        return bool(entity.seen_by >> player & 1)
    return sight is None or _tile_in_sight(entity, sight)


def sight_of(snapshot: Snapshot, player: int) -> Mask | None:
    """Return the tiles that a player sees, or None if the world has no fog."""
    return None if snapshot.sight is None or player >= len(snapshot.sight) else snapshot.sight[player]


def _tile_in_sight(entity: AnimatedEntity | Area, sight: Mask) -> bool:
    row, column = int(entity.y), int(entity.x)
    return 0 <= row < sight.shape[0] and 0 <= column < sight.shape[1] and bool(sight[row, column])


class ExploredMap:
    """The ground that a player has explored, and the buildings and resources as it last saw them."""

    def __init__(self, recording: Recording, player: int) -> None:
        self._recording, self._player = recording, player
        self._frames_read = 0
        self._first_seen: NDArray[np.float64] | None = None
        self._times: list[float] = [-np.inf]
        self._known: list[dict[int, AnimatedEntity]] = [{}]

    def catch_up(self, seconds: float) -> bool:
        """Read some more of the frames up to a time, and return whether that was all of them."""
        times = self._recording.frame_times
        needed = bisect_right(times, seconds)
        for when in times[self._frames_read : min(needed, self._frames_read + _FRAMES_PER_CALL)]:
            self._read_frame(*self._recording.snapshot_at(when))
            self._frames_read += 1
        return self._frames_read >= needed

    def known(self, seconds: float) -> Iterable[AnimatedEntity]:
        """Return the buildings and resources that the player remembered at a time."""
        return self._known[bisect_right(self._times, seconds) - 1].values()

    def darkness(self, seconds: float, before: Mask, after: Mask, fraction: float) -> NDArray[np.uint32]:
        """Return how dark each tile is, of 255, at `fraction` of the way between two frames' sight."""
        light = before * np.float32(1 - fraction) + after * np.float32(fraction)
        explored = before if self._first_seen is None else self._first_seen <= seconds
        dark = np.pad((1 - light) * np.where(explored, _OUT_OF_SIGHT, _UNEXPLORED), 1, "edge")
        dark = dark[:-2] + 2 * dark[1:-1] + dark[2:]
        dark = (dark[:, :-2] + 2 * dark[:, 1:-1] + dark[:, 2:]) / 16
        return np.asarray(dark, np.uint32)

    def _read_frame(self, when: float, snapshot: Snapshot) -> None:
        if (sight := sight_of(snapshot, self._player)) is None:
            return
        if self._first_seen is None:
            self._first_seen = np.full(sight.shape, np.inf)
        self._first_seen[sight & (self._first_seen > when)] = when
        rows, fixed = snapshot.rows, np.array([look.shape == "box" for look in snapshot.looks], np.bool_)
        theirs = fixed[rows[:, _LOOK]] & (rows[:, _OWNER] != self._player)
        theirs &= rows[:, _SEEN_BY] >> self._player & 1 == 1
        candidates = entities_of(snapshot, rows[theirs].tolist())
        seen = {number: one for number, one in candidates.items() if in_sight(one, self._player, sight)}
        known = self._known[-1]
        now = {one.id: one for one in known.values() if one.id in seen or not _tile_in_sight(one, sight)}
        now |= seen
        if now.keys() != known.keys() or any(one.look != known[one.id].look for one in seen.values()):
            self._times.append(when)
            self._known.append(now)
