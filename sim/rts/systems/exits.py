"""Where a unit stands beside a building that may be part of a wall."""

from itertools import product

from sim.rts.geometry import Point, area_of, centre_of
from sim.rts.kernel.layout import FREE
from sim.rts.maps.distances import DistanceField, ground_of
from sim.rts.state.game_state import GameState


def on_home_side(state: GameState, building: int, point: Point, *, nearest: bool = False) -> Point:
    """A point beside a building, or another one if only that has a way to the owner's start.

    With `nearest`, it is the one nearest to the start on foot. A building with open ground all round it
    cannot be in a wall, and the point is kept.
    """
    ground, kind = state.tiles.ground, state.units.kind_of(building)
    around = area_of(state.units.top_left_of(building), kind.tiles, 1)
    if kind.refinery or {*ground[around].ravel().tolist()} <= {FREE, building}:
        return point
    home = state.owner_of(building).start.site
    occupant = ground[home[::-1]]
    walk = DistanceField(ground_of(state.map, (ground != FREE) & (ground != occupant)), centre_of(home))
    if not nearest and walk.reaches(state.tiles.nearest_open(point)):
        return point
    rows, columns = (range(size)[span] for size, span in zip(ground.shape, around, strict=True))
    ring = [centre_of((column, row)) for row, column in product(rows, columns) if ground[row, column] == FREE]
    return min(filter(walk.reaches, ring), key=walk.tiles_from, default=point)
