"""Flow fields: for each tile, the cost of walking from it to a goal."""

from sim.rts.geometry import Tile
from sim.rts.kernel.arrays import Field, Ground, IntTable
from sim.rts.kernel.jit import Array, helper, kernel, uint16
from sim.rts.kernel.layout import BUCKETS, FREE, UNREACHED, WALL

STRAIGHT, DIAGONAL = 5, 7  # the costs of a move; their ratio is close to the square root of two
_CHUNK = 32  # tiles


@helper
def _is_open(ground: Array, tile: int, inside: int) -> bool:
    here = ground.flat[tile]
    return bool((here == FREE) | (here == inside))


@helper
def flood_bounds(field: Array, goal_x: int, goal_y: int, spread: int) -> tuple[int, int, int, int]:
    """The left, right, top and bottom of all that a flood up to a cost can have touched."""
    tiles = spread // STRAIGHT + 2
    return (
        max(goal_x - tiles, 0),
        min(goal_x + tiles + 1, field.shape[1]),
        max(goal_y - tiles, 0),
        min(goal_y + tiles + 1, field.shape[0]),
    )


@helper
def _queue_frontier(field: Array, queue: Array, goal_x: int, goal_y: int, cost: int) -> int:
    """Queues the tiles that have a cost but have not passed it on, and returns their number."""
    counts, waiting, lowest = queue[BUCKETS], 0, uint16(cost)
    counts[:BUCKETS].fill(0)
    left, right, top, bottom = flood_bounds(field, goal_x, goal_y, cost)
    for row in range(top, bottom):
        for first in range(left, right, _CHUNK):
            costs, any_waiting = field[row, first : first + _CHUNK], False
            for column in range(len(costs)):  # with no branch, so that it vectorises
                any_waiting |= (costs[column] >= lowest) & (costs[column] != uint16(UNREACHED))
            for column in range(len(costs) if any_waiting else 0):
                known = costs[column]
                if cost <= known < UNREACHED:
                    queue[known % BUCKETS, counts[known % BUCKETS]] = row * field.shape[1] + first + column
                    counts[known % BUCKETS] += 1
                    waiting += 1
    return waiting


@helper
def continue_flood(
    ground: Array, field: Array, queue: Array, goal: Tile, cost: int, start: Tile, most: int
) -> tuple[int, bool]:
    """Floods on from a cost, or from 0 in an empty field, until a little beyond `start` or the cost `most`.

    Returns the cost at which it stopped, and whether it covered all that it could. This is Dijkstra's
    algorithm with a ring of buckets for its queue. Stopping early makes short trips cheap.
    """
    (goal_x, goal_y), (from_x, from_y) = goal, start
    inside, width, counts = ground[goal_y, goal_x], ground.shape[1], queue[BUCKETS]
    if inside == WALL:
        return cost, True
    field[goal_y, goal_x] = 0
    waiting = _queue_frontier(field, queue, goal_x, goal_y, cost)
    while waiting:
        needed = field[from_y, from_x]
        if cost > min(needed + needed // 16 + 2 * STRAIGHT, most):
            return cost, False
        bucket = cost % BUCKETS
        near, far = cost + STRAIGHT, cost + DIAGONAL
        nearer, further = queue[near % BUCKETS], queue[far % BUCKETS]
        straights, diagonals = counts[near % BUCKETS], counts[far % BUCKETS]
        waiting -= counts[bucket] + straights + diagonals
        for tile in queue[bucket, : counts[bucket]]:
            for beyond in (tile - 1, tile + 1, tile - width, tile + width):
                if near < field.flat[beyond] and _is_open(ground, beyond, inside):
                    field.flat[beyond], nearer.flat[straights] = near, beyond
                    straights += 1
            for ahead in (tile - width, tile + width):
                for side in (-1, 1):
                    if far < field.flat[ahead + side] and (
                        _is_open(ground, ahead + side, inside)
                        & _is_open(ground, ahead, inside)
                        & _is_open(ground, tile + side, inside)
                    ):
                        field.flat[ahead + side], further.flat[diagonals] = far, ahead + side
                        diagonals += 1
        waiting += straights + diagonals
        counts[near % BUCKETS], counts[far % BUCKETS] = straights, diagonals
        counts[bucket] = 0
        cost += 1
    return cost, True


@kernel
def flood(
    ground: Ground,
    field: Field,
    queue: IntTable,
    goal_x: int,
    goal_y: int,
    cost: int,
    x: int,
    y: int,
    most: int,
) -> int:
    """Does `continue_flood`, and returns the cost at which it stopped, or UNREACHED if it covered all."""
    cost, is_complete = continue_flood(ground, field, queue, (goal_x, goal_y), cost, (x, y), most)
    return UNREACHED if is_complete else cost
