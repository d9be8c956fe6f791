"""Abilities that are used by order. Healing needs none, and is a kernel's work, as is repair."""

from functools import partial
from math import dist

import numpy as np

from sim.rts.geometry import TILE_PX, Point
from sim.rts.kernel.layout import HP, NEUTRAL, NOBODY, PX
from sim.rts.state.game_state import GameState, Spell
from sim.rts.state.player_state import PlayerState

ORDERED = ("stim", "cloak", "scan", "storm")
AIMED = ("scan", "storm")


def problem(state: GameState, side: PlayerState, slot: int, name: str, at: Point | None) -> str | None:
    """Why a unit cannot use one of the ordered abilities now."""
    ability, unit = getattr(state.rules.abilities, name), state.unit
    if name not in state.kind_of(slot).abilities or not unit.complete[slot]:
        return f"the {state.name_of(slot)} cannot {name}"
    if ability.requires and not side.finished[ability.requires]:
        return f"needs {ability.requires}"
    if unit.energy[slot] < ability.energy * HP:
        return f"needs {ability.energy} energy, has {unit.energy[slot] // HP}"
    if name == "stim" and unit.hp[slot] <= ability.hp * HP:
        return f"needs more than {ability.hp} hit points"
    if name == "cloak" and unit.cloaked[slot]:
        return "it is already cloaked"
    if name == "storm" and at and dist(state.position_of(slot), at) > ability.range_px:
        return "the place is out of range"
    return None


def use(state: GameState, side: PlayerState, slot: int, name: str, at: Point | None) -> None:
    ability, unit = getattr(state.rules.abilities, name), state.unit
    unit.energy[slot] -= ability.energy * HP
    if name == "stim":
        unit.hp[slot] -= ability.hp * HP
        unit.stim[slot] = ability.frames
    elif name == "cloak":
        unit.cloaked[slot] = 1
    elif name == "scan" and at:
        rows, columns = np.ogrid[: state.map.height, : state.map.width]
        dx, dy = columns * TILE_PX + TILE_PX // 2 - at[0], rows * TILE_PX + TILE_PX // 2 - at[1]
        swept = dx**2 + dy**2 <= ability.radius_px**2
        for layer in (state.sight[side.number], state.detection[side.number]):
            layer[swept] = np.maximum(layer[swept], state.frame + ability.frames)
        _show(state, Spell(side.number, name, at, ability.radius_px, state.frame + ability.frames))
    elif at and ability.ticks:
        state.at(state.frame + 1, partial(_storm, state, side.number, at, ability.ticks))
        until = state.frame + ability.ticks * max(ability.frames, 1)
        _show(state, Spell(side.number, name, at, ability.radius_px, until))


def _show(state: GameState, spell: Spell) -> None:
    state.spells = [*(one for one in state.spells if one.until > state.frame), spell]


def _storm(state: GameState, player: int, at: Point, ticks: int, frame: int) -> None:
    """It hurts friend and foe, on the ground and in the air, but no building.

    Two storms hurt no more than one.
    """
    storm, unit = state.rules.abilities.storm, state.unit
    units = state.units[: state.game.top[0]]
    stats = state.stats[units["owner"], units["kind"]]
    near = (abs(units["x"] - at[0] * PX) <= storm.radius_px * PX + stats["half_w"]) & (
        abs(units["y"] - at[1] * PX) <= storm.radius_px * PX + stats["half_h"]
    )
    open_to_it = (
        (units["id"] != NOBODY) & (units["owner"] != NEUTRAL) & (stats["fixed"] == 0) & (units["inside"] == 0)
    )
    for slot in np.flatnonzero(near & open_to_it).tolist():
        if not unit.stormed_at[slot] or frame >= unit.stormed_at[slot] + storm.frames:
            absorbed = min(unit.shields[slot], storm.hp * HP)
            unit.shields[slot] -= absorbed
            unit.hp[slot] -= storm.hp * HP - absorbed
            unit.stormed_at[slot], unit.struck_by[slot] = frame, player
    if ticks > 1:
        state.at(frame + max(storm.frames, 1), partial(_storm, state, player, at, ticks - 1))
