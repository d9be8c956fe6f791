"""The automatic dodging of storms, and of any other spell that harms what stands on a patch of ground."""

from collections import defaultdict

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.military.army import Army
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import AreaEffect, Unit

_EDGE_PX = 12  # a unit whose centre is this far outside is still caught
_CLEAR_PX = 2 * TILE_PX


class Dodging(RtsBehaviour):
    """Has soldiers and workers leave a storm by its nearest side, and gives them back when it is over."""

    update_steps = 3

    def start(self) -> None:
        self._harmful = {name for name, one in self.player.rules.abilities.items() if one.lingers and one.hp}
        self._is_dodging = False

    def update(self) -> None:
        storms = [one for one in self.player.area_effects() if one.name in self._harmful]
        if not (storms or self._is_dodging):
            return
        allocator, army = self.peer(Allocator), self.peer(Army)
        self.peer(DangerMap).note_storm()
        dodging = allocator.claimed_by(self)
        allocator.release([unit for unit in dodging if not _over(storms, unit, 2 * _CLEAR_PX)])
        ways_out: dict[Point, list[Unit]] = defaultdict(list)
        workers = self.player.units(self.player.race.worker) if storms else ()
        for unit in (*army.soldiers(), *(one for one in workers if one.order != "build")):
            if not unit.deployed and unit.shelter is None and (storm := _over(storms, unit, _EDGE_PX)):
                ways_out[self._way_out(unit, storm)].append(unit)
        for goal, units in ways_out.items():
            army.forget_orders([one for one in units if not allocator.is_claimed(one)])
            army.send(allocator.claim(units, self), goal, fighting=False)
        self._is_dodging = bool(storms)

    def _way_out(self, unit: Unit, storm: AreaEffect) -> Point:
        (x, y), step, game_map = storm.at, storm.radius_px + _CLEAR_PX, self.player.map
        if abs(unit.x - x) > abs(unit.y - y):
            x += step if unit.x > x else -step
        else:
            y += step if unit.y > y else -step
        return min(max(x, 0), game_map.width * TILE_PX - 1), min(max(y, 0), game_map.height * TILE_PX - 1)


def _over(storms: list[AreaEffect], unit: Unit, margin: int) -> AreaEffect | None:
    """Return a storm whose square, with a margin, covers a unit."""
    for storm in storms:
        if max(abs(unit.x - storm.at[0]), abs(unit.y - storm.at[1])) < storm.radius_px + margin:
            return storm
    return None
