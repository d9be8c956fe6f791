"""Packs consecutive frames into the differences between them, and unpacks them."""

from collections.abc import Sequence
from math import prod
from operator import index
from typing import Any, get_args

import msgspec
import numpy as np
from msgspec import Raw
from numpy.typing import NDArray

from posh.world import COLUMNS, IN_SIGHT, NONE, WHOLE, Area, Entity, Frame, Look, Ray, Shape, Snapshot
from posh_arena.recording.format import ENCODER, ArrayDeltas, Frames, PackedRays, RecordingError
from posh_arena.recording.validation import check_area

_ID, _LOOK, _STATE = map(COLUMNS.index, ("id", "look", "state"))
_RAY_COLUMNS = 6
_INT = np.dtype("<i4")


class Sampler:
    """Collects frames, and packs them. One that is not plain data raises RecordingError about `subject`."""

    def __init__(self, subject: str) -> None:
        self._subject = subject
        self._looks: dict[Look, int] = {}
        self._states: dict[str, int] = {}
        self._taken: list[tuple[float, Snapshot, Raw]] = []

    def __len__(self) -> int:
        return len(self._taken)

    def sample(self, now_ms: float, frame: Frame | Snapshot) -> None:
        """Add a frame."""
        try:
            shot = frame if isinstance(frame, Snapshot) else self._as_numbers(frame)
            if shot.rows.shape[1:] != (len(COLUMNS),):
                raise ValueError(f"a snapshot's rows must have {len(COLUMNS)} columns")
            if shot.headings is not None and shot.headings.shape != shot.rows.shape[:1]:
                raise ValueError("a snapshot must have a heading for each row, or none")
            figures = Raw(ENCODER.encode(shot.figures))
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise self._recording_error(error) from None
        self._taken.append((now_ms, shot, figures))

    def take(self) -> Frames | None:
        """Return the frames since the last call, packed, or None if there are none."""
        taken, self._taken = self._taken, []
        self._looks, self._states = {}, {}  # or states that are never the same would fill the memory
        try:
            return _packed(*map(list, zip(*taken, strict=True))) if taken else None
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            raise self._recording_error(error) from None

    def _recording_error(self, error: Exception) -> RecordingError:
        return RecordingError(f"{self._subject} cannot be recorded: {error}")

    def _as_numbers(self, frame: Frame) -> Snapshot:
        if not isinstance(frame, Frame):
            raise TypeError(f"frame() must return a Frame, not {type(frame).__name__}")
        rows = np.array([self._row(one) for one in frame.entities], np.int32).reshape(-1, len(COLUMNS))
        sight = None
        if frame.fog is not None:
            letters = "".join(map("".join, frame.fog)).encode("ascii", "replace")
            sight = np.frombuffer(letters, np.uint8).reshape(len(frame.fog), len(frame.terrain), -1)
        figures = msgspec.msgpack.decode(ENCODER.encode(frame.figures), type=tuple[dict[str, Any], ...])
        seen = None if sight is None else sight == ord(IN_SIGHT)
        headings = None
        if any(one.heading is not None for one in frame.entities):
            headings = np.array([_heading(one) for one in frame.entities], np.int32)
        tables = tuple(self._looks), tuple(self._states)
        rays, areas = tuple(frame.rays), tuple(frame.areas)
        return Snapshot(tuple(frame.terrain), rows, *tables, figures, seen, headings, rays, areas)

    def _row(self, one: Entity) -> tuple[int, ...]:
        if not hasattr(one.id, "__index__") or not 0 <= one.id < 2**31:
            raise ValueError(f"an entity's id must be a whole number from 0 to 2**31 - 1, not {one.id!r}")
        if one.shape not in get_args(Shape):
            raise ValueError(f"an entity's shape must be box, disc or diamond, not {one.shape!r}")
        look = Look(str(one.kind), float(one.width), float(one.height), one.shape)
        return (
            *(one.id, self._looks.setdefault(look, len(self._looks))),
            NONE if one.owner is None else one.owner,
            *(round(one.x * WHOLE), round(one.y * WHOLE), round(one.health * WHOLE)),
            self._states.setdefault(str(one.state), len(self._states)),
            NONE if one.target is None else one.target,
            NONE if one.progress is None else round(one.progress * WHOLE),
            NONE if one.seen_by is None else sum(1 << player for player in set(one.seen_by)),
        )


