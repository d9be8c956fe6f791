"""`LocalPool`, which plays matches in worker processes on this machine."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from posh_arena.match.model import Match
from posh_arena.result import MatchResult
from posh_arena.workers.base import Pool, Say, Submit
from posh_arena.workers.match_workers import JobOptions


class LocalPool(Pool):
    """A pool of `jobs` workers on this machine, each with a thread that waits for it."""

    def __init__(self, jobs: int, timeout: float, notify: Say) -> None:
        super().__init__(timeout, notify)
        self._jobs = jobs
        self._threads = ThreadPoolExecutor(jobs, "posh-match")
        self._batches: set[Event] = set()

    def close(self) -> None:
        for abandoned in list(self._batches):
            abandoned.set()
        self._threads.shutdown(cancel_futures=True)
        super().close()

    def _width(self) -> int:
        return 2 * self._jobs

    @contextmanager
    def _batch(self) -> Iterator[Submit]:
        options = JobOptions(self._options.timeout, abandoned := Event())

        def submit(match: Match) -> Future[MatchResult]:
            return self._threads.submit(self._workers.play, options, match, self.prepare(match))

        self._batches.add(abandoned)
        try:
            yield submit
        finally:
            abandoned.set()
            self._batches.discard(abandoned)
