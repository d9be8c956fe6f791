"""Orders to gather, build, repair, train and research."""

from itertools import combinations
from math import dist

from sim.rts.geometry import TILE_PX, Tile, centre_of
from sim.rts.kernel import layout
from sim.rts.kernel.layout import HP, NOBODY
from sim.rts.orders.base import Group, Orders, Who, id_of
from sim.rts.rules.model import Kind
from sim.rts.rules.naming import unknown_name_message
from sim.rts.state.player_state import PendingBuild
from sim.rts.systems import costs, placement

_BUILDING_SLACK_PX = 12
_MERGING_PX = 4 * TILE_PX


class WorkingOrders(Orders):
    def gather(self, workers: Group, source: Who) -> bool:
        """Mine a patch in sight, or one of the player's finished refineries, until told otherwise."""
        state, unit = self._state, self._state.unit
        slots, found = self._own(workers), self._in_sight(source)
        if not slots:
            return False
        if any(state.kind_of(slot).role != "worker" for slot in slots):
            return self._refuse("only workers gather")
        if found is None:
            return self._refuse("there is no such resource in sight")
        refinery = state.kind_of(found).refinery and unit.owner[found] == self._side.number
        if not (unit.complete[found] if refinery else state.kind_of(found).role == "minerals"):
            return self._refuse("only minerals and the player's own finished refineries can be gathered")
        for slot in slots:
            if unit.order[slot] != layout.GATHER or unit.target[slot] != unit.id[found]:
                state.set_order(slot, layout.GATHER, unit.id[found])
                unit.phase[slot] = layout.RETURNING if unit.cargo[slot] else layout.GOING
                unit.ready_at[slot], unit.depot[slot] = 0, NOBODY
        return True

    def build(self, worker: Who, kind: str, tile: Tile) -> bool:
        """Send a worker to start a building with its top left on `tile`. It is paid for on arrival."""
        state, side = self._state, self._side
        slots, building = self._own(worker), state.rules.units.get(kind)
        if not slots:
            return False
        name, is_worker = state.name_of(slots[0]), state.kind_of(slots[0]).role == "worker"
        if building is None:
            return self._refuse(unknown_name_message("kind", kind, state.rules))
        if building.role != "building" or building.made_by != name or not is_worker:
            return self._refuse(f"the {name} cannot build '{kind}'")
        if self._on_map((tile[0] * TILE_PX, tile[1] * TILE_PX)) is None:
            return self._refuse("the site is off the map")
        tile = int(tile[0]), int(tile[1])
        if problem := costs.shortfall(state, side, kind) or placement.known_problem(
            state, side, building, tile
        ):
            return self._refuse(problem)
        reach = state.rules.economy.warp_reach_px if building.how == "warp" else _BUILDING_SLACK_PX
        state.set_order(slots[0], layout.BUILD, goal=centre_of(tile, building.tiles), slack_px=reach)
        side.errands[slots[0]] = PendingBuild(kind, tile)
        side.reckon()
        return True

    def repair(self, workers: Group, target: Who) -> bool:
        """Mend a machine or a building, for a part of its price, or go on with an unfinished one."""
        state, unit = self._state, self._state.unit
        slots, found = self._own(workers), self._own_one(target)
        if not slots or found is None:
            return False
        if found in slots or any("repair" not in state.kind_of(slot).abilities for slot in slots):
            return self._refuse("only an SCV repairs, and not itself")
        kind = state.kind_of(found)
        damaged = unit.complete[found] and kind.repairable and unit.hp[found] < kind.hp * HP
        if not (damaged or unit.work_left[found] > 0):
            return self._refuse(f"the {state.name_of(found)} cannot be repaired, or has no need of it")
        for slot in slots:
            state.set_order(slot, layout.REPAIR, unit.id[found])
        return True

    def train(self, kind: str, maker: Who | None = None) -> bool:
        """Make a unit or an add-on, or morph a unit or a building. By default the best maker is used."""
        state, side = self._state, self._side
        thing = state.rules.units.get(kind)
        if thing is None:
            return self._refuse(unknown_name_message("kind", kind, state.rules))
        if (
            thing.made_by is None
            or thing.mode_of
            or (thing.role == "building" and state.rules.units[thing.made_by].role == "worker")
        ):
            return self._refuse(f"'{kind}' is not something that can be trained")
        if problem := costs.shortfall(state, side, kind):
            return self._refuse(problem)
        if thing.how == "merge":
            return self._merge(kind, thing.made_by, maker)
        kinds = state.substitutes[thing.made_by] if thing.how == "train" else [thing.made_by]
        most = state.rules.economy.queue if thing.how == "train" else 1
        makers = [slot for slot in self._makers(kinds, maker, most) if self._suits(slot, kind, thing)]
        if not makers:
            return self._refuse(
                f"needs a free {thing.made_by}" + (" with room" if thing.how == "addon" else "")
            )
        # A full hatchery has stopped making larvae, so its own are taken first.
        production = self._production
        best = min(makers, key=lambda slot: (production.queued(slot), -production.broods.size_with(slot)))
        if thing.how == "addon":
            site = production.construction.addon_site(best, kind)
            production.construction.attach(best, production.construction.begin(side, kind, site))
        else:
            production.order(side, best, kind)
        return True

    def research(self, upgrade: str, building: Who | None = None) -> bool:
        """Start an upgrade or its next level, by default at any building that can and is free."""
        state = self._state
        thing = state.rules.upgrades.get(upgrade)
        if thing is None:
            return self._refuse(unknown_name_message("upgrade", upgrade, state.rules))
        if problem := costs.shortfall(state, self._side, upgrade):
            return self._refuse(problem)
        makers = self._makers(state.substitutes[thing.researched_at], building, 1)
        if not makers:
            return self._refuse(f"needs a free {thing.researched_at}")
        self._production.order(self._side, makers[0], upgrade)
        return True

    def _makers(self, kinds: list[str], chosen: Who | None, most_queued: int) -> list[int]:
        state, unit, makers = self._state, self._state.unit, []
        for kind in kinds:
            for slot in self._side.slots[kind]:
                queued = self._production.queued(slot)
                if queued and not (queued < most_queued and self._is_training(slot)):
                    continue
                if (
                    unit.complete[slot]
                    and not (unit.unpowered[slot] or state.kinds[unit.kind[slot]].mode_of)
                    and (chosen is None or unit.id[slot] == id_of(chosen))
                    and not self._is_adding_on(slot)
                ):
                    makers.append(slot)
        return makers

    def _is_training(self, slot: int) -> bool:
        kind = self._state.rules.units.get(self._state.making.get(slot, ""))
        return kind is not None and kind.how == "train"

    def _is_adding_on(self, slot: int) -> bool:
        addon = self._production.construction.addon_of(slot)
        return addon is not None and not self._state.unit.complete[addon]

    def _suits(self, maker: int, name: str, kind: Kind) -> bool:
        """An add-on needs room.

        An add-on of the maker's own sort that a unit requires must be on that maker.
        """
        state, construction = self._state, self._production.construction
        addon = construction.addon_of(maker)
        if kind.how == "addon":
            site = construction.addon_site(maker, name)
            known = not placement.known_problem(state, self._side, kind, site)
            return addon is None and known and placement.is_free(state, self._side, kind, site)
        for needed in kind.requires:
            other = state.rules.units.get(needed)
            if other and other.how == "addon" and other.made_by == kind.made_by:
                return addon is not None and state.name_of(addon) == needed
        return True

    def _merge(self, kind: str, made_by: str, chosen: Who | None) -> bool:
        """Of the pairs who are close together, the one with the least energy."""
        state = self._state
        pairs = [
            pair
            for pair in combinations(self._side.slots[made_by], 2)
            if dist(*map(state.position_of, pair)) <= _MERGING_PX
            and (chosen is None or id_of(chosen) in [state.unit.id[slot] for slot in pair])
        ]
        if not pairs:
            return self._refuse(f"needs two of the {made_by} side by side")
        first, second = min(pairs, key=lambda pair: sum(state.unit.energy[slot] for slot in pair))
        state.remove(second)
        self._production.order(self._side, first, kind)
        return True
