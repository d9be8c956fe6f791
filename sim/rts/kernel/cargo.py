"""Cargo: boarding a bunker or a transport, riding in it, and the steering of munitions.

Scarabs and interceptors ride in their parent as passengers do in a transport. This kernel chooses the targets
of munitions, which then move and fire as any unit does.
"""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.arrays import Cells, Events, Games, Ground, Stats, Units, Weapons
from sim.rts.kernel.common import (
    TOUCHING,
    approach,
    cells_around,
    edge_distance,
    length,
    push_event,
    random_byte,
    slot_of,
)
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import (
    DISABLED,
    ENTER,
    ENTERED,
    FIGHTER,
    FREE,
    GATHER,
    HP,
    IDLE,
    INVULNERABLE,
    MINE,
    NOBODY,
    PX,
    RIDE,
    STAY,
    TILE,
    TO_POINT,
    TO_UNIT,
)

# These figures are OpenBW's, but for the last three.
MINE_TRIGGER = 3 * TILE  # on each axis
MINE_CHASE = 18 * TILE
MINE_ARMING_FRAMES = 60
MISSILE_FRAMES = 90  # after which a scarab that has hit nothing is a dud
HANGAR_REPAIR = HP // 2  # each frame
FIGHTER_LEASH = 4 * TILE  # how far beyond its parent's range a fighter keeps its target
MINE_RISING_FRAMES = 12
FIGHTER_ORBIT = 3 * TILE  # the most, on each axis, that a fighter circles from its target


