"""`open_pool`, which chooses between this machine's cores and a Dask cluster."""

import os

from posh.world import SetupError
from posh_arena.extras import install_advice
from posh_arena.workers.base import Pool, Say
from posh_arena.workers.local import LocalPool

DEFAULT_TIMEOUT = 30
MAX_TIMEOUT = 1_000_000


def open_pool(
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    notify: Say = lambda _: None,
) -> Pool:
    """Return a pool of `jobs` workers, by default one for each core, or the Dask cluster at `scheduler`.

    A match has hung after standing still for `timeout` real seconds. `notify` is told what any wait is for.
    Raises SetupError for a wrong argument, or a cluster that cannot be reached.
    """
    timeout = DEFAULT_TIMEOUT if timeout is None else timeout
    if not 0 < timeout <= MAX_TIMEOUT:
        raise SetupError(f"the timeout must be above 0 and at most {MAX_TIMEOUT:,} seconds")
    if jobs is not None and jobs < 1:
        raise SetupError("there must be at least 1 job")
    if scheduler is None:
        return LocalPool(jobs or _cores(), timeout, notify)
    try:
        from posh_arena.workers.cluster import ClusterPool  # Dask is optional, and slow to import
    except ModuleNotFoundError as error:
        if error.name not in ("dask", "distributed"):
            raise
        raise SetupError(f"a cluster needs Dask, {install_advice('cluster')}") from None
    return ClusterPool(scheduler, timeout, notify)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
