"""The automatic dodging of spells that harm what stands on a patch of ground, or near their victim."""

from __future__ import annotations

from collections import defaultdict
from math import dist
from typing import TYPE_CHECKING

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import AreaEffect, Unit, Units

if TYPE_CHECKING:
    from sim.rts.player import Player

_EDGE_PX = 12  # a unit whose centre is this far outside is still caught
_CLEAR_PX = 2 * TILE_PX
_CROWD_PX = 6 * TILE_PX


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
        (x, y), step = storm.at, storm.radius_px + _CLEAR_PX
        if abs(unit.x - x) > abs(unit.y - y):
            x += step if unit.x > x else -step
        else:
            y += step if unit.y > y else -step
        return _on_map(self.player, x, y)


class Quarantine(RtsBehaviour):
    """Sends a soldier that is irradiated away from the others, until that is over."""

    def start(self) -> None:
        rules = self.player.rules
        self._catching = {
            name
            for name, one in rules.abilities.items()
            if one.aim == "unit" and one.radius_px and one.hp and one.ticks > 1
        }
        self._casters = [
            name for name, kind in rules.units.items() if not self._catching.isdisjoint(kind.abilities)
        ]
        self._has_patients = False

    def update(self) -> None:
        if not (self._has_patients or any(map(self.peer(OpponentModel).enemy_count, self._casters))):
            return
        allocator, army = self.peer(Allocator), self.peer(Army)
        soldiers = Units(army.soldiers())
        ill = [one for one in soldiers if not (one.deployed or self._catching.isdisjoint(one.effects))]
        allocator.release(
            [one for one in allocator.claimed_by(self) if self._catching.isdisjoint(one.effects)]
        )
        for unit in ill:
            others = Units(one for one in soldiers.within(_CROWD_PX, unit) if one.id != unit.id)
            if (middle := others.centre) and allocator.claim(unit, self):
                # In a stack there is no side to leave by, so it goes towards the enemy.
                home = self.player.start.centre
                away = unit.position.towards(
                    middle if dist(middle, unit.position) > TILE_PX / 2 else home, -_CROWD_PX
                )
                army.send([unit], _on_map(self.player, *away), fighting=False)
        self._has_patients = bool(ill)


def _on_map(player: Player, x: int, y: int) -> Point:
    return min(max(x, 0), player.map.width * TILE_PX - 1), min(max(y, 0), player.map.height * TILE_PX - 1)


def _over(storms: list[AreaEffect], unit: Unit, margin: int) -> AreaEffect | None:
    """Return a storm whose square, with a margin, covers a unit."""
    for storm in storms:
        if max(abs(unit.x - storm.at[0]), abs(unit.y - storm.at[1])) < storm.radius_px + margin:
            return storm
    return None