class Unpacked:
    """The frames of one chunk, with their arrays restored."""

    def __init__(self, frames: Frames) -> None:
        self._frames = frames
        self._rows = from_deltas(frames.rows)
        self._sight = from_deltas(frames.sight) if frames.sight else None
        self._headings = from_deltas(frames.headings) if frames.headings else None
        self._rays = from_deltas(frames.rays.rows) if frames.rays else None

    def snapshot(self, place: int) -> Snapshot:
        """Return the frame at a place in the chunk."""
        frames, terrain = self._frames, dict[int, str]()
        for _, changed in frames.terrain[: place + 1]:
            terrain |= changed
        sight = None
        if self._sight is not None:
            bits = np.unpackbits(self._sight[place].view(np.uint8), count=prod(frames.sight_shape))
            sight = bits.reshape(frames.sight_shape).view(np.bool_)
        # Only the entries in use are stored, so the tables are closed up.
        present = self._rows[place, :, _ID] != NONE
        rows = self._rows[place][present]
        looks, rows[:, _LOOK] = np.unique(rows[:, _LOOK], return_inverse=True)
        states, rows[:, _STATE] = np.unique(rows[:, _STATE], return_inverse=True)
        return Snapshot(
            tuple(terrain[row] for row in range(frames.terrain[place][0])),
            rows,
            [frames.looks[number] for number in looks.tolist()],
            [frames.states[number] for number in states.tolist()],
            msgspec.msgpack.decode(frames.figures[place], type=tuple[dict[str, Any], ...]),
            sight,
            None if self._headings is None else self._headings[place][present],
            self._rays_at(place),
            frames.areas.get(place, ()),
        )

    def _rays_at(self, place: int) -> tuple[Ray, ...]:
        if self._rays is None or self._frames.rays is None:
            return ()
        labels = self._frames.rays.labels
        return tuple(
            Ray(owner, x1 / WHOLE, y1 / WHOLE, x2 / WHOLE, y2 / WHOLE, labels[label])
            for owner, x1, y1, x2, y2, label in self._rays[place].tolist()
            if owner != NONE
        )


def _heading(one: Entity) -> int:
    return NONE if one.heading is None else round(one.heading * WHOLE) % (360 * WHOLE)


def _packed(times: list[float], shots: list[Snapshot], figures: list[Raw]) -> Frames:
    rows = np.full((len(shots), max(len(shot.rows) for shot in shots), len(COLUMNS)), NONE, _INT)
    terrain, before = [], tuple[str, ...]()
    for place, shot in enumerate(shots):
        rows[place, : len(shot.rows)] = shot.rows
        terrain.append((len(shot.terrain), _changed_rows(before, shot.terrain)))
        before = shot.terrain
    last, present = shots[-1], rows[:, :, _ID] != NONE
    looks = {number: last.looks[number] for number in _used(rows[:, :, _LOOK][present])}
    states = {number: last.states[number] for number in _used(rows[:, :, _STATE][present])}
    extras = *_packed_sight(shots), _packed_headings(shots, rows.shape[1]), _packed_rays(shots)
    areas = {place: tuple(map(_plain_area, shot.areas)) for place, shot in enumerate(shots) if shot.areas}
    return Frames(times, terrain, figures, looks, states, _to_deltas(rows), *extras, areas)


