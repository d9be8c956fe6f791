"""Primitives for minerals and gas, and the automatic staffing of refineries."""

from math import dist, inf

from behaviours.rts.allocator import DefaultOwner
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.macro.budget import Budget
from behaviours.rts.workers.mining import Mining
from behaviours.rts.workers.routes import Routes
from posh import action, sense
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit

WORKERS_PER_REFINERY = 3
_MINERS_PER_PATCH = 2
_MIN_MINERS = 3  # automatic staffing of gas leaves this many on minerals
_LOADS_PER_SECOND = 0.133, 0.08, 0.215  # of a patch's first miner, of any other, and of a gas worker
_LOAD_PX = 4 * TILE_PX  # how much further off a worker with a load counts as
_WORK = ("gather", "build", "repair")


class Economy(DefaultOwner):
    """Money, and the workers who gather it."""

    update_steps = 2

    def start(self) -> None:
        super().start()
        self.budget = Budget(self.player)
        self._caller = self.budget.caller  # where the agent finds it
        self.gas_target: float = inf
        """How many workers are to gather gas, if the refineries have room."""
        self._worker, self._refinery = self.player.race.worker, self.player.race.refinery
        self._on_gas = 0
        self._income = 0.0, 0.0
        self._next_gas_check = 0.0
        self._mining = self.peer(Mining)

    @property
    def claimed(self) -> set[int]:
        """The ids of workers that another behaviour is using. They are left alone, even when idle."""
        return self._allocator.claimed_workers

    @claimed.setter
    def claimed(self, ids: set[int]) -> None:
        self._allocator.claimed_workers = ids

    def update(self) -> None:
        player = self.player
        now = self._counters.seconds
        idle, claimed = player.idle(self._worker), self._allocator.claimed_workers
        if idle and (free := [worker for worker in idle if worker.id not in claimed]):
            self._mining.send(free)
        if now >= self._next_gas_check:
            self._next_gas_check = now + 1
            sources = self._sources()
            self._staff_gas(_MIN_MINERS, sources)
            self._income = self._income_of(len(sources))

    @sense
    def mineral_count(self) -> int:
        """Minerals in the bank, less those promised to buildings or kept by a `make` above. Can be < 0."""
        return self.budget.spare()[0]

    @sense
    def gas_count(self) -> int:
        """Gas in the bank, with any that is promised or kept. `can_afford` says whether it may be spent."""
        return self._counters.gas[0]

    @sense
    def gas_worker_count(self) -> int:
        """Workers who are gathering gas."""
        return self._on_gas

    @sense
    def worker_room(self) -> int:
        """How many more workers the bases can use, at two to a patch and three to an extractor.

        Unfinished bases, and workers in production, count. Below 0, it is time to expand.
        """
        counters, worker = self._counters, self._worker
        room = (
            _MINERS_PER_PATCH * self._mining.patch_count
            - counters.finished[worker]
            - counters.underway[worker]
        )
        refineries = counters.finished[self._refinery] + counters.underway[self._refinery]
        on_gas = WORKERS_PER_REFINERY * refineries
        return room + (on_gas if on_gas < self.gas_target else int(self.gas_target))

    @action
    def start_collecting_gas(self) -> bool:
        """Keep three workers on every finished extractor or refinery. Fails with none, or too few workers."""
        if not self._counters.finished[self._refinery]:
            return self.refuse(f"needs a finished {self._refinery}")
        self.gas_target = inf
        return self._staff_gas(0, self._sources()) or self.refuse("there are too few workers")

    @action
    def stop_collecting_gas(self) -> bool:
        """Send the gas workers to minerals, and leave extractors empty until `start_collecting_gas`."""
        return self.gas_workers(0)

    @action
    def gas_workers(self, n: int) -> bool:
        """From now on, keep `n` workers on gas in all, at up to three to a refinery."""
        if n < 0:
            return self.refuse("the number of gas workers cannot be negative")
        if n != self.gas_target:
            self.gas_target = n
            self._leave_gas(keep=n)
            self._staff_gas(_MIN_MINERS, self._sources())
        return True

    def can_spend(self, name: str) -> bool:
        """Return whether a unit, building or upgrade can be made now, without spending promised money."""
        player = self.player
        if problem := player.lacks(name):
            return self.refuse(problem)
        minerals, gas = self.budget.shortage(name)
        if minerals or gas:
            lacking = f"{minerals} more minerals" if minerals else f"{gas} more gas"
            return self.refuse(f"needs {lacking}, as some is promised to buildings or kept by a drive above")
        if self.budget.savers:
            kind = player.rules.units.get(name)
            maker = (kind.made_by or "") if kind else player.rules.upgrades[name].researched_at
            is_building = player.rules.units[maker].role == "building"
            if 0 < self.budget.kept_makers(maker) >= (player.free if is_building else player.finished)(maker):
                return self.refuse(f"the next free {maker} is kept by a drive above")
        return True

    def income(self) -> tuple[float, float]:
        """Return about how many minerals, and how much gas, the workers now bring in a second."""
        return self._income

    def _income_of(self, gatherers: int) -> tuple[float, float]:
        miners = gatherers - self._on_gas
        first = max(min(miners, self._mining.working_patches), 0)
        load, (alone, sharing, on_gas) = self.player.rules.economy.load, _LOADS_PER_SECOND
        others = max(min(miners - first, 2 * first), 0)
        return load * (first * alone + others * sharing), load * self._on_gas * on_gas

    def free_worker(self, near: Point) -> Unit | None:
        """Return the worker who can best be spared for a job at a place, if there is one."""
        workers, danger = self.player.units(self._worker), self.peer(DangerMap)
        on_gas = {worker.id for group in self._gas_workers(workers).values() for worker in group}
        claimed = self.claimed
        free = [one for one in workers if one.order not in ("build", "repair") and one.id not in claimed]
        free.sort(
            key=lambda one: (one.id in on_gas, dist((one.x, one.y), near) + _LOAD_PX * bool(one.carrying))
        )
        return next((one for one in free if not danger.at(one.position)), free[0] if free else None)

    def take_up(self, units: list[Unit]) -> None:
        """Send the workers who were given back to mine, unless they are at work already."""
        workers = [one for one in units if one.kind == self._worker and one.order not in _WORK]
        if workers and self.player.stop(workers):
            self._mining.send(workers)

    def _gas_workers(self, workers: list[Unit]) -> dict[int, list[Unit]]:
        """Return the workers of each finished refinery, by its id."""
        return {
            site.id: [one for one in workers if one.target == site.id and one.order == "gather"]
            for site in self._mining.refineries
        }

    def _leave_gas(self, keep: int = 0) -> None:
        on_gas = [one for group in self._gas_workers(self._own_workers()).values() for one in group]
        leaving = sorted(on_gas, key=lambda one: one.carrying is None)[keep:]
        if leaving and self.player.stop(leaving):
            self._mining.send(leaving)
        self._on_gas = len(on_gas) - len(leaving)

    def _own_workers(self) -> list[Unit]:
        claimed = self.claimed
        return [one for one in self.player.units(self._worker) if one.id not in claimed]

    def _sources(self) -> list[int]:
        """Return the id of the patch or the refinery of each worker who is gathering."""
        return self.player.targets(self._worker, "gather")

    def _staff_gas(self, keep_mining: int, sources: list[int]) -> bool:
        """Top up the refineries, leaving `keep_mining` workers on minerals. Return whether all are full."""
        player = self.player
        if not (self.gas_target and self._counters.finished[self._refinery]):
            self._on_gas = 0
            return False
        refineries = list(filter(self._mining.is_safe, self._mining.refineries))
        self._on_gas = sum([sources.count(one.id) for one in refineries])
        broke = player.minerals < player.rules.units[self._worker].minerals
        if keep_mining and broke and self._on_gas == len(sources):
            self._leave_gas()  # or there could never be another worker
            return False
        wanted = min(WORKERS_PER_REFINERY * len(refineries), self.gas_target)
        if self._on_gas == wanted:
            return True
        workers, claimed = player.units(self._worker), self.claimed
        groups = self._gas_workers(workers)
        unclaimed = [one for one in workers if one.id not in claimed]
        spare = [one for one in unclaimed if one.order in ("gather", "idle") and one.target not in groups]
        for refinery in refineries:
            group = groups[refinery.id]
            while len(group) < WORKERS_PER_REFINERY and len(spare) > keep_mining and self._on_gas < wanted:
                worker = min(spare, key=lambda one: dist(one.position, refinery.position))
                spare.remove(worker)
                if not self.peer(Routes).is_clear(worker.position, refinery.position):
                    break
                if self._mining.gather(worker, refinery):
                    group.append(worker)
                    self._on_gas += 1
        return self._on_gas >= wanted
