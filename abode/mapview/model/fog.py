"""What one player sees, and remembers having seen."""

from bisect import bisect_right

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from abode.mapview.model.interpolation import Piece, pieces_of
from abode.mapview.painting.images import Mask, image_of
from posh.world import COLUMNS, NONE, Area, Snapshot
from posh_arena.recording import Recording

_LOOK, _OWNER, _SEEN_BY = map(COLUMNS.index, ("look", "owner", "seen_by"))
_FRAMES_AT_ONCE = 25  # so that a seek to the end of a long match does not hold up the window
_UNEXPLORED, _OUT_OF_SIGHT = 180, 112  # how dark, of 255


def in_sight(piece: Piece | Area, player: int, sight: Mask | None) -> bool:
    if piece.owner == player:
        return True
    if isinstance(piece, Piece) and piece.seen_by != NONE:
        return bool(piece.seen_by >> player & 1)
    return sight is None or _lit(piece, sight)


def sight_of(shot: Snapshot, player: int) -> Mask | None:
    return None if shot.sight is None or player >= len(shot.sight) else shot.sight[player]


def _lit(piece: Piece | Area, sight: Mask) -> bool:
    row, column = int(piece.y), int(piece.x)
    return 0 <= row < sight.shape[0] and 0 <= column < sight.shape[1] and bool(sight[row, column])


class Memory:
    """The ground that a player has explored, and the buildings and resources as it last saw them."""

    def __init__(self, recording: Recording, player: int) -> None:
        self._recording, self._player = recording, player
        self._read = 0
        self._first_seen: NDArray[np.float64] | None = None
        self._times: list[float] = [-np.inf]
        self._known: list[dict[int, Piece]] = [{}]

    def catch_up(self, seconds: float) -> bool:
        """Read some more of the frames up to a time, and say whether that was all of them."""
        times = self._recording.frame_times
        needed = bisect_right(times, seconds)
        for when in times[self._read : min(needed, self._read + _FRAMES_AT_ONCE)]:
            self._note(*self._recording.snapshot_at(when))
            self._read += 1
        return self._read >= needed

    def known(self, seconds: float) -> dict[int, Piece]:
        return self._known[bisect_right(self._times, seconds) - 1]

    def veil(self, seconds: float, before: Mask, after: Mask, part: float) -> QImage:
        """A pixel for each tile, as dark as the fog is there."""
        light = before * np.float32(1 - part) + after * np.float32(part)
        explored = before if self._first_seen is None else self._first_seen <= seconds
        dark = np.pad((1 - light) * np.where(explored, _OUT_OF_SIGHT, _UNEXPLORED), 1, "edge")
        dark = dark[:-2] + 2 * dark[1:-1] + dark[2:]
        dark = (dark[:, :-2] + 2 * dark[:, 1:-1] + dark[:, 2:]) / 16
        return image_of(dark.astype(np.uint32) << np.uint32(24))

    def _note(self, when: float, shot: Snapshot) -> None:
        if (sight := sight_of(shot, self._player)) is None:
            return
        if self._first_seen is None:
            self._first_seen = np.full(sight.shape, np.inf)
        self._first_seen[sight & (self._first_seen > when)] = when
        rows, fixed = shot.rows, np.array([look.shape == "box" for look in shot.looks], np.bool_)
        theirs = fixed[rows[:, _LOOK]] & (rows[:, _OWNER] != self._player)
        maybe = pieces_of(shot, rows[theirs & (rows[:, _SEEN_BY] >> self._player & 1 == 1)].tolist())
        seen = {number: one for number, one in maybe.items() if in_sight(one, self._player, sight)}
        known = self._known[-1]
        now = {number: one for number, one in known.items() if number in seen or not _lit(one, sight)} | seen
        if now.keys() != known.keys() or any(one.look != known[one.id].look for one in seen.values()):
            self._times.append(when)
            self._known.append(now)
