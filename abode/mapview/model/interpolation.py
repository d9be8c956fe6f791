"""A recording at any moment, between its frames too."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import atan2, degrees, hypot

from posh.world import NONE, WHOLE, Area, Entity, Look, Ray, Snapshot
from posh_arena.recording import Recording

_FACING = {"facing north": 0.0, "facing east": 90.0, "facing south": 180.0, "facing west": 270.0}
_TURNING = 2.5  # a turn is over in this part of the time between frames
_STILL = 0.1  # in tiles: less is jostling, and does not turn a unit
_JUMP_TILES, _JUMP_SPEED = 2.5, 15  # further and faster than both is no journey
_LAYERS = {"box": 0, "disc": 1, "diamond": 2}


@dataclass(slots=True)
class Piece:
    """An entity on its way from one frame to the next. Places are in tiles, headings clockwise from north."""

    id: int
    look: Look
    owner: int  # or NONE, as `target` and `seen_by` may be
    x: float
    y: float
    health: float
    state: str
    target: int
    progress: float | None
    seen_by: int
    heading: float = 0.0
    aimed: bool = False  # the world gave the heading, which is otherwise guessed from how it moves
    start: tuple[float, float, float] = (0.0, 0.0, 0.0)  # x, y and heading
    step: tuple[float, float, float] = (0.0, 0.0, 0.0)

    def entity(self) -> Entity:
        look, seen = self.look, self.seen_by
        return Entity(
            *(self.id, look.kind, None if self.owner == NONE else self.owner),
            *(self.x, self.y, look.width, look.height),
            shape=look.shape,
            health=self.health,
            state=self.state,
            target=None if self.target == NONE else self.target,
            progress=self.progress,
            seen_by=None
            if seen == NONE
            else tuple(one for one in range(seen.bit_length()) if seen >> one & 1),
            heading=(self.heading - 90) % 360 if self.aimed else None,
        )


def pieces_of(shot: Snapshot, rows: list[list[int]] | None = None) -> dict[int, Piece]:
    """All of a frame's, or those of some of its rows."""
    pieces = {
        number: Piece(
            *(
                number,
                shot.looks[look],
                owner,
                x / WHOLE,
                y / WHOLE,
                health / WHOLE,
                shot.states[state],
                target,
            ),
            *(None if progress == NONE else progress / WHOLE, seen_by),
        )
        for number, look, owner, x, y, health, state, target, progress, seen_by in (
            shot.rows.tolist() if rows is None else rows
        )
    }
    if shot.headings is not None:
        for number, heading in zip(shot.rows[:, 0].tolist(), shot.headings.tolist(), strict=True):
            if heading != NONE and number in pieces:
                pieces[number].heading, pieces[number].aimed = heading / WHOLE + 90, True
    return pieces


@dataclass(slots=True)
class Moment:
    seconds: float
    part: float  # of the way from the frame `before` to the frame `after`
    before: Snapshot
    after: Snapshot
    pieces: dict[int, Piece]  # by id, in the order of painting
    fallen: list[Piece]  # destroyed just before `before`
    rays: list[Ray]
    areas: list[Area]

    def only(self, keep: Callable[[Piece], bool]) -> "Moment":
        pieces = {number: piece for number, piece in self.pieces.items() if keep(piece)}
        return replace(self, pieces=pieces, fallen=list(filter(keep, self.fallen)))


class Reel:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._shots: dict[int, Snapshot] = {}
        self._span = -1, -1
        self._pieces: dict[int, Piece] = {}
        self._moving: list[Piece] = []
        self._fallen: list[Piece] = []
        self._rays: list[tuple[Ray, Piece | None]] = []  # each with what it starts from

    def at(self, seconds: float) -> Moment:
        """The pieces are moved in place, so a moment lasts only until the next is asked for."""
        times = self._recording.frame_times
        first = max(bisect_right(times, seconds) - 1, 0)
        second = min(first + 1, len(times) - 1)
        if (first, second) != self._span:
            self._load(first, second)
        gap = times[second] - times[first]
        part = min(max((seconds - times[first]) / gap, 0.0), 1.0) if gap else 0.0
        turned = min(part * _TURNING, 1.0)
        for piece in self._moving:
            (x, y, heading), (across, down, turn) = piece.start, piece.step
            piece.x, piece.y = x + across * part, y + down * part
            piece.heading = heading + turn * (part if piece.aimed else turned)
        before, after = self._shots[first], self._shots[second]
        rays = [_carried(ray, by) for ray, by in self._rays]
        fallen = self._fallen if gap else []
        return Moment(seconds, part, before, after, self._pieces, fallen, rays, list(before.areas))

    def _load(self, first: int, second: int) -> None:
        recording, earlier = self._recording, max(first - 1, 0)
        self._shots = {
            number: self._shots.get(number) or recording.snapshot_at(recording.frame_times[number])[1]
            for number in (earlier, first, second)
        }
        past, now, coming = (pieces_of(self._shots[number]) for number in (earlier, first, second))
        terrain, times = self._shots[first].terrain, recording.frame_times
        leap = max(len(terrain), *map(len, terrain[:1]), 4) / 2  # further, and it went round the edge
        reborn = []
        for piece in now.values():
            was, to = past.get(piece.id, piece), coming.get(piece.id, piece)
            drawn = self._pieces.get(piece.id)
            if piece.aimed:
                heading, wanted = piece.heading, (to if to.aimed else piece).heading
            else:
                heading = drawn.heading if drawn else piece.id * 137.5 % 360
                heading = _FACING.get(piece.state, _bearing(was, past.get(was.target) or piece, heading))
                wanted = _FACING.get(to.state, _bearing(piece, now.get(piece.target) or to, heading))
            across, down = to.x - piece.x, to.y - piece.y
            if _jumped(was, piece, times[first] - times[earlier]):
                reborn.append(was)
            jumps = _jumped(piece, to, times[second] - times[first])
            if jumps or hypot(across, down) > leap or to.look.shape != piece.look.shape:
                across = down = 0.0
            piece.heading = heading
            piece.start = piece.x, piece.y, heading
            piece.step = across, down, (wanted - heading + 180) % 360 - 180
        hit = {piece.target for piece in past.values()}
        gone = (*(past[number] for number in past.keys() - now.keys()), *reborn)
        self._fallen = [one for one in gone if one.owner != NONE and (one.id in hit or one.health < 1)]
        order = sorted(now.values(), key=lambda one: (one.owner != NONE, _LAYERS[one.look.shape], one.y))
        self._pieces = {piece.id: piece for piece in order}
        self._moving = [piece for piece in order if any(piece.step)]
        rays = self._shots[first].rays
        bearers = {(one.owner, one.x, one.y): one for one in order} if rays else {}
        self._rays = [(ray, bearers.get((ray.owner, ray.x1, ray.y1))) for ray in rays]
        self._span = first, second


def _carried(ray: Ray, by: Piece | None) -> Ray:
    """Its end keeps still, since one on its way to the next would cross walls."""
    return Ray(ray.owner, by.x, by.y, ray.x2, ray.y2, ray.label) if by else ray


def _jumped(piece: Piece, to: Piece, seconds: float) -> bool:
    """As a fighter does that starts again after it is killed."""
    return piece.aimed and hypot(to.x - piece.x, to.y - piece.y) > max(_JUMP_TILES, _JUMP_SPEED * seconds)


def _bearing(piece: Piece, to: Piece, otherwise: float) -> float:
    across, down = to.x - piece.x, to.y - piece.y
    return degrees(atan2(across, -down)) if hypot(across, down) > _STILL else otherwise
