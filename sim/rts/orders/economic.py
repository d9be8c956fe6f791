"""Orders to gather, build, repair, train, research and cancel."""

from itertools import combinations
from math import dist, inf

from sim.rts.geometry import NOT_A_TILE, TILE_PX, Position, Tile, centre_of
from sim.rts.kernel import layout
from sim.rts.kernel.layout import HP, NOBODY
from sim.rts.orders.base import BaseOrders, UnitGroup, UnitRef, id_of
from sim.rts.rules.model import Kind
from sim.rts.rules.naming import unknown_name_message
from sim.rts.state.player_state import PendingBuild
from sim.rts.systems import cargo, costs, placement
from sim.rts.systems.jobs import ProductionJob

_BUILDING_SLACK_PX = 12
_MERGING_PX = 4 * TILE_PX


class EconomicOrders(BaseOrders):
    """The orders to gather and to make things. A unit is given as a `Unit` or an id."""

    def gather(self, workers: UnitGroup, source: UnitRef) -> bool:
        """Has workers mine a patch in sight, or a finished refinery. Returns whether it was accepted."""
        state, table = self._state, self._state.units
        slots, found = self._own_slots(workers), self._visible_slot(source)
        if not slots:
            return False
        if any(table.kind_of(slot).role != "worker" for slot in slots):
            return self._refuse("only workers gather")
        if any(table.kind_of(slot).mode_of for slot in slots):
            return self._refuse("a burrowed worker must come up first")
        if found is None:
            return self._refuse("there is no such resource in sight")
        refinery = table.kind_of(found).refinery and table.owner[found] == self._own_state.number
        if not (table.complete[found] if refinery else table.kind_of(found).role == "minerals"):
            return self._refuse("only minerals and the player's own finished refineries can be gathered")
        for slot in slots:
            if table.order[slot] != layout.GATHER or table.target[slot] != table.id[found]:
                state.set_order(slot, layout.GATHER, table.id[found])
                table.phase[slot] = layout.RETURNING if table.cargo[slot] else layout.GOING
                table.ready_at[slot], table.depot[slot] = 0, NOBODY
        return True

    def build(self, worker: UnitRef, kind: str, tile: Tile) -> bool:
        """Sends a worker to start a building, and returns whether the order was accepted.

        `tile` is the building's top left. It is paid for when the worker arrives.
        """
        state, player = self._state, self._own_state
        slots, building = self._own_slots(worker), state.rules.units.get(kind)
        if not slots:
            return False
        name, is_worker = state.units.name_of(slots[0]), state.units.kind_of(slots[0]).role == "worker"
        if building is None:
            return self._refuse(unknown_name_message("kind", kind, state.rules))
        if building.role != "building" or building.lifted or building.made_by != name or not is_worker:
            return self._refuse(f"the {name} cannot build '{kind}'")
        if state.units.kind_of(slots[0]).mode_of:
            return self._refuse("a burrowed worker must come up first")
        if type(tile) is Position:
            return self._refuse(NOT_A_TILE.format(tile))
        if self._on_map((tile[0] * TILE_PX, tile[1] * TILE_PX)) is None:
            return self._refuse("the site is off the map")
        tile = int(tile[0]), int(tile[1])
        if problem := costs.shortfall(state, player, kind) or placement.known_problem(
            state, player, building, tile
        ):
            return self._refuse(problem)
        reach = state.rules.economy.warp_reach_px if building.how == "warp" else _BUILDING_SLACK_PX
        state.set_order(slots[0], layout.BUILD, goal=centre_of(tile, building.tiles), slack_px=reach)
        player.add_pending_build(slots[0], PendingBuild(kind, tile))
        return True

    def repair(self, workers: UnitGroup, target: UnitRef) -> bool:
        """Has SCVs repair a machine or a building, or finish one. Returns whether it was accepted."""
        state, table = self._state, self._state.units
        slots, found = self._own_slots(workers), self._own_slot(target)
        if not slots or found is None:
            return False
        if found in slots or any("repair" not in table.kind_of(slot).abilities for slot in slots):
            return self._refuse("only an SCV repairs, and not itself")
        kind = table.kind_of(found)
        damaged = table.complete[found] and kind.repairable and table.hp[found] < kind.hp * HP
        if not (damaged or table.work_left[found] > 0):
            return self._refuse(f"the {table.name_of(found)} cannot be repaired, or has no need of it")
        for slot in slots:
            state.set_order(slot, layout.REPAIR, table.id[found])
        return True

    def train(self, kind: str, maker: UnitRef | None = None) -> bool:
        """Makes a unit, an add-on or a morph, at `maker` or the best one. Returns whether it was accepted."""
        state, player = self._state, self._own_state
        thing = state.rules.units.get(kind)
        if thing is None:
            return self._refuse(unknown_name_message("kind", kind, state.rules))
        if (
            thing.made_by is None
            or thing.mode_of
            or (thing.role == "building" and state.rules.units[thing.made_by].role == "worker")
        ):
            return self._refuse(f"'{kind}' is not something that can be trained")
        if problem := costs.shortfall(state, player, kind):
            return self._refuse(problem)
        if thing.how == "merge":
            return self._merge(kind, thing.made_by, maker)
        kinds = state.substitutes[thing.made_by] if thing.how == "train" else [thing.made_by]
        if thing.role == "munition":  # any kind that has it makes its own
            kinds = [name for name, one in state.rules.units.items() if one.munition == kind]
        max_queued = state.rules.economy.queue if thing.how == "train" else 1
        makers = [
            slot for slot in self._free_makers(kinds, maker, max_queued) if self._can_make(slot, kind, thing)
        ]
        if not makers:
            cramped = thing.how == "addon" or thing.role == "munition"
            return self._refuse(f"needs a free {thing.made_by}" + (" with room" if cramped else ""))
        # A full hatchery has stopped making larvae, so its own are taken first.
        systems, queues = self._systems, self._systems.jobs.by_maker
        best = min(makers, key=lambda slot: (len(queues.get(slot, ())), -systems.larvae.count_with(slot)))
        if thing.how == "addon":
            site = systems.construction.addon_site(best, kind)
            systems.construction.attach_addon(best, systems.construction.start(player, kind, site))
        else:
            systems.production.enqueue(player, best, kind)
        return True

    def research(self, upgrade: str, building: UnitRef | None = None) -> bool:
        """Starts an upgrade's next level, at `building` or any free one. Returns whether it was accepted."""
        state = self._state
        thing = state.rules.upgrades.get(upgrade)
        if thing is None:
            return self._refuse(unknown_name_message("upgrade", upgrade, state.rules))
        if problem := costs.shortfall(state, self._own_state, upgrade):
            return self._refuse(problem)
        makers = self._free_makers(state.substitutes[thing.researched_at], building, 1)
        if not makers:
            return self._refuse(f"needs a free {thing.researched_at}")
        self._systems.production.enqueue(self._own_state, makers[0], upgrade)
        return True

    def cancel(self, what: str | UnitRef) -> bool:
        """Cancels an order, and returns whether there was one to cancel.

        `what` is the name of a kind or an upgrade, for the latest order of it; or an
        unfinished building; or a maker, for the last thing in its queue. A building gives back three quarters
        of its price, and its drone. Anything else gives back all, but an egg's larva is lost.
        """
        state, player, queues = self._state, self._own_state, self._systems.jobs.by_maker
        if isinstance(what, str):
            return self._cancel_named(what)
        slot = self._own_slot(what)
        if slot is None:
            return False
        if slot in queues:
            return self._cancel_job(slot, queues[slot][-1])
        if slot in player.pending_builds:
            state.set_order(slot)
        elif not state.units.complete[slot]:
            self._systems.cancel_building(slot)
        else:
            return self._refuse(f"the {state.units.name_of(slot)} has nothing to cancel")
        return True

    def _cancel_named(self, name: str) -> bool:
        state, units, player = self._state, self._state.units, self._own_state
        if name not in state.rules.units and name not in state.rules.upgrades:
            return self._refuse(unknown_name_message("kind or upgrade", name, state.rules))
        walking = [worker for worker, build in player.pending_builds.items() if build.kind == name]
        if walking:
            state.set_order(walking[-1])
            return True
        jobs = [
            (job.due or inf, job.number, maker, job)
            for maker, queue in self._systems.jobs.by_maker.items()
            for job in queue
            if job.name == name and units.owner[maker] == player.number
        ]
        if jobs:
            return self._cancel_job(*max(jobs)[2:])
        unfinished = [slot for slot in player.slots.get(name, ()) if not units.complete[slot]]
        if not unfinished:
            return self._refuse(f"no {name} is under way")
        self._systems.cancel_building(unfinished[-1])
        return True

    def _cancel_job(self, maker: int, job: ProductionJob) -> bool:
        if isinstance(job.price, Kind) and job.price.how == "merge":
            return self._refuse("a merge cannot be cancelled")
        self._systems.production.cancel(maker, job)
        return True

    def _free_makers(self, kinds: list[str], chosen: UnitRef | None, max_queued: int) -> list[int]:
        table, queues, makers = self._state.units, self._systems.jobs.by_maker, []
        for kind in kinds:
            for slot in self._own_state.slots[kind]:
                queued = len(queues.get(slot, ()))
                if queued and not (queued < max_queued and self._is_training(slot)):
                    continue
                if (
                    table.complete[slot]
                    and not (table.unpowered[slot] or table.kinds[table.kind[slot]].mode_of)
                    and (chosen is None or table.id[slot] == id_of(chosen))
                    and not (table.order[slot] == layout.RIDE or table.status[slot] & layout.DISABLED)
                    and not self._systems.construction.is_adding_on(slot)
                ):
                    makers.append(slot)
        return makers

    def _is_training(self, slot: int) -> bool:
        kind = self._state.rules.units.get(self._state.making.get(slot, ""))
        return kind is not None and kind.how == "train"

    def _can_make(self, maker: int, name: str, kind: Kind) -> bool:
        """Whether a maker has room for an add-on or a munition, or has the add-on that a unit needs."""
        state, construction = self._state, self._systems.construction
        if kind.role == "munition":
            ordered = state.units.ammo[maker] + len(self._systems.jobs.by_maker.get(maker, ()))
            return ordered < cargo.most_ammo(state, maker)
        addon = construction.addon_of(maker)
        if kind.how == "addon":
            site = construction.addon_site(maker, name)
            known = not placement.known_problem(state, self._own_state, kind, site)
            return addon is None and known and placement.is_free(state, self._own_state, kind, site)
        for needed in kind.requires:
            other = state.rules.units.get(needed)
            if other and other.how == "addon" and other.made_by == kind.made_by:
                return addon is not None and state.units.name_of(addon) == needed
        return True

    def _merge(self, kind: str, made_by: str, chosen: UnitRef | None) -> bool:
        """Merges the pair with the least energy, of those that are close together."""
        state = self._state
        pairs = [
            pair
            for pair in combinations(self._own_state.slots[made_by], 2)
            if dist(*map(state.units.position_of, pair)) <= _MERGING_PX
            and not any(
                state.units.inside[slot] or state.units.status[slot] & layout.DISABLED for slot in pair
            )
            and (chosen is None or id_of(chosen) in [state.units.id[slot] for slot in pair])
        ]
        if not pairs:
            return self._refuse(f"needs two of the {made_by} side by side")
        first, second = min(pairs, key=lambda pair: sum(state.units.energy[slot] for slot in pair))
        state.remove(second)
        self._systems.production.enqueue(self._own_state, first, kind)
        return True
