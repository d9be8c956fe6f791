"""`Experiment`, the editor's side of a comparison, a tournament or a tuning that runs in the background."""

from time import monotonic

from posh.world import SetupError
from posh_arena.experiments.protocol import Notice, PlaySeries, Progress, Scheduled, Tune
from posh_arena.live.protocol import Done
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tuning.result import TuningResult
from posh_arena.workers.pool import DEFAULT_TIMEOUT
from posh_arena.workers.process import WorkerProcess
from posh_arena.workers.watchdog import WorkerDeath

_MIN_SECONDS_FOR_ESTIMATE = 3


class Experiment:
    """A command that a worker of its own is carrying out. Call `update` until it is no longer `running`.

    A series gets a `schedule` and `rows`, of which the first `reused` were played earlier, and a tuning ends
    with `tuned`. `notices` are for the user, and `problem` says why it stopped early, if it failed.
    """

    def __init__(self, command: PlaySeries | Tune) -> None:
        self.command = command
        self.schedule: Schedule | None = None
        self.rows: list[Row] = []
        self.tuned: TuningResult | None = None
        self.done = self.total = self.reused = 0
        self.notices: list[str] = []
        self.problem = ""
        self._first: tuple[float, int] | None = None  # when some matches had first been played, and how many
        self.worker: WorkerProcess | None = None
        try:
            self.worker = WorkerProcess(f"{__package__}.worker:serve", DEFAULT_TIMEOUT, capture_output=True)
            self.worker.send(command)
        except SetupError as error:
            self.problem = str(error)

    @property
    def running(self) -> bool:
        return self.worker is not None

    @property
    def seconds_left(self) -> float | None:
        """The real time that the other matches will take at the pace so far, once that is known."""
        began, before = self._first or (monotonic(), self.done)
        if (spent := monotonic() - began) < _MIN_SECONDS_FOR_ESTIMATE or self.done == before:
            return None
        return spent / (self.done - before) * (self.total - self.done)

    def update(self) -> bool:
        """Take in the worker's replies, and return whether there were any."""
        replies = self.worker.receive() if self.worker else []
        for reply in replies:
            match reply:
                case Scheduled(schedule, reused):
                    self.schedule, self.rows, self.total = schedule, reused, schedule.total
                    self.done = self.reused = len(reused)
                case Row():
                    self.rows.append(reply)
                    self.done += 1
                case Progress(done, total):
                    self.done, self.total = done, total
                case Notice(text):
                    self.notices.append(text)
                case TuningResult():
                    self.tuned = reply
                case Done() | WorkerDeath() if self.running:
                    self.problem = (
                        reply.error if isinstance(reply, Done) else f"The experiment {reply.cause}."
                    )
                    self.stop()
        if self._first is None and self.done > self.reused:
            self._first = monotonic(), self.done
        return bool(replies)

    def stop(self) -> None:
        """End the worker, and with it the workers that it started."""
        if self.worker:
            self.worker.close()
        self.worker = None
