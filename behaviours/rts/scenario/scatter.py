"""Scattering units round a point, so that none overlaps another."""

from __future__ import annotations

from collections import defaultdict
from math import inf
from random import Random
from typing import TYPE_CHECKING

from sim.rts.geometry import TILE_PX, Point

if TYPE_CHECKING:
    from sim.rts.game import RtsGame
    from sim.rts.rules.model import Kind

_Box = tuple[int, int, int, int]  # the centre, the width and the height

_CELL_PX = 128  # the widest that a unit can be
_TRIES = 40  # for one unit, before the scatter is widened
_WIDENING = 1.1
_MIN_WIDENED_PX = 8


def scatter(game: RtsGame, kind: Kind, count: int, centre: Point, px: float, random: Random) -> list[Point]:
    """Return places for units, drawn from a normal distribution of deviation `px`, wider if they need it.

    Units on foot stay on open ground that is joined to the centre. Raises ValueError if there is no room.
    """
    from sim.rts.kernel.layout import FREE  # loads numpy, which checking a plan must not

    state, (width, height) = game.state, kind.box_px
    right, bottom = state.map.width * TILE_PX, state.map.height * TILE_PX
    walk, ground = game.players[0].walking_tiles(centre), state.tiles.ground
    cells: dict[Point, list[_Box]] = defaultdict(list)

    def take(box: _Box) -> None:
        for dx in (-1, 0, 1):
            for dy in (-1, 0, 1):
                cells[box[0] // _CELL_PX + dx, box[1] // _CELL_PX + dy].append(box)

    def is_free(x: int, y: int) -> bool:
        if not (width <= 2 * x < 2 * right - width and height <= 2 * y < 2 * bottom - height):
            return False
        if not kind.flies:
            way = walk[y // TILE_PX, x // TILE_PX] * TILE_PX
            # Ground that is near but a long walk away is over a cliff.
            if way == inf or way > 2 * (abs(x - centre[0]) + abs(y - centre[1])) + 4 * TILE_PX:
                return False
            rows = slice((y - height // 2) // TILE_PX, (y + height // 2) // TILE_PX + 1)
            if (ground[rows, (x - width // 2) // TILE_PX : (x + width // 2) // TILE_PX + 1] != FREE).any():
                return False
        return not any(_overlap((x, y, width, height), box) for box in cells[x // _CELL_PX, y // _CELL_PX])

    for slot in state.units.living():
        if not any((other := state.units.kind_of(slot)).tiles):
            take((*state.units.position_of(slot), *other.box_px))
    points: list[Point] = []
    while len(points) < count:
        drawn = (
            (round(random.gauss(centre[0], px)), round(random.gauss(centre[1], px))) for _ in range(_TRIES)
        )
        if point := next((point for point in drawn if is_free(*point)), None):
            points.append(point)
            take((*point, width, height))
        elif (px := max(px * _WIDENING, _MIN_WIDENED_PX)) > max(right, bottom):
            raise ValueError(f"there is room for only {len(points)} of them there")
    return points


def _overlap(one: _Box, other: _Box) -> bool:
    """Return whether two units overlap, as the boxes that weapons go by or as the circles that collide."""
    dx, dy = abs(one[0] - other[0]), abs(one[1] - other[1])
    widths, heights = one[2] + other[2], one[3] + other[3]
    return (2 * dx < widths and 2 * dy < heights) or 16 * (dx * dx + dy * dy) < (widths + heights) ** 2
