"""The queues of units, morphs and upgrades that have been paid for."""

from sim.rts.rules.model import Kind, Price
from sim.rts.state.game_state import GameState
from sim.rts.state.timers import TimerKind


class ProductionJob:
    """One unit, morph or upgrade in a maker's queue."""

    def __init__(self, number: int, name: str, price: Price) -> None:
        self.number = number  # which its timers refer to it by
        self.name = name
        self.price = price
        self.frames_left = price.frames + (price.delay_frames if isinstance(price, Kind) else 0)
        self.room = 0  # kept, under the limit on units, for what it will make
        if isinstance(price, Kind) and price.role != "building":
            self.room = price.batch - bool(price.interim)
        self.supply: float | None = None  # what it holds, once it has started
        self.due: int | None = None  # the frame; None while it waits or has no power


class JobQueues:
    """The queue of each maker that has one. Only the first job of a queue runs, and only with power."""

    def __init__(self, state: GameState) -> None:
        self.by_maker: dict[int, list[ProductionJob]] = {}  # by slot; no queue is empty
        self._state = state
        self._added = 0

    def add(self, maker: int, name: str, price: Price) -> ProductionJob:
        """Puts a new job at the end of a maker's queue, and returns it."""
        self._added += 1
        job = ProductionJob(self._added, name, price)
        self.by_maker.setdefault(maker, []).append(job)
        return job

    def current(self, maker: int, number: int) -> ProductionJob | None:
        """The job with a number, if it is first in a maker's queue."""
        queue = self.by_maker.get(maker)
        return queue[0] if queue and queue[0].number == number else None

    def run(self, maker: int, job: ProductionJob, frame: int) -> None:
        """Sets a job's timer for the time that it has left."""
        job.due = frame + max(job.frames_left, 1)
        self._state.timers.add(job.due, TimerKind.FINISH_JOB, maker, job.number)

    def on_power_changed(self, maker: int) -> None:
        """Pauses the job of a building that has lost power, or resumes that of one that has gained it."""
        state = self._state
        state.owner_of(maker).free_makers.clear()
        for job in self.by_maker.get(maker, [])[:1]:
            if state.units.unpowered[maker] and job.due is not None:
                job.frames_left, job.due = job.due - state.frame, None
            elif not state.units.unpowered[maker] and job.supply is not None:
                self.run(maker, job, state.frame)
