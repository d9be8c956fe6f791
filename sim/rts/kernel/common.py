"""Helpers that several kernels use: distances, grid searches, random numbers and events."""

import math

from sim.rts.kernel.jit import Array, Record, helper
from sim.rts.kernel.layout import CELL, FREE, NOBODY, PX, SLOT_MASK, TILE, TO_UNIT, WALL

# Nothing moves further than this in one step, so it pads searches of the grid made after moving.
MAX_STEP = TILE
TOUCHING = 2 * PX


@helper
def length(dx: int, dy: int) -> int:
    """The length of a vector, rounded down."""
    return int(math.sqrt(dx * dx + dy * dy))


@helper
def mul_div(value: int, times: int, over: int) -> int:
    """`value * times / over`, rounded towards zero so that no direction on the map is favoured."""
    product = value * times
    return product // over if product >= 0 else -(-product // over)


@helper
def edge_distance(a: Record, a_stats: Record, b: Record, b_stats: Record) -> int:
    """The distance between the edges of two units' boxes."""
    dx = max(abs(a.x - b.x) - a_stats.half_w - b_stats.half_w, 0)
    dy = max(abs(a.y - b.y) - a_stats.half_h - b_stats.half_h, 0)
    return length(dx, dy)


@helper
def can_reach(game: Record, unit: Record, weapon: Record, distance: int) -> bool:
    """Whether a weapon can fire at a distance, with the extra range that a bunker gives."""
    reach = weapon.range + (game.bunker_range if unit.shelter != NOBODY else 0)
    return bool(weapon.min_range <= distance <= reach)


@helper
def approach(unit: Record, units: Array, stats: Array, slot: int, within: int) -> bool:
    """Heads for the thing in a slot. Returns True, with nothing changed, if the unit is near enough."""
    other = units[slot]
    if edge_distance(unit, stats[unit.owner, unit.kind], other, stats[other.owner, other.kind]) <= within:
        return True
    if unit.towards != slot:
        unit.way_steps = 0
    unit.intent, unit.towards = TO_UNIT, slot
    return False


@helper
def slot_of(units: Array, unit_id: int) -> int:
    """The slot of a living unit, else NOBODY."""
    slot = unit_id & SLOT_MASK
    return slot if unit_id != NOBODY and units[slot].id == unit_id else NOBODY


@helper
def cells_near(cells: Array, x: int, y: int, reach: int) -> tuple[int, int, int, int]:
    """The left, right, top and bottom of the grid cells within reach; right and bottom are exclusive."""
    return (
        max((x - reach) // CELL, 0),
        min((x + reach) // CELL + 1, cells.shape[2]),
        max((y - reach) // CELL, 0),
        min((y + reach) // CELL + 1, cells.shape[1]),
    )


@helper
def cells_around(cells: Array, unit: Record, reach: int) -> tuple[int, int, int, int]:
    """The grid cells within reach of a unit, as `cells_near` gives them."""
    return cells_near(cells, unit.x, unit.y, reach)


@helper
def line_is_clear(ground: Array, unit: Record, x: int, y: int, through: int, walls_only: int) -> bool:
    """Whether a unit can walk straight to a point, or as far as the thing in slot `through`."""
    dx, dy = x - unit.x, y - unit.y
    samples = max(abs(dx), abs(dy)) // (TILE // 4) + 1
    step_x, step_y = mul_div(dx, 1, samples), mul_div(dy, 1, samples)
    column, row = unit.x // TILE, unit.y // TILE
    for sample in range(1, samples + 1):
        next_column, next_row = (unit.x + step_x * sample) // TILE, (unit.y + step_y * sample) // TILE
        here = ground[next_row, next_column]
        if walls_only:
            if here == WALL:
                return False
        elif here != FREE:
            return bool(here == through)
        elif ground[row, next_column] != FREE and ground[next_row, column] != FREE:
            return False
        column, row = next_column, next_row
    return True


@helper
def random_byte(game: Record) -> int:
    """The game's next random number from 0 to 255."""
    game.random = (game.random * 48271) % 2147483647  # Park and Miller's minimal standard
    return int((game.random >> 12) & 255)


@helper
def push_event(game: Record, events: Array, what: int, slot: int, player: int) -> None:
    """Queues an event, which Python handles after the kernel returns."""
    entry = events[game.events]
    entry.what, entry.slot, entry.player = what, slot, player
    game.events += 1
