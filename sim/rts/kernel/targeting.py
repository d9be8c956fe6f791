"""Whom each unit fights, and so whether it means to stand, chase or carry on."""

from sim.rts.kernel.common import cells_around, gap, line_is_clear, slot_of
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import (
    ATTACK,
    ATTACK_MOVE,
    GATHER,
    IDLE,
    NEUTRAL,
    NEVER_TARGETED,
    NOBODY,
    PX,
    STAY,
    TILE,
    TO_POINT,
    TO_UNIT,
)
from sim.rts.measures import STEP_FRAMES

STAGGER = 4  # steps between one unit's searches
NOTICE = 8 * TILE  # beyond every defence's range, so that nothing is shot without answering
PRIORITY_WORTH = 20 * PX
IN_RANGE_WORTH = 2 * TILE
LOYALTY = TILE // 2  # keeps a unit from dithering between two equal targets


@helper
def _best_target(
    game: Record, unit: Record, units: Array, stats: Array, weapons: Array, cells: Array, ground: Array
) -> int:
    mine = stats[unit.owner, unit.kind]
    arms = weapons[unit.owner, unit.kind]
    reach = max(arms[0].range, arms[1].range)
    if mine.speed:
        reach = max(reach + 2 * TILE, NOTICE)
    left, right, top, bottom = cells_around(cells, unit, reach + mine.half_w + game.widest)
    best, best_cost = NOBODY, 1 << 40
    for row in range(top, bottom):
        for column in range(left, right):
            slot = cells[1 - unit.owner, row, column]
            while slot != NOBODY:
                other = units[slot]
                slot = other.next_in_cell
                theirs = stats[other.owner, other.kind]
                weapon = arms[theirs.flies]
                if not (weapon.damage and other.seen_by >> unit.owner & 1):
                    continue
                distance = gap(unit, mine, other, theirs)
                if theirs.priority == NEVER_TARGETED or distance > reach:
                    continue
                in_range = distance <= weapon.range
                cost = distance - PRIORITY_WORTH * theirs.priority
                cost -= IN_RANGE_WORTH * in_range + LOYALTY * (other.id == unit.target)
                if cost >= best_cost or not (in_range or (mine.speed and other.id != unit.shunned)):
                    continue
                # A chase round a cliff would lead a unit away until it lost interest, and back, for ever.
                if in_range or mine.flies or line_is_clear(ground, unit, other.x, other.y, NOBODY, 1):
                    best, best_cost = other.id, cost
    return best


@kernel
def choose_targets(
    games: Array, units: Array, stats: Array, weapons: Array, cells: Array, ground: Array
) -> None:
    game = games[0]
    turn = game.frame // STEP_FRAMES
    for slot in range(game.top):
        unit = units[slot]
        if unit.id == NOBODY or unit.owner == NEUTRAL or unit.order == GATHER:
            continue
        mine = stats[unit.owner, unit.kind]
        target = slot_of(units, unit.target)
        lost = unit.target != NOBODY and (target == NOBODY or not units[target].seen_by >> unit.owner & 1)
        if lost:
            unit.target = NOBODY
            if unit.order == ATTACK:
                unit.order = IDLE
        free_to_fight = unit.order == ATTACK_MOVE or (unit.order == IDLE and not mine.worker)
        if free_to_fight and mine.armed and unit.complete and (lost or (turn + slot) % STAGGER == 0):
            chosen = _best_target(game, unit, units, stats, weapons, cells, ground)
            if chosen != unit.target or lost:
                unit.way_steps = 0
            unit.target = chosen

        unit.engaged = 0
        target = slot_of(units, unit.target)
        if target == NOBODY:
            unit.intent = STAY if unit.order == IDLE else TO_POINT
        else:
            other = units[target]
            theirs = stats[other.owner, other.kind]
            unit.engaged = (
                gap(unit, mine, other, theirs) <= weapons[unit.owner, unit.kind, theirs.flies].range
            )
            unit.intent = STAY if unit.engaged else TO_UNIT
            unit.towards = target
        if unit.windup > 0 or not mine.speed:
            unit.intent = STAY
