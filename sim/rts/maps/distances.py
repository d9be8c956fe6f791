"""Walking distances over a map's terrain, and the shortest ways."""

from collections.abc import Iterable
from functools import lru_cache
from math import dist, inf

import numpy as np
from numpy.typing import NDArray

from sim.rts.geometry import TILE_PX, Circles, Point, Tile, centre_of, tile_of
from sim.rts.kernel.layout import BUCKETS, FREE, UNREACHED, WALL
from sim.rts.kernel.motion import ways
from sim.rts.kernel.motion.flow_fields import STRAIGHT, flood
from sim.rts.maps.model import GameMap, Mask
from sim.rts.unit import Unit

Ground = NDArray[np.int16]  # FREE or WALL, by row and column

_CORNER = 0, 0  # a wall, so a flood that is to reach it covers all that it can


class DistanceField:
    """The walking distances to a `goal`, in tiles. They are worked out only as far as they are asked for.

    The ways lead to the goal's tile, or else to `tile`. Ties go to the way that is nearest the goal.
    """

    def __init__(self, ground: Ground, goal: Point, tile: Tile | None = None) -> None:
        self._ground, self._goal, self._tile = ground, goal, tile or tile_of(goal)
        self._costs = np.full(ground.shape, UNREACHED, np.uint16)
        self._spread = 0  # the costs below this are final

    def tiles_from(self, point: Point) -> float:
        """The length of the walk from a point, or infinity if there is no way."""
        cost = self._cost_at(point[0] // TILE_PX, point[1] // TILE_PX)
        return inf if cost == UNREACHED else cost / STRAIGHT

    def of(self, units: Iterable[Unit]) -> list[float]:
        """The length of the walk for each of some units."""
        costs, spread = self._costs.data, self._spread
        return [
            cost / STRAIGHT
            if (cost := costs[unit.y // TILE_PX, unit.x // TILE_PX]) < spread
            else self.tiles_from((unit.x, unit.y))
            for unit in units
        ]

    def reaches(self, point: Point) -> bool:
        """Whether there is a way on foot between a point and the goal."""
        return self._cost_at(point[0] // TILE_PX, point[1] // TILE_PX) != UNREACHED

    def tiles(self) -> NDArray[np.float64]:
        """For each tile, as [row, column], the length of the walk from it."""
        return np.where(self.reached(), self._costs / STRAIGHT, inf)

    def reached(self) -> Mask:
        """The tiles, as [row, column], from which there is a way."""
        self._flood(_CORNER)
        mask: Mask = self._costs != UNREACHED
        return mask

    def nearest_reached(self, point: Point) -> Point:
        """The point itself if there is a way from it, or else the nearest place from which there is one."""
        if self.reaches(point):
            return point
        rows, columns = self.reached().nonzero()
        places = map(centre_of, zip(columns.tolist(), rows.tolist(), strict=True))
        return min(places, key=lambda at: (dist(at, point), self.tiles_from(at)))

    def nearest_of(self, among: Mask, tiles: float) -> Point | None:
        """The middle of the nearest of some tiles on foot, or None unless the walk is under so many tiles."""
        self._flood(_CORNER, int(tiles * STRAIGHT))
        top = max(self._tile[1] - int(tiles), 0)
        rows = slice(top, self._tile[1] + int(tiles) + 1)
        costs = np.where(among[rows], self._costs[rows], UNREACHED)
        row, column = divmod(int(costs.argmin()), costs.shape[1])
        return centre_of((column, top + row)) if costs[row, column] < tiles * STRAIGHT else None

    def follow(self, start: Point, tiles: int) -> Point:
        """The place so many tiles along the shortest way from a start."""
        self._cost_at(*tile_of(start))
        return ways.follow(self._costs, *self._goal, *start, tiles)

    def way_enters(self, circles: Circles, start: Point, end: Point, near_px: int) -> bool:
        """Whether the way from a start goes into a circle, or deeper into one that it starts in.

        Once it is `near_px` from the goal or from the `end`, it goes straight to that end.
        """
        if dist(start, end) > near_px:
            self._cost_at(*tile_of(start))
        return ways.way_enters(self._costs, *self._goal, *start, *end, near_px, _table_of(circles))

    def _cost_at(self, column: int, row: int) -> int:
        if self._costs.item(row, column) >= self._spread:
            self._flood((column, row))
        return self._costs.item(row, column)

    def _flood(self, tile: Tile, most: int = UNREACHED) -> None:
        if self._spread < UNREACHED and self._spread <= most:
            queue = _queue(self._costs.size)
            self._spread = flood(self._ground, self._costs, queue, *self._tile, self._spread, *tile, most)


def ground_of(game_map: GameMap, avoid: Mask | None = None) -> Ground:
    """A map's ground. Blockers and the tiles to `avoid` are walls, and buildings and resources are not."""
    passable = game_map.passable if avoid is None else game_map.passable & ~avoid
    return np.where(passable, np.int16(FREE), np.int16(WALL))


def walled_off(ground: Ground, circles: Circles) -> Ground:
    """A copy of some ground, in which each tile whose middle is in a circle is a wall."""
    ways.wall_off(ground := ground.copy(), _table_of(circles))
    return ground


def tiles_to(game_map: GameMap, goal: Tile) -> NDArray[np.float64]:
    """For each tile of `ground_of`, as [row, column], its walk from `goal` in tiles, or else infinity."""
    return DistanceField(ground_of(game_map), centre_of((int(goal[0]), int(goal[1])))).tiles()


@lru_cache(maxsize=16)
def _table_of(circles: Circles) -> NDArray[np.int32]:
    return np.array(circles, np.int32).reshape(-1, 3)


@lru_cache(maxsize=2)
def _queue(tiles: int) -> NDArray[np.int32]:
    """Room for a flood's queue. Every field can share it, since a kernel is never interrupted."""
    return np.empty((BUCKETS + 1, tiles), np.int32)
