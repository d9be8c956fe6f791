"""Compares an edited plan with its saved version, in the background."""

from posh.world import SetupError
from posh_arena.live.client import WorkerClient
from posh_arena.live.protocol import Compare, Done, Waiting
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.workers.matches import death_fault
from posh_arena.workers.watchdog import WorkerDeath


class LiveComparison:
    """A comparison that a worker of its own is playing. Call `update` until it is no longer `running`.

    `waiting` says what any wait is for, and `problem` why it stopped early, if it did.
    """

    def __init__(self, command: Compare) -> None:
        self.command = command
        self.schedule: Schedule | None = None
        self.rows: list[Row] = []
        self.waiting, self.problem = "Starting…", ""
        self.worker: WorkerClient | None = None
        try:
            self.worker = WorkerClient()
            self.worker.submit(command)
        except SetupError as error:
            self.problem = str(error)

    @property
    def running(self) -> bool:
        return self.worker is not None

    def update(self) -> bool:
        """Take in the worker's replies, and return whether there were any."""
        replies = [reply for _, reply in self.worker.replies()] if self.worker else []
        for reply in replies:
            if isinstance(reply, Schedule):
                self.schedule = reply
            elif isinstance(reply, Row):
                self.rows.append(reply)
                self.waiting = ""
            elif isinstance(reply, Waiting):
                self.waiting = reply.reason
            elif isinstance(reply, Done | WorkerDeath) and self.running:
                self.problem = reply.error if isinstance(reply, Done) else death_fault(None, reply).message
                self.stop()
        return bool(replies)

    def stop(self) -> None:
        """End the worker, and with it the workers that it started."""
        if self.worker:
            self.worker.close()
        self.worker = None
