"""Kiting: while its weapon cools, a skirmishing unit steers away from threats by a potential field.

Each threat repels from within its range. The target attracts once the unit could not get back in time.
"""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.common import cells_around, length, slot_of
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import DODGE, FREE, NOBODY, SKIRMISH, TILE

THREAT_RANGE = 8 * TILE
FORESIGHT_FRAMES = 12  # a threat repels from as far as it could come in this time
TARGET_PULL = 64  # the target's pull, against a threat's push of 1 for each point of damage in 16 frames

# Eight directions, in 1/256.
ACROSS = (256, 181, 0, -181, -256, -181, 0, 181)
DOWN = (0, 181, 256, 181, 0, -181, -256, -181)


@helper
def _find_threats(
    unit: Record, units: Array, stats: Array, weapons: Array, cells: Array, found: Array
) -> int:
    """Writes the slots of the enemies to avoid into `found`, and returns their number.

    A flyer avoids all that can hit it. A walker gains by backing off only from what it outranges.
    """
    mine = stats[unit.owner, unit.kind]
    left, right, top, bottom = cells_around(cells, unit, THREAT_RANGE)
    count = 0
    for row in range(top, bottom):
        for column in range(left, right):
            slot = cells[1 - unit.owner, row, column]
            while slot != NOBODY:
                other = units[slot]
                theirs = stats[other.owner, other.kind]
                weapon = weapons[other.owner, other.kind, mine.flies]
                outranged = weapon.range + TILE < weapons[unit.owner, unit.kind, theirs.flies].range
                if weapon.damage and other.seen_by >> unit.owner & 1 and (mine.flies or outranged):
                    found[count] = slot
                    count += 1
                slot = other.next_in_cell
    return count


@helper
def _potential(
    unit: Record, units: Array, stats: Array, weapons: Array, threats: Array, x: int, y: int
) -> int:
    mine = stats[unit.owner, unit.kind]
    total = 0
    for slot in threats:
        other = units[slot]
        theirs = stats[other.owner, other.kind]
        weapon = weapons[other.owner, other.kind, mine.flies]
        danger = weapon.range + theirs.speed * FORESIGHT_FRAMES + mine.radius + theirs.radius
        depth = max(danger - length(other.x - x, other.y - y), 0)
        total += depth * (weapon.damage * weapon.hits // (16 * weapon.cooldown) + 1)
    target = units[slot_of(units, unit.target)]
    theirs = stats[target.owner, target.kind]
    reach = weapons[unit.owner, unit.kind, theirs.flies].range + mine.radius + theirs.radius
    reach += mine.speed * (unit.cooldown - 2 * STEP_FRAMES)
    return total + TARGET_PULL * len(threats) * max(length(target.x - x, target.y - y) - reach, 0)


@kernel
def kite(
    games: Array, units: Array, stats: Array, weapons: Array, cells: Array, ground: Array, found: Array
) -> None:
    """Sends each skirmishing unit whose weapon is cooling in the direction of the lowest potential."""
    for slot in range(games[0].top):
        unit = units[slot]
        cooling = (unit.cooldown > STEP_FRAMES) & (unit.rooted <= 0)
        if not (((unit.style & SKIRMISH) != 0) & cooling & (unit.id != NOBODY)):
            continue
        mine = stats[unit.owner, unit.kind]
        if not mine.speed or unit.inside or slot_of(units, unit.target) == NOBODY:
            continue
        threats = found[: _find_threats(unit, units, stats, weapons, cells, found)]
        lowest = _potential(unit, units, stats, weapons, threats, unit.x, unit.y)
        stride = mine.speed * STEP_FRAMES
        for direction in range(8 if lowest else 0):
            x, y = unit.x + ACROSS[direction] * stride // 256, unit.y + DOWN[direction] * stride // 256
            if not (TILE <= x < (ground.shape[1] - 1) * TILE and TILE <= y < (ground.shape[0] - 1) * TILE):
                continue
            if mine.flies or ground[y // TILE, x // TILE] == FREE:
                potential = _potential(unit, units, stats, weapons, threats, x, y)
                if potential < lowest:
                    lowest = potential
                    unit.intent, unit.engaged, unit.way_x, unit.way_y, unit.way_steps = DODGE, 0, x, y, 0
