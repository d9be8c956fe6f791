"""Lasting effects. Each step works out every unit's status afresh from the list of effects in force."""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.arrays import Abilities, Affects, Effects, Games, Ints, Stats, Units
from sim.rts.kernel.common import edge_distance, slot_of
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import (
    ATTACK_MOVE,
    CLOAKED,
    DISABLED,
    DISARMED,
    IDLE,
    INVULNERABLE,
    MARKER,
    NEUTRAL,
    NOBODY,
    ON_UNIT,
    SATURATED,
)

_HELD_FRAMES = 2 * STEP_FRAMES  # a wait that outlasts this step


@helper
def _is_open_to(unit: Record, ability: int, owner: int, affects: Array) -> bool:
    if (unit.id == NOBODY) | (unit.owner == NEUTRAL):
        return False
    return bool(affects[ability, int(unit.owner != owner), unit.kind] and not unit.status & INVULNERABLE)


@helper
def _in_square(unit: Record, mine: Record, x: int, y: int, radius: int) -> bool:
    near = abs(unit.x - x) <= radius + mine.half_w and abs(unit.y - y) <= radius + mine.half_h
    return bool(near and not unit.inside)


@helper
def _mark(unit: Record, ability: Record) -> None:
    """Gives a unit an ability's status. Two effects of one ability count as one."""
    if unit.effects & ability.bit or not ability.bit:
        return
    unit.effects |= ability.bit
    unit.status |= ability.status
    unit.extra_speed += ability.extra_speed
    unit.extra_cooldown += ability.extra_cooldown
    unit.upkeep += ability.upkeep
    unit.cloaked = int(unit.status & CLOAKED != 0)
    if ability.status & (DISABLED | DISARMED):
        unit.cooldown, unit.windup = max(unit.cooldown, _HELD_FRAMES), 0
    if ability.status & DISABLED:
        unit.rooted, unit.target = max(unit.rooted, _HELD_FRAMES), NOBODY
        if unit.order > ATTACK_MOVE:  # only a journey is taken up again
            unit.order = IDLE


