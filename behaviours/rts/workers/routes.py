"""Workers' routes, which keep out of danger."""

from __future__ import annotations

from math import dist
from typing import TYPE_CHECKING

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import DangerMap, Threat
from sim.rts.geometry import TILE_PX, Circles, Point

if TYPE_CHECKING:
    from sim.rts.maps.distances import DistanceField
    from sim.rts.maps.model import Mask

_STRAIGHT_PX = 10 * TILE_PX  # a walk shorter than this is taken to be a straight line
_LEG_TILES = 5  # of a way round, short enough that the simulator's own route cuts no corner
_CHASE_PX = 5 * TILE_PX  # beyond their reach, the soldiers that a fleeing worker simply runs past
_DARING_SHARES = 0.85, 0.7, 0.5  # of a fixed threat's reach, tried in turn when there is no safe way
_SQUARE_PX, _GOAL_SQUARE_PX = 2 * TILE_PX, 4 * TILE_PX
_DIRECT = -1, -1


class Routes(RtsBehaviour):
    """Says whether the shortest way to a place is safe, and finds a way round if it is not."""

    def start(self) -> None:
        self._danger = self.peer(DangerMap)
        self._answered_for: list[Threat] = []
        self._answers: dict[tuple[int, ...], Point | None] = {}
        self._bases = [base.centre for base in self.player.map.bases]
        self._detours: dict[tuple[Point, Circles], DistanceField] = {}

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
            circles = _circles(threats, share)
            if (key := (self._hub(goal, circles), circles)) not in self._detours:
                self._detours[key] = self.player.distance_field(*key)
            field = self._detours[key]
            if field.reaches(start):
                return field.follow(start, _LEG_TILES)
            if (depth := _depth(start, circles)) > -TILE_PX and (
                way_out := self._nearest(start, field.reached(), depth)
            ):
                return way_out
        return goal if danger.at(start) and not self.way_out(start) else None  # to stay would be no safer

    def _hub(self, goal: Point, circles: Circles) -> Point:
        """Return the centre of a goal's base if that is as safe, so that all who go there share one field."""
        centre = self._base_by(goal)
        return centre if _depth(centre, circles) < -_STRAIGHT_PX else goal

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
            threats = self._danger.near(start, _STRAIGHT_PX)
            circles = tuple([(*one.place, one.reach + TILE_PX) for one in threats])
            safe = self.player.open_ground() & self.player.ground_outside(circles)
            known[key] = self._nearest(start, safe, _depth(start, circles) if circles else 0)
        return known[key]

    def safe_ground(self, *, fixed_only: bool = False) -> Mask:
        """Return the tiles, as [row, column], that are not walls, and that no threat covers."""
        return self.player.ground_outside(_circles(self._threats(fixed_only=fixed_only)))

    def _threats(self, *, fixed_only: bool) -> list[Threat]:
        threats = self._danger.threats
        return [one for one in threats if not one.mobile] if fixed_only else threats

    def _crosses(self, start: Point, goal: Point, threats: list[Threat]) -> bool:
        """Return whether the shortest way enters a threat, or goes deeper into one that it starts in."""
        if not threats:
            return False
        near_px = _STRAIGHT_PX if dist(start, goal) <= _STRAIGHT_PX else _STRAIGHT_PX // 2
        field = self.player.distance_field(self._base_by(goal))
        return field.way_enters(_circles(threats), start, goal, near_px)

    def _nearest(self, start: Point, among: Mask, depth: float) -> Point | None:
        """Return the nearest of some tiles on foot, unless it is too far for one `depth` into danger."""
        return self.player.distance_field(start).nearest_of(among, max(1.5 * depth / TILE_PX + 4, 0))


def _circles(threats: list[Threat], share: float = 1) -> Circles:
    """Return the circles of some threats. Those that cannot chase have only a `share` of their reach."""
    return tuple([(*one.place, one.reach if one.mobile else int(one.reach * share)) for one in threats])


def _depth(place: Point, circles: Circles) -> float:
    """Return how far a place is inside the circle that it is deepest in. Outside them all, it is negative."""
    return max([radius - dist((x, y), place) for x, y, radius in circles])


def _square(place: Point) -> tuple[int, int]:
    return place[0] // _SQUARE_PX, place[1] // _SQUARE_PX
