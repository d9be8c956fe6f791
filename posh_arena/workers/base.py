"""`Pool`, the interface of whatever plays many matches at once. It knows nothing of pairings or storage."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from itertools import islice
from threading import Event
from typing import Self

from posh_arena.match.model import Match
from posh_arena.result import MatchResult

POLL_SECONDS = 0.1
Say = Callable[[str], None]
Submit = Callable[[Match], Future[MatchResult]]


class Pool(ABC):
    """Plays matches on workers, which stay warm from one call of `play` to the next until it is closed."""

    def play(
        self, matches: Iterable[Match], stop: Event | None = None
    ) -> Generator[tuple[int, MatchResult], None, None]:
        """Yield each match's index and result, in the order in which they end.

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
                done = wait(running, POLL_SECONDS, FIRST_COMPLETED).done
                for future in sorted(done, key=running.__getitem__):
                    yield running.pop(future), self._result(future)

    @abstractmethod
    def close(self) -> None:
        """Abandon any matches, and end the workers."""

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
