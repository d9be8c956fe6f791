"""Orders to move, to fight and to use abilities."""

from math import isqrt

from sim.config import suggest
from sim.rts.geometry import Point
from sim.rts.kernel import layout
from sim.rts.kernel.layout import NOBODY
from sim.rts.orders.base import BaseOrders, UnitGroup, UnitRef


class MilitaryOrders(BaseOrders):
    """The orders to move and to fight. `units` is a `Unit`, an id, or several of either."""

    def move(self, units: UnitGroup, to: Point) -> bool:
        """Sends units to a point in pixels, ignoring enemies. Returns whether the order was accepted."""
        return self._send(units, to, layout.MOVE, 0)

    def attack_move(self, units: UnitGroup, to: Point, *, skirmish: bool = False, raid: bool = False) -> bool:
        """Sends units to a point, fighting on the way. Returns whether the order was accepted.

        Units that `skirmish` focus their fire, and manoeuvre between shots. On a `raid` they prefer workers,
        and pass buildings by.
        """
        return self._send(units, to, layout.ATTACK_MOVE, layout.SKIRMISH * skirmish | layout.RAID * raid)

    def hold_position(self, units: UnitGroup, at: Point, *, skirmish: bool = False) -> bool:
        """Sends units to a point as `move` does, to guard it. Returns whether the order was accepted.

        Once there, they go at most two tiles from it to get an enemy in range, and come back afterwards.
        """
        return self._send(units, at, layout.MOVE, layout.HOLD | layout.SKIRMISH * skirmish)

    def attack(self, units: UnitGroup, target: UnitRef) -> bool:
        """Has units fight an enemy or an obstacle while it is in sight. Returns whether it was accepted."""
        table = self._state.units
        slots, victim = self._own_slots(units), self._visible_slot(target)
        if not slots:
            return False
        if victim is None or not (
            table.owner[victim] == 1 - self._own_state.number or table.kind_of(victim).role == "obstacle"
        ):
            return self._refuse("the target is not an enemy in sight")
        if table.status[victim] & layout.INVULNERABLE:
            return self._refuse(f"the {table.name_of(victim)} cannot be hurt now")
        return self._order_attack(slots, victim)

    def demolish(self, units: UnitGroup, building: UnitRef) -> bool:
        """Has units attack one of the player's own buildings. Returns whether the order was accepted."""
        slots, victim = self._own_slots(units), self._own_slot(building)
        if not slots or victim is None:
            return False
        if self._state.units.kind_of(victim).role != "building" or victim in slots:
            return self._refuse("only a building can be demolished, and not by itself")
        return self._order_attack(slots, victim)

    def _order_attack(self, slots: list[int], victim: int) -> bool:
        state, table = self._state, self._state.units
        for slot in slots:
            kind = table.kind_of(slot)
            weapon = kind.air_weapon if table.kind_of(victim).flies else kind.ground_weapon
            if not weapon or not table.complete[slot] or table.unpowered[slot]:
                return self._refuse(f"the {table.name_of(slot)} cannot hit the {table.name_of(victim)}")
        for slot in slots:
            state.set_order(slot, layout.ATTACK, table.id[victim])
        return True

    def stop(self, units: UnitGroup) -> bool:
        """Cancels units' orders, and returns whether it was accepted. Idle soldiers still fight."""
        slots = self._own_slots(units)
        for slot in slots:
            self._state.set_order(slot)
        return bool(slots)

    def use(
        self, units: UnitGroup, ability: str, at: Point | None = None, target: UnitRef | None = None
    ) -> bool:
        """Uses an ability: on its users, `at` a point or on a `target`. Returns whether it was accepted.

        The point or the target must be in range already.
        """
        slots, known = self._own_slots(units), self._state.rules.abilities
        if not slots:
            return False
        if ability not in known:
            return self._refuse(f"there is no ability called '{ability}'{suggest(str(ability), known)}")
        aim, victim = known[ability].aim, None
        if aim in ("passive", "work"):
            return self._refuse(f"{ability} is not used by this order")
        if (at is None) == (aim in ("place", "anywhere")):
            return self._refuse(f"{ability} {'needs a' if at is None else 'takes no'} place")
        if (target is None) == (aim == "unit"):
            return self._refuse(f"{ability} {'needs a' if target is None else 'takes no'} target")
        if target is not None:
            if (victim := self._visible_slot(target)) is None:
                return self._refuse("the target is not in sight")
            at = self._state.units.position_of(victim)
        if at is not None and (at := self._on_map(at)) is None:
            return False
        for slot in slots:
            if problem := self._systems.abilities.refusal(slot, ability, at, victim):
                return self._refuse(problem)
        self._systems.abilities.use(slots, ability, at, victim)
        return True

    def _send(self, units: UnitGroup, to: Point, order: int, style: int) -> bool:
        state, table = self._state, self._state.units
        slots = self._own_slots(units, riders=True)
        if not slots or (place := self._on_map(to)) is None:
            return False
        kinds = [table.kinds[table.kind[slot]] for slot in slots]
        if not all(kind.speed for kind in kinds):
            return self._refuse("buildings, larvae, eggs and deployed units cannot move")
        on_foot = state.tiles.nearest_open(place, walls_only=True)
        # A crowd cannot stand on one spot: each has arrived once inside a circle that grows with it.
        slack = isqrt(sum([kind.box_px[0] * kind.box_px[1] for kind in kinds[1:] if not kind.flies]) // 5)
        orders, targets = table.order, table.target
        for slot, kind in zip(slots, kinds, strict=True):
            fighting = order == layout.ATTACK_MOVE and orders[slot] in (order, layout.IDLE)
            goal = place if kind.flies else on_foot
            state.set_order(slot, order, targets[slot] if fighting else NOBODY, style, goal, slack)
        return True