@helper
def _board(game: Record, slot: int, units: Array, stats: Array, ground: Array, events: Array) -> None:
    """Walks a unit to its bunker or transport. An idle transport comes to the nearest who want it."""
    unit = units[slot]
    found = slot_of(units, unit.target)
    unit.intent = STAY
    if found == NOBODY:
        unit.order, unit.target = IDLE, NOBODY
        return
    holder = units[found]
    theirs = stats[holder.owner, holder.kind]
    unit.engaged = approach(unit, units, stats, found, 4 * TOUCHING)
    if unit.engaged:
        push_event(game, events, ENTERED, slot, unit.owner)
    elif theirs.speed:
        if ground[holder.y // TILE, holder.x // TILE] != FREE:
            unit.intent = STAY
        other = units[holder.towards]
        nearer = length(unit.x - holder.x, unit.y - holder.y) < length(other.x - holder.x, other.y - holder.y)
        if holder.order == IDLE and holder.target == NOBODY and (holder.intent == STAY or nearer):
            holder.intent, holder.towards = TO_UNIT, slot


@helper
def _chase(unit: Record, units: Array, stats: Array, weapons: Array, target: int) -> None:
    other = units[target]
    unit.intent = STAY
    reach = weapons[unit.owner, unit.kind, stats[other.owner, other.kind].flies].range
    unit.engaged = approach(unit, units, stats, target, reach)


@helper
def _exposed(units: Array, unit_id: int) -> int:
    """The slot of a unit that a munition can still get at, else NOBODY."""
    slot = slot_of(units, unit_id)
    return (
        slot if slot != NOBODY and not (units[slot].inside or units[slot].status & INVULNERABLE) else NOBODY
    )


@helper
def _launch(game: Record, unit: Record, parent: Record, units: Array, stats: Array, weapons: Array) -> None:
    """Sends a munition out, if its parent is ready and has a target in range."""
    target = _exposed(units, parent.target)
    ready = parent.engaged and parent.order < GATHER and parent.cooldown <= 0 and not parent.inside
    if target == NOBODY or not ready:
        return
    layer = stats[units[target].owner, units[target].kind].flies
    if 2 * unit.hp >= stats[unit.owner, unit.kind].hp and weapons[unit.owner, unit.kind, layer].damage:
        parent.cooldown = weapons[parent.owner, parent.kind, layer].cooldown
        unit.order, unit.target, unit.shelter, unit.inside = IDLE, parent.target, NOBODY, 0
        unit.ready_at, unit.way_steps = game.frame + MISSILE_FRAMES, 0
        unit.goal_x, unit.goal_y = units[target].x, units[target].y


@helper
def _run_missile(game: Record, unit: Record, units: Array, stats: Array, weapons: Array) -> None:
    """Chases the target of a scarab, which is a dud once that has gone or its time is up."""
    target = _exposed(units, unit.target)
    if target != NOBODY and game.frame < unit.ready_at:
        _chase(unit, units, stats, weapons, target)
    else:
        unit.hp, unit.intent, unit.target = 0, STAY, NOBODY


@helper
def _fly_fighter(
    game: Record, unit: Record, units: Array, stats: Array, weapons: Array, ground: Array
) -> None:
    """Circles the parent's target, or the last one. With none, or few shields left, it goes home."""
    home = slot_of(units, unit.parent)
    if home == NOBODY:
        unit.hp = 0
        return
    parent, mine = units[home], stats[unit.owner, unit.kind]
    if parent.engaged and parent.target != NOBODY and parent.order < GATHER:
        unit.target = parent.target
    target = _exposed(units, unit.target)
    if target != NOBODY and 4 * unit.shields >= mine.shields and not parent.status & DISABLED:
        other = units[target]
        theirs = stats[other.owner, other.kind]
        leash = weapons[parent.owner, parent.kind, theirs.flies].range + FIGHTER_LEASH
        near = edge_distance(parent, stats[parent.owner, parent.kind], other, theirs) <= leash
        if near and other.seen_by >> unit.owner & 1:
            strayed = max(abs(unit.goal_x - other.x), abs(unit.goal_y - other.y)) > FIGHTER_ORBIT
            if strayed or length(unit.goal_x - unit.x, unit.goal_y - unit.y) < 8 * PX:
                x = other.x + (2 * random_byte(game) - 255) * (FIGHTER_ORBIT // 256)
                y = other.y + (2 * random_byte(game) - 255) * (FIGHTER_ORBIT // 256)
                unit.goal_x = min(max(x, TILE), (ground.shape[1] - 1) * TILE)
                unit.goal_y = min(max(y, TILE), (ground.shape[0] - 1) * TILE)
            unit.intent, unit.engaged = TO_POINT, 0
            return
    unit.target, unit.intent = NOBODY, STAY
    if approach(unit, units, stats, home, 0):
        unit.order, unit.shelter, unit.inside, unit.shields = RIDE, parent.id, 1, mine.shields
        unit.windup = 0


@helper
def _tripped_by(unit: Record, units: Array, stats: Array, cells: Array) -> int:
    """The id of the nearest enemy that walks by a mine, seen or not. What hovers does not set it off."""
    left, right, top, bottom = cells_around(cells, unit, MINE_TRIGGER + TILE)
    best, best_distance = NOBODY, 1 << 40
    for row in range(top, bottom):
        for column in range(left, right):
            slot = cells[1 - unit.owner, row, column]
            while slot != NOBODY:
                other = units[slot]
                slot = other.next_in_cell
                theirs = stats[other.owner, other.kind]
                dx, dy = abs(other.x - unit.x), abs(other.y - unit.y)
                near = max(dx - theirs.half_w, dy - theirs.half_h) <= MINE_TRIGGER
                harmless = theirs.flies | theirs.fixed | theirs.hovers | theirs.munition
                harmless |= other.status & INVULNERABLE
                if near and not harmless and other.id != unit.unreachable and length(dx, dy) < best_distance:
                    best, best_distance = other.id, length(dx, dy)
    return best


@helper
def _work_mine(game: Record, unit: Record, units: Array, stats: Array, weapons: Array, cells: Array) -> None:
    """Buries a mine that has had nothing to chase for a while, and raises one that is tripped."""
    mine = stats[unit.owner, unit.kind]
    unit.intent = STAY
    if mine.burrowed:
        unit.target = _tripped_by(unit, units, stats, cells)
        if unit.target != NOBODY:
            unit.kind, unit.rooted = mine.other_form, MINE_RISING_FRAMES
            unit.cooldown = MINE_RISING_FRAMES
        return
    target = _exposed(units, unit.target)
    if target != NOBODY and length(units[target].x - unit.x, units[target].y - unit.y) <= MINE_CHASE:
        unit.ready_at = game.frame + MINE_ARMING_FRAMES
        if unit.rooted <= 0:
            _chase(unit, units, stats, weapons, target)
    else:
        unit.target = NOBODY
        if game.frame >= unit.ready_at:
            unit.kind, unit.windup = mine.other_form, 0


@kernel
def carry(
    games: Games, units: Units, stats: Stats, weapons: Weapons, cells: Cells, ground: Ground, events: Events
) -> None:
    """Carries out a step for each unit that is boarding or riding, and for each munition."""
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        mine = stats[unit.owner, unit.kind]
        if not ((unit.order >= ENTER) | (mine.munition != 0)) or unit.id == NOBODY:
            continue
        if unit.order == RIDE:
            holder = slot_of(units, unit.shelter)
            if holder == NOBODY:  # it has been used up, as by a morph
                unit.hp = 0
                continue
            unit.x, unit.y, unit.intent = units[holder].x, units[holder].y, STAY
            if mine.munition:
                unit.hp = min(unit.hp + HANGAR_REPAIR * STEP_FRAMES, mine.hp)
                _launch(game, unit, units[holder], units, stats, weapons)
        elif unit.status & DISABLED:
            unit.intent = STAY
        elif unit.order == ENTER:
            _board(game, slot, units, stats, ground, events)
        elif mine.munition == MINE:
            _work_mine(game, unit, units, stats, weapons, cells)
        elif mine.munition == FIGHTER:
            _fly_fighter(game, unit, units, stats, weapons, ground)
        else:
            _run_missile(game, unit, units, stats, weapons)
