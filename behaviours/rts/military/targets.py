"""`Targets`: the choice of a target for a whole squad, where each soldier would choose badly."""

from math import dist

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit, Units

_CARRIER_PX = 12 * TILE_PX  # units this near to a carrier go for it
_DEFENCE_PX = 9 * TILE_PX


class Targets(RtsBehaviour):
    """Sends units at carriers rather than their interceptors, and at one bunker at a time."""

    def start(self) -> None:
        self._army, self._opponent = self.peer(Army), self.peer(OpponentModel)
        self._kinds, self._strengths = self.player.rules.units, self._opponent.strengths

    def attack_first(self, units: list[Unit], enemies: list[Unit]) -> list[Unit]:
        """Order attacks on such targets of an enemy force, and return the units that got an order."""
        return self._attack_carriers(units, enemies) or self._attack_weakest_defence(units, enemies)

    def _attack_carriers(self, units: list[Unit], enemies: list[Unit]) -> list[Unit]:
        """Focus on one carrier, if they are most of the force."""
        kinds, strength = self._kinds, self._strengths.of
        carriers = [one for one in enemies if kinds[one.kind].flies and kinds[one.kind].munition]
        if not carriers or 2 * sum(map(strength, carriers)) < sum(map(strength, enemies)):
            return []
        able = [unit for unit in units if kinds[unit.kind].air_weapon and unit.shelter is None]
        near = Units(within(able, carriers, _CARRIER_PX))
        if centre := near.centre:
            self._army.focus(
                near, min(carriers, key=lambda one: dist(one.position, centre) + one.hp + one.shields)
            )
        return near

    def _attack_weakest_defence(self, units: list[Unit], enemies: list[Unit]) -> list[Unit]:
        """Have all who shoot at defences take the same one, so as to outpace its repair."""
        kinds = self._kinds
        defences = [
            one for one in enemies if kinds[one.kind].role == "building" and kinds[one.kind].repairable
        ]
        if len(defences) < 2:
            return []
        aimed_at = {unit.target for unit in units}
        if not (under_fire := {one.id: one for one in defences if one.id in aimed_at}):
            return []
        weakest = min(under_fire.values(), key=lambda one: one.hp)
        firing = [unit for unit in units if unit.target in under_fire and not unit.deployed]
        near = within(firing, [weakest], _DEFENCE_PX)
        self._army.focus(near, weakest)
        return near
