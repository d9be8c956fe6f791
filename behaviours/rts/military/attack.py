"""Moving an attacking army to the enemy as one group."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from math import dist, inf
from operator import sub

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.terrain.distance_field import DistanceField
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit

_BODY_TILES = 22  # the length of the main body
_LEAD_TILES = 12  # how far ahead of it the army aims
_FRONT_SHARE = 0.8  # of the strongest stretch, that makes one nearer the front the main body
_REAR_SHARE = 0.85  # of the body's strength, that is ahead of the unit whose pace it keeps
_ASSAULT_PX = 12 * TILE_PX


class Attack(RtsBehaviour):
    """Leads the army to the enemy's buildings.

    All aim at a point a little ahead of the main body, so the quick wait there and stragglers catch up.
    """

    def start(self) -> None:
        self.centre: Point | None = None
        """The centre of the main body, while there is one."""
        self._objective = self.player.start.centre
        self._distances = DistanceField(self.player, self._objective)
        self._seen_enemy_start = False
        self._flyers = {name for name, kind in self.player.rules.units.items() if kind.flies}
        self._followers = {
            name
            for name, kind in self.player.rules.units.items()
            if not (kind.armed or kind.deploys_as or "heal" in kind.abilities)
        }

    def advance(self, units: list[Unit]) -> None:
        """Send the units on towards the objective, or to search the map if there is none."""
        army, flyers = self.peer(Army), self._flyers
        if not self._choose_objective():
            from behaviours.rts.military.search import (
                MapSearch,  # loads numpy, which checking a plan must not
            )

            for group, place in self.peer(MapSearch).assign(units):
                army.send(group, place)
            return
        pace_setter = self._pace_setter(units)
        if pace_setter is None:
            self.centre = units[0].position
            army.send(units, self._objective)
            return
        self.centre = pace_setter.position
        waypoint = self._distances.follow(pace_setter.position, _LEAD_TILES)
        orders: dict[Point, list[Unit]] = defaultdict(list)
        followers, objective = self._followers, self._objective
        for unit in units:
            if unit.kind in followers and unit is not pace_setter:
                orders[self.centre].append(unit)
            elif dist((unit.x, unit.y), objective) < _ASSAULT_PX and unit.kind not in flyers:
                orders[objective].append(unit)
            else:
                orders[waypoint].append(unit)
        for goal, group in orders.items():
            army.send(group, goal)

    def _pace_setter(self, units: list[Unit]) -> Unit | None:
        """Return a ground unit towards the rear of the strongest stretch of the column."""
        strength = self.peer(OpponentModel).strengths.of_kind
        field, flyers = self._distances.tiles.data, self._flyers
        ranked = [
            (tiles, one.id, strength[one.kind], one)
            for one in units
            if one.kind not in flyers and (tiles := field[one.y // TILE_PX, one.x // TILE_PX]) < inf
        ]
        if not ranked:
            return None
        ranked.sort()
        left, before = [entry[0] for entry in ranked], [0.0, *accumulate([entry[2] for entry in ranked])]
        # The front is favoured, or an army would turn back for each fresh batch of reinforcements.
        first, end = 0, bisect_right(left, left[0] + _BODY_TILES)
        if before[end] < _FRONT_SHARE * before[-1]:
            ends = [bisect_right(left, tiles + _BODY_TILES) for tiles in left]
            bodies = list(map(sub, map(before.__getitem__, ends), before))
            enough = _FRONT_SHARE * max(bodies)
            while bodies[first] < enough:
                first += 1
            end = ends[first]
        rear = before[first] + _REAR_SHARE * (before[end] - before[first])
        return ranked[min(bisect_right(before, rear), end) - 1][-1]

    def _choose_objective(self) -> bool:
        """Aim at the nearest known enemy building, or else the enemy's start. Return False with neither."""
        places = [(one.x, one.y) for one in self.peer(OpponentModel).buildings]
        start = self.peer(EnemyStart).base
        self._seen_enemy_start |= start is None or self.player.sees(start.centre)
        if not places and start and not self._seen_enemy_start:
            places = [start.centre]
        if places and self._objective not in places:
            self._objective = min(places, key=lambda at: dist(at, self.centre or self.player.start.centre))
            self._distances = DistanceField(self.player, self._objective)
        return bool(places)

    def halt(self) -> None:
        """Forget the attack's objective and progress."""
        self.centre = None
        self._objective = self.player.start.centre
