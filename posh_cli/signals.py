"""Makes SIGTERM and SIGHUP stop a command as Ctrl-C does, so that its work so far is saved."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

_STOPPING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_SIGNALLED = 128  # by the shell's custom, the exit status is this plus the signal's number
_SAVING_SECONDS = 5.0


class _Interrupter:
    """A signal handler that raises KeyboardInterrupt. If users' code swallows that, a later one kills."""

    def __init__(self) -> None:
        self.number: int = signal.SIGINT
        self._first_at: float | None = None

    def __call__(self, number: int, _: object) -> None:
        if self._first_at is None:
            self.number, self._first_at = number, monotonic()
            raise KeyboardInterrupt
        # A closing terminal and `timeout` each signal twice at once, which must not cut the saving short.
        if monotonic() > self._first_at + _SAVING_SECONDS:
            restore_signals()
            signal.raise_signal(number)


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """Raise KeyboardInterrupt in the block for a signal to stop, and name the signal in the exit status."""
    interrupter = _Interrupter()
    for number in _STOPPING:
        if signal.getsignal(number) == signal.SIG_DFL:  # not so under nohup
            signal.signal(number, interrupter)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=restore_signals)  # a user's multiprocessing stops by SIGTERM
    try:
        yield
    except KeyboardInterrupt:
        raise SystemExit(_SIGNALLED + interrupter.number) from None
    except SystemExit as stop:
        if stop.code == _SIGNALLED + signal.SIGINT:
            raise SystemExit(_SIGNALLED + interrupter.number) from None
        raise
    finally:
        restore_signals()


def restore_signals() -> None:
    """Let the signals end the process at once again. Qt's event loop, for one, cannot be interrupted."""
    for number in _STOPPING:
        if isinstance(signal.getsignal(number), _Interrupter):
            signal.signal(number, signal.SIG_DFL)
