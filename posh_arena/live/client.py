"""The debugger's side of its worker process."""

from collections import deque
from collections.abc import Iterator
from time import monotonic

from posh_arena.live.protocol import Done, Reply, WarmUp, WorkerCommand
from posh_arena.workers.process import OutputLine, WorkerProcess

HANG_SECONDS = 5.0


class WorkerClient(WorkerProcess):
    """The debugger's worker, which matches replies to commands. `pending` has those that are not yet done."""

    def __init__(self) -> None:
        """Start the worker, or raise SetupError."""
        super().__init__("posh_arena.live.worker.commands:serve", HANG_SECONDS, capture_output=True)
        self.pending: deque[WorkerCommand] = deque()
        self._last_heard = monotonic()

    @property
    def is_stuck(self) -> bool:
        """Whether it has been silent for longer than its own watchdog allows, which a stopped one is.

        The watchdog does not time a world's `prepare`, so this is true while that is slow, too.
        """
        working = self.pending and not isinstance(self.pending[0], WarmUp)
        return bool(working) and monotonic() - self._last_heard > 2 * HANG_SECONDS

    def submit(self, command: WorkerCommand) -> None:
        """Send a command, without waiting."""
        if not self.pending:
            self._last_heard = monotonic()
        self.pending.append(command)
        self.send(command)

    def replies(self) -> Iterator[tuple[WorkerCommand | None, Reply]]:
        """Yield the replies that have come, each with the command that it answers."""
        for reply in self.receive():
            command = self.pending[0] if self.pending else None
            if not isinstance(reply, OutputLine):
                self._last_heard = monotonic()
            if isinstance(reply, Done):
                self.pending.popleft()
            yield command, reply
