"""`Background`, which calls slow functions in a worker process so that a window need not wait for them."""

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from posh.library.loading.tracebacks import summary
from posh.world import SetupError
from posh_arena.recording import Recording, RecordingError
from posh_arena.workers.child import Connection
from posh_arena.workers.process import WorkerProcess
from posh_arena.workers.watchdog import WorkerDeath


class Answer(NamedTuple):
    """What a call returned, or else its `error` in words."""

    value: Any = None
    error: str = ""


class Background:
    """Makes one call at a time. Only the latest is answered: it replaces any that is still waiting.

    A thread would not do, as Python would give it half of the window's time.
    """

    def __init__(self) -> None:
        self._worker: WorkerProcess | None = None
        self._next: tuple[Callable[..., object], tuple[object, ...]] | None = None
        self._is_working = False

    @property
    def busy(self) -> bool:
        """Whether a call has yet to be answered."""
        return self._is_working or self._next is not None

    def call(self, function: Callable[..., object], *arguments: object) -> None:
        """Ask for a call of a module's function. `poll` sends it, and returns its answer."""
        self._next = function, arguments

    def poll(self) -> Answer | None:
        """Return the latest call's answer, once, when it has come."""
        answer = None
        for reply in self._worker.receive() if self._worker else ():
            if isinstance(reply, WorkerDeath):
                answer = Answer(error=f"its worker {reply.cause}") if self._is_working else answer
                self._stop()
            else:
                answer, self._is_working = reply, False
        if self._next is None:
            return answer
        if not self._is_working:
            call, self._next = self._next, None
            try:
                self._worker = self._worker or WorkerProcess(f"{__name__}:serve", inf)
            except SetupError as error:
                return Answer(error=str(error))
            self._worker.send(call)
            self._is_working = True
        return None

    def close(self) -> None:
        """End the worker, and drop any call. A later call starts another."""
        self._next = None
        self._stop()

    def _stop(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker, self._is_working = None, False


def serve(connection: Connection) -> None:
    """Answer calls until the parent ends."""
    while True:
        function, arguments = connection.receive()
        try:
            connection.send(Answer(function(*arguments)))
        except (SetupError, RecordingError) as error:
            connection.send(Answer(error=str(error)))
        except Exception as error:
            connection.send(Answer(error=summary(error)))


def rebuilt(records: list[bytes]) -> Recording:
    """Return the recording that has these records, which is how one passes between processes."""
    recording = Recording(records[0])
    for record in records[1:]:
        recording.append(record)
    return recording
