"""Plays matches on a Dask cluster. A match carries its plans and libraries, so only posh is installed."""

# mypy: allow-untyped-calls

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from threading import Event, Lock, Timer
from time import monotonic

from distributed import Client, KilledWorker

from posh import PlanError
from posh.world import SetupError
from posh_arena.match.model import Match
from posh_arena.result import MatchResult
from posh_arena.workers.base import MatchLostError, Pool, Say, Submit
from posh_arena.workers.match_workers import JobOptions, MatchWorkers

_CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 2
_IDLE_SECONDS = 30
_LOG = logging.getLogger("distributed.client")


class ClusterPool(Pool):
    """A pool on a Dask cluster. If a machine is lost, Dask plays its matches elsewhere, with no fault."""

    def __init__(self, address: str, timeout: float, notify: Say) -> None:
        super().__init__(timeout, notify)
        self._address = address
        self._threads: int | None = None
        self._recount_at = 0.0
        # Dask takes an empty address as a request for a new cluster.
        if not address.strip():
            raise SetupError("the scheduler's address is empty; write one such as tcp://127.0.0.1:8786")
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise SetupError(f"cannot reach a Dask scheduler at '{address}': {error}") from None
        _LOG.addFilter(self._is_worth_logging)

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(_close_idle, on_error="ignore")
        self._client.close()
        _LOG.removeFilter(self._is_worth_logging)
        super().close()

    def _is_worth_logging(self, record: logging.LogRecord) -> bool:
        """Dask logs a lost connection with its traceback, and `_reporting_errors` already reports that."""
        return not record.exc_info

    def _width(self) -> int:
        """Count the cluster's threads every few seconds, since its workers may come and go."""
        if monotonic() > self._recount_at:
            with self._reporting_errors():
                threads = sum(self._client.nthreads().values())
            if not threads and self._threads != 0:
                self._options.notify(f"Waiting for a worker to join {self._address}.")
            self._threads, self._recount_at = threads, monotonic() + _RECOUNT_SECONDS
        return 2 * (self._threads or 1)

    @contextmanager
    def _batch(self) -> Iterator[Submit]:
        executor = self._client.get_executor(pure=False)

        def submit(match: Match) -> Future[MatchResult]:
            digest = self.prepare(match)
            with self._reporting_errors():
                future: Future[MatchResult] = executor.submit(_play, match, self._options.timeout, digest)
            return future

        try:
            yield submit
        finally:
            if self._client.status == "running":
                with suppress(OSError):
                    executor.shutdown(wait=False)

    def _result(self, future: Future[MatchResult]) -> MatchResult:
        with self._reporting_errors():
            return future.result()

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except PlanError:
            raise
        except KilledWorker:
            raise MatchLostError("the cluster lost every worker that played the match") from None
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
_workers = MatchWorkers()
_lock = Lock()
_idle_timer: Timer | None = None


def _play(match: Match, timeout: float, digest: str) -> MatchResult:
    options = JobOptions(timeout, Event())
    try:
        _workers.prepare(options, match)
        return _workers.play(options, match, digest)
    finally:
        _close_idle_later()


def _close_idle() -> None:
    _workers.close_idle()


def _close_idle_later() -> None:
    """End idle workers after a while, since a client that is killed never says that it has finished."""
    global _idle_timer
    with _lock:
        if _idle_timer:
            _idle_timer.cancel()
        _idle_timer = Timer(_IDLE_SECONDS, _close_idle)
        _idle_timer.daemon = True
        _idle_timer.start()
