"""The debugger's side of its worker process."""

from collections import deque
from collections.abc import Iterator

from posh_arena.live.protocol import Done, Reply, WorkerCommand
from posh_arena.workers.process import WorkerProcess

HANG_SECONDS = 5.0


class WorkerClient(WorkerProcess):
    """The debugger's worker, which matches replies to commands. `pending` has those that are not yet done."""

    def __init__(self) -> None:
        """Start the worker, or raise SetupError."""
        super().__init__("posh_arena.live.worker:serve", HANG_SECONDS, capture_output=True)
        self.pending: deque[WorkerCommand] = deque()

    def submit(self, command: WorkerCommand) -> None:
        """Send a command, without waiting."""
        self.pending.append(command)
        self.send(command)

    def replies(self) -> Iterator[tuple[WorkerCommand | None, Reply]]:
        """Yield the replies that have come, each with the command that it answers."""
        for reply in self.receive():
            command = self.pending[0] if self.pending else None
            if isinstance(reply, Done):
                self.pending.popleft()
            yield command, reply
