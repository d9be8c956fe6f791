"""Walking distances over a map's terrain."""

import numpy as np
from numpy.typing import NDArray

from sim.rts.geometry import Tile
from sim.rts.kernel.layout import BUCKETS, FREE, UNREACHED, WALL
from sim.rts.kernel.motion.flow_fields import STRAIGHT, flood
from sim.rts.maps.model import GameMap, Mask


def tiles_to(game_map: GameMap, goal: Tile, avoid: Mask | None = None) -> NDArray[np.float64]:
    """For each tile, as [row, column], its walk from `goal` in tiles, or infinity if there is no way.

    Blockers and the tiles to `avoid` count as walls, and buildings and resources do not.
    """
    passable = game_map.passable if avoid is None else game_map.passable & ~avoid
    ground = np.where(passable, np.int16(FREE), np.int16(WALL))
    field = np.empty(ground.shape, np.uint16)
    flood(ground, field, np.empty((BUCKETS + 1, ground.size), np.int32), *map(int, goal))
    tiles: NDArray[np.float64] = field / STRAIGHT
    tiles[field == UNREACHED] = np.inf
    return tiles
