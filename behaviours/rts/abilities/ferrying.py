"""The automatic ferrying of slow units, as of a reaver in a shuttle."""

from math import dist

from behaviours.rts.abilities.loans import Loans
from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point
from sim.rts.rules.model import Kind
from sim.rts.unit import Unit, Units

_SLOW = 2.0  # pixels each frame: half the pace of an army
_WORTH_A_RIDE_PX = 12 * TILE_PX
_THERE_PX = 4 * TILE_PX
_CONTACT_PX = 9 * TILE_PX  # passengers are put down this near to an enemy
_CLEAR_PX = 12 * TILE_PX  # and are picked up no nearer than this


class Ferrying(RtsBehaviour):
    """Has spare transports carry slow units to where they were sent, and put them down at the first enemy.

    It borrows a transport only for the journey. The passengers stay their squad's, whose orders say where
    to. Any loaded transport that is on an attack-move also unloads at the first enemy.
    """

    update_steps = 4

    def start(self) -> None:
        kinds = {name: kind for name, kind in self.player.rules.units.items() if not kind.mode_of}
        self._slow = [name for name, kind in kinds.items() if kind.places and kind.speed < _SLOW]
        self._ferries = [name for name, kind in kinds.items() if kind.carries and kind.speed > 2 * _SLOW]
        self._escorts = [name for name, kind in kinds.items() if _keeps_pace(kind)]
        self._transports = [name for name, kind in kinds.items() if kind.carries]

    def update(self) -> None:
        player = self.player
        transports = [name for name in self._transports if player.finished(name) and player.capacity(name)]
        if not transports:
            return
        loans, kinds = self.peer(Loans), player.rules.units
        visible = [one for one in self.peer(OpponentModel).visible if kinds[one.kind].role != "munition"]
        enemies = [one for one in visible if not (kinds[one.kind].flies or one.lifted)]
        for transport in within(player.units(*transports), enemies, _CONTACT_PX) if enemies else ():
            attacking = transport.order == "attack_move" and loans.is_free(transport)
            if attacking and player.passengers(transport) and player.unload(transport):
                loans.borrow(transport, self)
        slow = player.units(*self._slow) if self._slow else []
        for ferry in loans.lent_to(self):
            self._steer(ferry, slow, enemies)
        for unit in slow:
            if self._wants_a_ride(unit) and loans.is_free(unit) and not within([unit], enemies, _CLEAR_PX):
                self._fetch(unit)

    def _wants_a_ride(self, unit: Unit) -> bool:
        goal = self.player.destination(unit) if unit.order in ("move", "attack_move") else None
        armed = unit.ammo or not self.player.rules.units[unit.kind].munition  # it cannot rearm aboard
        return bool(goal and armed and dist(unit.position, goal) > _WORTH_A_RIDE_PX)

    def _fetch(self, unit: Unit) -> None:
        """Have a unit board a transport that is loading beside it, or the nearest empty one of its squad."""
        player, loans, squad_of = self.player, self.peer(Loans), self.peer(Allocator).squad_of
        places = player.rules.units[unit.kind].places
        journey = dist(unit.position, player.destination(unit) or unit.position)
        coming = player.targets(unit.kind, "enter")
        sharing = [
            one
            for one in within(loans.lent_to(self), [unit], _CONTACT_PX)
            if one.order != "unload" and player.room_in(one) >= places * (1 + coming.count(one.id))
        ]
        spare = [
            one
            for one in within(player.units(*self._ferries) if self._ferries else [], [unit], 2 * journey)
            if loans.is_free(one) and squad_of.get(one.id) == squad_of.get(unit.id)
            if player.room_in(one) == player.capacity(one.kind)
        ]
        ferry = min(sharing or spare, key=lambda one: dist(one.position, unit.position), default=None)
        if ferry and player.enter(unit, ferry):
            loans.borrow(ferry, self)

    def _steer(self, ferry: Unit, slow: list[Unit], enemies: list[Unit]) -> None:
        player = self.player
        aboard, in_contact = player.passengers(ferry), within([ferry], enemies, _CONTACT_PX)
        boarding = [one for one in slow if one.order == "enter" and one.target == ferry.id]
        if boarding and in_contact:
            player.stop(boarding)
        elif boarding or ferry.order == "unload":
            return
        if not aboard:
            self._wait_behind(ferry, slow, enemies)
            return
        goal = player.destination(aboard[0]) or ferry.position
        if in_contact or dist(ferry.position, goal) < _THERE_PX:
            player.unload(ferry)
        else:
            player.move(ferry, self._with_escort(goal))

    def _wait_behind(self, ferry: Unit, slow: list[Unit], enemies: list[Unit]) -> None:
        """Keep an empty transport behind those that it brought while they fight, and then give it back."""
        fighting = Units(within(within(slow, [ferry], _CLEAR_PX), enemies, _CLEAR_PX))
        charge = fighting.nearest(ferry)
        if charge and (enemy := Units(enemies).nearest(charge)):
            self.player.move(ferry, charge.position.towards(enemy.position, -_THERE_PX))
        else:
            self.peer(Loans).give_back(ferry)

    def _with_escort(self, goal: Point) -> Point:
        """Return where the middle one is of those who are walking to a goal, so as not to get there alone."""
        player = self.player
        marching = [one for one in player.units(*self._escorts) if one.order in ("move", "attack_move")]
        escort = [one for one in marching if dist(player.destination(one) or (0, 0), goal) < _WORTH_A_RIDE_PX]
        escort.sort(key=lambda one: dist(one.position, goal))
        return escort[len(escort) // 2].position if escort else goal


def _keeps_pace(kind: Kind) -> bool:
    return kind.role == "unit" and kind.armed and not kind.flies and kind.speed >= _SLOW
