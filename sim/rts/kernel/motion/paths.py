"""Pathfinding: a cache of flow fields, shared by all units with the same goal, and waypoints from them."""

from sim.rts.kernel.arrays import FieldIndex, Fields, Games, Ground, IntTable, Stats, Units
from sim.rts.kernel.common import length, line_is_clear
from sim.rts.kernel.jit import Array, Record, helper, kernel, uint16
from sim.rts.kernel.layout import (
    ATTACK,
    DODGE,
    ENTER,
    FREE,
    GATHER,
    IDLE,
    NOBODY,
    STAY,
    TILE,
    TO_POINT,
    UNREACHED,
)
from sim.rts.kernel.motion.flow_fields import DIAGONAL, STRAIGHT, continue_flood, flood_bounds

STRAIGHT_LINE_RANGE = 10 * TILE  # a goal within this is tried by a straight line first
LOOK_AHEAD = 6  # tiles
WAYPOINT_STEPS = 5


@helper
def _can_cross(ground: Array, x: int, y: int, dx: int, dy: int, inside: int) -> bool:
    """Whether a move leads to open ground, or stays on the thing in slot `inside`, and cuts no corner."""
    for tile in (ground[y + dy, x + dx], ground[y, x + dx], ground[y + dy, x]):
        if tile != FREE and tile != inside:
            return False
    return True


@helper
def _invalidate_fields(game: Record, fields: Array, index: Array) -> None:
    """Marks the costs that a change to the ground may alter: those as high as the ones beside it."""
    for number in range(len(index)):
        entry = index[number]
        for row in range(game.changed_top - 1, game.changed_bottom + 1 if entry.used_at else 0):
            for cost in fields[number, row, game.changed_left - 1 : game.changed_right + 1]:
                entry.valid_below = min(entry.valid_below, cost)
    game.changed_right = 0


@helper
def _trim_field(field: Array, entry: Record) -> None:
    """Clears the invalid costs. Only what was flooded is visited, so the time does not grow with the map."""
    spread = entry.spread if entry.used_at else STRAIGHT * max(field.shape)  # at first it holds anything
    left, right, top, bottom = flood_bounds(field, entry.goal_x, entry.goal_y, spread)
    valid_below = uint16(entry.valid_below)
    for row in range(top, bottom):
        costs = field[row, left:right]
        for column in range(len(costs)):
            costs[column] = costs[column] if costs[column] < valid_below else uint16(UNREACHED)
    entry.spread = max(min(entry.spread, entry.valid_below - DIAGONAL), 0)
    entry.valid_below, entry.complete = UNREACHED, 0


@helper
def _field_for(
    game: Record, unit: Record, ground: Array, fields: Array, index: Array, queue: Array, x: int, y: int
) -> int:
    """The number of a field that leads to a tile, reusing the longest unused one if there is none."""
    found = 0
    for number in range(len(index)):
        if index[number].goal_x == x and index[number].goal_y == y:
            found = number
            break
        if index[number].used_at < index[found].used_at:
            found = number
    entry = index[found]
    field, column, row = fields[found], unit.x // TILE, unit.y // TILE
    if not (entry.goal_x == x and entry.goal_y == y):
        entry.valid_below = 0
    if entry.valid_below <= field[row, column] and entry.valid_below != UNREACHED:
        _trim_field(field, entry)
        entry.goal_x, entry.goal_y = x, y
    if field[row, column] == UNREACHED and not entry.complete:
        entry.spread, entry.complete = continue_flood(
            ground, field, queue, (x, y), entry.spread, (column, row), UNREACHED
        )
    entry.used_at = game.frame
    return found


