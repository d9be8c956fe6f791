"""Plays matches in worker processes on this machine, and replaces those that die."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event
from time import monotonic

from posh.world import SetupError
from posh_arena.match.model import Match
from posh_arena.result import MatchResult
from posh_arena.workers import matches
from posh_arena.workers.base import POLL_SECONDS, Pool, Say, Submit
from posh_arena.workers.process import WorkerProcess
from posh_arena.workers.watchdog import IDLE, WorkerDeath

_MAX_ATTEMPTS = 3
_Reply = MatchResult | Exception | WorkerDeath


class MatchWorkers:
    """Warm workers that play one match each, as many as there have been threads in `play` at once."""

    def __init__(self) -> None:
        self._idle: deque[WorkerProcess] = deque()

    def play(self, match: Match, timeout: float, abandoned: Event) -> MatchResult:
        """Play a match, and wait for its result.

        Raises CancelledError once `abandoned` is set, and SetupError or PlanError if it cannot start.
        """
        for _ in range(_MAX_ATTEMPTS):
            if abandoned.is_set():
                raise CancelledError
            worker = self._take(timeout)
            try:
                worker.send((match, timeout))  # a cluster's clients may each have their own timeout
                reply, longest_pause = _await_reply(worker, abandoned)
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
            if death.activity.turn == IDLE:  # it was killed between matches, perhaps with the others
                self.close_idle()
            # If this process stood still too, the whole run was suspended, and the match did not hang.
            elif death.hung_seconds is None or longest_pause < POLL_SECONDS + timeout / 2:
                break
        if death.activity.turn == IDLE:
            raise SetupError(f"a worker process could not start: it ended with status {death.status}")
        return matches.fault_result(match, death.activity, matches.death_fault(match, death))

    def close_idle(self) -> None:
        """End the workers that have no match."""
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _take(self, timeout: float) -> WorkerProcess:
        with suppress(IndexError):
            return self._idle.pop()
        return WorkerProcess(f"{matches.__name__}:serve", timeout)


class LocalPool(Pool):
    """A pool of `jobs` workers on this machine, each with a thread that waits for it."""

    def __init__(self, jobs: int, timeout: float, notify: Say) -> None:
        self._jobs, self._timeout, self._notify = jobs, timeout, notify
        self._workers = MatchWorkers()
        self._threads = ThreadPoolExecutor(jobs, "posh-match")
        self._batches: set[Event] = set()

    def close(self) -> None:
        for abandoned in list(self._batches):
            abandoned.set()
        self._threads.shutdown(cancel_futures=True)
        self._workers.close_idle()

    def _width(self) -> int:
        return 2 * self._jobs

    @contextmanager
    def _batch(self) -> Iterator[Submit]:
        abandoned = Event()

        def submit(match: Match) -> Future[MatchResult]:
            matches.prepare_world(match, self._notify)  # here, so that the workers do not all compile at once
            return self._threads.submit(self._workers.play, match, self._timeout, abandoned)

        self._batches.add(abandoned)
        try:
            yield submit
        finally:
            abandoned.set()
            self._batches.discard(abandoned)


def _await_reply(worker: WorkerProcess, abandoned: Event) -> tuple[_Reply, float]:
    """Return the worker's next message, and the longest that one poll for it took."""
    longest, before = 0.0, monotonic()
    while not abandoned.is_set():
        replies, now = worker.receive(POLL_SECONDS), monotonic()
        longest, before = max(longest, now - before), now
        if replies:
            return replies[0], longest
    raise CancelledError
