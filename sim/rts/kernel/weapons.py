"""Attacks, healing and deaths. Nothing dies until every blow of the step has landed."""

from sim.rts.kernel.common import LONGEST_STEP, cells_around, gap, length, random_byte, report, slot_of
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import DIED, GATHER, HP, NEUTRAL, NOBODY, TILE
from sim.rts.measures import STEP_FRAMES

LEAST_DAMAGE = HP // 2
BOUNCE_DIVISOR = 3
GIVEN_AWAY_FRAMES = 48  # an attacker is shown to its victim for longer than its cooldown


@helper
def _hurt(victim: Record, stats: Array, weapon: Record, damage: int) -> None:
    theirs = stats[victim.owner, victim.kind]
    through = max(damage - theirs.armour, 0) * weapon.percent[theirs.size] // 100
    victim.hp -= max(through, LEAST_DAMAGE)


@helper
def _next_bounce(game: Record, units: Array, cells: Array, last: Record, before: Record) -> int:
    left, right, top, bottom = cells_around(cells, last, game.bounce + LONGEST_STEP)
    best, best_distance = NOBODY, 1 << 40
    for row in range(top, bottom):
        for column in range(left, right):
            slot = cells[last.owner, row, column]
            while slot != NOBODY:
                other = units[slot]
                dx, dy = other.x - last.x, other.y - last.y
                fresh = other.id != last.id and other.id != before.id and not other.inside
                if fresh and max(abs(dx), abs(dy)) <= game.bounce and length(dx, dy) < best_distance:
                    best, best_distance = slot, length(dx, dy)
                slot = other.next_in_cell
    return best


@helper
def _strike(
    game: Record,
    unit: Record,
    victim: Record,
    units: Array,
    stats: Array,
    weapons: Array,
    cells: Array,
    high: Array,
) -> None:
    victim_flies = stats[victim.owner, victim.kind].flies
    weapon = weapons[unit.owner, unit.kind, victim_flies]
    if not weapon.melee:
        on_foot = not (victim_flies or stats[unit.owner, unit.kind].flies)
        uphill = on_foot and high[victim.y // TILE, victim.x // TILE] > high[unit.y // TILE, unit.x // TILE]
        if random_byte(game) < (game.uphill_miss if uphill else game.miss):
            return
    damage = int(weapon.damage)
    _hurt(victim, stats, weapon, damage)
    before = victim
    for _ in range(weapon.bounces):
        slot = _next_bounce(game, units, cells, victim, before)
        if slot == NOBODY:
            return
        before, victim, damage = victim, units[slot], damage // BOUNCE_DIVISOR
        _hurt(victim, stats, weapon, damage)


@kernel
def fight(
    games: Array,
    units: Array,
    stats: Array,
    weapons: Array,
    cells: Array,
    high: Array,
    sight: Array,
    events: Array,
) -> None:
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        if unit.id != NOBODY and unit.owner != NEUTRAL:
            mine = stats[unit.owner, unit.kind]
            gain = mine.regeneration if unit.complete else unit.growth
            unit.hp = min(unit.hp + gain * STEP_FRAMES, mine.hp)

    for slot in range(game.top):
        unit = units[slot]
        if unit.id == NOBODY or unit.owner == NEUTRAL:
            continue
        # A cooldown that ends within this step keeps its remainder, so 8 frames is not rounded up to 9.
        unit.cooldown = unit.cooldown - STEP_FRAMES if unit.cooldown > 0 else 0
        target = slot_of(units, unit.target)
        if target != NOBODY and unit.order != GATHER and unit.cooldown <= 0 and unit.windup <= 0:
            victim = units[target]
            theirs = stats[victim.owner, victim.kind]
            weapon = weapons[unit.owner, unit.kind, theirs.flies]
            if unit.engaged or gap(unit, stats[unit.owner, unit.kind], victim, theirs) <= weapon.range:
                unit.cooldown += max(weapon.cooldown + random_byte(game) % 4 - 1, game.least_cooldown)
                unit.windup, unit.striking = weapon.windup, victim.id
                sight[victim.owner, unit.y // TILE, unit.x // TILE] = game.frame + GIVEN_AWAY_FRAMES
        if unit.windup > 0:
            unit.windup -= STEP_FRAMES
            target = slot_of(units, unit.striking)
            if unit.windup <= 0 and target != NOBODY and not units[target].inside:
                _strike(game, unit, units[target], units, stats, weapons, cells, high)

    for slot in range(game.top):
        unit = units[slot]
        if unit.id != NOBODY and unit.hp <= 0:
            report(game, events, DIED, slot, unit.owner)
