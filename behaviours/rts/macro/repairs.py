"""Automatic repairs, for a race whose workers can make them."""

from math import dist

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.macro.economy import Economy
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

_DANGER_PX = 8 * TILE_PX
_CALL_PX = 24 * TILE_PX
_BUNKER_REPAIRERS = 3


class Repairs(RtsBehaviour):
    """Sends workers to finish abandoned buildings and to repair damaged things, without the plan."""

    def start(self) -> None:
        player = self.player
        able = "repair" in player.rules.units[player.race.worker].abilities
        repairable = [name for name, kind in player.rules.units.items() if able and kind.repairable]
        self._kinds = [name for name in repairable if name != player.race.worker]

    def update(self) -> None:
        player = self.player
        if not self._kinds:
            return
        jobs = [(one, count) for one in player.damaged(*self._kinds) if (count := self._workers_for(one))]
        at_work = player.targets(player.race.worker, "repair") if jobs else []
        for job, needed in jobs:
            for _ in range(needed - at_work.count(job.id)):
                worker = self.peer(Economy).free_worker(job.position)
                if worker and (not job.completed or dist(worker.position, job.position) < _CALL_PX):
                    player.repair(worker, job)

    def _workers_for(self, one: Unit) -> int:
        kind = self.player.rules.units[one.kind]
        if not one.completed:
            return int(kind.how == "construct" and self._is_safe(one))
        if one.hp == kind.hp or self.player.minerals < 5 or (kind.gas and self.player.gas < 2):
            return 0
        if kind.holds:
            return _BUNKER_REPAIRERS
        at_rest = kind.role == "building" or (one.order == "idle" and one.target is None)
        return int(at_rest and one.hp < 0.7 * kind.hp and self._is_safe(one))

    def _is_safe(self, job: Unit) -> bool:
        visible, kinds = self.peer(OpponentModel).visible, self.player.rules.units
        soldiers = [one for one in visible if kinds[one.kind].role == "unit" and kinds[one.kind].armed]
        return not within([job], soldiers, _DANGER_PX)
