"""Primitives for raids on the enemy's workers."""

from __future__ import annotations

from math import dist
from typing import TYPE_CHECKING

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.military.defence import Defence
from behaviours.rts.terrain.spatial import within
from posh import action, sense
from sim.rts.geometry import TILE_PX, Point, centre_of
from sim.rts.unit import Unit

if TYPE_CHECKING:
    from sim.rts.maps.model import Base

_RAIDERS = ("mutalisk", "wraith", "dark_templar", "vulture")
_FALLBACK_RAIDERS = ("zergling", "zealot", "marine")  # used when there are no raiders
_DANGER_PX = 9 * TILE_PX
_MIN_ODDS = 90
_FLIGHT_SECONDS = 8
_FRESH_SECONDS = 5
_STRAGGLER_PX = 8 * TILE_PX


class Harassment(RtsBehaviour):
    """Raids on the enemy's workers, apart from the army."""

    def start(self) -> None:
        self._kinds: tuple[str, ...] = ()
        self._raiders: set[int] = set()
        self._fleeing_until = 0.0
        self._seen_start = False
        self._left_at: dict[Base, float] = {}  # when each base was last fled from, or found empty

    @sense
    def is_harassing(self) -> bool:
        """Raiders are out after the enemy's workers."""
        return bool(self._kinds)

    @action
    def harass_workers(self) -> bool:
        """Send all mutalisks, wraiths, dark templar and vultures, and any made later, after enemy workers.

        With none of those, zerglings, zealots or marines go. They fly from stronger defenders and try
        another base, until they are all dead, no base is known, or the plan calls `stop_harassing`.
        """
        if self._kinds:
            return self.refuse("raiders are already out")
        if self.peer(EnemyStart).base is None:
            return self.refuse("the enemy's base has not been found")
        present = (kinds for kinds in (_RAIDERS, _FALLBACK_RAIDERS) if any(map(self.player.finished, kinds)))
        self._kinds = next(present, ())
        self.update()
        return bool(self._kinds) or self.refuse("there is nobody to send, or no base to raid")

    @action
    def stop_harassing(self) -> bool:
        """Have the raiders rejoin the army."""
        if not self._kinds:
            return self.refuse("no raiders are out")
        self._set_raiders([])
        return True

    def update(self) -> None:
        if not self._kinds:
            return
        army, opponent, now = self.peer(Army), self.peer(OpponentModel), self.player.seconds
        army.detached -= self._raiders
        free = army.not_detached(army.soldiers()) if self._bases() else []
        raiders = [unit for unit in free if unit.kind in self._kinds]
        self._set_raiders(raiders)
        if not raiders:
            return
        base = self._target()
        line = _mineral_line(base)
        leader = min(raiders, key=lambda unit: dist(unit.position, line))
        pack = within(raiders, [leader], _STRAGGLER_PX)
        recent = [one for one, seen in opponent.soldiers.values() if now - seen < _FRESH_SECONDS]
        nearby = [*recent, *opponent.defences]
        hidden = self.player.rules.units[leader.kind].cloaked or leader.cloaked
        detectors = [one for one in opponent.visible if self.player.rules.units[one.kind].detects]
        exposed = not hidden or within(detectors, pack, _DANGER_PX)
        outmatched = exposed and opponent.strengths.odds(pack, within(nearby, pack, _DANGER_PX)) < _MIN_ODDS
        if now >= self._fleeing_until and outmatched:
            self._fleeing_until, self._left_at[base] = now + _FLIGHT_SECONDS, now
        if now < self._fleeing_until:
            army.send(raiders, self.peer(Defence).place(), fighting=False)
        elif dist(leader.position, line) < 3 * TILE_PX and leader.target is None:
            self._left_at[base] = now
            army.send(raiders, base.centre)  # with no workers to hunt, buildings will do
        else:
            army.send(raiders, line, raid=now - self._left_at.get(base, -99) > 20 or len(self._bases()) > 1)

    def _set_raiders(self, raiders: list[Unit]) -> None:
        army = self.peer(Army)
        army.detached -= self._raiders
        self._raiders = {unit.id for unit in raiders}
        army.detached |= self._raiders
        if not raiders:
            self._kinds = ()

    def _bases(self) -> list[Base]:
        kinds = self.player.rules.units
        depots = [one.position for one in self.peer(OpponentModel).buildings if kinds[one.kind].depot]
        start = self.peer(EnemyStart).base
        self._seen_start |= start is not None and self.player.sees(start.centre)
        unseen = None if self._seen_start else start
        return [base for base in self.player.map.bases if base.centre in depots or base == unseen]

    def _target(self) -> Base:
        return min(self._bases(), key=lambda base: (self._left_at.get(base, -1), not base.start))


def _mineral_line(base: Base) -> Point:
    from sim.rts.maps.model import PATCH_TILES  # loads numpy, which checking a plan must not

    x, y = centre_of(base.minerals[len(base.minerals) // 2], PATCH_TILES)
    return (2 * x + base.centre[0]) // 3, (2 * y + base.centre[1]) // 3