@helper
def _set_waypoint(unit: Record, ground: Array, field: Array, goal_x: int, goal_y: int, inside: int) -> None:
    """Walks down the field, and takes the furthest tile in a straight line as the waypoint."""
    x, y = unit.x // TILE, unit.y // TILE
    unit.way_x, unit.way_y = x * TILE + TILE // 2, y * TILE + TILE // 2
    for ahead in range(LOOK_AHEAD):
        best_x, best_y, best_rank = x, y, 1 << 60
        for dy in range(-1, 2):
            for dx in range(-1, 2):
                cost = field[y + dy, x + dx]
                if cost < field[y, x] and _can_cross(ground, x, y, dx, dy, inside):
                    # Of equally short ways, the one that points at the goal favours no side.
                    aim = length((x + dx) * TILE + TILE // 2 - goal_x, (y + dy) * TILE + TILE // 2 - goal_y)
                    rank = ((cost + (DIAGONAL if dx and dy else STRAIGHT)) << 32) + aim
                    if rank < best_rank:
                        best_x, best_y, best_rank = x + dx, y + dy, rank
        x, y = best_x, best_y
        way_x, way_y = x * TILE + TILE // 2, y * TILE + TILE // 2
        if ahead and not line_is_clear(ground, unit, way_x, way_y, inside, 0):
            return
        unit.way_x, unit.way_y = way_x, way_y
        if ground[y, x] != FREE:
            return


@helper
def _give_up(unit: Record) -> None:
    """Drops the target or the order that a unit has no way to."""
    unit.intent = STAY
    if unit.order >= GATHER:
        unit.order, unit.target = IDLE, NOBODY
    elif unit.patient != NOBODY:
        unit.patient = NOBODY
    elif unit.target != NOBODY:
        unit.unreachable, unit.target = unit.target, NOBODY
        if unit.order == ATTACK:
            unit.order = IDLE
    else:
        unit.order = IDLE


@kernel
def route(
    games: Games,
    units: Units,
    stats: Stats,
    ground: Ground,
    fields: Fields,
    index: FieldIndex,
    queue: IntTable,
) -> None:
    """Gives a waypoint to every unit that means to move."""
    game = games[0]
    if game.changed_right:
        _invalidate_fields(game, fields, index)
    for slot in range(game.top):
        unit = units[slot]
        if (unit.id == NOBODY) | (unit.intent == STAY) | (unit.intent == DODGE):
            continue
        mine = stats[unit.owner, unit.kind]
        if unit.intent == TO_POINT:
            goal_x, goal_y = x, y = unit.goal_x, unit.goal_y
        else:
            other = units[unit.towards]
            theirs = stats[other.owner, other.kind]
            goal_x, goal_y = x, y = other.x, other.y
            if theirs.fixed:  # aims just inside its nearest edge
                x = min(max(unit.x, goal_x - theirs.half_w + TILE // 8), goal_x + theirs.half_w - TILE // 8)
                y = min(max(unit.y, goal_y - theirs.half_h + TILE // 8), goal_y + theirs.half_h - TILE // 8)
        squared = (x - unit.x) ** 2 + (y - unit.y) ** 2
        unit.way_steps -= 1
        at_waypoint = (unit.way_x - unit.x) ** 2 + (unit.way_y - unit.y) ** 2 < (TILE // 2) ** 2
        if not ((unit.way_steps <= 0) | at_waypoint | mine.flies | (squared < (3 * TILE) ** 2)):
            continue
        inside = ground[goal_y // TILE, goal_x // TILE]
        if mine.flies or (squared < STRAIGHT_LINE_RANGE**2 and line_is_clear(ground, unit, x, y, inside, 0)):
            unit.way_x, unit.way_y = x, y
        else:
            field = fields[
                _field_for(game, unit, ground, fields, index, queue, goal_x // TILE, goal_y // TILE)
            ]
            if field[unit.y // TILE, unit.x // TILE] == UNREACHED:
                if unit.order == ENTER and stats[unit.owner, units[unit.towards].kind].flies:
                    unit.intent = STAY  # it waits to be fetched
                else:
                    _give_up(unit)
                continue
            _set_waypoint(unit, ground, field, goal_x, goal_y, inside)
        unit.way_steps = WAYPOINT_STEPS
