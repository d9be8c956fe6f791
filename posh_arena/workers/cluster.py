"""Plays matches on a Dask cluster. A match carries its plans and libraries, so only posh is installed."""

# mypy: allow-untyped-calls

import logging
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from threading import Event, Lock, Timer
from time import monotonic

from distributed import Client

from posh import PlanError
from posh.world import SetupError
from posh_arena.match.model import Match
from posh_arena.result import MatchResult
from posh_arena.tournament.fingerprint import world_version
from posh_arena.workers.local import WorkerPool
from posh_arena.workers.pool import Pool, Say, Submit
from posh_arena.workers.watchdog import prepare

_CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 2
_IDLE_SECONDS = 30
_LOG = logging.getLogger("distributed.client")


class ClusterPool(Pool):
    """Dask plays a match again elsewhere if its machine is lost, so that is no fault."""

    def __init__(self, address: str, timeout: float, say: Say) -> None:
        self._address, self._timeout, self._say = address, timeout, say
        self._threads: int | None = None
        self._recount_at = 0.0
        # Dask takes an empty address as a wish for a new cluster.
        if not address.strip():
            raise SetupError("the scheduler's address is empty; write one such as tcp://127.0.0.1:8786")
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise SetupError(f"cannot reach a Dask scheduler at '{address}': {error}") from None
        _LOG.addFilter(self._is_news)

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(_dismiss, on_error="ignore")
        self._client.close()
        _LOG.removeFilter(self._is_news)

    def _is_news(self, record: logging.LogRecord) -> bool:
        """Dask logs a lost connection with its traceback, and `_explained` says it better."""
        return not record.exc_info

    def _width(self) -> int:
        """Workers may come and go."""
        if monotonic() > self._recount_at:
            with self._explained():
                threads = sum(self._client.nthreads().values())
            if not threads and self._threads != 0:
                self._say(f"Waiting for a worker to join {self._address}.")
            self._threads, self._recount_at = threads, monotonic() + _RECOUNT_SECONDS
        return 2 * (self._threads or 1)

    @contextmanager
    def _batch(self) -> Iterator[Submit]:
        executor = self._client.get_executor(pure=False)

        def submit(match: Match) -> Future[MatchResult]:
            with self._explained():
                future: Future[MatchResult] = executor.submit(
                    _play, match, self._timeout, world_version(match)
                )
            return future

        try:
            yield submit
        finally:
            if self._client.status == "running":
                with suppress(OSError):
                    executor.shutdown(wait=False)

    def _result(self, future: Future[MatchResult]) -> MatchResult:
        with self._explained():
            return future.result()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PlanError:
            raise
        except SetupError as error:
            raise SetupError(f"on the cluster: {error}") from None
        except Exception as error:  # Dask has many kinds, and passes on whatever another machine raised
            if self._client.status != "running" or isinstance(error, OSError | CancelledError):
                raise SetupError(f"lost the scheduler at '{self._address}'") from None
            raise SetupError(
                f"the cluster could not play a match: {error}\n"
                "help: the scheduler and each worker need this version of posh-bod, with the extra `cluster`"
            ) from None


# The rest runs on Dask's workers. Each plays in processes of its own, which a primitive may hang or kill.
_crew = WorkerPool()
_lock = Lock()
_idle_timer: Timer | None = None


def _play(match: Match, timeout: float, version: str) -> MatchResult:
    if version != world_version(match):
        raise SetupError("a worker has another version of the world, so its results could not be compared")
    # Dask makes its workers daemons, which may have no children. Ours end by themselves with their parent.
    multiprocessing.current_process().daemon = False
    prepare(match)
    try:
        return _crew.play(match, timeout, Event())
    finally:
        _dismiss_later()


def _dismiss() -> None:
    _crew.dismiss()


def _dismiss_later() -> None:
    """A client that is killed never says that it has finished."""
    global _idle_timer
    with _lock:
        if _idle_timer:
            _idle_timer.cancel()
        _idle_timer = Timer(_IDLE_SECONDS, _dismiss)
        _idle_timer.daemon = True
        _idle_timer.start()