@helper
def _strike(unit: Record, mine: Record, ability: Record, owner: int) -> None:
    """Does to a unit what an ability does at each tick."""
    damage = min(ability.damage + unit.energy * ability.damage_per_energy, SATURATED)
    if ability.drains_energy:
        unit.energy = 0
    unit.shields = 0 if ability.drains_shields else min(unit.shields + ability.gives_shields, mine.shields)
    if not damage:
        return
    if ability.wastes:
        unit.hp -= damage if unit.hp > damage else 0
        return
    barrier = min(unit.barrier, damage)
    shields = min(unit.shields, damage - barrier)
    unit.barrier, unit.shields, unit.struck_by = unit.barrier - barrier, unit.shields - shields, owner
    through = max(damage - barrier - shields - mine.armour * ability.meets_armour, 0)
    unit.hp = max(unit.hp - through * ability.percent[mine.size] // 100, -SATURATED)


@helper
def _fill_area(
    game: Record, units: Array, stats: Array, effect: Record, ability: Record, affects: Array, tick: int
) -> None:
    """Marks the units round a place or a bearer, and strikes them if `tick` is the frame of a tick."""
    centre = slot_of(units, effect.bearer)
    for slot in range(game.top):
        unit = units[slot]
        if not _is_open_to(unit, effect.ability, effect.owner, affects):
            continue
        mine = stats[unit.owner, unit.kind]
        if centre == NOBODY:
            caught = _in_square(unit, mine, effect.x, effect.y, ability.radius)
        else:
            bearer = units[centre]
            theirs = stats[bearer.owner, bearer.kind]
            apart = unit.inside | bearer.inside | mine.burrowed | theirs.burrowed
            caught = slot == centre or (
                not apart and edge_distance(unit, mine, bearer, theirs) <= ability.radius
            )
        if caught and tick == NOBODY:
            _mark(unit, ability)
        elif caught and centre != NOBODY:
            _strike(unit, mine, ability, effect.owner)
        elif caught and tick >= unit.spared_until:  # areas on the ground do not stack
            unit.spared_until = tick + ability.interval
            _strike(unit, mine, ability, effect.owner)


@helper
def _tick(game: Record, units: Array, stats: Array, effect: Record, ability: Record, affects: Array) -> None:
    while effect.due <= game.frame and effect.ticks_left:
        if effect.form != ON_UNIT:
            _fill_area(game, units, stats, effect, ability, affects, effect.due)
        else:
            unit = units[slot_of(units, effect.bearer)]
            if not unit.status & INVULNERABLE:
                _strike(unit, stats[unit.owner, unit.kind], ability, effect.owner)
        effect.due, effect.ticks_left = effect.due + max(ability.interval, 1), effect.ticks_left - 1


@helper
def _is_over(game: Record, units: Array, stats: Array, effect: Record, ability: Record) -> bool:
    over = effect.until <= game.frame and not effect.ticks_left
    if effect.bearer == NOBODY:
        return bool(over)
    slot = slot_of(units, effect.bearer)
    if slot == NOBODY:
        return True
    unit = units[slot]
    if ability.absorbs and (over or not unit.barrier):
        unit.barrier = 0
        return True
    return bool(over or (ability.upkeep and stats[unit.owner, unit.kind].energy and unit.energy <= 0))


@kernel
def apply_effects(
    games: Games,
    units: Units,
    stats: Stats,
    effects: Effects,
    abilities: Abilities,
    affects: Affects,
    aura: Effects,
) -> None:
    """Drops the effects that are over, marks the units under the rest, and deals the ticks that are due.

    It may be called again within a step. `aura` is room for an effect that stands in for each aura.
    """
    game = games[0]
    auras = 0
    for slot in range(game.top):
        unit = units[slot]
        if unit.effects:
            unit.effects = unit.status = unit.extra_speed = unit.extra_cooldown = 0
            unit.upkeep = unit.cloaked = 0
        auras |= stats[unit.owner, unit.kind].aura

    kept = 0
    for number in range(game.effects):
        effect = effects[number]
        if not _is_over(game, units, stats, effect, abilities[effect.ability]):
            if effect.bearer != NOBODY:
                _mark(units[slot_of(units, effect.bearer)], abilities[effect.ability])
            effects[kept] = effects[number]
            kept += 1
    game.effects = kept

    for number in range(kept):
        effect = effects[number]
        ability = abilities[effect.ability]
        if effect.form != ON_UNIT and effect.form != MARKER and ability.status_spreads:
            _fill_area(game, units, stats, effect, ability, affects, NOBODY)
        _tick(game, units, stats, effect, ability, affects)

    for slot in range(game.top if auras else 0):
        unit, effect = units[slot], aura[0]
        number = stats[unit.owner, unit.kind].aura - 1
        working = unit.complete and not (unit.unpowered or unit.status & DISABLED)
        if number >= 0 and unit.id != NOBODY and working:
            effect.ability, effect.owner, effect.bearer = number, unit.owner, unit.id
            _fill_area(game, units, stats, effect, abilities[number], affects, NOBODY)


@kernel
def find_caught(
    games: Games,
    units: Units,
    stats: Stats,
    effect: Effects,
    abilities: Abilities,
    affects: Affects,
    found: Ints,
) -> int:
    """Writes the slots of those that `effect[0]` would catch on the ground into `found`, and counts them."""
    cast, count = effect[0], 0
    for slot in range(games[0].top):
        unit = units[slot]
        if _is_open_to(unit, cast.ability, cast.owner, affects):
            found[count] = slot
            count += _in_square(
                unit, stats[unit.owner, unit.kind], cast.x, cast.y, abilities[cast.ability].radius
            )
    return count
