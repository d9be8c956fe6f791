"""Casting: what an ability costs, whom it catches, and what it does at once. A kernel does what lasts."""

from math import dist

import numpy as np

from sim.rts.geometry import TILE_PX, Point
from sim.rts.kernel.layout import (
    AROUND_UNIT,
    DISABLED,
    HP,
    INVULNERABLE,
    MARKER,
    NEUTRAL,
    NOBODY,
    ON_GROUND,
    ON_UNIT,
)
from sim.rts.rules.model import Ability
from sim.rts.state.game_state import GameState
from sim.rts.state.timers import TimerKind


class AbilitySystem:
    """Carries out the abilities of the rules. A `target` is a slot, and `at` is the place or the target's."""

    def __init__(self, state: GameState) -> None:
        self._state = state

    def refusal(self, slot: int, name: str, at: Point | None, target: int | None) -> str | None:
        """Why a unit cannot use an ability now, or None if it can."""
        state, units = self._state, self._state.units
        ability, kind = state.rules.abilities[name], units.kind_of(slot)
        aimed_at = kind if target is None else units.kind_of(target)
        if name not in kind.abilities or not units.complete[slot]:
            return f"the {units.name_of(slot)} cannot use {name}"
        if ability.requires and not state.owner_of(slot).counters.finished[ability.requires]:
            return f"needs {ability.requires}"
        if units.status[slot] & DISABLED or units.unpowered[slot]:
            return f"the {units.name_of(slot)} is disabled"
        if units.energy[slot] < ability.energy * HP:
            return f"needs {ability.energy} energy, has {units.energy[slot] // HP}"
        if ability.aim == "self":
            if ability.hp and units.hp[slot] <= ability.hp * HP:
                return f"needs more than {ability.hp} hit points"
            if ability.endless and units.effects[slot] & state.effects.bits.get(name, 0):
                return f"its {name} is already on"
        elif units.inside[slot]:
            return f"the {units.name_of(slot)} must come out first"
        elif target is not None and not self._can_target(slot, name, target):
            return f"{name} cannot be used on the {units.name_of(target)}"
        elif at and dist(units.position_of(slot), at) > ability.reach_px(kind, aimed_at):
            return f"the {'place' if target is None else 'target'} is out of range"
        return None

    def use(self, slots: list[int], name: str, at: Point | None, target: int | None) -> None:
        """Has units use an ability for which there is no `refusal`.

        What is cast on others lands in the next step, so that the player who orders first gains nothing.
        """
        state, units = self._state, self._state.units
        ability, target_id = state.rules.abilities[name], NOBODY if target is None else units.id[target]
        for slot in slots:
            owner, place = units.owner[slot], at or units.position_of(slot)
            units.energy[slot] -= ability.energy * HP
            units.rooted[slot] = max(units.rooted[slot], ability.delay_frames)
            units.cooldown[slot] = max(units.cooldown[slot], ability.delay_frames)
            if ability.aim == "self":
                units.hp[slot] -= ability.hp * HP
                self._affect(slot, name, owner, slot, state.frame)
            elif ability.lingers and not ability.delay_frames:
                self._leave_on_ground(name, owner, place, state.frame)
            else:
                due = state.frame + 1 + ability.delay_frames
                state.timers.add(due, TimerKind.CAST, name, owner, units.id[slot], place, target_id)
        state.effects.refresh()

    def land(self, name: str, owner: int, caster_id: int, at: Point, target_id: int, frame: int) -> None:
        """Lands a cast. It is lost if its caster has died, or its target is out of reach of spells."""
        state, units = self._state, self._state.units
        ability, caster, target = state.rules.abilities[name], *map(units.slot_of, (caster_id, target_id))
        if caster is None or (ability.delay_frames and units.status[caster] & DISABLED):
            return
        if ability.aim == "unit":
            if target is None or not self._can_target(caster, name, target):
                return
            at, caught = units.position_of(target), [target]
        elif ability.lingers:
            caught = []
            self._leave_on_ground(name, owner, at, frame - 1)
        else:
            caught = [slot for slot in state.effects.caught(name, owner, at) if slot != caster]
        if not ability.lingers:
            state.effects.add(name, owner, MARKER, frame, NOBODY, at)
        for slot in caught:
            self._affect(slot, name, owner, caster, frame - 1)
            if ability.recalls:
                self._recall(slot, at, units.position_of(caster))
        state.effects.refresh()

    def expire(self, unit_id: int, _frame: int) -> None:
        """Ends the life of a summoned unit. It counts as nobody's kill."""
        units = self._state.units
        if (slot := units.slot_of(unit_id)) is not None:
            units.hp[slot], units.struck_by[slot] = 0, NOBODY

    def _can_target(self, caster: int, name: str, target: int) -> bool:
        state, units = self._state, self._state.units
        if target == caster or units.owner[target] == NEUTRAL or units.hp[target] <= 0:
            return False
        if units.inside[target] or units.status[target] & INVULNERABLE:
            return False
        if state.rules.abilities[name].radius_px:  # any unit can bear it to those that it affects
            return units.kind_of(target).role != "building"
        enemy = int(units.owner[target] != units.owner[caster])
        return bool(state.effects.affects[state.effects.numbers[name], enemy, units.kind[target]])

    def _leave_on_ground(self, name: str, owner: int, at: Point, frame: int) -> None:
        state, ability = self._state, self._state.rules.abilities[name]
        state.effects.add(name, owner, ON_GROUND, frame, NOBODY, at)
        if ability.reveals:
            rows, columns = np.ogrid[: state.map.height, : state.map.width]
            dx, dy = columns * TILE_PX + TILE_PX // 2 - at[0], rows * TILE_PX + TILE_PX // 2 - at[1]
            swept = dx**2 + dy**2 <= ability.radius_px**2
            for layer in (state.tiles.sight[owner], state.tiles.detection[owner]):
                layer[swept] = np.maximum(layer[swept], frame + min(ability.duration, 1 << 29))

    def _affect(self, slot: int, name: str, owner: int, caster: int, frame: int) -> None:
        """Does an ability to one unit. A second effect of one ability on it replaces the first."""
        state, units, effects = self._state, self._state.units, self._state.effects
        ability, at = state.rules.abilities[name], units.position_of(slot)
        for ended in (name, *ability.cures):
            if units.effects[slot] & effects.bits.get(ended, 0):
                effects.end(ended, units.id[slot])
        if ability.absorbs:
            effects.refresh()  # the end of an old barrier would take the new one with it
            units.barrier[slot] = ability.absorbs * HP
        if ability.lasts or ability.strikes:
            spreads = ability.radius_px and ability.aim in ("self", "unit")
            effects.add(name, owner, AROUND_UNIT if spreads else ON_UNIT, frame, units.id[slot], at)
        most = int(state.stats["energy"][owner, units.kind[caster]])
        units.energy[caster] = min(units.energy[caster] + ability.gives_energy * HP, most)
        if ability.summons:
            self._summon(ability, ability.summons, owner, at)

    def _recall(self, slot: int, start: Point, end: Point) -> None:
        """Moves a unit from near one place to near another, so that a group keeps its formation."""
        state, (x, y) = self._state, self._state.units.position_of(slot)
        x = min(max(x - start[0] + end[0], TILE_PX), (state.map.width - 1) * TILE_PX - 1)
        y = min(max(y - start[1] + end[1], TILE_PX), (state.map.height - 1) * TILE_PX - 1)
        state.set_order(slot)
        state.units.set_position(
            slot, (x, y) if state.units.kind_of(slot).flies else state.tiles.nearest_open((x, y))
        )

    def _summon(self, ability: Ability, kind: str, owner: int, at: Point) -> None:
        state = self._state
        for _ in range(min(state.rules.units[kind].batch, state.players[owner].room)):
            slot = state.add_unit(kind, owner, at)
            if ability.life_frames:
                state.timers.add(state.frame + ability.life_frames, TimerKind.EXPIRE, state.units.id[slot])
