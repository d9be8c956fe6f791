"""Interpolates a recording's entities between its frames."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import atan2, degrees, hypot

from posh.world import NONE, WHOLE, Area, Look, Ray, Snapshot
from posh_arena.recording import Recording

_FACING = {"facing north": 0.0, "facing east": 90.0, "facing south": 180.0, "facing west": 270.0}
_TURN_RATE = 2.5  # a guessed turn takes the time between frames divided by this
_MIN_MOVE_TILES = 0.1  # less is jostling, and does not turn a unit
_JUMP_TILES, _JUMP_SPEED = 2.5, 15  # a move beyond both is a jump, and is not animated
_RIDING = "ride"
_LAYERS = {"box": 0, "disc": 1, "diamond": 2}


@dataclass(slots=True)
class AnimatedEntity:
    """An entity between two frames. Places are in tiles, and headings are clockwise from north."""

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
    has_heading: bool = False  # the world gave the heading, which is otherwise guessed from how it moves
    start: tuple[float, float, float] = (0.0, 0.0, 0.0)  # x, y and heading
    step: tuple[float, float, float] = (0.0, 0.0, 0.0)


def entities_of(snapshot: Snapshot, rows: list[list[int]] | None = None) -> dict[int, AnimatedEntity]:
    """Return the entities of a snapshot, or of some of its rows, by id."""
    entities = {}
    for row in snapshot.rows.tolist() if rows is None else rows:
        number, look, owner, x, y, health, state, target, progress, seen_by = row
        entities[number] = AnimatedEntity(
            *(number, snapshot.looks[look], owner, x / WHOLE, y / WHOLE, health / WHOLE),
            *(snapshot.states[state], target, None if progress == NONE else progress / WHOLE, seen_by),
        )
    if snapshot.headings is not None:
        for number, heading in zip(snapshot.rows[:, 0].tolist(), snapshot.headings.tolist(), strict=True):
            if heading != NONE and number in entities:
                entities[number].heading, entities[number].has_heading = heading / WHOLE + 90, True
    return entities


@dataclass(slots=True)
class InterpolatedFrame:
    """The world at a time between two of a recording's frames."""

    seconds: float
    fraction: float  # of the way from the frame `before` to the frame `after`
    before: Snapshot
    after: Snapshot
    entities: dict[int, AnimatedEntity]  # by id, in the order of painting
    destroyed: list[AnimatedEntity]  # just before `before`
    rays: list[Ray]
    areas: Sequence[Area]
    riders: list[AnimatedEntity] = field(default_factory=list)  # not in `entities`; each is inside its target

    def filtered(self, keep: Callable[[AnimatedEntity], bool]) -> "InterpolatedFrame":
        """Return a copy with only the entities that `keep` accepts."""
        entities = {number: entity for number, entity in self.entities.items() if keep(entity)}
        destroyed, riders = list(filter(keep, self.destroyed)), list(filter(keep, self.riders))
        return replace(self, entities=entities, destroyed=destroyed, riders=riders)


