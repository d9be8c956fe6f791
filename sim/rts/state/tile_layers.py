"""The per-tile arrays of a game: what stands on each tile, and its sight, creep and power."""

from functools import lru_cache, partial

import numpy as np

from sim.rts.geometry import TILE_PX, Point, Slices, area_of, tile_of
from sim.rts.kernel.layout import FREE, PLAYERS, WALL
from sim.rts.maps.distances import DistanceField, ground_of
from sim.rts.maps.model import GameMap
from sim.rts.state.records import FieldViews

_FIELDS_KEPT = 64


class TileLayers:
    """Arrays indexed [row, column], or [player, row, column], and searches of the ground."""

    def __init__(self, game_map: GameMap, game: FieldViews) -> None:
        self._map = game_map
        self._game = game
        self.ground = np.where(game_map.walkable, FREE, WALL).astype(np.int16)  # or the occupant's slot
        self.levels = game_map.levels.copy()
        self.sight = np.zeros((PLAYERS, *self.ground.shape), np.int32)  # the frame until which it is in view
        self.detection = np.zeros_like(self.sight)
        self.power = np.zeros_like(self.sight)  # how many of the player's pylons reach each tile
        self.creep = np.zeros(self.ground.shape, bool)
        self.near_resources = np.zeros(self.ground.shape, bool)  # those of bases
        self.bare_ground = ground_of(game_map)
        self.bare_field = lru_cache(_FIELDS_KEPT)(partial(DistanceField, self.bare_ground))
        """Returns a `DistanceField` over `bare_ground`, which both players may share."""

    def occupy(self, area: Slices, occupant: int) -> None:
        """Sets the ground of an area to a slot or to FREE, and marks it as changed for the flow fields."""
        game, (rows, columns) = self._game, area
        self.ground[area] = occupant
        game.ground_version[0] += 1
        left, right, top, bottom = columns.start, columns.stop, rows.start, rows.stop
        if game.changed_right[0]:
            left, right = min(left, game.changed_left[0]), max(right, game.changed_right[0])
            top, bottom = min(top, game.changed_top[0]), max(bottom, game.changed_bottom[0])
        game.changed_left[0], game.changed_right[0] = left, right
        game.changed_top[0], game.changed_bottom[0] = top, bottom

    def nearest_open(self, point: Point, *, walls_only: bool = False) -> Point:
        """The point itself if its tile is open, else the middle of the nearest open tile."""
        column, row = tile_of(point)
        here = self.ground.item(row, column)
        if here == FREE or (walls_only and here != WALL):
            return point
        margin = 3
        while True:
            area = area_of((column, row), (1, 1), margin)
            rows, columns = np.nonzero(self.ground[area] != WALL if walls_only else self.ground[area] == FREE)
            if len(rows):
                xs = (columns + area[1].start) * TILE_PX + TILE_PX // 2
                ys = (rows + area[0].start) * TILE_PX + TILE_PX // 2
                right, down = self.towards_centre(point)
                best = np.lexsort((-right * xs, -down * ys, (xs - point[0]) ** 2 + (ys - point[1]) ** 2))[0]
                return int(xs[best]), int(ys[best])
            margin *= 2

    def towards_centre(self, point: Point) -> tuple[int, int]:
        """The signs of the way to the map's centre. Breaking ties by them treats every start alike."""
        centre_x, centre_y = self._map.centre
        return (1 if point[0] < centre_x else -1), (1 if point[1] < centre_y else -1)
