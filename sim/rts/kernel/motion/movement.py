"""Movement: units steer round each other, wait their turn, slide along walls and are eased apart.

Every unit decides from the positions of the last step, and then all move, so slot order favours nobody.
"""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.arrays import Bodies, Cells, Games, Ground, Ints, Stats, Units
from sim.rts.kernel.common import MAX_STEP, cells_around, edge_distance, length, mul_div
from sim.rts.kernel.jit import Array, Record, helper, kernel, uint32
from sim.rts.kernel.layout import (
    DISABLED,
    FREE,
    GATHER,
    IDLE,
    NOBODY,
    PLAYERS,
    PX,
    STAY,
    TILE,
    TO_POINT,
    TO_UNIT,
)
from sim.rts.kernel.motion.turning import SWERVES, set_off, swerved

WALL_MARGIN = 10 * PX  # under half a worker's box, so that it can touch what it mines
MAX_PUSH = 6 * PX
PATIENCE = 20  # each step behind friends uses up 2, and each clear one gives back 1
LINGER_STEPS = 16  # steps near a goal that something else occupies, before that counts as arriving
_NOT_SOLID = -1  # as a body's radius


@helper
def _collides(unit: Record, stats: Record) -> bool:
    """Whether a unit is solid. Gathering workers pass through other units, as in the real game."""
    apart = stats.flies | stats.fixed | stats.burrowed | stats.munition | unit.inside | (unit.order == GATHER)
    return bool(((stats.speed | stats.armed) != 0) & (apart == 0))


