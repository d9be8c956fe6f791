"""The entry point of a worker process, and its end of the pipes."""

import os
import pickle
import pkgutil
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NoReturn

from posh_arena.workers.watchdog import Shutdown, Watchdog

MARKER = b"posh worker message\n"  # before each, since Python's start-up or a user's code may write as well
GRACE_SECONDS = 1.0  # for a worker to close its world
_KILL_WAIT_SECONDS = 10 * GRACE_SECONDS


class Connection:
    """A worker's link to its parent, with the watchdog that the parent asked for."""

    def __init__(self) -> None:
        # The pipes move out of the way of users' code, which may print or read its input.
        self._reader, self._writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._descriptor = self._writer.fileno()
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._detach)
            # A background process group is otherwise stopped if it touches the terminal.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
            signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        self.service, self._notes, timeout = pickle.load(self._reader)
        self.watchdog = Watchdog(self._notes, timeout)
        self._inbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._is_closed = False
        threading.Thread(target=self._read_messages, daemon=True).start()

    def receive(self) -> Any:
        """Wait for the parent's next message. Raises Shutdown if there will be no more."""
        if (data := self._inbox.get()) is None:
            raise Shutdown
        return pickle.loads(data)

    def send(self, message: object) -> None:
        """Send the parent a message, unless it has ended."""
        data = MARKER + pickle.dumps(message)
        with suppress(OSError):
            self._writer.write(data)
            self._writer.flush()

    def check_pipe(self, *_: object) -> None:
        """If a user's code has closed the pipe, wait to be killed, while the notes say whose code it was."""
        try:
            os.get_inheritable(self._descriptor)
        except OSError:
            time.sleep(_KILL_WAIT_SECONDS)
            self.exit()

    def exit(self) -> NoReturn:
        """End the process at once, with no wait for any thread that a user's code started."""
        if self._is_closed:  # otherwise the parent has yet to read the notes
            with suppress(OSError):
                self._notes.unlink()
            end_process_group(os.getpid())
        os._exit(1)

    def _detach(self) -> None:
        """Keep a fork of this process from answering or taking notes in its place."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._descriptor)
        self.watchdog.detach()

    def _read_messages(self) -> None:
        """The pipe closes when the parent ends, however it ends."""
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._inbox.put(pickle.load(self._reader))
        self._is_closed = True
        self._inbox.put(None)
        self.watchdog.shut_down()
        time.sleep(GRACE_SECONDS)
        self.exit()


def end_process_group(worker: int) -> None:
    """Kill the processes that a worker's code started, which would keep the command's output open."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(worker, signal.SIGKILL)


def main() -> None:
    """Run the service that the parent names."""
    try:
        connection = Connection()
    except EOFError:  # the parent ended as this was starting
        return
    try:
        pkgutil.resolve_name(connection.service)(connection)
    except Shutdown:
        pass
    except BaseException:
        traceback.print_exc()
    connection.exit()
