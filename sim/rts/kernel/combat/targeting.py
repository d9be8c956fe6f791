"""Targeting: whom each unit fights, and so whether it stands, chases or carries on."""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.arrays import Cells, Games, Ground, Stats, Units, Weapons
from sim.rts.kernel.common import can_reach, cells_around, edge_distance, length, line_is_clear, slot_of
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import (
    ATTACK,
    ATTACK_MOVE,
    CELL,
    DISABLED,
    GATHER,
    HOLD,
    IDLE,
    INVULNERABLE,
    MISSILE,
    NEUTRAL,
    NEVER_TARGETED,
    NOBODY,
    PX,
    RAID,
    SKIRMISH,
    STAY,
    TILE,
    TO_POINT,
    TO_UNIT,
)

CellSpan = tuple[int, int, int, int]  # as `cells_around` gives

SEARCH_STEPS = 4  # steps between one unit's searches
ACQUISITION_RANGE = 8 * TILE  # beyond every building's range, so that a unit always answers its fire
HOLD_LEASH = 2 * TILE  # how far a unit that holds a position goes from it to fight

# A target's cost is its distance, less these.
PRIORITY_BONUS = 20 * PX
IN_RANGE_BONUS = 4 * TILE
THREAT_BONUS = 4 * TILE  # for a soldier that can hit back
WORKER_BONUS = 8 * TILE  # on a raid
CURRENT_TARGET_BONUS = TILE // 2  # keeps a unit from dithering between two equal targets


@helper
def _target_cost(
    unit: Record, other: Record, theirs: Record, distance: int, in_range: bool, armed: bool
) -> int:
    """As in the real game, a unit prefers near enemies, `armed` against it, and keeps one in range."""
    kept = other.id == unit.target
    bonus = PRIORITY_BONUS * theirs.priority + IN_RANGE_BONUS * in_range + CURRENT_TARGET_BONUS * kept
    if theirs.worker:
        bonus += WORKER_BONUS if unit.style & RAID else 0
    elif armed and not unit.style & (SKIRMISH | RAID):
        bonus += THREAT_BONUS
    return int((0 if kept and in_range and not unit.style & SKIRMISH else distance) - bonus)


@helper
def _may_chase(unit: Record, mine: Record, other: Record, theirs: Record, weapon: Record) -> bool:
    """Whether a unit may walk to a target that is out of its range."""
    if not mine.speed or unit.inside or other.id == unit.unreachable:
        return False
    leash = HOLD_LEASH + unit.slack + weapon.range + mine.radius + theirs.radius
    return not unit.style & HOLD or length(other.x - unit.goal_x, other.y - unit.goal_y) <= leash


@helper
def _has_way(unit: Record, mine: Record, other: Record, ground: Array) -> bool:
    """Whether a unit's shot can get to a target. A scarab runs along the ground, so a cliff stops it."""
    return bool(
        mine.launches != MISSILE or mine.flies or line_is_clear(ground, unit, other.x, other.y, NOBODY, 1)
    )


