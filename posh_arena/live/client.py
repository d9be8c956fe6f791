"""A worker, as the debugger holds it. Threads tend the pipes, so no call here ever waits for the worker."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO

from posh.world import SetupError
from posh_arena.live.protocol import Command, Died, Done, Printed, Reply

HANG_SECONDS = 5.0
_KEPT_LINES = 500
_LONGEST_LINE = 2000


class WorkerClient:
    """`owed` has the commands that are not yet done. `notes` explain the worker's death."""

    def __init__(self) -> None:
        """Raises SetupError if the system will not give us a process."""
        self.owed: deque[Command] = deque()
        self.timeout = HANG_SECONDS
        self._replies: deque[Reply] = deque()
        self._printed: deque[Reply] = deque(maxlen=_KEPT_LINES)  # a primitive may print without end
        self._commands: SimpleQueue[Command | None] = SimpleQueue()
        try:
            descriptor, name = tempfile.mkstemp(prefix="posh-worker-")
            os.close(descriptor)
            self.notes = Path(name)
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "posh_arena.live.worker", name, str(self.timeout)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"},
                start_new_session=True,
            )
        except OSError as error:
            raise SetupError(f"cannot start a worker: {error.strerror}") from None
        pipes = self.process.stdin, self.process.stdout, self.process.stderr
        for tend, pipe in zip((self._write, self._read, self._overhear), pipes, strict=True):
            threading.Thread(target=tend, args=(pipe,), daemon=True).start()

    def send(self, command: Command) -> None:
        self.owed.append(command)
        self._commands.put(command)

    def receive(self) -> Iterator[tuple[Command | None, Reply]]:
        """What has come so far, each with the command that it answers."""
        for waiting in self._printed, self._replies:
            for _ in range(len(waiting)):
                reply, command = waiting.popleft(), self.owed[0] if self.owed else None
                if isinstance(reply, Done):
                    self.owed.popleft()
                yield command, reply

    def close(self) -> None:
        self._commands.put(None)
        self.process.kill()
        self.process.wait()
        self.notes.unlink(missing_ok=True)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while command := self._commands.get():
                pickle.dump(command, pipe)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
            while True:
                self._replies.append(pickle.load(pipe))
        self._replies.append(Died(self.process.wait()))

    def _overhear(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(_LONGEST_LINE):
                self._printed.append(Printed(line.decode(errors="replace").rstrip()))
