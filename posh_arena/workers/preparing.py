"""Prepares the default world in the background, so that what it keeps on disk is ready for a match."""

import threading
from contextlib import closing, suppress

from posh.world import SetupError
from posh_arena.registry import DEFAULT_WORLD, installed_world
from posh_arena.workers.child import Connection
from posh_arena.workers.process import WorkerProcess
from posh_arena.workers.watchdog import WorkerDeath

_WAIT_SECONDS = 60


def prepare_in_background() -> None:
    """Start a worker that prepares the default world. It ends when it is done, or when this process does.

    A failure is ignored, since the first match prepares its world anyway, and reports any that it meets.
    """
    threading.Thread(target=_run_worker, daemon=True).start()


def serve(_: Connection) -> None:
    """Prepare the default world, in the worker."""
    installed_world(DEFAULT_WORLD).prepare(lambda _: None)


def _run_worker() -> None:
    with suppress(SetupError), closing(WorkerProcess(f"{__name__}:serve", 0, capture_output=True)) as worker:
        while not any(isinstance(message, WorkerDeath) for message in worker.receive(_WAIT_SECONDS)):
            pass