@helper
def _cells_with_enemies(game: Record, units: Array, player: int) -> CellSpan:
    """The smallest span of grid cells that holds all the enemies in a player's sight. It is often empty."""
    left, right, top, bottom = 1 << 30, 0, 1 << 30, 0
    for slot in range(game.top):
        other = units[slot]
        if other.seen_by >> player & (other.owner == 1 - player) & (other.id != NOBODY):
            left, right = min(left, other.x // CELL), max(right, other.x // CELL + 1)
            top, bottom = min(top, other.y // CELL), max(bottom, other.y // CELL + 1)
    return left, right, top, bottom


@helper
def _best_target(
    game: Record,
    unit: Record,
    units: Array,
    stats: Array,
    weapons: Array,
    cells: Array,
    ground: Array,
    span: CellSpan,
) -> int:
    mine = stats[unit.owner, unit.kind]
    arms = weapons[unit.owner, unit.kind]
    mobile = mine.speed and not unit.inside
    reach = max(max(arms[0].range, arms[1].range) + game.bunker_range, ACQUISITION_RANGE if mobile else 0)
    left, right, top, bottom = cells_around(cells, unit, reach + mine.half_w + game.widest)
    best, best_cost = NOBODY, 1 << 40
    for row in range(max(top, span[2]), min(bottom, span[3])):
        for column in range(max(left, span[0]), min(right, span[1])):
            slot = cells[1 - unit.owner, row, column]
            while slot != NOBODY:
                other = units[slot]
                slot = other.next_in_cell
                theirs = stats[other.owner, other.kind]
                weapon = arms[theirs.flies]
                if not (weapon.damage and other.seen_by >> unit.owner & 1) or other.status & INVULNERABLE:
                    continue
                distance = edge_distance(unit, mine, other, theirs)
                if theirs.priority == NEVER_TARGETED or distance > reach:
                    continue
                if unit.style & RAID and theirs.priority < 0 and unit.order == ATTACK_MOVE:
                    continue
                in_range = can_reach(game, unit, weapon, distance) and _has_way(unit, mine, other, ground)
                armed = weapons[other.owner, other.kind, mine.flies].damage > 0
                cost = _target_cost(unit, other, theirs, distance, in_range, armed)
                if cost >= best_cost or not (in_range or _may_chase(unit, mine, other, theirs, weapon)):
                    continue
                # A chase round a cliff would lead a unit away until it lost interest, and back, for ever.
                if in_range or mine.flies or line_is_clear(ground, unit, other.x, other.y, NOBODY, 1):
                    best, best_cost = other.id, cost
    return best


@kernel
def choose_targets(
    games: Games, units: Units, stats: Stats, weapons: Weapons, cells: Cells, ground: Ground
) -> None:
    """Updates each unit's target and intent. A unit searches every few steps, or on losing its target."""
    game = games[0]
    turn = game.frame // STEP_FRAMES
    spans = _cells_with_enemies(game, units, 0), _cells_with_enemies(game, units, 1)
    for slot in range(game.top):
        unit = units[slot]
        if (unit.id == NOBODY) | (unit.owner == NEUTRAL) | (unit.order >= GATHER):
            continue
        mine = stats[unit.owner, unit.kind]
        if mine.munition:  # the cargo kernel aims it
            continue
        target = slot_of(units, unit.target)
        blind = target == NOBODY or unit.unpowered or not units[target].seen_by >> unit.owner & 1
        lost = unit.target != NOBODY and (blind or units[target].status & INVULNERABLE != 0)
        if lost:
            unit.target = NOBODY
            if unit.order == ATTACK:
                unit.order = IDLE
            else:
                unit.cooldown = max(unit.cooldown, game.retarget_frames)
        free_to_fight = (unit.order == ATTACK_MOVE) | (unit.order == IDLE) & (mine.worker == 0)
        able = mine.armed & unit.complete & (unit.unpowered == 0) & (unit.status & DISABLED == 0)
        looking = (turn + slot + (game.search_phases >> 2 * unit.owner)) % SEARCH_STEPS == 0
        if free_to_fight & able & (lost | looking):
            chosen = _best_target(game, unit, units, stats, weapons, cells, ground, spans[unit.owner])
            if chosen != unit.target or lost:
                unit.way_steps = 0
                if chosen == NOBODY and unit.style & HOLD:  # it goes back to its post
                    unit.order, unit.lingering = ATTACK_MOVE, 0
            unit.target = chosen

        fixed = not mine.speed or unit.inside
        unit.engaged = fixed
        target = slot_of(units, unit.target)
        if target == NOBODY:
            unit.intent, unit.poised = STAY if unit.order == IDLE else TO_POINT, 0
        else:
            other = units[target]
            theirs = stats[other.owner, other.kind]
            weapon = weapons[unit.owner, unit.kind, theirs.flies]
            distance = edge_distance(unit, mine, other, theirs)
            # As in the real game, a walker overshoots, since it finds itself in range only when it looks.
            steered = unit.style & SKIRMISH or unit.order == ATTACK or weapon.suicide
            if (looking or steered or unit.intent == STAY) and can_reach(game, unit, weapon, distance):
                unit.engaged |= _has_way(unit, mine, other, ground)
            unit.intent = STAY if unit.engaged else TO_UNIT
            unit.towards = target
        if fixed or unit.rooted >= STEP_FRAMES:
            unit.intent = STAY
