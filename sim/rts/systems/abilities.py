"""The abilities that are used by order: stim, cloak, scan and storm. Kernels do healing and repair."""

from math import dist

import numpy as np

from sim.rts.geometry import TILE_PX, Point
from sim.rts.kernel.layout import HP, NEUTRAL, NOBODY, PX, SATURATED
from sim.rts.state.game_state import AreaEffect, GameState
from sim.rts.state.player_state import PlayerState
from sim.rts.state.timers import TimerKind

ORDERED = ("stim", "cloak", "scan", "storm")
AIMED = ("scan", "storm")


def refusal(state: GameState, player: PlayerState, slot: int, name: str, at: Point | None) -> str | None:
    """Why a unit cannot use one of the ordered abilities now, or None if it can."""
    ability, units = getattr(state.rules.abilities, name), state.units
    if name not in units.kind_of(slot).abilities or not units.complete[slot]:
        return f"the {units.name_of(slot)} cannot {name}"
    if ability.requires and not player.counters.finished[ability.requires]:
        return f"needs {ability.requires}"
    if units.energy[slot] < ability.energy * HP:
        return f"needs {ability.energy} energy, has {units.energy[slot] // HP}"
    if name == "stim" and units.hp[slot] <= ability.hp * HP:
        return f"needs more than {ability.hp} hit points"
    if name == "cloak" and units.cloaked[slot]:
        return "it is already cloaked"
    if name == "storm" and at and dist(units.position_of(slot), at) > ability.range_px:
        return "the place is out of range"
    return None


def use(state: GameState, player: PlayerState, slot: int, name: str, at: Point | None) -> None:
    """Uses an ability for which there is no `refusal`."""
    ability, units = getattr(state.rules.abilities, name), state.units
    units.energy[slot] -= ability.energy * HP
    if name == "stim":
        units.hp[slot] -= ability.hp * HP
        units.stim[slot] = ability.frames
    elif name == "cloak":
        units.cloaked[slot] = 1
    elif name == "scan" and at:
        rows, columns = np.ogrid[: state.map.height, : state.map.width]
        dx, dy = columns * TILE_PX + TILE_PX // 2 - at[0], rows * TILE_PX + TILE_PX // 2 - at[1]
        swept = dx**2 + dy**2 <= ability.radius_px**2
        for layer in (state.tiles.sight[player.number], state.tiles.detection[player.number]):
            layer[swept] = np.maximum(layer[swept], state.frame + ability.frames)
        _add_effect(
            state, AreaEffect(player.number, name, at, ability.radius_px, state.frame + ability.frames)
        )
    elif at and ability.ticks:
        state.timers.add(state.frame + 1, TimerKind.STORM, player.number, at, ability.ticks)
        until = state.frame + ability.ticks * max(ability.frames, 1)
        _add_effect(state, AreaEffect(player.number, name, at, ability.radius_px, until))


def _add_effect(state: GameState, effect: AreaEffect) -> None:
    state.area_effects = [*(one for one in state.area_effects if one.until > state.frame), effect]


def storm_strike(state: GameState, player: int, at: Point, ticks: int, frame: int) -> None:
    """Deals one strike of a storm, and sets the timer for the next.

    It hurts both players' units, on the ground and in the air, but no building. Storms do not stack.
    """
    storm, units = state.rules.abilities.storm, state.units
    records = units.records[: state.game.top[0]]
    stats = state.stats[records["owner"], records["kind"]]
    near = (abs(records["x"] - at[0] * PX) <= storm.radius_px * PX + stats["half_w"]) & (
        abs(records["y"] - at[1] * PX) <= storm.radius_px * PX + stats["half_h"]
    )
    exposed = (
        (records["id"] != NOBODY)
        & (records["owner"] != NEUTRAL)
        & (stats["fixed"] == 0)
        & (records["inside"] == 0)
    )
    for slot in np.flatnonzero(near & exposed).tolist():
        if not units.stormed_at[slot] or frame >= units.stormed_at[slot] + storm.frames:
            absorbed = min(units.shields[slot], storm.hp * HP)
            units.shields[slot] -= absorbed
            units.hp[slot] = max(units.hp[slot] - (storm.hp * HP - absorbed), -SATURATED)
            units.stormed_at[slot], units.struck_by[slot] = frame, player
    if ticks > 1:
        state.timers.add(frame + max(storm.frames, 1), TimerKind.STORM, player, at, ticks - 1)
