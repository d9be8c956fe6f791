"""Primitives for defending a base with its workers."""

from math import dist

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.macro.economy import Economy
from behaviours.rts.military.army import Army
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.spatial import within
from posh import action, sense
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

_DEPOT_RADIUS_PX = 8 * TILE_PX  # workers fight no further than this from a depot
_CALL_PX = 12 * TILE_PX
_MARGIN = 1.6  # of strength, over the intruders'
_BADLY_HURT = 0.35


class WorkerDefence(RtsBehaviour):
    """Workers who defend their base."""

    update_steps = 4

    def start(self) -> None:
        self._fighting: set[int] = set()

    @sense
    def workers_defending(self) -> int:
        """The workers who have left their jobs to fight."""
        return len(self._fighting)

    @action
    def defend_with_workers(self) -> bool:
        """Call up as many workers as it takes to beat the enemies at a depot. Fails if no more are needed.

        They go back to work by themselves when badly hurt, or when the enemies have gone.
        """
        intruders, strengths = self._intruders(), self.peer(OpponentModel).strengths
        if not intruders:
            return self.refuse("no enemy on foot is at a depot")
        workers = within(self.player.units(self.player.race.worker), intruders, _CALL_PX)
        guards = [*self.peer(Army).soldiers(), *self.peer(OpponentModel).own_defences]
        fighting = [one for one in workers if one.id in self._fighting]
        there = [*within(guards, intruders, _DEPOT_RADIUS_PX), *fighting]
        short = _MARGIN * sum(map(strengths.of, intruders)) - sum(map(strengths.of, there))
        economy, called = self.peer(Economy), []
        for worker in sorted(workers, key=lambda one: dist(one.position, intruders[0].position)):
            is_free = worker.order == "gather" and worker.id not in economy.claimed
            if short > 0 and is_free and self._is_fit(worker):
                called.append(worker)
                short -= strengths.of(worker)
        if not called:
            return self.refuse("no more workers are needed, or fit")
        self._fighting.update(worker.id for worker in called)
        economy.claimed |= self._fighting
        return self.player.attack_move(called, intruders[0].position)

    def update(self) -> None:
        if not self._fighting:
            return
        intruders = self._intruders()
        for worker_id in sorted(self._fighting):
            worker = self.player.unit(worker_id)
            if worker and intruders and self._is_fit(worker):
                enemy = min(intruders, key=lambda one: dist(one.position, worker.position))
                self.player.attack_move(worker, enemy.position)
                continue
            if worker:
                self.player.stop(worker)
            self._fighting.remove(worker_id)
            self.peer(Economy).claimed.discard(worker_id)

    def _is_fit(self, worker: Unit) -> bool:
        kind = self.player.rules.units[worker.kind]
        return worker.hp + worker.shields > _BADLY_HURT * (kind.hp + kind.shields)

    def _intruders(self) -> list[Unit]:
        """Return the enemies on foot by a depot, unless there is only one scouting worker."""
        kinds = self.player.rules.units
        on_foot = [one for one in self.peer(OpponentModel).intruders if not kinds[one.kind].flies]
        bases = self.peer(MapAnalysis).own_bases(finished=True) if on_foot else []
        depots = [base.centre for base in bases]
        near = [one for one in on_foot for depot in depots if dist((one.x, one.y), depot) < _DEPOT_RADIUS_PX]
        near = list({one.id: one for one in near}.values())  # one may be near two depots
        return [] if len(near) == 1 and kinds[near[0].kind].role == "worker" else near
