"""The workers who are on their way to start buildings."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import dist, inf
from typing import TYPE_CHECKING, Literal

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.macro.building.clearing import Clearing
from behaviours.rts.macro.building.wall import Wall
from behaviours.rts.macro.economy import Economy
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.places import Place
from behaviours.rts.workers.routes import Routes
from sim.rts.geometry import FRAME_MS, TILE_PX, Point, Tile, centre_of
from sim.rts.unit import Unit

if TYPE_CHECKING:
    from behaviours.rts.macro.building.placement import Placement

AT_SITE_PX = 3 * TILE_PX
_STRAIGHT_PX = 16 * TILE_PX  # a walk shorter than this is taken to be a straight line
_MAX_FAILURES = 4
_LOOK_SECONDS, _PLANNED_LOOK_SECONDS = 0.5, 1
_SLACK_SECONDS = 20  # on top of twice the time that a walk should take


@dataclass(eq=False)
class BuildJob:
    """One building, from the choice of its site until a worker has started it.

    While it is `planned`, its worker may already be walking. Once it is `ordered`, its price is promised and
    it goes on by itself. `near` is where to look for another site, if this one fails and is not `fixed`.
    """

    kind: str
    tile: Tile
    near: Place | Point | None = None
    fixed: bool = False
    state: Literal["planned", "ordered", "started", "failed"] = "planned"
    worker: int | None = None
    told_to_build: bool = False  # the simulator has the order
    walks_first: bool = False  # the simulator gets the order only once the worker is there
    failures: int = 0
    deadline: float = inf  # for its worker's arrival
    next_look: float = 0.0  # at how its worker is getting on


class Builders(RtsBehaviour):
    """Sees each building job through. One that fails is tried at another site, and the first is avoided."""

    update_steps = 1

    def start(self) -> None:
        self._danger = self.peer(DangerMap)
        self.jobs: list[BuildJob] = []
        self.promised: list[str] = []
        """The kinds of the ordered jobs that the simulator does not know of."""

    @cached_property
    def placement(self) -> Placement:
        """The behaviour that chooses sites."""
        from behaviours.rts.macro.building.placement import (
            Placement,  # loads numpy, which checking a plan must not
        )

        return self.peer(Placement)

    def ordered(self, kind: str) -> int:
        """Return how many buildings of a kind are ordered, and not yet started."""
        return self._counters.walking_to_build.count(kind) + self.promised.count(kind)

    def plan(
        self, kind: str, near: Place | Point | None = None, tile: Tile | None = None, *, early: bool = False
    ) -> BuildJob | None:
        """Return a new job that holds a site, or None if there is none. See `Placement.site_for`."""
        if (site := tile or self.placement.site_for(kind, near, early=early)) is None:
            self.peer(Clearing).free_geyser_for(kind)
            return None
        job = BuildJob(kind, site, near, fixed=tile is not None)
        self.jobs.append(job)
        self._take_stock()
        return job

    def send_worker(self, job: BuildJob) -> bool:
        """Have a worker walk to a job's site, unless it has one. Return whether it has one now."""
        if job.worker is None and self._hire(job):
            self._walk(job)
        return job.worker is not None

    def recall_worker(self, job: BuildJob) -> None:
        """Send a job's worker, if it has one, back to work."""
        if job.worker is not None:
            worker = self.player.unit(job.worker)
            if worker and worker.order == "build":
                self.player.stop(worker)
            self.peer(Allocator).release([job.worker])
            job.worker, job.told_to_build, job.deadline = None, False, inf

    def order(self, job: BuildJob) -> bool:
        """Promise a job's price, and have it built. Return False if there is no worker, or it is refused."""
        if job.worker is None and not self._hire(job):
            return self.refuse("there is no free worker")
        job.walks_first |= not self._has_clear_way(job)
        if job.walks_first:
            self._walk(job)
        elif not self.tell_to_build(job):
            return False
        job.state = "ordered"
        for rival in [one for one in self.jobs if one.tile == job.tile and one.state == "planned"]:
            self.drop(rival)
        self._take_stock()
        return True

    def tell_to_build(self, job: BuildJob) -> bool:
        """Give the simulator the order for a job that has a worker, and return whether it was accepted."""
        assert job.worker is not None
        job.told_to_build = self.player.build(job.worker, job.kind, job.tile)
        if job.told_to_build:
            job.walks_first = False
            self._take_stock()
        return job.told_to_build

    def drop(self, job: BuildJob, state: Literal["started", "failed"] = "failed") -> None:
        """End a job, and give back its worker, its site and its price."""
        if job in self.jobs:
            self.recall_worker(job)
            job.state = state
            self.jobs.remove(job)
            self._take_stock()

    def centre(self, job: BuildJob) -> Point:
        """Return the middle of a job's site."""
        return centre_of(job.tile, self.player.rules.units[job.kind].tiles)

    def walk_seconds(self, start: Point, end: Point) -> float:
        """Return about how long a worker takes from one place to another."""
        player, pixels = self.player, dist(start, end)
        if pixels > _STRAIGHT_PX:
            tiles = player.distance_field(end).tiles_from(start)
            pixels = tiles * TILE_PX if tiles < inf else pixels
        return pixels / max(player.rules.units[player.race.worker].speed, 0.1) * FRAME_MS / 1000

    def lead_seconds(self, site: Point) -> float:
        """Return how long before it is needed at a site a worker should leave the nearest mineral line."""
        bases = self.peer(MapAnalysis).own_bases(finished=True) or [self.player.start]
        return self.walk_seconds(min((base.centre for base in bases), key=lambda at: dist(at, site)), site)

    def update(self) -> None:
        if not self.jobs:
            return
        counters, told = self._counters, sum([job.told_to_build for job in self.jobs])
        has_news = told != len(counters.walking_to_build)  # a building has been started, or has lapsed
        for job in list(self.jobs):
            if job.worker is not None and (has_news or counters.seconds >= job.next_look):
                pause = _PLANNED_LOOK_SECONDS if job.state == "planned" else _LOOK_SECONDS
                job.next_look = counters.seconds + pause
                self._follow(job, self.player.unit(job.worker))

    def _follow(self, job: BuildJob, worker: Unit | None) -> None:
        player = self.player
        late = self._counters.seconds > job.deadline
        if job.told_to_build and job.worker not in player.errands():
            job.told_to_build = False
            if any(player.tile_under(one) == job.tile for one in player.units(job.kind)):
                return self.drop(job, "started")
            self._take_stock()
            if worker and worker.order == "idle" and not player.lacks(job.kind):
                return self._try_again(job, worker)
        if worker is None:
            self.placement.memory.note_loss(job.kind, job.tile)
            self.drop(job)
        elif self.peer(Wall).separates(worker.position, self.centre(job)):  # until the gate opens
            job.told_to_build, job.walks_first, job.deadline = False, True, inf
            player.stop(worker)
            self._take_stock()
        elif late and (job.told_to_build or not self._is_at_site(job, worker)):
            self._try_again(job, worker)
        elif not (self._turns_aside(job, worker) or job.told_to_build):
            self._go_on(job, worker)
        return None

    def _is_at_site(self, job: BuildJob, worker: Unit) -> bool:
        return dist(worker.position, self.centre(job)) <= AT_SITE_PX

    def _go_on(self, job: BuildJob, worker: Unit) -> None:
        """Carry on a job of which the simulator has no order."""
        there = self._is_at_site(job, worker)
        if not self.placement.is_usable(job.kind, job.tile):
            self._try_again(job, worker)
        elif job.state == "ordered" and self._is_hopeless(job):
            self.drop(job)
        elif job.state == "ordered" and (there or not job.walks_first) and self._can_pay(job):
            job.deadline = self._deadline_for(job, worker)
            self.tell_to_build(job)
        elif worker.order == "idle" and not there:
            self._step(job, worker)

    def _has_clear_way(self, job: BuildJob) -> bool:
        worker, goal = job.worker is not None and self.player.unit(job.worker), self.centre(job)
        if worker and self.peer(Wall).separates(worker.position, goal):
            return False
        return not worker or self._next_stop(job, worker) == goal

    def _next_stop(self, job: BuildJob, worker: Unit) -> Point | None:
        """Return where a job's worker can safely go next. It braves soldiers for a site close by."""
        goal, danger = self.centre(job), self._danger
        is_close = dist(worker.position, goal) < _STRAIGHT_PX and not self.player.rules.units[job.kind].depot
        if is_close and all(one.mobile for one in danger.near(goal, _STRAIGHT_PX)):
            return goal
        return self.peer(Routes).next_stop(worker.position, goal, daring=True)

    def _turns_aside(self, job: BuildJob, worker: Unit) -> bool:
        """Take a worker round any new danger, or move its job. Return whether either was done."""
        if not self._danger.threats or (stop := self._next_stop(job, worker)) == self.centre(job):
            return False
        if stop is None and self._is_shut_in(job, worker):
            self.placement.memory.note_siege()
            self.drop(job)
        elif stop is None:
            self._try_again(job, worker)
        else:
            self.player.move(worker, stop)
            job.told_to_build, job.walks_first = False, True
            self._take_stock()
        return True

    def _is_shut_in(self, job: BuildJob, worker: Unit) -> bool:
        """Return whether only soldiers on the way keep a worker from a new base, whose site is sound."""
        goal = self.centre(job)
        is_base = any(base.site == job.tile for base in self.player.map.bases)
        is_safe = is_base and not self._danger.at(goal)
        return is_safe and self.peer(Routes).is_clear(worker.position, goal, fixed_only=True)

    def _step(self, job: BuildJob, worker: Unit) -> None:
        if stop := self._next_stop(job, worker):
            self.player.move(worker, stop)

    def _try_again(self, job: BuildJob, worker: Unit) -> None:
        """Clear a site that matters of the enemy workers on it, or else move the job to another."""
        job.failures += 1
        self.player.stop(worker)
        job.told_to_build = False
        matters = job.fixed or job.near == "ramp" or self.player.rules.units[job.kind].depot
        if matters and job.failures == 1 and self.peer(Clearing).clear_site(job.kind, job.tile):
            job.deadline = inf
        else:
            self.placement.memory.note_failure(job.kind, job.tile)
            self._hold_sites([one for one in self.jobs if one is not job])
            tile = None if job.fixed else self.placement.site_for(job.kind, job.near)
            if tile is None or job.failures > _MAX_FAILURES:
                return self.drop(job)
            job.tile = tile
            self._walk(job)
        return self._take_stock()

    def _can_pay(self, job: BuildJob) -> bool:
        price, counters = self.player.rules.units[job.kind], self._counters
        return (
            self.player.minerals - counters.owed_minerals >= price.minerals
            and (not price.gas or self.player.gas - counters.owed_gas >= price.gas)
            and not self.peer(Clearing).is_clearing(job.tile)
        )

    def _is_hopeless(self, job: BuildJob) -> bool:
        """Return whether nobody is left to mine a job's price, or it lacks something other than money."""
        player, price = self.player, self.player.rules.units[job.kind]
        if player.minerals < price.minerals:
            return player.finished(player.race.worker) < 2
        return player.gas >= price.gas and player.lacks(job.kind) is not None

    def _hire(self, job: BuildJob) -> bool:
        if worker := self.peer(Economy).free_worker(self.centre(job)):
            self.peer(Allocator).claim(worker, self)
            job.worker, job.deadline = worker.id, self._deadline_for(job, worker)
        return worker is not None

    def _walk(self, job: BuildJob) -> None:
        if job.worker is not None and (worker := self.player.unit(job.worker)):
            self._step(job, worker)
            job.deadline = self._deadline_for(job, worker)

    def _deadline_for(self, job: BuildJob, worker: Unit) -> float:
        walk = self.walk_seconds(worker.position, self.centre(job))
        return self._counters.seconds + 2 * walk + _SLACK_SECONDS

    def _take_stock(self) -> None:
        """Tell the budget what is promised, and the placement which sites are held."""
        kinds, budget = self.player.rules.units, self.peer(Economy).budget
        self.promised = [job.kind for job in self.jobs if job.state == "ordered" and not job.told_to_build]
        budget.promised_minerals = sum(kinds[name].minerals for name in self.promised)
        budget.promised_gas = sum(kinds[name].gas for name in self.promised)
        self._hold_sites(self.jobs)

    def _hold_sites(self, jobs: list[BuildJob]) -> None:
        self.placement.planned = [(job.kind, job.tile) for job in jobs]
        self.placement.ordered = [job.tile for job in jobs if job.state == "ordered"]
