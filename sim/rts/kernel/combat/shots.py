"""Shots: attacks between leaving the weapon and landing. One whose target dies first is wasted."""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.combat.damage import apply_damage, bounce, expected_damage, splash
from sim.rts.kernel.common import length, slot_of
from sim.rts.kernel.jit import Array, Record, helper
from sim.rts.kernel.layout import COVERED, NOBODY


@helper
def _advance(game: Record, shot: Record, units: Array, stats: Array, weapons: Array, cells: Array) -> bool:
    """Moves a shot on by a step, and returns whether it is still in flight.

    It follows its target. If that is gone, it still splashes or bounces where the target last was.
    """
    weapon = weapons[shot.owner, shot.kind, shot.layer]
    slot = slot_of(units, shot.target)
    victim = units[slot]
    present = slot != NOBODY and not victim.inside
    if present:
        shot.target_x, shot.target_y = victim.x, victim.y
    shot.flight -= STEP_FRAMES
    if shot.flight > 0:
        if present:
            victim.incoming += expected_damage(victim, stats[victim.owner, victim.kind], weapon)
        return True
    short = present and victim.status & COVERED and not weapon.never_misses  # so only its splash tells
    if present and not (short and (not weapon.splash or stats[victim.owner, victim.kind].burrowed)):
        apply_damage(shot, victim, stats, weapon, weapon.damage // (2 if short else 1))
    if weapon.bounces and not short:
        bounce(game, shot, units, stats, weapon, cells)
    if weapon.splash:
        splash(game, shot, units, stats, weapon, cells)
    return False


@helper
def launch(
    game: Record,
    unit: Record,
    victim: Record,
    units: Array,
    stats: Array,
    weapons: Array,
    cells: Array,
    shots: Array,
) -> None:
    """Fires the shot of a unit whose wind-up ends in this step. One that fills the array lands at once."""
    shot = shots[game.shots]
    shot.id, shot.kind, shot.owner, shot.x, shot.y = unit.id, unit.kind, unit.owner, unit.x, unit.y
    shot.target, shot.layer, shot.flight = victim.id, stats[victim.owner, victim.kind].flies, 0
    speed = weapons[unit.owner, unit.kind, shot.layer].shot_speed
    if speed and game.shots + 1 < len(shots):
        shot.flight = unit.windup + STEP_FRAMES + length(victim.x - unit.x, victim.y - unit.y) // speed
    game.shots += _advance(game, shot, units, stats, weapons, cells)


@helper
def fly_shots(game: Record, units: Array, stats: Array, weapons: Array, cells: Array, shots: Array) -> None:
    """Moves on the shots of earlier steps, and drops those that land."""
    flying = 0
    for number in range(game.shots):
        if _advance(game, shots[number], units, stats, weapons, cells):
            shots[flying] = shots[number]
            flying += 1
    game.shots = flying
