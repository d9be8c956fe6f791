"""Walking distances to a goal, and the shortest way there."""

from __future__ import annotations

from math import dist, inf
from typing import TYPE_CHECKING

from sim.rts.geometry import TILE_PX, Point, Tile, centre_of, tile_of

if TYPE_CHECKING:
    from sim.rts.maps.model import Mask
    from sim.rts.player import Player
    from sim.rts.unit import Unit

_NEIGHBOURS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


class DistanceField:
    """Each tile's walking distance from a goal round any to `avoid`, held in `tiles` as [row, column]."""

    def __init__(self, player: Player, goal: Point, avoid: Mask | None = None) -> None:
        from sim.rts.maps.distances import tiles_to  # loads numpy, which checking a plan must not

        self.tiles = (
            player.walking_tiles(goal) if avoid is None else tiles_to(player.map, tile_of(goal), avoid)
        )
        self._goal = goal
        self._next: dict[Tile, Tile] = {}

    def reaches(self, point: Point) -> bool:
        """Return whether there is a way on foot between a point and the goal."""
        return bool(self.tiles[tile_of(point)[::-1]] < inf)

    def of(self, units: list[Unit]) -> list[float]:
        """Return how many tiles each of some units has to walk."""
        tiles = self.tiles.data  # quicker than numpy, for a few tiles
        return [tiles[unit.y // TILE_PX, unit.x // TILE_PX] for unit in units]

    def nearest_reached(self, point: Point) -> Point:
        """Return the point itself if there is a way to it, or else the nearest to which there is one."""
        if self.reaches(point):
            return point
        rows, columns = (self.tiles < inf).nonzero()
        places = map(centre_of, zip(columns.tolist(), rows.tolist(), strict=True))
        return min(places, key=lambda at: (dist(at, point), self.tiles[tile_of(at)[::-1]]))

    def follow(self, start: Point, tiles: int) -> Point:
        """Return the place so many tiles along the shortest way. Ties go to the tile nearest the goal."""
        tile, known = tile_of(start), self._next
        for _ in range(tiles):
            if tile not in known:
                known[tile] = self._next_tile(*tile)
            tile = known[tile]
        return centre_of(tile)

    def way_from(self, start: Point) -> list[Tile]:
        """Return the tiles of the shortest way, from the start's to the last."""
        way, known = [tile := tile_of(start)], self._next
        while (ahead := known.get(tile) or known.setdefault(tile, self._next_tile(*tile))) != tile:
            way.append(tile := ahead)
        return way

    def _next_tile(self, column: int, row: int) -> Tile:
        costs, (rows, columns) = self.tiles.data, self.tiles.shape  # quicker than numpy, for a few tiles
        if not (0 < column < columns - 1 and 0 < row < rows - 1):
            return column, row
        lowest, steps = costs[row, column], []
        for dx, dy in _NEIGHBOURS:
            cost = costs[row + dy, column + dx]
            if cost < lowest:
                lowest, steps = cost, [(column + dx, row + dy)]
            elif cost == lowest and steps:
                steps.append((column + dx, row + dy))
        if len(steps) > 1:
            return min(steps, key=lambda tile: dist(centre_of(tile), self._goal))
        return steps[0] if steps else (column, row)
