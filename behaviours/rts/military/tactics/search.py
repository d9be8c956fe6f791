"""The search of the map for an enemy's last buildings."""

import numpy as np

from behaviours.rts.base import RtsBehaviour
from sim.rts.geometry import TILE_PX, Point, centre_of
from sim.rts.maps.masks import grown
from sim.rts.unit import Unit

_GROUPS = 8
_SPACING = 4  # tiles between the places to look at; less than any soldier can see
_BASE_HEAD_START_SECONDS = 240  # buildings are mostly at bases, so those are searched first
_SECONDS_PER_TILE = 0.5
_GIVE_UP_SECONDS = 60


class MapSearch(RtsBehaviour):
    """Sends groups of soldiers to the places that have gone longest unseen."""

    def start(self) -> None:
        game_map = self.player.map
        lattice = np.zeros_like(game_map.walkable)
        lattice[_SPACING // 2 :: _SPACING, _SPACING // 2 :: _SPACING] = True
        rows, columns = np.nonzero(lattice & ~grown(~game_map.walkable))
        self._columns = np.array([base.site[0] + 1 for base in game_map.bases] + columns.tolist())
        self._rows = np.array([base.site[1] + 1 for base in game_map.bases] + rows.tolist())
        is_base = np.arange(len(self._rows)) < len(game_map.bases)
        self._head_start = np.where(is_base, _BASE_HEAD_START_SECONDS, 0)
        walk = self.player.walking_tiles(self.player.start.centre)
        self._cut_off = np.isinf(walk[self._rows, self._columns])
        self._tried_at = np.full(len(self._rows), -1.0)
        self._places: dict[int, int] = {}  # the place that each group is going to

    def assign(self, army: list[Unit]) -> list[tuple[list[Unit], Point]]:
        """Split an army into groups, and return each with the place that it should search next."""
        orders = []
        for group in range(_GROUPS):
            if members := [unit for unit in army if unit.id % _GROUPS == group]:
                place = self._places.get(group)
                if place is None or self._is_done(place):
                    place = self._places[group] = self._choose(members[0])
                orders.append((members, self._point(place)))
        return orders

    def _point(self, place: int) -> Point:
        return centre_of((int(self._columns[place]), int(self._rows[place])))

    def _is_done(self, place: int) -> bool:
        overdue = self.player.seconds > self._tried_at[place] + _GIVE_UP_SECONDS
        return bool(overdue) or self.player.sees(self._point(place))

    def _choose(self, leader: Unit) -> int:
        now = self.player.seconds
        seen = np.maximum(self.player.last_seen()[self._rows, self._columns], self._tried_at)
        walk = np.hypot(self._columns - leader.x / TILE_PX, self._rows - leader.y / TILE_PX)
        cost = seen + walk * _SECONDS_PER_TILE - np.where(now - seen > _GIVE_UP_SECONDS, self._head_start, 0)
        if not self.player.rules.units[leader.kind].flies:
            cost[self._cut_off] = np.inf
        place = int(np.argmin(cost))
        self._tried_at[place] = now
        return place
