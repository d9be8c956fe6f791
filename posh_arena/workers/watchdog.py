"""The stall timer of a worker process, and the notes that explain its death.

A primitive may be stuck in C or swallow every exception, so nothing here relies on Python running again.
The notes are a file: a mapped page says what is running, and faulthandler's own thread appends the stack.
"""

import faulthandler
import mmap
import os
import re
import signal
import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from posh.world import NONE

# Whose turn it is, when it is no player's.
WORLD, SETTING_UP, IDLE, UNKNOWN = NONE, -2, -3, -4

_TURN = struct.Struct("qd")  # whose it is, and the game time in milliseconds
_UNIT = struct.Struct("q")  # whose agent is running, or NONE
_TIMEOUT = struct.Struct("dd")  # its length, and the monotonic time at which it ends, or 0 if it is stopped
_PRIMITIVE = struct.Struct("256p")
_PAGE = struct.Struct("qdqdd256p")  # all four
_UNIT_AT = _TURN.size
_TIMEOUT_AT = _UNIT_AT + _UNIT.size
_PRIMITIVE_AT = _TIMEOUT_AT + _TIMEOUT.size
_IDLE_PAGE = _PAGE.pack(IDLE, 0, NONE, 0, 0, b"")
# faulthandler writes only text, and nothing else can get the stack of a process that is stuck in C.
_FRAME = re.compile(r'  File "(.*)", line (\d+) in (.*)')


class Shutdown(KeyboardInterrupt):
    """Unwinds a worker whose parent has closed it or ended, so that its match's world is closed."""


class Watchdog:
    """Ends this process if it stands still for `timeout` seconds, and keeps its notes up to date."""

    def __init__(self, notes: Path, timeout: float) -> None:
        self.timeout = timeout
        self._restart_at = 0.0
        self._is_shutting_down = False
        with notes.open("r+b") as file:
            self._page = mmap.mmap(file.fileno(), _PAGE.size)
        # A descriptor of its own that appends, since on Windows mmap moves its file's position to 0.
        self._dump = os.open(notes, os.O_WRONLY | os.O_APPEND)
        faulthandler.enable(self._dump, all_threads=False)

    def restart(self, timeout: float | None = None) -> None:
        """Start the timer afresh. A `timeout` replaces the usual one until the next turn."""
        seconds, slack = timeout or self.timeout, self.timeout / 10
        _TIMEOUT.pack_into(self._page, _TIMEOUT_AT, seconds, monotonic() + seconds + slack)
        faulthandler.dump_traceback_later(seconds + slack, file=self._dump, exit=True)
        self._restart_at = 0.0 if timeout else monotonic() + slack

    def cancel(self) -> None:
        """Stop the timer until the next turn or `restart`."""
        faulthandler.cancel_dump_traceback_later()
        _TIMEOUT.pack_into(self._page, _TIMEOUT_AT, self.timeout, 0)
        self._restart_at = 0.0

    def reset(self) -> None:
        """Stop the timer, and note that the worker has nothing to do."""
        self.cancel()
        self._page[:] = _IDLE_PAGE

    def shut_down(self) -> None:
        """Have the next turn raise Shutdown. Any thread may call this."""
        self._is_shutting_down, self._restart_at = True, 0.0

    def begin_setup(self, timeout: float | None = None) -> None:
        """Note that a match is being set up, and restart the timer."""
        _TURN.pack_into(self._page, 0, SETTING_UP, 0)
        self.restart(timeout)

    def note_turn(self, player: int, now_ms: float) -> None:
        """Note that the turn of a player, or of the WORLD, begins. This is progress, and runs the timer."""
        if monotonic() > self._restart_at:  # restarting makes a thread, which costs too much for every turn
            if self._is_shutting_down:
                raise Shutdown
            self.restart()
        _TURN.pack_into(self._page, 0, player, now_ms)

    def note_unit(self, unit: int) -> None:
        """Note the unit whose agent runs next, or NONE."""
        _UNIT.pack_into(self._page, _UNIT_AT, unit)

    def note_primitive(self, name: bytes) -> None:
        """Note the primitive that runs next, or an empty name for none."""
        _PRIMITIVE.pack_into(self._page, _PRIMITIVE_AT, name)

    def detach(self) -> None:
        """Stop writing to the notes, in a fork of the worker."""
        self._page = mmap.mmap(-1, _PAGE.size)

    def activity(self) -> "Activity":
        """Return what the notes say now."""
        return _parse(self._page[:])[0]


@dataclass(frozen=True)
class Activity:
    """What a worker was doing. `turn` is a player, or WORLD, SETTING_UP, IDLE or UNKNOWN."""

    turn: int = UNKNOWN
    seconds: float = 0.0
    unit: int | None = None
    primitive: str | None = None


@dataclass(frozen=True)
class WorkerDeath:
    """How a worker process ended. `frames` has each one's file, line and function, the innermost first."""

    status: int
    activity: Activity
    hung_seconds: float | None = None  # the timeout, if that is what ended it
    frames: tuple[tuple[str, str, str], ...] = ()
    broke_pipe: bool = False  # it lived on, and was killed since it could no longer answer

    @property
    def cause(self) -> str:
        """The end of a sentence about whatever was running, such as "hung for 5 s"."""
        if self.hung_seconds is not None:
            return f"hung for {self.hung_seconds:g} s"
        if self.broke_pipe:
            return "closed its worker's pipe"
        if self.status < 0:
            return f"lost its worker to signal {-self.status} ({signal.strsignal(-self.status)})"
        return f"ended its worker with exit status {self.status}"


def create_notes() -> Path:
    """Make the temporary file for a new worker's notes. Raises OSError."""
    with tempfile.NamedTemporaryFile(prefix="posh-worker-", delete=False) as file:
        file.write(_IDLE_PAGE)
    return Path(file.name)


def read_notes(notes: Path, status: int, *, was_overdue: bool = False) -> WorkerDeath:
    """Explain the end of a worker. If its notes are lost or damaged, the turn is UNKNOWN."""
    try:
        data = notes.read_bytes()
        activity, timeout, _ = _parse(data)
    except (OSError, ValueError, struct.error):
        return WorkerDeath(status, Activity())
    dump = data[_PAGE.size :].decode(errors="replace").replace("\r\n", "\n")
    hung_seconds = timeout if "Timeout (" in dump or was_overdue else None
    return WorkerDeath(status, activity, hung_seconds, tuple(_FRAME.findall(dump)))


def is_overdue(notes: Path) -> bool:
    """Return whether a worker's timer should have ended it by now."""
    try:
        return 0 < _parse(notes.read_bytes())[2] < monotonic()
    except (OSError, ValueError, struct.error):
        return False


def _parse(data: bytes) -> tuple[Activity, float, float]:
    turn, now_ms, unit, timeout, deadline, primitive = _PAGE.unpack_from(data)
    # A page of zeros would blame player 0, but no turn is taken before the timer has run.
    if not (IDLE <= turn <= 1 and abs(now_ms) < 1e18 and (turn < 0 or timeout > 0)):
        raise ValueError("the notes are damaged")
    name = primitive.decode(errors="replace") or None
    return Activity(turn, now_ms / 1000, None if unit == NONE else unit, name), timeout, deadline
