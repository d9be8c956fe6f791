"""Automatic repairs, for a race whose workers can make them."""

from math import dist

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.macro.building.wall import Wall
from behaviours.rts.macro.economy import Economy
from behaviours.rts.workers.routes import Routes
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

_ROOM_PX = 2 * TILE_PX  # round a job's centre, where its worker may stand
_CALL_PX = 24 * TILE_PX
_FRONT_LINE_REPAIRERS = 3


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
        if self.peer(DangerMap).threats:
            self._call_off()
        jobs = [(one, count) for one in player.damaged(*self._kinds) if (count := self._workers_for(one))]
        at_work = player.targets(player.race.worker, "repair") if jobs else []
        for job, needed in jobs:
            for _ in range(needed - at_work.count(job.id)):
                worker = self.peer(Economy).free_worker(job.position)
                if worker and self._can_reach(worker, job):
                    player.repair(worker, job)

    def _workers_for(self, one: Unit) -> int:
        kind = self.player.rules.units[one.kind]
        if not one.completed:
            return int(kind.how == "construct" and self._is_safe(one))
        if one.hp == kind.hp or self.player.minerals < 5 or (kind.gas and self.player.gas < 2):
            return 0
        if self._is_front_line(one):
            return _FRONT_LINE_REPAIRERS
        at_rest = kind.role == "building" or (one.order == "idle" and one.target is None)
        return int(at_rest and one.hp < 0.7 * kind.hp and self._is_safe(one))

    def _is_safe(self, job: Unit) -> bool:
        return not self.peer(DangerMap).near(job.position, _ROOM_PX)

    def _can_reach(self, worker: Unit, job: Unit) -> bool:
        """Return whether a worker can safely get to a job. A bunker under fire is worth the risk."""
        if job.completed and dist(worker.position, job.position) >= _CALL_PX:
            return False
        return self._is_front_line(job) or self.peer(Routes).is_clear(worker.position, job.position)

    def _is_front_line(self, job: Unit) -> bool:
        """Return whether a building is repaired even under fire: a bunker, or a piece of a closed wall."""
        return job.completed and bool(
            self.player.rules.units[job.kind].holds or self.peer(Wall).is_piece(job)
        )

    def _call_off(self) -> None:
        """Stop the work that has become dangerous. Soldiers drive a builder off only once it is hurt."""
        player, danger = self.player, self.peer(DangerMap)
        jobs = filter(None, map(player.unit, set(player.targets(player.race.worker, "repair"))))
        if not any(danger.at(job.position) and not self._is_front_line(job) for job in jobs):
            return
        for worker in self.peer(Allocator).available(player.race.worker):
            job = (
                player.unit(worker.target) if worker.order == "repair" and worker.target is not None else None
            )
            if job and not self._is_front_line(job) and (threats := danger.at(job.position)):
                is_hurt = worker.hp < player.rules.units[worker.kind].hp / 2
                if job.completed or is_hurt or not all(one.mobile for one in threats):
                    player.stop(worker)
