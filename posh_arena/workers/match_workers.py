"""`MatchWorkers`: the warm worker processes of one machine, which are replaced when they die."""

import signal
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from threading import Event, Lock
from time import monotonic
from typing import Any, NamedTuple

from posh.world import SetupError
from posh_arena.match.model import Match
from posh_arena.result import MatchResult
from posh_arena.workers import jobs, matches
from posh_arena.workers.process import WorkerProcess
from posh_arena.workers.watchdog import IDLE, WorkerDeath

POLL_SECONDS = 0.1
Say = Callable[[str], None]
_MAX_ATTEMPTS = 3
# A machine that shuts down sends these to every process, and a worker may end before the command does.
_ENDED_FROM_OUTSIDE = [-getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class JobOptions(NamedTuple):
    """How long a job may stand still, the event that abandons it, and what is told of any wait."""

    timeout: float
    abandoned: Event
    notify: Say = lambda _: None


class MatchWorkers:
    """Workers that do one job each, as many as there have been threads waiting for one at once.

    The methods raise CancelledError once the job is abandoned, and pass on its SetupError or PlanError.
    """

    def __init__(self) -> None:
        self._idle: deque[WorkerProcess] = deque()
        self._digests: dict[object, str] = {}
        self._preparing = Lock()

    def call(self, options: JobOptions, function: Callable[..., Any], *arguments: object) -> Any:
        """Return what a function returns in a worker. Raises SetupError if it hangs or kills the worker."""
        return _unless_dead(self._run(options, jobs.call_job, function, *arguments))

    def prepare(self, options: JobOptions, match: Match) -> str:
        """Have one worker prepare a world, so that not all compile it at once. Return its code's digest."""
        with self._preparing:
            if (key := jobs.world_key(match)) not in self._digests:
                self._digests[key] = _unless_dead(self._run(options, jobs.prepare_job, match))
            return self._digests[key]

    def play(self, options: JobOptions, match: Match, digest: str) -> MatchResult:
        """Play a match on code with this digest, and return its result, which holds any fault."""
        reply: MatchResult | WorkerDeath = self._run(options, jobs.play_job, match, digest)
        if isinstance(reply, WorkerDeath):
            return matches.fault_result(match, reply.activity, matches.death_fault(match, reply))
        return reply

    def close_idle(self) -> None:
        """End the workers that have no job."""
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _run(self, options: JobOptions, job: Callable[..., object], *arguments: object) -> Any:
        """Return a job's reply or its worker's death. It is tried again if that was not the job's doing."""
        for _ in range(_MAX_ATTEMPTS):
            if options.abandoned.is_set():
                raise CancelledError
            worker = self._take(options.timeout)
            try:
                worker.send((options.timeout, job, arguments))  # each of a cluster's clients has its timeout
                reply, longest_pause = _await_reply(worker, options)
            except BaseException:
                worker.close(gracefully=True)
                raise
            if not isinstance(reply, WorkerDeath):
                self._idle.append(worker)
                if isinstance(reply, Exception):
                    raise reply
                return reply
            death = reply
            worker.close()
            # If this process stood still too, the whole run was suspended, and the job did not hang.
            was_suspended = death.hung_seconds and longest_pause >= POLL_SECONDS + options.timeout / 2
            if death.activity.turn == IDLE:  # it was killed between jobs, perhaps with the others
                self.close_idle()
            elif not (was_suspended or death.status in _ENDED_FROM_OUTSIDE):
                break
        if death.activity.turn == IDLE and not death.broke_pipe:
            raise SetupError(f"a worker process could not start: it ended with status {death.status}")
        return death

    def _take(self, timeout: float) -> WorkerProcess:
        with suppress(IndexError):
            return self._idle.pop()
        return WorkerProcess(f"{jobs.__name__}:serve", timeout)


def _unless_dead(reply: Any) -> Any:
    if isinstance(reply, WorkerDeath):
        problem = f"loading the libraries and the world {reply.cause}{matches.death_place(None, reply)}"
        raise SetupError(problem, hint="if it is only slow, raise --timeout" if reply.hung_seconds else None)
    return reply


def _await_reply(worker: WorkerProcess, options: JobOptions) -> tuple[object, float]:
    """Return the worker's reply, and the longest that one poll for it took."""
    longest, before = 0.0, monotonic()
    while not options.abandoned.is_set():
        messages, now = worker.receive(POLL_SECONDS), monotonic()
        longest, before = max(longest, now - before), now
        for message in messages:
            if not isinstance(message, jobs.Notice):
                return message, longest
            options.notify(message.text)
    raise CancelledError
