"""An edited plan against its saved version, played in the background."""

from posh.world import Setup, SetupError
from posh_arena.live.client import WorkerClient
from posh_arena.live.protocol import Compare, Died, Done, Waiting
from posh_arena.match.model import Match
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.workers.watchdog import post_mortem


class LiveComparison:
    """Call `update` until it is no longer `running`. `problem` is why it stopped short, if it did."""

    def __init__(self, command: Compare) -> None:
        self.schedule: Schedule | None = None
        self.rows: list[Row] = []
        self.waiting, self.problem = "Starting…", ""
        self.link: WorkerClient | None = None
        try:
            self.link = WorkerClient()
            self.link.send(command)
        except SetupError as error:
            self.problem = str(error)

    @property
    def running(self) -> bool:
        return self.link is not None

    def update(self) -> bool:
        """Whether there was any news."""
        link = self.link
        replies = [reply for _, reply in link.receive()] if link else []
        for reply in replies:
            if isinstance(reply, Schedule):
                self.schedule = reply
            elif isinstance(reply, Row):
                self.rows.append(reply)
                self.waiting = ""
            elif isinstance(reply, Waiting):
                self.waiting = reply.reason
            elif isinstance(reply, Done):
                self.problem = reply.refusal
                self.stop()
            elif isinstance(reply, Died) and link and self.running:
                self.problem = post_mortem(
                    Match("", Setup(), 0, ()), link.notes, reply.status, link.timeout
                ).reason
                self.stop()
        return bool(replies)

    def stop(self) -> None:
        """The worker's own workers end when it does."""
        if self.link:
            self.link.close()
        self.link = None
