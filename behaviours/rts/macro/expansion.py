"""Primitives for taking new bases."""

from math import dist

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.building.builders import AT_SITE_PX, Builders, BuildJob
from behaviours.rts.macro.construction import Construction
from behaviours.rts.macro.economy import WORKERS_PER_REFINERY, Economy
from behaviours.rts.primitives.factories import ANY_DEPOT, makes
from behaviours.rts.terrain.map_analysis import MapAnalysis
from posh import action, sense


class Expansion(RtsBehaviour):
    """New bases. One worker at a time goes to one, with its price set aside, and builds on arrival."""

    def start(self) -> None:
        self._last_job: BuildJob | None = None
        self._sites = {base.site for base in self.player.map.bases}
        self._held = self._held_layout = -1

    @action
    @makes(ANY_DEPOT)
    def send_drone_expansion(self) -> bool:
        """Send a worker to the nearest free base and set the price of a depot aside.

        It builds by itself once it is there and can pay. Until then, this succeeds without sending another.
        """
        if self._job:
            return True
        player, builders = self.player, self.peer(Builders)
        if player.finished(player.race.worker) < 2 and player.minerals < self._price:
            return self.refuse("nobody would be left to mine its price")
        job = builders.plan(player.race.depot) if builders.placement.free_bases() else None
        if job is None:
            return self.refuse("there is no free base")
        job.walks_first, self._last_job = True, job
        if not (accepted := builders.order(job)):
            builders.drop(job)
        return accepted

    @action
    def build_expansion_hatchery(self) -> bool:
        """Have the worker from `send_drone_expansion` build now, with the minerals set aside for it."""
        if (job := self._job) is None:
            return self.refuse("no worker has been sent to a new base")
        if job.told_to_build:
            return self.refuse("the worker has already been told to build")
        if (spare := self.player.minerals - self._counters.owed_minerals) < self._price:
            return self.refuse(f"needs {self._price} minerals, has {spare}")
        return self.peer(Builders).tell_to_build(job)

    @sense
    def check_drone_ready_expand(self) -> bool:
        """The worker from `send_drone_expansion` is waiting at the new base."""
        job = self._job
        if not (job and job.worker is not None and (worker := self.player.unit(job.worker))):
            return False
        return worker.order == "idle" and dist(worker.position, self.peer(Builders).centre(job)) <= AT_SITE_PX

    @sense
    def expansion_count(self) -> int:
        """Bases held besides the main, counted from the order to build. Macro hatcheries do not count."""
        if self._held_layout != self._counters.layout:
            held = self.peer(MapAnalysis).own_bases(finished=False)
            self._held, self._held_layout = len(held) - (self.player.start in held), self._counters.layout
        if self.player.race.depot not in self._counters.walking_to_build:
            return self._held
        return self._held + sum(pending.tile in self._sites for pending in self.player.errands().values())

    @sense
    def gas_saturated(self) -> bool:
        """There are three workers on gas for each base, however many extractors there are."""
        return self.peer(Economy).gas_worker_count() >= WORKERS_PER_REFINERY * (self.expansion_count() + 1)

    @sense
    def has_extractor_saturation(self) -> bool:
        """There is an extractor, finished or not, for each base."""
        return self.peer(Construction).count(self.player.race.refinery) > self.expansion_count()

    @property
    def _price(self) -> int:
        return self.player.rules.units[self.player.race.depot].minerals

    @property
    def _job(self) -> BuildJob | None:
        job = self._last_job
        return job if job and job.state == "ordered" else None
