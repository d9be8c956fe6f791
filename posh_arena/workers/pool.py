"""Plays `Match` values, and gives each result as it comes. It knows nothing of pairings or storage."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from threading import Event
from typing import Self

from posh.world import SetupError
from posh_arena.match.model import Match
from posh_arena.result import MatchResult
from posh_arena.workers.local import POLL_SECONDS, WorkerPool
from posh_arena.workers.watchdog import prepare

DEFAULT_TIMEOUT = 30
MAX_TIMEOUT = 1_000_000
Say = Callable[[str], None]
Submit = Callable[[Match], Future[MatchResult]]


class Pool(ABC):
    """Its workers stay warm from one call of `play` to the next, until it is closed."""

    def play(
        self, matches: Iterable[Match], stop: Event | None = None
    ) -> Generator[tuple[int, MatchResult], None, None]:
        """Each match's index and result, in the order in which they end.

        A match that raises, hangs or kills its worker gives a result with a fault. One that cannot start
        raises SetupError or PlanError. Setting `stop`, from any thread, abandons the rest.
        """
        waiting = enumerate(matches)
        running: dict[Future[MatchResult], int] = {}
        with self._batch() as submit:
            while not (stop and stop.is_set()):
                # Matches are made only as they are needed, so memory does not grow with their number.
                for index, match in islice(waiting, max(0, self._width() - len(running))):
                    running[submit(match)] = index
                if not running:
                    return
                for future in sorted(
                    wait(running, POLL_SECONDS, FIRST_COMPLETED).done, key=running.__getitem__
                ):
                    yield running.pop(future), self._result(future)

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _width(self) -> int:
        """How many matches to have under way, or next in line."""

    @abstractmethod
    def _batch(self) -> AbstractContextManager[Submit]:
        """A way to start matches. Leaving it abandons those that have not ended."""

    def _result(self, future: Future[MatchResult]) -> MatchResult:
        return future.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LocalPool(Pool):
    def __init__(self, jobs: int, timeout: float, say: Say) -> None:
        self._jobs, self._timeout, self._say = jobs, timeout, say
        self._crew = WorkerPool()
        self._threads = ThreadPoolExecutor(jobs, "posh-match")
        self._batches: set[Event] = set()

    def close(self) -> None:
        for abandoned in list(self._batches):
            abandoned.set()
        self._threads.shutdown(cancel_futures=True)
        self._crew.dismiss()

    def _width(self) -> int:
        return 2 * self._jobs

    @contextmanager
    def _batch(self) -> Iterator[Submit]:
        abandoned = Event()

        def submit(match: Match) -> Future[MatchResult]:
            prepare(match, self._say)  # here, so that the workers do not all compile at once
            return self._threads.submit(self._crew.play, match, self._timeout, abandoned)

        self._batches.add(abandoned)
        try:
            yield submit
        finally:
            abandoned.set()
            self._batches.discard(abandoned)


def open_pool(
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    say: Say = lambda _: None,
) -> Pool:
    """`jobs` processes, by default one for each core, or else the Dask cluster at `scheduler`.

    A match has hung once it has stood still for `timeout` real seconds. `say` is told what any wait is for.
    """
    timeout = DEFAULT_TIMEOUT if timeout is None else timeout
    if not 0 < timeout <= MAX_TIMEOUT:
        raise SetupError(f"the timeout must be above 0 and at most {MAX_TIMEOUT:,} seconds")
    if jobs is not None and jobs < 1:
        raise SetupError("there must be at least 1 job")
    if scheduler is None:
        return LocalPool(jobs or _cores(), timeout, say)
    try:
        from posh_arena.workers.cluster import ClusterPool
    except ModuleNotFoundError as error:
        if error.name not in ("dask", "distributed"):
            raise
        raise SetupError(
            "a cluster needs Dask, from the extra `cluster`: in posh's folder, pip install '.[cluster]'"
        ) from None
    return ClusterPool(scheduler, timeout, say)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
