"""Orders to load and unload bunkers and transports, and to lay mines."""

from sim.rts.geometry import Point, Position
from sim.rts.kernel import layout
from sim.rts.orders.base import BaseOrders, UnitGroup, UnitRef, id_of
from sim.rts.systems import cargo
from sim.rts.unit import Units


class CargoOrders(BaseOrders):
    """The orders and questions about cargo. `units` is a `Unit`, an id, or several of either."""

    def capacity(self, kind: str) -> int:
        """The places in a kind of bunker or transport. An overlord has none without its upgrade."""
        return cargo.capacity(self._own_state, self._state.rules.units[kind])

    def room_in(self, holder: UnitRef) -> int:
        """The free places in one of the player's bunkers or transports, and 0 for anything else."""
        slot = self._slot_if_own(holder)
        return 0 if slot is None else cargo.room_in(self._state, slot)

    def passengers(self, holder: UnitRef) -> Units:
        """The units in one of the player's bunkers or transports."""
        slot = self._slot_if_own(holder)
        return self._state.views.own([] if slot is None else cargo.passengers(self._state, slot))

    def most_ammo(self, unit: UnitRef) -> int:
        """How many scarabs, interceptors or mines one of the player's units can have."""
        slot = self._slot_if_own(unit)
        return 0 if slot is None else cargo.most_ammo(self._state, slot)

    def destination(self, unit: UnitRef) -> Position | None:
        """Where one of the player's units was last sent, even while in a transport. None if it never was."""
        slot = self._slot_if_own(unit)
        goal = (0, 0) if slot is None else self._state.units.goal_of(slot)
        return Position(*goal) if any(goal) else None

    def enter(self, units: UnitGroup, bunker: UnitRef) -> bool:
        """Sends units into a bunker, or a transport, which comes to meet them. Returns whether accepted.

        Those who find it full stay outside. Any order brings a unit out of a bunker, but orders pass by
        one in a transport.
        """
        state, table = self._state, self._state.units
        slots, holder = self._own_slots(units), self._own_slot(bunker)
        if not slots or holder is None:
            return False
        kind, name = table.kind_of(holder), table.name_of(holder)
        if not ((kind.holds or kind.carries) and table.complete[holder]):
            return self._refuse(f"the {name} is not a finished bunker or a transport")
        if not cargo.capacity(self._own_state, kind):
            return self._refuse(f"needs {kind.carries_requires}")
        places = [cargo.places_for(kind, table.kind_of(slot)) or 0 for slot in slots]
        if not all(places):
            who = "infantry" if kind.holds else "ground units that can move"
            return self._refuse(f"only {who} enter a {'bunker' if kind.holds else 'transport'}")
        if min(places) > cargo.room_in(state, holder):
            return self._refuse(f"the {name} is full")
        for slot in slots:
            if table.shelter[slot] != table.id[holder]:
                state.set_order(slot, layout.ENTER, table.id[holder])
        if not kind.holds:
            state.set_order(holder)
        return True

    def unload(self, holders: UnitGroup, at: Point | None = None) -> bool:
        """Empties bunkers, or has transports put their passengers down. Returns whether it was accepted.

        A transport goes to the ground nearest to `at`, or to itself, and there unloads one at a time.
        """
        state, table = self._state, self._state.units
        slots = self._own_slots(holders)
        if not slots or (at is not None and (at := self._on_map(at)) is None):
            return False
        loaded = {slot: inside for slot in slots if (inside := cargo.passengers(state, slot))}
        if not loaded:
            return self._refuse("there is nobody to unload")
        for slot, inside in loaded.items():
            if table.kind_of(slot).holds:
                for one in inside:
                    state.set_order(one)
            else:
                state.send_to_act(slot, layout.UNLOAD, self._ground_at(at, slot))
        return True

    def lay_mine(self, units: UnitGroup, at: Point | None = None) -> bool:
        """Has vultures each go and lay a mine. Returns whether the order was accepted.

        With no point they lay it where they are, and go on with their orders.
        """
        state, table = self._state, self._state.units
        slots = self._own_slots(units)
        if not slots or (at is not None and (at := self._on_map(at)) is None):
            return False
        for slot in slots:
            kind = table.kind_of(slot)
            mine = state.rules.units.get(kind.munition or "")
            if mine is None or mine.made_by or not kind.speed:
                return self._refuse(f"the {table.name_of(slot)} cannot lay mines")
            if missing := [one for one in mine.requires if not self._own_state.counters.finished[one]]:
                return self._refuse(f"needs {missing[0]}")
            if not table.ammo[slot]:
                return self._refuse(f"the {table.name_of(slot)} has no mines left")
            if at is None and table.rooted[slot] > 0:
                return self._refuse(f"the {table.name_of(slot)} is busy")
        for slot in slots:
            if at is None:
                cargo.lay_mine(state, slot, table.position_of(slot))
            else:
                state.send_to_act(slot, layout.LAY, self._ground_at(at, slot))
        return True

    def _ground_at(self, at: Point | None, slot: int) -> Point:
        return self._state.tiles.nearest_open(at or self._state.units.position_of(slot), walls_only=True)

    def _slot_if_own(self, unit: UnitRef) -> int | None:
        slot = self._state.units.slot_of(id_of(unit))
        return slot if slot is not None and self._state.units.owner[slot] == self._own_state.number else None
