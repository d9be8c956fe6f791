"""Damage: shields, armour and size, then bounces and splash."""

from sim.rts.kernel.common import MAX_STEP, cells_near, length, mul_div
from sim.rts.kernel.jit import Array, Record, helper
from sim.rts.kernel.layout import (
    HP,
    INVULNERABLE,
    NOBODY,
    PLAYERS,
    SATURATED,
    SPLASH_AIR,
    SPLASH_ALL,
    SPLASH_LINE,
)

MIN_DAMAGE = HP // 2
BOUNCE_DIVISOR = 3


@helper
def apply_damage(shot: Record, victim: Record, stats: Array, weapon: Record, damage: int) -> None:
    """Deals each of a weapon's hits to a victim: to its shields first, then through its armour."""
    theirs = stats[victim.owner, victim.kind]
    if victim.status & INVULNERABLE:
        return
    victim.struck_by = shot.owner
    for _ in range(weapon.hits):
        left, absorbed = max(damage, MIN_DAMAGE), 0
        if victim.barrier:
            stopped = min(left, victim.barrier)
            victim.barrier, left = victim.barrier - stopped, left - stopped
        if victim.shields >= HP:
            left = left - theirs.shield_armour if left > theirs.shield_armour else MIN_DAMAGE
            absorbed = min(left, victim.shields)
            victim.shields -= absorbed
        through = max(left - absorbed - theirs.armour, 0) * weapon.percent[theirs.size] // 100
        victim.hp = max(victim.hp - (through if absorbed else max(through, MIN_DAMAGE)), -SATURATED)


@helper
def expected_damage(victim: Record, theirs: Record, weapon: Record) -> int:
    """About what one more attack would take from a victim, after those that are already on their way."""
    damage = weapon.damage * weapon.hits
    absorbed = min(max(victim.shields - victim.incoming, 0), damage)
    through = max(damage - absorbed - theirs.armour * weapon.hits, 0) * weapon.percent[theirs.size] // 100
    return int(min(max(absorbed + through, MIN_DAMAGE), SATURATED - victim.incoming))


@helper
def bounce(game: Record, shot: Record, units: Array, stats: Array, weapon: Record, cells: Array) -> None:
    """Hits the nearest other enemy for a third of the damage, once for each of the weapon's bounces."""
    last, before, x, y, damage = shot.target, shot.target, shot.target_x, shot.target_y, weapon.damage
    for _ in range(weapon.bounces):
        left, right, top, bottom = cells_near(cells, x, y, game.bounce + MAX_STEP)
        best, best_distance = NOBODY, 1 << 40
        for row in range(top, bottom):
            for column in range(left, right):
                slot = cells[1 - shot.owner, row, column]
                while slot != NOBODY:
                    other = units[slot]
                    dx, dy = other.x - x, other.y - y
                    fresh = other.id != last and other.id != before and other.seen_by >> shot.owner & 1
                    if fresh and max(abs(dx), abs(dy)) <= game.bounce and length(dx, dy) < best_distance:
                        best, best_distance = slot, length(dx, dy)
                    slot = other.next_in_cell
        if best == NOBODY:
            return
        victim, damage = units[best], damage // BOUNCE_DIVISOR
        last, before, x, y = victim.id, last, victim.x, victim.y
        apply_damage(shot, victim, stats, weapon, damage)


@helper
def _splash_divisor(shot: Record, other: Record, theirs: Record, weapon: Record) -> int:
    """What the splash damage to `other` is divided by, or 0 if the splash misses it."""
    x, y = shot.target_x, shot.target_y
    if weapon.splash == SPLASH_LINE:
        # The nearest point of a line that runs through the victim, to full range.
        dx, dy = x - shot.x, y - shot.y
        span = max(length(dx, dy), 1)
        along = min(max(((other.x - shot.x) * dx + (other.y - shot.y) * dy) // span, 0), weapon.range)
        x, y = shot.x + mul_div(dx, along, span), shot.y + mul_div(dy, along, span)
    distance = length(max(abs(other.x - x) - theirs.half_w, 0), max(abs(other.y - y) - theirs.half_h, 0))
    if distance <= weapon.rings[0] and weapon.splash != SPLASH_AIR:
        return 1
    if theirs.burrowed:
        return 0
    return 2 if distance <= weapon.rings[1] else 4 if distance <= weapon.rings[2] else 0


@helper
def splash(game: Record, shot: Record, units: Array, stats: Array, weapon: Record, cells: Array) -> None:
    """Damages the units round a victim, on its own layer: ground or air."""
    reach = weapon.rings[2] + game.widest + MAX_STEP + (weapon.range if weapon.splash == SPLASH_LINE else 0)
    left, right, top, bottom = cells_near(cells, shot.target_x, shot.target_y, reach)
    for owner in range(PLAYERS):
        if owner == shot.owner and weapon.splash != SPLASH_ALL:
            continue
        for row in range(top, bottom):
            for column in range(left, right):
                slot = cells[owner, row, column]
                while slot != NOBODY:
                    other = units[slot]
                    slot = other.next_in_cell
                    theirs = stats[owner, other.kind]
                    if other.id != shot.target and other.id != shot.id and theirs.flies == shot.layer:
                        divisor = _splash_divisor(shot, other, theirs, weapon)
                        if divisor and not other.inside:
                            apply_damage(shot, other, stats, weapon, weapon.damage // divisor)
