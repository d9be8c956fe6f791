"""`WorkerProcess`, the parent's handle on a child process that runs users' code.

It is a plain subprocess. `multiprocessing` would import the calling script again, and would start with the
working folder on its path, where a user's `token.py` replaces the standard library's.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import IO, Any

from posh.world import SetupError
from posh_arena.workers import child
from posh_arena.workers.watchdog import WorkerDeath, create_notes, is_overdue, read_notes

_BOOTSTRAP = f"import sys; sys.path[:] = sys.argv[1:]; from {child.__name__} import main; main()"
_MAX_OUTPUT_LINES = 500  # a primitive may print without end
_MAX_LINE_BYTES = 2000
_CHECK_SECONDS = 0.5
_MAX_OVERDUE_CHECKS = 4


@dataclass(frozen=True)
class OutputLine:
    """A line that a worker printed."""

    text: str


class WorkerProcess:
    """A child process that exchanges pickled messages with this one, and ends when this one does.

    However it ends, its last message is a `WorkerDeath`. Threads serve the pipes, so sending never waits.
    """

    def __init__(self, service: str, timeout: float, *, capture_output: bool = False) -> None:
        """Start it, or raise SetupError.

        `service` names the `module:function` that it calls with a `child.Connection`, and `timeout` is that
        of its watchdog. What it prints goes to our stderr, or with `capture_output` comes as `OutputLine`s.
        """
        self._inbox: SimpleQueue[object] = SimpleQueue()
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._has_hung_up = threading.Event()
        self._output: deque[OutputLine] = deque(maxlen=_MAX_OUTPUT_LINES)
        try:
            self._notes = create_notes()
        except OSError as error:
            raise SetupError(f"cannot make a temporary file for a worker: {error.strerror}") from None
        try:
            self._process = process = _launch(capture_output)
        except OSError as error:
            self._notes.unlink()
            raise SetupError(f"cannot start a worker: {error.strerror}") from None
        self.pid = process.pid
        self._outbox.put(pickle.dumps((service, self._notes, timeout)))
        targets = self._write_messages, self._read_messages, self._read_output
        for target, pipe in zip(targets, (process.stdin, process.stdout, process.stderr), strict=True):
            if pipe:
                threading.Thread(target=target, args=(pipe,), daemon=True).start()
        threading.Thread(target=self._report_death, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        """Queue a message for the worker. One that has died ignores it."""
        # Wrapped as bytes, so that the worker's main thread does the imports that unpickling needs.
        self._outbox.put(pickle.dumps(pickle.dumps(message)))

    def receive(self, wait_seconds: float = 0.0) -> list[Any]:
        """Return the messages that have come, after waiting at most `wait_seconds` for the first."""
        messages: list[Any] = [self._output.popleft() for _ in range(len(self._output))]
        with suppress(Empty):
            messages.append(self._inbox.get(timeout=wait_seconds))
        messages += [self._inbox.get() for _ in range(self._inbox.qsize())]
        if messages and isinstance(messages[-1], WorkerDeath):
            self._inbox.put(messages[-1])  # so that no later call waits for a dead worker
        return messages

    def close(self, *, gracefully: bool = False) -> None:
        """End the worker, whatever it is doing. `gracefully` first gives it a moment to close its world."""
        self._outbox.put(None)
        self._kill_after(child.GRACE_SECONDS if gracefully else 0)
        with suppress(OSError):
            self._notes.unlink()

    def _kill_after(self, seconds: float) -> int:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self._process.kill()
        child.end_process_group(self.pid)
        return self._process.wait()

    def _write_messages(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := self._outbox.get():
                pipe.write(data)
                pipe.flush()

    def _read_messages(self, pipe: IO[bytes]) -> None:
        with suppress(Exception), pipe:  # a pickle that is cut short may raise anything
            for line in pipe:
                if line.endswith(child.MARKER):
                    self._inbox.put(pickle.load(pipe))
        self._has_hung_up.set()

    def _report_death(self) -> None:
        """Wait for the worker to end, and end one whose own timer cannot: it is stopped, or was cancelled."""
        overdue = 0
        # The pipe alone will not do, since a process that the worker started may hold it open.
        while not self._has_hung_up.wait(_CHECK_SECONDS) and self.alive and overdue < _MAX_OVERDUE_CHECKS:
            overdue = overdue + 1 if is_overdue(self._notes) else 0
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(child.GRACE_SECONDS)
        broke_pipe = self.alive and self._has_hung_up.is_set()
        death = read_notes(self._notes, self._kill_after(0), was_overdue=overdue == _MAX_OVERDUE_CHECKS)
        self._has_hung_up.wait(child.GRACE_SECONDS)  # for its last messages
        self._inbox.put(replace(death, broke_pipe=broke_pipe))

    def _read_output(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(_MAX_LINE_BYTES):
                self._output.append(OutputLine(line.decode(errors="replace").rstrip()))


def _launch(capture_output: bool) -> subprocess.Popen[bytes]:
    flags = ["-P", *["-O"] * sys.flags.optimize, *(f"-W{option}" for option in sys.warnoptions)]
    # An interactive session has "" for the working folder, which must not hide the standard library.
    path = sorted(map(str, sys.path), key=lambda folder: not folder)
    return subprocess.Popen(
        [sys.executable, *flags, "-c", _BOOTSTRAP, *path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE if capture_output else None,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} if capture_output else None,
        # In a process group of its own, the terminal's Ctrl-C and Ctrl-Z do not reach it.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
