"""The buildings at the main's ramp, and the ground that they enclose."""

from __future__ import annotations

from typing import TYPE_CHECKING

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.terrain.places import Places
from sim.rts.geometry import Point, Tile, area_of, centre_of, tile_of
from sim.rts.unit import Unit

if TYPE_CHECKING:
    from sim.rts.maps.model import Mask


class Wall(RtsBehaviour):
    """Knows whether the player's wall is closed, and on which side of it a place is."""

    def start(self) -> None:
        self.sites: list[Tile] = []
        """The sites that have been chosen for it."""
        self._layout = -1
        self._pieces: list[Unit] = []
        self._inside: Mask | None = None  # when it was last closed
        self._is_closed = False

    def pieces(self) -> list[Unit]:
        """Return its buildings if it is closed, and otherwise none."""
        if self.sites and self._layout != self._counters.layout:
            self._layout, player = self._counters.layout, self.player
            standing = (one for one in player.buildings() if not one.lifted)
            self._pieces = [one for one in standing if player.tile_under(one) in self.sites]
            inside = self._enclosed() if self._pieces else None
            self._is_closed = inside is not None
            self._inside = self._inside if inside is None else inside
        return self._pieces if self._is_closed else []

    def is_piece(self, building: Unit) -> bool:
        """Return whether a building is part of a closed wall."""
        return any(one.id == building.id for one in self.pieces())

    def doors(self) -> list[Unit]:
        """Return the pieces that would each open it by going, or all of them if none would."""
        return [one for one in self.pieces() if self._enclosed(without=one) is None] or self.pieces()

    def separates(self, start: Point, goal: Point) -> bool:
        """Return whether it is closed, and stands between two places."""
        return bool(self.pieces()) and self.is_inside(start) != self.is_inside(goal)

    def is_inside(self, point: Point) -> bool:
        """Return whether a point is on the inner side of where the wall was last closed."""
        return self._inside is not None and bool(self._inside[area_of(tile_of(point), (1, 1))].any())

    def _enclosed(self, without: Unit | None = None) -> Mask | None:
        """Return the tiles that can be walked to from home, or None if the map's centre is among them."""
        # These load numpy, which checking a plan must not.
        from sim.rts.maps.distances import DistanceField, ground_of
        from sim.rts.maps.masks import grown

        player, kinds = self.player, self.player.rules.units
        blocked = ~player.open_ground()
        blocked[area_of(player.start.site, kinds[player.race.depot].tiles)] = False
        if without:
            blocked[area_of(player.tile_under(without), kinds[without.kind].tiles)] = False
        reached = DistanceField(ground_of(player.map, blocked), centre_of(player.start.site)).reached()
        if reached[area_of(tile_of(self.peer(Places).point("centre", player.start)), (1, 1), 3)].any():
            return None
        return reached | (grown(reached, 2) & blocked)  # a goal may be on a building or a mineral patch
