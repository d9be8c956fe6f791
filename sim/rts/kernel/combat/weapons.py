"""Weapons fire, regeneration and deaths. Nothing dies until every hit of the step has landed."""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.arrays import Banks, Cells, Events, Games, IntTable, Shots, Sight, Stats, Units, Weapons
from sim.rts.kernel.combat.damage import expected_damage
from sim.rts.kernel.combat.shots import fly_shots, launch
from sim.rts.kernel.common import can_reach, edge_distance, push_event, random_byte, slot_of
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import DIED, DISABLED, DISARMED, GATHER, MINE, NEUTRAL, NOBODY, SKIRMISH, TILE
from sim.rts.kernel.motion.turning import frames_to_aim, heading_of

REVEAL_FRAMES = 48  # how long an attacker is shown to its victim


@helper
def _recover(game: Record, unit: Record, mine: Record) -> None:
    if unit.complete:
        gain = -game.burning if mine.burns and 3 * unit.hp <= mine.hp else mine.regeneration
        shield_gain = game.shield_regeneration
    else:
        gain, shield_gain = 0 if unit.work_left else unit.growth, unit.shield_growth
    unit.hp = min(unit.hp + gain * STEP_FRAMES, mine.hp)
    unit.shields = min(unit.shields + shield_gain * STEP_FRAMES, mine.shields)
    if mine.energy and unit.complete:
        unit.energy += (game.energy_regeneration - unit.upkeep) * STEP_FRAMES
        unit.energy = min(max(unit.energy, 0), mine.energy)
    # A cooldown that ends within this step keeps its remainder, so 8 frames is not rounded up to 9.
    unit.cooldown = unit.cooldown - STEP_FRAMES if unit.cooldown > 0 else 0


@helper
def _open_fire(game: Record, unit: Record, mine: Record, victim: Record, weapon: Record, turn: int) -> None:
    """Begins an attack, which first takes `turn` frames to face the victim."""
    cooldown = weapon.cooldown * (100 + unit.extra_cooldown) // 100
    unit.cooldown = (turn or unit.cooldown) + max(cooldown, game.min_cooldown) + random_byte(game) % 4 - 1
    unit.windup = turn + (weapon.repeat_windup if unit.poised else weapon.windup)
    unit.rooted = unit.windup + weapon.recovery + (game.order_frames if unit.style & SKIRMISH else 0)
    unit.striking, unit.poised = victim.id, 1
    if not mine.turret:
        unit.heading = heading_of(victim.x - unit.x, victim.y - unit.y)


@helper
def _give_away(game: Record, unit: Record, victim: Record, cloaked: int, sight: Array, bank: Record) -> None:
    """Shows the victim's owner where an attack comes from."""
    row, column = unit.y // TILE, unit.x // TILE
    if (cloaked or unit.cloaked) and not unit.seen_by >> victim.owner & 1:
        bank.ambushed_at, bank.ambush_x, bank.ambush_y = game.frame, unit.x, unit.y
    sight[row, column] = max(sight[row, column], game.frame + REVEAL_FRAMES)


@helper
def _misses(game: Record, unit: Record, victim: Record, stats: Array, levels: Array) -> bool:
    on_foot = not (stats[victim.owner, victim.kind].flies or stats[unit.owner, unit.kind].flies)
    uphill = on_foot and levels[victim.y // TILE, victim.x // TILE] > levels[unit.y // TILE, unit.x // TILE]
    return bool(random_byte(game) < (game.uphill_miss if uphill else game.miss))


@kernel
def fight(
    games: Games,
    units: Units,
    stats: Stats,
    weapons: Weapons,
    cells: Cells,
    levels: IntTable,
    sight: Sight,
    banks: Banks,
    events: Events,
    shots: Shots,
) -> None:
    """Regenerates, fires weapons and lands hits, and queues a DIED event for each unit that is killed."""
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        unit.incoming = 0
        if (unit.id != NOBODY) & (unit.owner != NEUTRAL) & (unit.hp > 0):
            _recover(game, unit, stats[unit.owner, unit.kind])
    fly_shots(game, units, stats, weapons, cells, shots)

    for slot in range(game.top):
        unit = units[slot]
        busy = (unit.target != NOBODY) & (unit.order < GATHER) | (unit.rooted > 0) | (unit.windup > 0)
        if not (busy & (unit.id != NOBODY)):
            continue
        mine = stats[unit.owner, unit.kind]
        target = slot_of(units, unit.target)
        stands = unit.engaged or mine.munition  # an interceptor fires as it flies
        if target != NOBODY and unit.order < GATHER and unit.windup <= 0 and stands:
            victim = units[target]
            theirs = stats[victim.owner, victim.kind]
            weapon = weapons[unit.owner, unit.kind, theirs.flies]
            turn = frames_to_aim(unit, mine, victim, unit.heading)
            stood_in_range = unit.engaged and mine.speed and not unit.inside
            fires = weapon.damage and mine.launches <= MINE  # the cargo kernel launches other munitions
            ready = fires and unit.cooldown <= turn and not unit.status & (DISABLED | DISARMED)
            if ready and (
                stood_in_range or can_reach(game, unit, weapon, edge_distance(unit, mine, victim, theirs))
            ):
                _open_fire(game, unit, mine, victim, weapon, turn)
                if victim.owner != NEUTRAL:
                    _give_away(game, unit, victim, mine.cloaked, sight[victim.owner], banks[victim.owner])
        unit.rooted = max(unit.rooted - STEP_FRAMES, 0)
        if unit.windup <= 0:
            continue
        unit.windup -= STEP_FRAMES
        target = slot_of(units, unit.striking)
        if target == NOBODY or units[target].inside:
            continue
        victim = units[target]
        theirs = stats[victim.owner, victim.kind]
        weapon = weapons[unit.owner, unit.kind, theirs.flies]
        if unit.windup > 0:
            victim.incoming += expected_damage(victim, theirs, weapon)
            continue
        if weapon.suicide:
            if victim.hp <= 0:
                continue  # it is not wasted on what another has just killed
            unit.hp, unit.struck_by = 0, unit.owner
        if weapon.never_misses or not _misses(game, unit, victim, stats, levels):
            launch(game, unit, victim, units, stats, weapons, cells, shots)

    for slot in range(game.top):
        unit = units[slot]
        if (unit.id != NOBODY) & (unit.hp <= 0):
            push_event(game, events, DIED, slot, unit.owner)
