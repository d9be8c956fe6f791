"""`Pool`, the interface of whatever plays many matches at once. It knows nothing of pairings or storage."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from itertools import islice
from threading import Event
from typing import Self, TypeVar

from posh_arena.faults import Fault
from posh_arena.match.model import Match
from posh_arena.result import MatchResult
from posh_arena.workers.match_workers import POLL_SECONDS, JobOptions, MatchWorkers
from posh_arena.workers.matches import fault_result
from posh_arena.workers.watchdog import Activity

Say = Callable[[str], None]
Submit = Callable[[Match], Future[MatchResult]]
_Reply = TypeVar("_Reply")


class MatchLostError(Exception):
    """The machines that a match was sent to were lost, whether through it or through another."""


class Pool(ABC):
    """Runs users' code on workers, which stay warm from one call to the next until it is closed."""

    def __init__(self, timeout: float, notify: Say) -> None:
        self._options = JobOptions(timeout, Event(), notify)
        self._workers = MatchWorkers()  # this machine's

    def call(self, function: Callable[..., _Reply], *arguments: object) -> _Reply:
        """Return what a function that loads users' code returns, in a worker on this machine.

        Its SetupError or PlanError is passed on, and a hang or a crash raises SetupError.
        """
        reply: _Reply = self._workers.call(self._options, function, *arguments)
        return reply

    def prepare(self, match: Match) -> str:
        """Prepare a match's world, and return the digest of the code that plays it. Raises SetupError."""
        return self._workers.prepare(self._options, match)

    def play(
        self, matches: Iterable[Match], stop: Event | None = None
    ) -> Generator[tuple[int, MatchResult], None, None]:
        """Yield each match's index and result, in the order in which they end.

        A match that raises, hangs or kills its worker gives a result with a fault. A mistake that would stop
        every match raises SetupError or PlanError. Setting `stop`, from any thread, abandons the rest.
        """
        waiting = enumerate(matches)
        running: dict[Future[MatchResult], tuple[int, Match]] = {}
        lost: list[tuple[int, Match]] = []
        is_retry = False
        with self._batch() as submit:
            while not (stop and stop.is_set()):
                # Matches are made only as they are needed, so memory does not grow with their number.
                for index, match in islice(waiting, max(0, self._width() - len(running))):
                    running[submit(match)] = index, match
                if lost and not running:  # each is tried again alone, so that only the cause is a fault
                    (index, match), is_retry = lost.pop(0), True
                    running[submit(match)] = index, match
                if not running:
                    return
                done = wait(running, POLL_SECONDS, FIRST_COMPLETED).done
                for future in sorted(done, key=lambda one: running[one][0]):
                    index, match = running.pop(future)
                    try:
                        yield index, self._result(future)
                    except MatchLostError as error:
                        if is_retry:
                            yield index, fault_result(match, Activity(), Fault(str(error), 0.0, ""))
                        else:
                            lost.append((index, match))

    def close(self) -> None:
        """Abandon any matches, and end the workers."""
        self._workers.close_idle()

    @abstractmethod
    def _width(self) -> int:
        """Return how many matches to have under way or next in line."""

    @abstractmethod
    def _batch(self) -> AbstractContextManager[Submit]:
        """Give a function that starts a match. Leaving the context abandons those that have not ended."""

    def _result(self, future: Future[MatchResult]) -> MatchResult:
        return future.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