@helper
def _stride(unit: Record, stats: Record) -> int:
    return int(min(stats.speed * STEP_FRAMES * max(100 + unit.extra_speed, 0) // 100, MAX_STEP))


@helper
def _find_neighbours(game: Record, slot: int, stride: int, bodies: Array, cells: Array, found: Array) -> int:
    body = bodies[slot]
    left, right, top, bottom = cells_around(cells, body, body.radius + game.widest_mover + stride)
    count = 0
    for owner in range(PLAYERS):
        for row in range(top, bottom):
            for near in cells[owner, row, left:right]:
                while near != NOBODY:
                    other = bodies[uint32(near)]
                    reach = body.radius + other.radius + stride
                    close = (other.x - body.x) ** 2 + (other.y - body.y) ** 2 < reach * reach
                    found[count] = near  # kept only if it is counted, which saves a branch
                    count += close & (other.radius != _NOT_SOLID) & (near != slot)
                    near = other.next_in_cell
    return count


@helper
def _find_obstacle(unit: Record, units: Array, stats: Array, neighbours: Array, dx: int, dy: int) -> int:
    """The slot of a unit in the way of a move. Enemies and friends who are fighting come first."""
    radius = stats[unit.owner, unit.kind].radius
    stride = dx * dx + dy * dy
    friend = NOBODY
    for slot in neighbours:
        other = units[slot]
        rx, ry = other.x - unit.x, other.y - unit.y
        along = rx * dx + ry * dy
        if along <= 0 or (unit.intent == TO_UNIT and slot == unit.towards):
            continue
        room = radius + stats[other.owner, other.kind].radius
        # One that is only passing would otherwise wait for ever behind a friend at work in an alley.
        squeezing = unit.blocked_steps >= PATIENCE and unit.target == NOBODY
        if other.owner != unit.owner or (other.engaged and not squeezing):
            room = room * 7 // 8
            past = min(along, stride)  # the nearest that the move comes, so that none can jump a thin line
            if (rx - dx * past // stride) ** 2 + (ry - dy * past // stride) ** 2 < room * room:
                return int(slot)
        elif other.intent != STAY and unit.blocked_steps < PATIENCE:  # idle friends are simply pushed aside
            room = room * 3 // 4
            touching = (rx + other.vx - dx) ** 2 + (ry + other.vy - dy) ** 2 < room * room
            if touching and 2 * along > length(rx, ry) * length(dx, dy):
                friend = slot
    return friend


@helper
def _lose_patience(unit: Record) -> None:
    """Counts a blocked step. Once patience has run out, it stays so for a few steps."""
    unit.blocked_steps = unit.blocked_steps + 2 if unit.blocked_steps + 2 < PATIENCE else PATIENCE + 8


@helper
def _steer(
    unit: Record, units: Array, stats: Array, ground: Array, neighbours: Array, dx: int, dy: int, percent: int
) -> tuple[int, int]:
    """The wanted move if it is clear, or else the smallest turn from it that is, or no move.

    Going round a fighter is done at `percent` of full speed.
    """
    slot = _find_obstacle(unit, units, stats, neighbours, dx, dy)
    if slot == NOBODY:
        unit.detour = 0
        unit.blocked_steps = max(unit.blocked_steps - 1, 0)
        return dx, dy
    other = units[slot]
    firm = other.owner != unit.owner or other.engaged
    # Keeping to one side takes a unit right round a ring of fighters, to the open place at the back.
    side = unit.detour or (1 if (other.x - unit.x) * dy > (other.y - unit.y) * dx else -1)
    turns = SWERVES if firm else 1
    for attempt in range(2 * turns):
        turn, sign = attempt % turns + 1, side if attempt < turns else -side
        turned_x, turned_y = swerved(dx, dy, turn, sign)
        open_ground = ground[(unit.y + turned_y) // TILE, (unit.x + turned_x) // TILE] == FREE
        if open_ground and _find_obstacle(unit, units, stats, neighbours, turned_x, turned_y) == NOBODY:
            unit.detour = sign if firm else 0
            if firm:
                _lose_patience(unit)
                return mul_div(turned_x, percent, 100), mul_div(turned_y, percent, 100)
            return turned_x, turned_y
    _lose_patience(unit)
    dx, dy = mul_div(dx, 1, 3), mul_div(dy, 1, 3)
    if _find_obstacle(unit, units, stats, neighbours, dx, dy) == NOBODY:
        return dx, dy
    return 0, 0


@helper
def _separation(slot: int, units: Array, bodies: Array, neighbours: Array) -> tuple[int, int]:
    """The push that moves a unit out of those that overlap it."""
    unit = units[slot]
    push_x = push_y = 0
    for near in neighbours:
        body = bodies[near]
        dx, dy, room = unit.x - body.x, unit.y - body.y, bodies[slot].radius + body.radius
        if dx * dx + dy * dy >= max(room - PX, 0) ** 2:
            continue
        other, distance = units[near], length(dx, dy)
        overlap = room - distance
        # Fighters stand firm, and nobody is shoved by an enemy's advance: that is what holds a ramp.
        hostile = other.owner != unit.owner
        my_weight = 2 * unit.engaged + (hostile and unit.intent == STAY)
        their_weight = 2 * other.engaged + (hostile and other.intent == STAY)
        if my_weight > their_weight:
            continue
        if distance == 0:
            dx, dy, distance = (3 if slot > near else -3), (4 if (slot + near) & 1 else -4), 5
            dy = dy if slot > near else -dy
        share = overlap if my_weight < their_weight else overlap // 2
        push_x += mul_div(dx, share, distance)
        push_y += mul_div(dy, share, distance)
    if push_x * push_x + push_y * push_y <= MAX_PUSH**2:
        return push_x, push_y
    strength = length(push_x, push_y)
    return mul_div(push_x, MAX_PUSH, strength), mul_div(push_y, MAX_PUSH, strength)


@helper
def _slide(unit: Record, ground: Array, dx: int, dy: int) -> None:
    """Makes as much of a move as the ground allows. A unit's centre never leaves open ground."""
    column, row = unit.x // TILE, unit.y // TILE
    x, y = unit.x + min(max(dx, -TILE), TILE), unit.y + min(max(dy, -TILE), TILE)
    across, down = ground[row, x // TILE] == FREE, ground[y // TILE, column] == FREE
    if not (ground[y // TILE, x // TILE] == FREE and (across or down)):
        unit.way_steps = 0
        keep_x = across and (not down or abs(dx) >= abs(dy))
        if not keep_x:
            x = min(max(x, column * TILE), column * TILE + TILE - 1)
        if keep_x or not down:
            y = min(max(y, row * TILE), row * TILE + TILE - 1)
    column, row = x // TILE, y // TILE
    if ground[row, column - 1] != FREE:
        x = max(x, column * TILE + WALL_MARGIN)
    if ground[row, column + 1] != FREE:
        x = min(x, column * TILE + TILE - WALL_MARGIN)
    if ground[row - 1, column] != FREE:
        y = max(y, row * TILE + WALL_MARGIN)
    if ground[row + 1, column] != FREE:
        y = min(y, row * TILE + TILE - WALL_MARGIN)
    unit.next_x, unit.next_y = x, y


@helper
def _has_arrived(unit: Record, units: Array, stats: Array, ground: Array) -> bool:
    mine = stats[unit.owner, unit.kind]
    distance = length(unit.goal_x - unit.x, unit.goal_y - unit.y)
    occupant = ground[unit.goal_y // TILE, unit.goal_x // TILE]
    if occupant >= 0 and not mine.flies:
        other = units[occupant]
        distance = edge_distance(unit, mine, other, stats[other.owner, other.kind])
    if distance < 2 * unit.slack + 2 * TILE:
        unit.lingering += 1
    return bool(distance <= unit.slack + 2 * PX or unit.lingering > LINGER_STEPS + unit.slack // (2 * PX))


@kernel
def move(
    games: Games, units: Units, stats: Stats, cells: Cells, ground: Ground, bodies: Bodies, found: Ints
) -> None:
    """Moves every unit a step towards its waypoint, and ends the orders of those that have arrived."""
    game = games[0]
    for slot in range(game.top):
        unit, body = units[slot], bodies[slot]
        mine = stats[unit.owner, unit.kind]
        body.x, body.y, body.next_in_cell = unit.x, unit.y, unit.next_in_cell
        body.radius = mine.radius if _collides(unit, mine) else _NOT_SOLID
        unit.next_x, unit.next_y = unit.x, unit.y
        unit.pace = max(unit.pace - mine.acceleration * STEP_FRAMES * (unit.intent == STAY), 0)

    for slot in range(game.top):
        unit = units[slot]
        mine = stats[unit.owner, unit.kind]
        may_move = (unit.intent != STAY) | (bodies[slot].radius != _NOT_SOLID)
        if not (may_move & (unit.id != NOBODY) & (mine.speed != 0)) or unit.status & DISABLED:
            continue
        dx = dy = 0
        if unit.intent != STAY:
            distance = max(length(unit.way_x - unit.x, unit.way_y - unit.y), 1)
            stride = _stride(unit, mine)
            if (
                unit.order != GATHER and distance > 1
            ):  # the pauses of a trip are fitted to include turning and acceleration
                stride = set_off(unit, mine, stride // STEP_FRAMES)
            stride = min(stride, distance)
            if unit.intent == TO_UNIT and not mine.flies:
                other = units[unit.towards]
                theirs = stats[other.owner, other.kind]
                if not (theirs.fixed or theirs.flies):  # stops on touching where its target will be
                    apart = length(other.x + other.vx - unit.x, other.y + other.vy - unit.y)
                    stride = min(stride, max(apart - mine.radius - theirs.radius, 2 * PX))
            dx, dy = (
                mul_div(unit.way_x - unit.x, stride, distance),
                mul_div(unit.way_y - unit.y, stride, distance),
            )
        if bodies[slot].radius != _NOT_SOLID:
            stride = _stride(unit, mine) if unit.intent != STAY else 0
            neighbours = found[: _find_neighbours(game, slot, stride, bodies, cells, found)]
            if dx or dy:
                dx, dy = _steer(unit, units, stats, ground, neighbours, dx, dy, game.detour_percent)
            push_x, push_y = _separation(slot, units, bodies, neighbours)
            dx, dy = dx + push_x, dy + push_y
        if mine.flies:
            unit.next_x, unit.next_y = unit.x + dx, unit.y + dy
        elif dx or dy:
            _slide(unit, ground, dx, dy)

    game.maybe_idle = 0  # no later phase ends an order
    for slot in range(game.top):
        unit = units[slot]
        unit.vx, unit.vy = unit.next_x - unit.x, unit.next_y - unit.y
        unit.x, unit.y = unit.next_x, unit.next_y
        if unit.id != NOBODY and unit.intent == TO_POINT and _has_arrived(unit, units, stats, ground):
            unit.order = IDLE
        idle = (unit.order == IDLE) & (unit.id != NOBODY) & stats[unit.owner, unit.kind].worker
        game.maybe_idle |= idle << unit.owner
