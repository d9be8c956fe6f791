"""What a player works out from the map before the match: distances, and the way out of each base."""

from math import dist

import numpy as np

from behaviours.rts.base import RtsBehaviour
from sim.rts.maps.model import Base
from sim.rts.measures import TILE_PX, Point, centre_of, tile_of


class Geography(RtsBehaviour):
    def start(self) -> None:
        player = self.player
        self._from_home = player.walking_tiles(player.start.centre)
        self._from_middle = player.walking_tiles(player.map.centre)
        self.bases = sorted(player.map.bases, key=lambda base: self.walk_from_home(base.centre))
        """Nearest first: the main, then its natural."""
        self._depot_kinds = [name for name, kind in player.rules.units.items() if kind.depot]

    def walk_from_home(self, point: Point) -> float:
        column, row = tile_of(point)
        return float(self._from_home[row, column])

    def own_bases(self, *, finished: bool) -> list[Base]:
        """The bases with one of the player's depots on them, nearest to home first."""
        depots = [
            unit.position for unit in self.player.units(*self._depot_kinds) if unit.completed or not finished
        ]
        return [base for base in self.bases if any(dist(base.centre, at) < 4 * TILE_PX for at in depots)]

    def front(self, *, finished: bool) -> Base:
        """The base that an enemy on foot comes to first: the natural if it is held, as it guards the main."""
        held = self.own_bases(finished=finished)
        natural = [base for base in self.bases[1:2] if base in held]
        return (natural or held or self.bases)[0]

    def in_front_of(self, base: Base, tiles: int) -> Point:
        """A place on the way from a base to the middle of the map."""
        middle_x, middle_y = self.player.map.centre
        # A depot's centre is on a line between tiles; starting from the inner one is the same at every start.
        column, row = tile_of((base.centre[0] - (base.centre[0] > middle_x), base.centre[1]))
        for _ in range(tiles):
            around = self._from_middle[row - 1 : row + 2, column - 1 : column + 2]
            steps = [(column + int(x) - 1, row + int(y) - 1) for y, x in np.argwhere(around == around.min())]
            column, row = min(steps, key=lambda tile: dist(centre_of(tile), (middle_x, middle_y)))
        return centre_of((column, row))
