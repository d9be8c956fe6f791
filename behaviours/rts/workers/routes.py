"""Workers' routes, which keep out of danger."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from math import dist, inf
from typing import TYPE_CHECKING

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import DangerMap, Threat
from behaviours.rts.terrain.distance_field import DistanceField
from sim.rts.geometry import TILE_PX, Point, centre_of

if TYPE_CHECKING:
    from sim.rts.maps.model import Mask

_STRAIGHT_PX = 10 * TILE_PX  # a walk shorter than this is taken to be a straight line
_SAMPLE_TILES = 2
_LEG_TILES = 5  # of a way round, short enough that the simulator's own route cuts no corner
_CHASE_PX = 5 * TILE_PX  # beyond their reach, the soldiers that a fleeing worker simply runs past
_DARING_SHARES = 0.85, 0.7, 0.5  # of a fixed threat's reach, tried in turn when there is no safe way
_SQUARE_PX, _GOAL_SQUARE_PX = 2 * TILE_PX, 4 * TILE_PX
_DIRECT = -1, -1
_FIELDS_KEPT = 24

_Circles = tuple[tuple[Point, float], ...]


class Routes(RtsBehaviour):
    """Says whether the shortest way to a place is safe, and finds a way round if it is not."""

    def start(self) -> None:
        self._danger = self.peer(DangerMap)
        self._answered_for: list[Threat] = []
        self._answers: dict[tuple[int, ...], Point | None] = {}
        self._bases = [base.centre for base in self.player.map.bases]
        self._detours: dict[tuple[Point, _Circles], DistanceField] = {}
        self._fields: dict[Point, DistanceField] = {}  # over the bare terrain, the last used last

    def is_clear(self, start: Point, goal: Point, *, fixed_only: bool = False) -> bool:
        """Return whether no threat covers the shortest way between two places."""
        return not self._crosses(start, goal, self._threats(fixed_only=fixed_only))

    def next_stop(self, start: Point, goal: Point, *, daring: bool = False) -> Point | None:
        """Return where to walk next: the goal if the way is safe, or a place on a way round, or None.

        A worker who is `daring` will skirt what cannot chase it, if there is no other way.
        """
        danger = self._danger
        if not danger.threats:
            return goal
        if danger.at(goal):
            return None
        known = self._known()
        key = (*_square(start), goal[0] // _GOAL_SQUARE_PX, goal[1] // _GOAL_SQUARE_PX, daring)
        if key not in known:
            stop = self._find_stop(start, goal, daring=daring)
            known[key] = _DIRECT if stop == goal else stop
        return goal if known[key] == _DIRECT else known[key]

    def _known(self) -> dict[tuple[int, ...], Point | None]:
        """Return the answers that were found for the present threats. Workers in a crowd share them."""
        if (threats := self._danger.threats) is not self._answered_for:
            if _circles(threats) != _circles(self._answered_for):
                self._answers, self._detours = {}, {}
            self._answered_for = threats
        return self._answers

    def _find_stop(self, start: Point, goal: Point, *, daring: bool) -> Point | None:
        danger = self._danger
        threats = danger.threats
        if any(one.mobile for one in danger.at(start)):
            threats = [
                one for one in threats if not (one.mobile and dist(one.place, start) < one.reach + _CHASE_PX)
            ]
        if not self._crosses(start, goal, threats):
            return goal
        for share in (1, *_DARING_SHARES) if daring else (1,):
            circles = tuple([(one.place, one.reach * (1 if one.mobile else share)) for one in threats])
            if (key := (self._hub(goal, circles), circles)) not in self._detours:
                self._detours[key] = DistanceField(self.player, key[0], self._covered(circles))
            field = self._detours[key]
            if field.reaches(start):
                return field.follow(start, _LEG_TILES)
            inside = [place for place, reach in circles if dist(place, start) < reach + TILE_PX]
            if inside and (way_out := self._nearest(start, field.tiles < inf, circles)):
                return way_out
        return goal if danger.at(start) and not self.way_out(start) else None  # to stay would be no safer

    def _hub(self, goal: Point, circles: Sequence[tuple[Point, float]]) -> Point:
        """Return the centre of a goal's base if that is as safe, so that all who go there share one field."""
        centre = self._base_by(goal)
        is_safe = not [place for place, reach in circles if dist(place, centre) <= reach + _STRAIGHT_PX]
        return centre if is_safe else goal

    def _base_by(self, place: Point) -> Point:
        """Return the centre of the base that a place is in, or else the place."""
        for centre in self._bases:
            if dist(centre, place) < _STRAIGHT_PX:
                return centre
        return place

    def way_out(self, start: Point) -> Point | None:
        """Return the nearest safe place, if there is one close by."""
        known, key = self._known(), _square(start)
        if key not in known:
            circles = [(one.place, one.reach + TILE_PX) for one in self._danger.near(start, _STRAIGHT_PX)]
            known[key] = self._nearest(start, self.player.open_ground() & ~self._covered(circles), circles)
        return known[key]

    def covered(self, *, fixed_only: bool = False) -> Mask:
        """Return the tiles, as [row, column], that a threat covers."""
        return self._covered(_circles(self._threats(fixed_only=fixed_only)))

    def _threats(self, *, fixed_only: bool) -> list[Threat]:
        threats = self._danger.threats
        return [one for one in threats if not one.mobile] if fixed_only else threats

    def _crosses(self, start: Point, goal: Point, threats: list[Threat]) -> bool:
        """Return whether the shortest way enters a threat, or goes deeper into one that it starts in."""
        if not threats:
            return False
        way = self._way(start, goal)
        xs, ys = zip(*way, strict=True)
        left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
        for threat in threats:
            (x, y), reach = threat.place, threat.reach
            if left - reach < x < right + reach and top - reach < y < bottom + reach:
                limit = min(reach, dist((x, y), start) - TILE_PX / 2)
                if min(map(dist, way, repeat((x, y)))) < limit:
                    return True
        return False

    def _way(self, start: Point, goal: Point) -> list[Point]:
        """Return places along the shortest way, a few tiles apart."""
        way: list[Point] = []
        if dist(start, goal) > _STRAIGHT_PX:
            end = self._base_by(goal)
            tiles, middle = self._field_to(end).way_from(start)[_SAMPLE_TILES::_SAMPLE_TILES], TILE_PX // 2
            way = [(column * TILE_PX + middle, row * TILE_PX + middle) for column, row in tiles]
            while way and min(dist(way[-1], goal), dist(way[-1], end) + TILE_PX) < _STRAIGHT_PX / 2:
                way.pop()
        x, y = here = way[-1] if way else start
        steps = int(dist(here, goal) / (_SAMPLE_TILES * TILE_PX)) + 1
        across, down = goal[0] - x, goal[1] - y
        return way + [(x + across * n // steps, y + down * n // steps) for n in range(1, steps + 1)]

    def _field_to(self, goal: Point) -> DistanceField:
        known = self._fields.pop(goal, None)
        field = self._fields[goal] = known or DistanceField(self.player, goal)
        if len(self._fields) > _FIELDS_KEPT:
            del self._fields[next(iter(self._fields))]
        return field

    def _covered(self, circles: Sequence[tuple[Point, float]]) -> Mask:
        from sim.rts.maps.masks import discs  # loads numpy, which checking a plan must not

        return discs(self.player.map.walkable.shape, circles)

    def _nearest(self, start: Point, among: Mask, circles: Sequence[tuple[Point, float]]) -> Point | None:
        """Return the nearest of some tiles on foot, unless that is further than the way out of any circle."""
        import numpy as np

        walk = np.where(among, self.player.walking_tiles(start), inf)
        row, column = divmod(int(walk.argmin()), walk.shape[1])
        depth = max((reach - dist(place, start) for place, reach in circles), default=0)
        is_near = walk[row, column] * TILE_PX < 1.5 * depth + 4 * TILE_PX
        return centre_of((column, row)) if is_near else None


def _circles(threats: list[Threat]) -> _Circles:
    return tuple([(one.place, one.reach) for one in threats])


def _square(place: Point) -> tuple[int, int]:
    return place[0] // _SQUARE_PX, place[1] // _SQUARE_PX
