"""`WorkingFolder`, which keeps an `os.chdir` in a user's code from moving any file that we read or write."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_in_user_code = ContextVar("in_user_code", default=False)


class WorkingFolder:
    """The working folder of some of a user's code. It is the process's own only while that code runs."""

    def __init__(self) -> None:
        self._moved_to: Path | None = None

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Run the block in the folder where the last one ended, and come back. Inner blocks do nothing."""
        if _in_user_code.get():
            yield
            return
        ours, token = current_folder(), _in_user_code.set(True)
        try:
            _change_to(self._moved_to)
            yield
        finally:
            _in_user_code.reset(token)
            theirs = current_folder()
            self._moved_to = None if theirs == ours else theirs
            if theirs != ours:
                _change_to(ours)


def current_folder() -> Path | None:
    """Return the process's working folder, or None if that has been deleted."""
    with suppress(OSError):
        return Path.cwd()
    return None


def _change_to(folder: Path | None) -> None:
    if folder is not None:
        with suppress(OSError):  # it has been deleted
            os.chdir(folder)
