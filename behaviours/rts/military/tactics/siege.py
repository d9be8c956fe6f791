"""`Siege`: tanks shell what has dug in from beyond its range, while their escort waits beside them."""

from math import dist

from behaviours.rts.intel.danger import DangerMap, Threat
from behaviours.rts.military.tactics.base import Tactic, nearest_first, without
from behaviours.rts.military.tactics.column import Column
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Position
from sim.rts.unit import Unit

_LEAST_RANGE_PX = 10 * TILE_PX  # of a kind that lays siege
_LEAST_TANKS = 2
_NEAR_PX = 18 * TILE_PX  # from the squad's front to what is to be shelled
_LINE_PX = 10 * TILE_PX  # enemies this near to the target are part of its line
_WORTH_A_SIEGE = 0.1  # of the main body's strength; a weaker line is stormed
_UNSEEN_STRENGTH = 50  # about three lurkers
_AT_HAND_PX = 26 * TILE_PX
_SORTIE_PX = 8 * TILE_PX  # enemies who come this near to a tank are the escort's affair
_ESCORT_MARGIN_PX = 2 * TILE_PX


class Siege(Tactic):
    """A part of an advance. Tanks with nothing left in range move up, past those that are still firing."""

    def start(self) -> None:
        rules, ranges = self.player.rules, self.strengths.range_px
        self._kinds = rules.units
        self._tanks = {
            name for name, kind in rules.units.items() if kind.deploys_as and ranges[name] >= _LEAST_RANGE_PX
        }

    def less_besiegers(self, column: Column, units: list[Unit]) -> list[Unit]:
        """Lay siege to whatever has dug in near a squad's main body, and return the units not needed."""
        tanks = [unit for unit in column.body if unit.kind in self._tanks]
        if len(tanks) < _LEAST_TANKS or not self._can_deploy(tanks[0].kind):
            return units
        front, dug_in = column.front.position, self.peer(DangerMap).dug_in()
        target = min(dug_in, key=lambda one: dist(one.place, front), default=None)
        if target is None or dist(target.place, front) > _NEAR_PX:
            return units
        line = [one.unit for one in dug_in if dist(one.place, target.place) < _LINE_PX]
        strength = sum(self.strengths.of(one) if one else _UNSEEN_STRENGTH for one in line)
        if strength < _WORTH_A_SIEGE * column.strength:
            return units
        at_hand = [unit for unit in units if dist(unit.position, target.place) < _AT_HAND_PX]
        tanks = nearest_first([unit for unit in at_hand if unit.kind in self._tanks], target.place)
        if not tanks:
            return units
        self._move_up(tanks, target)
        self._guard(without(at_hand, tanks), tanks, target)
        return without(units, at_hand)

    def _can_deploy(self, kind: str) -> bool:
        needed = self._kinds[kind].deploy_requires
        return needed is None or bool(self.player.finished(needed))

    def _move_up(self, tanks: list[Unit], target: Threat) -> None:
        """Send tanks on until they see a target. If it is burrowed, they wait in range for a detector."""
        is_hidden = target.unit is None or self._kinds[target.unit.kind].burrows
        reach = self.strengths.range_px[tanks[0].kind] - TILE_PX / 2
        there = [unit for unit in tanks if is_hidden and dist(unit.position, target.place) < reach]
        for tank in there:
            self.army.station([tank], tank.position)
        self.army.send(without(tanks, there), target.place)

    def _guard(self, escort: list[Unit], tanks: list[Unit], target: Threat) -> None:
        """Keep the escort by the tanks and out of range, except to meet enemies who come out."""
        kinds = self._kinds
        mobile = [
            one for one in self.opponent.fighters if kinds[one.kind].role == "unit" and not one.deployed
        ]
        if sortie := within(mobile, tanks, _SORTIE_PX):
            escort = self.engage(escort, nearest_first(sortie, tanks[0].position))
        post = tanks[len(tanks) // 2].position
        if dist(post, target.place) < (safe := target.reach + _ESCORT_MARGIN_PX):
            post = Position(*target.place).towards(post, safe)
        exposed = [unit for unit in escort if dist(unit.position, target.place) < target.reach + TILE_PX]
        self.army.send(exposed, post, fighting=False)
        self.army.station(without(escort, exposed), post)
