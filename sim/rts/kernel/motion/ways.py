"""Kernels that follow a flow field for a behaviour, and test ways against circles. Places are in pixels.

A table of circles has a row for each: the x and y of its centre, and its radius.
"""

from sim.rts.geometry import TILE_PX, Point
from sim.rts.kernel.arrays import Field, Ground, IntTable
from sim.rts.kernel.common import length
from sim.rts.kernel.jit import Array, helper, kernel
from sim.rts.kernel.layout import WALL

_MIDDLE = TILE_PX // 2


@helper
def _step_down(field: Array, x: int, y: int, goal_x: int, goal_y: int) -> Point:
    """The middle of the cheapest tile beside a place, or of its own. Ties go to the one nearest the goal."""
    column, row = x // TILE_PX, y // TILE_PX
    best, best_rank = (column * TILE_PX + _MIDDLE, row * TILE_PX + _MIDDLE), field[row, column] << 32
    if 0 < column < field.shape[1] - 1 and 0 < row < field.shape[0] - 1:
        for across in range(column - 1, column + 2):
            for down in range(row - 1, row + 2):
                x, y = across * TILE_PX + _MIDDLE, down * TILE_PX + _MIDDLE
                rank = (field[down, across] << 32) + (x - goal_x) ** 2 + (y - goal_y) ** 2
                if rank < best_rank:
                    best, best_rank = (x, y), rank
    return best


@helper
def _is_deeper_in(circles: Array, x: int, y: int, start: Point) -> bool:
    """Whether a place is in a circle, and is clearly nearer to its centre than the start is."""
    for number in range(len(circles)):
        centre_x, centre_y, radius = circles[number, 0], circles[number, 1], circles[number, 2]
        dx, dy = x - centre_x, y - centre_y
        if dx * dx + dy * dy < radius * radius and (
            length(dx, dy) < length(start[0] - centre_x, start[1] - centre_y) - _MIDDLE
        ):
            return True
    return False


@kernel
def follow(field: Field, goal_x: int, goal_y: int, x: int, y: int, tiles: int) -> Point:
    """The middle of the tile that is so many along the shortest way from a place."""
    x, y = x // TILE_PX * TILE_PX + _MIDDLE, y // TILE_PX * TILE_PX + _MIDDLE
    for _ in range(tiles):
        x, y = _step_down(field, x, y, goal_x, goal_y)
    return x, y


@kernel
def way_enters(
    field: Field,
    goal_x: int,
    goal_y: int,
    x: int,
    y: int,
    end_x: int,
    end_y: int,
    near: int,
    circles: IntTable,
) -> bool:
    """Whether a way goes deeper into a circle. It leaves the field when `near` its end."""
    start = x, y
    while min(length(x - end_x, y - end_y), length(x - goal_x, y - goal_y)) > near:
        ahead = _step_down(field, x, y, goal_x, goal_y)
        if ahead == (x, y):
            break
        x, y = ahead
        if _is_deeper_in(circles, x, y, start):
            return True
    steps = length(end_x - x, end_y - y) // TILE_PX + 1
    for step in range(1, steps + 1):
        if _is_deeper_in(circles, x + (end_x - x) * step // steps, y + (end_y - y) * step // steps, start):
            return True
    return False


@kernel
def wall_off(ground: Ground, circles: IntTable) -> None:
    """Makes a wall of each tile whose middle is in a circle."""
    rows, columns = ground.shape
    for number in range(len(circles)):
        x, y, radius = circles[number, 0], circles[number, 1], circles[number, 2]
        for row in range(max((y - radius) // TILE_PX, 0), min((y + radius) // TILE_PX + 1, rows)):
            spare = radius**2 - (row * TILE_PX + _MIDDLE - y) ** 2
            for column in range(max((x - radius) // TILE_PX, 0), min((x + radius) // TILE_PX + 1, columns)):
                if (column * TILE_PX + _MIDDLE - x) ** 2 < spare:
                    ground[row, column] = WALL
