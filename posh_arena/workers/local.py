"""Processes that play matches, and are replaced when they die."""

import multiprocessing
import os
import signal
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

from pebble import ProcessExpired, ProcessPool

from posh.world import SetupError
from posh_arena.match.model import Match
from posh_arena.result import MatchResult
from posh_arena.workers.watchdog import play_watched, post_mortem, settle_in

POLL_SECONDS = 0.1


class WorkerPool:
    """As many warm workers as there have been threads in `play` at once."""

    def __init__(self) -> None:
        self._idle: deque[_Worker] = deque()

    def play(self, match: Match, timeout: float, abandoned: Event) -> MatchResult:
        """Raises CancelledError once `abandoned` is set, and SetupError or PlanError if it cannot start."""
        for _ in range(2):  # an idle worker may have been killed since its last match
            if abandoned.is_set():
                raise CancelledError
            try:
                worker = self._idle.pop()
            except IndexError:
                worker = _Worker()
            try:
                result = worker.play(match, timeout, abandoned)
            except BrokenProcessPool:
                worker.close()
                self.dismiss()
            except BaseException:
                worker.close()
                raise
            else:
                self._idle.append(worker)
                return result
        raise SetupError(
            "a worker process could not start. A script that runs a tournament must be a file, "
            'and do so under `if __name__ == "__main__":`'
        )

    def dismiss(self) -> None:
        """End the workers that have no match."""
        with suppress(IndexError):
            while True:
                self._idle.pop().close()


class _Worker:
    """A pool of one, so that a process that dies at a bad moment can jam no other's channel."""

    def __init__(self) -> None:
        try:
            descriptor, name = tempfile.mkstemp(prefix="posh-worker-")
        except OSError as error:
            raise SetupError(f"cannot make a temporary file for a worker: {error.strerror}") from None
        os.close(descriptor)
        self._notes = Path(name)
        spawn = multiprocessing.get_context("spawn")
        self._pool = ProcessPool(1, initializer=settle_in, initargs=[self._notes], context=spawn)

    def play(self, match: Match, timeout: float, abandoned: Event) -> MatchResult:
        try:
            with _deaf_to_ctrl_c():
                future = self._pool.schedule(play_watched, [match, self._notes, timeout])
        except RuntimeError as error:
            raise BrokenProcessPool from error
        while not wait([future], POLL_SECONDS).done:
            if abandoned.is_set():
                raise CancelledError
        try:
            return future.result()
        except ProcessExpired as death:
            return post_mortem(match, self._notes, death.exitcode, timeout)

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()
        self._notes.unlink(missing_ok=True)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process inherits this thread's mask, so one that is still importing prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it would clear the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
