"""Focus fire: the target that a skirmishing unit picks when its weapon is ready."""

from sim.rts.kernel.combat.damage import expected_damage
from sim.rts.kernel.common import can_reach, edge_distance
from sim.rts.kernel.jit import Array, Record, helper
from sim.rts.kernel.layout import FIGHTER, HP, INVULNERABLE, NOBODY, RAID, SATURATED, TILE
from sim.rts.kernel.motion.turning import frames_to_aim

HALF_WORTH_DISTANCE = 4 * TILE  # a target this far away is worth half as much as one that is touching
RAID_WORKER_WORTH = 16  # times a worker's usual worth


@helper
def damage_rate(weapon: Record) -> int:
    """The points of damage that a weapon does in 64 frames."""
    return int(64 * weapon.damage * weapon.hits // (HP * max(weapon.cooldown, 8)))


@helper
def life_left(unit: Record) -> int:
    """What will be left of a unit's hit points and shields when the attacks that have begun have landed."""
    return int(unit.hp + unit.shields + unit.barrier - unit.incoming)


@helper
def focus(game: Record, unit: Record, units: Array, stats: Array, weapons: Array, enemies: Array) -> int:
    """The slot of the enemy in range whose death is worth most for the time that it takes, or NOBODY.

    It leaves out what is as good as dead, and never switches to a harmless building or an interceptor.
    """
    mine = stats[unit.owner, unit.kind]
    best, best_cost = NOBODY, 1 << 62
    for slot in enemies:
        other = units[slot]
        theirs = stats[other.owner, other.kind]
        weapon, life = weapons[unit.owner, unit.kind, theirs.flies], life_left(other)
        minor = theirs.priority < 0 or theirs.munition == FIGHTER
        if life <= 0 or not weapon.damage or (minor and other.id != unit.target):
            continue
        distance = edge_distance(unit, mine, other, theirs)
        if other.status & INVULNERABLE or not can_reach(game, unit, weapon, distance):
            continue
        arms = weapons[other.owner, other.kind]
        danger = damage_rate(arms[mine.flies]) + damage_rate(arms[1 - mine.flies]) // 4
        worth = danger * other.complete + 2 * max(theirs.priority, 0) + 1
        worth *= RAID_WORKER_WORTH if unit.style & RAID and theirs.worker else 1
        attacks = (life - 1) // expected_damage(other, theirs, weapon) + 1
        frames = min(attacks * weapon.cooldown, SATURATED) + 2 * frames_to_aim(
            unit, mine, other, unit.heading
        )
        cost = frames * (distance + HALF_WORTH_DISTANCE) // worth
        if cost < best_cost:
            best, best_cost = slot, cost
    return best