class Interpolator:
    """Gives a recording's `InterpolatedFrame` for any time, and caches the frames around the last."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._snapshots: dict[int, Snapshot] = {}
        self._span = -1, -1
        self._entities: dict[int, AnimatedEntity] = {}
        self._moving: list[AnimatedEntity] = []
        self._destroyed: list[AnimatedEntity] = []
        self._riders: list[AnimatedEntity] = []
        self._rays: list[tuple[Ray, AnimatedEntity | None]] = []  # each with what it starts from

    def at(self, seconds: float) -> InterpolatedFrame:
        """Return the frame at a time. Entities are moved in place, so it lasts until the next call."""
        times = self._recording.frame_times
        first = max(bisect_right(times, seconds) - 1, 0)
        second = min(first + 1, len(times) - 1)
        if (first, second) != self._span:
            self._load(first, second)
        gap = times[second] - times[first]
        fraction = min(max((seconds - times[first]) / gap, 0.0), 1.0) if gap else 0.0
        turned = min(fraction * _TURN_RATE, 1.0)
        for entity in self._moving:
            (x, y, heading), (across, down, turn) = entity.start, entity.step
            entity.x, entity.y = x + across * fraction, y + down * fraction
            entity.heading = heading + turn * (fraction if entity.has_heading else turned)
        ends = self._snapshots[first], self._snapshots[second]
        rays = [_move_with(ray, by) for ray, by in self._rays]
        destroyed = self._destroyed if gap else []
        return InterpolatedFrame(
            seconds, fraction, *ends, self._entities, destroyed, rays, ends[0].areas, self._riders
        )

    def _load(self, first: int, second: int) -> None:
        recording, earlier = self._recording, max(first - 1, 0)
        self._snapshots = {
            number: self._snapshots.get(number) or recording.snapshot_at(recording.frame_times[number])[1]
            for number in (earlier, first, second)
        }
        past, now, coming = (entities_of(self._snapshots[number]) for number in (earlier, first, second))
        terrain, times = self._snapshots[first].terrain, recording.frame_times
        leap = max(len(terrain), *map(len, terrain[:1]), 4) / 2  # further, and it went round the edge
        respawned = []
        for entity in now.values():
            was, to = past.get(entity.id, entity), coming.get(entity.id, entity)
            drawn = self._entities.get(entity.id)
            if entity.has_heading:
                heading, wanted = entity.heading, (to if to.has_heading else entity).heading
            else:
                heading = drawn.heading if drawn else entity.id * 137.5 % 360
                heading = _FACING.get(entity.state, _bearing(was, past.get(was.target) or entity, heading))
                wanted = _FACING.get(to.state, _bearing(entity, now.get(entity.target) or to, heading))
            across, down = to.x - entity.x, to.y - entity.y
            if _jumped(was, entity, times[first] - times[earlier]):
                respawned.append(was)
            jumps = _jumped(entity, to, times[second] - times[first])
            if jumps or hypot(across, down) > leap or to.look.shape != entity.look.shape:
                across = down = 0.0
            entity.heading = heading
            entity.start = entity.x, entity.y, heading
            entity.step = across, down, (wanted - heading + 180) % 360 - 180
        hit = {entity.target for entity in past.values() if entity.state != _RIDING}
        gone = (*(past[number] for number in past.keys() - now.keys()), *respawned)
        self._destroyed = [one for one in gone if one.owner != NONE and (one.id in hit or one.health < 1)]
        order = sorted(now.values(), key=lambda one: (one.owner != NONE, _LAYERS[one.look.shape], one.y))
        self._riders = [entity for entity in order if entity.state == _RIDING and entity.target in now]
        inside = {entity.id for entity in self._riders}
        self._entities = {entity.id: entity for entity in order if entity.id not in inside}
        self._moving = [entity for entity in order if any(entity.step)]
        rays = self._snapshots[first].rays
        carriers = {(one.owner, one.x, one.y): one for one in order} if rays else {}
        self._rays = [(ray, carriers.get((ray.owner, ray.x1, ray.y1))) for ray in rays]
        self._span = first, second


def _move_with(ray: Ray, by: AnimatedEntity | None) -> Ray:
    """Start a ray from its carrier's place. Its end is not interpolated, since it would cross walls."""
    return Ray(ray.owner, by.x, by.y, ray.x2, ray.y2, ray.label) if by else ray


def _jumped(entity: AnimatedEntity, to: AnimatedEntity, seconds: float) -> bool:
    """Return whether an entity was put in a new place, as a fighter is when it respawns."""
    furthest = max(_JUMP_TILES, _JUMP_SPEED * seconds)
    return entity.has_heading and hypot(to.x - entity.x, to.y - entity.y) > furthest


def _bearing(entity: AnimatedEntity, to: AnimatedEntity, otherwise: float) -> float:
    across, down = to.x - entity.x, to.y - entity.y
    return degrees(atan2(across, -down)) if hypot(across, down) > _MIN_MOVE_TILES else otherwise