def _packed_sight(shots: list[Snapshot]) -> tuple[ArrayDeltas | None, tuple[int, ...]]:
    sights = [shot.sight for shot in shots if shot.sight is not None]
    if not sights:
        return None, ()
    if len(sights) < len(shots) or len({one.shape for one in sights}) > 1:
        raise ValueError("fog must be in every frame or in none, and keep its size")
    words = np.zeros((len(shots), -(-sights[0].size // 32) * 4), np.uint8)
    for place, sight in enumerate(sights):
        words[place, : -(-sight.size // 8)] = np.packbits(sight)
    return _to_deltas(words.view(_INT)), sights[0].shape


def _packed_headings(shots: list[Snapshot], count: int) -> ArrayDeltas | None:
    if all(shot.headings is None for shot in shots):
        return None
    headings = np.full((len(shots), count), NONE, _INT)
    for place, shot in enumerate(shots):
        if shot.headings is not None:
            headings[place, : len(shot.headings)] = shot.headings
    return _to_deltas(headings)


def _packed_rays(shots: list[Snapshot]) -> PackedRays | None:
    if not (most := max(len(shot.rays) for shot in shots)):
        return None
    rows, labels = np.full((len(shots), most, _RAY_COLUMNS), NONE, _INT), dict[str, int]()
    for place, shot in enumerate(shots):
        for number, ray in enumerate(shot.rays):
            if not isinstance(ray, Ray):
                raise TypeError(f"each of its rays must be a Ray, not {type(ray).__name__}")
            if not hasattr(ray.owner, "__index__") or ray.owner < 0:
                raise ValueError(f"a ray's owner must be a player's number, not {ray.owner!r}")
            ends = (round(one * WHOLE) for one in (ray.x1, ray.y1, ray.x2, ray.y2))
            rows[place, number] = ray.owner, *ends, labels.setdefault(str(ray.label), len(labels))
    return PackedRays(_to_deltas(rows), list(labels))


def _plain_area(area: Area) -> Area:
    if not isinstance(area, Area):
        raise TypeError(f"each of its areas must be an Area, not {type(area).__name__}")
    x, y, radius = map(float, (area.x, area.y, area.radius))
    bearer = None if area.bearer is None else index(area.bearer)
    plain = Area(index(area.owner), x, y, radius, str(area.label), bearer)
    check_area(plain)
    return plain


def _used(numbers: NDArray[np.int32]) -> list[int]:
    return list(np.flatnonzero(np.bincount(numbers)).tolist())


def _changed_rows(before: Sequence[str], after: Sequence[str]) -> dict[int, str]:
    if before == after:
        return {}
    changed = {at: row for at, row in enumerate(after) if at >= len(before) or row != before[at]}
    if not all(isinstance(row, str) for row in changed.values()):
        raise TypeError("each row of terrain must be a string")
    return changed


def _to_deltas(array: NDArray[np.int32]) -> ArrayDeltas:
    """Pack an array. Most numbers repeat the last frame's, and omitting them is quicker than deflating."""
    steps = array.copy()
    steps[1:] -= array[:-1]
    changed = steps != 0
    # With all the low bytes together, the high ones make long runs.
    planes = steps.ravel().compress(changed.ravel()).view(np.uint8).reshape(-1, _INT.itemsize).T
    return ArrayDeltas(array.shape, np.packbits(changed).tobytes(), planes.tobytes())


def from_deltas(changes: ArrayDeltas) -> NDArray[np.int32]:
    """Restore an array. Raises ValueError if its parts do not agree."""
    size = prod(changes.shape)
    if not 0 <= size <= 8 * len(changes.changed):
        raise ValueError("an array has the wrong size")
    changed = np.unpackbits(np.frombuffer(changes.changed, np.uint8), count=size).view(np.bool_)
    planes = np.frombuffer(changes.steps, np.uint8).reshape(_INT.itemsize, -1)
    steps = np.zeros(size, _INT)
    steps[changed] = planes.T.copy().view(_INT).ravel()
    return np.cumsum(steps.reshape(changes.shape), axis=0, dtype=_INT)
