"""Bringing an army to the enemy in one piece."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from math import dist, inf

from behaviours.rts.army import Army
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.dossier import Dossier
from behaviours.rts.geography import downhill
from behaviours.rts.intelligence import Intelligence
from sim.rts.measures import TILE_PX, Point
from sim.rts.unit import Unit

_BODY_TILES = 22  # the length of the main body
_LEAD_TILES = 12  # how far ahead of it the army aims
_REAR_SHARE = 0.85  # of its strength, that is ahead of the unit whose pace it keeps
_ASSAULT_PX = 12 * TILE_PX


class March(RtsBehaviour):
    """All aim at a point a little ahead of the main body, so the quick wait there and stragglers catch up."""

    def start(self) -> None:
        self.centre: Point | None = None
        """Of the main body, while there is one."""
        self._objective = self.player.start.centre
        self._field = self.player.walking_tiles(self._objective)
        self._seen_enemy_start = False
        self._followers = {
            name
            for name, kind in self.player.rules.units.items()
            if not (kind.armed or kind.deploys_as or "heal" in kind.abilities)
        }

    def advance(self, units: list[Unit]) -> None:
        army, kinds = self.peer(Army), self.player.rules.units
        if not self._choose_objective():
            from behaviours.rts.hunt import Hunt  # loads numpy, which checking a plan must not

            for party, place in self.peer(Hunt).parties(units):
                army.send(party, place)
            return
        pacer = self._pacer([unit for unit in units if not kinds[unit.kind].flies])
        if pacer is None:
            self.centre = units[0].position
            army.send(units, self._objective)
            return
        self.centre = pacer.position
        waypoint = downhill(self._field, pacer.position, _LEAD_TILES, self._objective)
        orders: dict[Point, list[Unit]] = defaultdict(list)
        followers, objective = self._followers, self._objective
        for unit in units:
            if unit.kind in followers and unit is not pacer:
                orders[self.centre].append(unit)
            elif dist((unit.x, unit.y), objective) < _ASSAULT_PX and not kinds[unit.kind].flies:
                orders[objective].append(unit)
            else:
                orders[waypoint].append(unit)
        for goal, group in orders.items():
            army.send(group, goal)

    def _pacer(self, walkers: list[Unit]) -> Unit | None:
        """A unit towards the rear of the strongest stretch of the column."""
        worth, field = self.peer(Dossier).strengths.of_kind, self._field.data
        ranked = [(field[one.y // TILE_PX, one.x // TILE_PX], one.id, one) for one in walkers]
        ranked = sorted([entry for entry in ranked if entry[0] < inf])
        if not ranked:
            return None
        left = [entry[0] for entry in ranked]
        before = [0.0, *accumulate([worth[one.kind] for _, _, one in ranked])]
        ends = [bisect_right(left, tiles + _BODY_TILES) for tiles in left]
        bodies = [before[end] - before[first] for first, end in enumerate(ends)]
        # The front is favoured, or an army would turn back for each fresh batch of recruits.
        enough = 0.8 * max(bodies)
        first = next(first for first, strength in enumerate(bodies) if strength >= enough)
        end = ends[first]
        rear = before[first] + _REAR_SHARE * (before[end] - before[first])
        return ranked[min(bisect_right(before, rear), end) - 1][2]

    def _choose_objective(self) -> bool:
        """The known enemy building nearest to the army, else the enemy's start.

        False if it must be a hunt.
        """
        places = [(one.x, one.y) for one in self.peer(Dossier).buildings]
        start = self.peer(Intelligence).enemy_start
        self._seen_enemy_start |= start is None or self.player.sees(start.centre)
        if not places and start and not self._seen_enemy_start:
            places = [start.centre]
        if places and self._objective not in places:
            self._objective = min(places, key=lambda at: dist(at, self.centre or self.player.start.centre))
            self._field = self.player.walking_tiles(self._objective)
        return bool(places)

    def halt(self) -> None:
        self.centre = None
        self._objective = self.player.start.centre
