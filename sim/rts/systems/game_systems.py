"""The systems of one game, joined together."""

from collections.abc import Callable

from sim.rts.kernel.layout import DISABLED, LAND, LAY, NEUTRAL
from sim.rts.state.game_state import GameEvent, GameState
from sim.rts.state.timers import TimerKind
from sim.rts.systems import cargo, costs
from sim.rts.systems.abilities import AbilitySystem
from sim.rts.systems.construction import ConstructionSystem
from sim.rts.systems.creep import CreepSystem
from sim.rts.systems.jobs import JobQueues
from sim.rts.systems.larvae import LarvaSystem
from sim.rts.systems.production import ProductionSystem


class GameSystems:
    """Holds the systems, and handles what concerns them all: timers and deaths.

    Each system refers only to those made before it. With no cycle, a finished game is freed at once.
    """

    def __init__(self, state: GameState) -> None:
        self._state = state
        self.jobs, self.larvae, creep = JobQueues(state), LarvaSystem(state), CreepSystem(state)
        self.construction = ConstructionSystem(state, self.jobs, self.larvae, creep)
        self.production = ProductionSystem(state, self.jobs, self.larvae, self.construction)
        self.abilities = AbilitySystem(state)
        self.timer_handlers: dict[TimerKind, Callable[..., None]] = {
            TimerKind.FINISH_BUILDING: self.construction.finish,
            TimerKind.START_JOB: self.production.start_job,
            TimerKind.FINISH_JOB: self.production.finish_job,
            TimerKind.SPAWN_LARVA: self.larvae.spawn,
            TimerKind.SPREAD_CREEP: creep.spread,
            TimerKind.RECEDE_CREEP: creep.recede,
            TimerKind.CAST: self.abilities.land,
            TimerKind.EXPIRE: self.abilities.expire,
        }
        """Each takes a timer's arguments, and then its frame."""

    def destroy(self, slot: int) -> None:
        """Kills a unit or a building, with all that follows: scores, refunds, cargo, add-ons and so on."""
        if self._state.units.owner[slot] == NEUTRAL:
            self._state.remove(slot)
        else:
            self._record_death(slot)
            self._remove(slot)

    def act_on_arrivals(self) -> None:
        """Has the units that have reached their goals unload, lay a mine or land."""
        state, units = self._state, self._state.units
        for slot, order in list(state.arrivals.items()):
            if units.order[slot] == order:
                continue
            del state.arrivals[slot]
            if units.status[slot] & DISABLED:
                continue
            if order == LAND:
                self.construction.land(slot)
            elif order == LAY:
                cargo.lay_mine(state, slot, units.goal_of(slot))
            else:
                cargo.unload_next(state, slot)

    def cancel_building(self, slot: int) -> None:
        """Takes away an unfinished building, and refunds part of its price. A drone comes back out of it."""
        state, units = self._state, self._state.units
        kind, owner, place = units.kind_of(slot), state.owner_of(slot), units.position_of(slot)
        costs.pay(state, owner, kind, -state.rules.economy.building_refund_percent)
        if units.seen_by[slot] >> 1 - owner.number & 1:
            state.players[1 - owner.number].memory.seen_to_die.append(units.id[slot])
        self._remove(slot)
        if kind.how == "morph" and kind.made_by:
            state.add_unit(kind.made_by, owner.number, place)

    def _remove(self, slot: int) -> None:
        state, units = self._state, self._state.units
        self.production.cancel_all(slot)
        self.larvae.release(slot)
        self.construction.deactivate(slot)
        (doomed, sheltered), addon = cargo.release(state, slot), self.construction.addon_of(slot)
        geyser = (units.top_left_of(slot), units.amount[slot]) if units.kind_of(slot).refinery else None
        for inside in doomed:
            units.struck_by[inside] = units.struck_by[slot]
            self.destroy(inside)
        state.remove(slot)
        if geyser:
            state.add_fixed("vespene_geyser", NEUTRAL, geyser[0], amount=geyser[1])
        for inside in sheltered:
            state.set_order(inside)
        if addon is not None:
            self.destroy(addon)

    def _record_death(self, slot: int) -> None:
        state, units = self._state, self._state.units
        kind, owner = units.kind_of(slot), state.owner_of(slot)
        enemy = state.players[1 - owner.number]
        by_enemy = units.struck_by[slot] == enemy.number
        if by_enemy:
            enemy.score.destroy += kind.destroy_score
        if kind.role not in ("interim", "munition") or slot in state.making:  # an egg is a loss, not a larva
            name = state.making[slot] if kind.role == "interim" else units.name_of(slot)
            state.log.append(GameEvent(state.frame, owner.number, "lost", name, units.position_of(slot)))
            owner.score.lost += 1
            enemy.score.killed += by_enemy
        if by_enemy and kind.role == "worker":
            owner.note_worker_killed(units.position_of(slot))
        if units.seen_by[slot] >> enemy.number & 1:
            enemy.memory.seen_to_die.append(units.id[slot])
