"""Where a unit stands beside a building that may be part of a wall."""

import numpy as np

from sim.rts.geometry import Point, area_of, centre_of, tile_of
from sim.rts.kernel.layout import FREE
from sim.rts.maps.distances import tiles_to
from sim.rts.state.game_state import GameState


def on_home_side(state: GameState, building: int, point: Point, *, nearest: bool = False) -> Point:
    """A point beside a building, or another one if only that has a way to the owner's start.

    With `nearest`, it is the one nearest to the start on foot. A building with open ground all round it
    cannot be in a wall, and the point is kept.
    """
    ground, kind = state.tiles.ground, state.units.kind_of(building)
    around = area_of(state.units.top_left_of(building), kind.tiles, 1)
    if kind.refinery or ((ground[around] == FREE) | (ground[around] == building)).all():
        return point
    home = state.owner_of(building).start.site
    occupant = ground[home[::-1]]
    walk = tiles_to(state.map, home, (ground != FREE) & (ground != occupant))
    if not nearest and walk[tile_of(state.tiles.nearest_open(point))[::-1]] < np.inf:
        return point
    ring = np.where(ground[around] == FREE, walk[around], np.inf)
    row, column = divmod(int(ring.argmin()), ring.shape[1])
    return centre_of((around[1].start + column, around[0].start + row)) if ring.min() < np.inf else point
