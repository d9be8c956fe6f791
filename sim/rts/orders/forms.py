"""Orders that change a unit's form: to siege, burrow, lift off and land."""

from sim.rts.geometry import NOT_A_TILE, TILE_PX, Position, Tile, centre_of
from sim.rts.kernel import layout
from sim.rts.orders.base import BaseOrders, UnitGroup, UnitRef
from sim.rts.systems import placement


class FormOrders(BaseOrders):
    """The orders to change form. `units` is a `Unit`, an id, or several of either."""

    def deploy(self, units: UnitGroup) -> bool:
        """Sieges tanks, or burrows units that can, which takes a moment. Returns whether it was accepted."""
        return self._change_mode(units, deploying=True)

    def undeploy(self, units: UnitGroup) -> bool:
        """Makes deployed units mobile again. Returns whether the order was accepted."""
        return self._change_mode(units, deploying=False)

    def lift(self, buildings: UnitGroup) -> bool:
        """Lifts idle Terran buildings off, leaving their add-ons behind. Returns whether it was accepted."""
        table, construction = self._state.units, self._systems.construction
        slots = self._own_slots(buildings)
        for slot in slots:
            kind, name = table.kind_of(slot), table.name_of(slot)
            if kind.flies or kind.role != "building" or table.other_form(slot) is None:
                return self._refuse(f"the {name} cannot lift off")
            if not table.complete[slot] or slot in self._state.making or construction.is_adding_on(slot):
                return self._refuse(f"the {name} is busy")
        for slot in slots:
            construction.lift(slot)
        return bool(slots)

    def land(self, building: UnitRef, tile: Tile) -> bool:
        """Has a lifted building land with its top left on `tile`. Returns whether it was accepted.

        The order lapses if the site is not free when it gets there.
        """
        state, slot = self._state, self._own_slot(building)
        if slot is None:
            return False
        if not state.units.kind_of(slot).lifted:
            return self._refuse(f"the {state.units.name_of(slot)} has not lifted off")
        if type(tile) is Position:
            return self._refuse(NOT_A_TILE.format(tile))
        if self._on_map((tile[0] * TILE_PX, tile[1] * TILE_PX)) is None:
            return self._refuse("the site is off the map")
        tile, kind = (int(tile[0]), int(tile[1])), state.rules.units[state.units.name_of(slot)]
        if problem := placement.known_problem(state, self._own_state, kind, tile):
            return self._refuse(problem)
        state.send_to_act(slot, layout.LAND, centre_of(tile, kind.tiles))
        state.units.ready_at[slot] = 0
        return True

    def _change_mode(self, units: UnitGroup, *, deploying: bool) -> bool:
        state, table = self._state, self._state.units
        changes = []
        for slot in self._own_slots(units):
            kind, form = table.kind_of(slot), table.other_form(slot)
            if form is None or kind.role == "building" or deploying == bool(kind.mode_of):
                return self._refuse(f"the {table.name_of(slot)} cannot {'' if deploying else 'un'}deploy")
            if table.status[slot] & layout.DISABLED:
                return self._refuse(f"the {table.name_of(slot)} is disabled")
            terms = kind if kind.deploys_as or kind.mode_of else state.rules.units[form]
            if (needed := terms.deploy_requires) and not self._own_state.counters.finished[needed]:
                return self._refuse(f"needs {needed}")
            changes.append((slot, form, terms.deploy_frames))
        for slot, form, frames in changes:
            state.set_order(slot)
            state.change_kind(slot, form)
            table.windup[slot], table.rooted[slot] = 0, frames
            table.cooldown[slot] = max(table.cooldown[slot], frames)
        return bool(changes)
