"""The folder in which the kernels' machine code is kept between runs."""

import hashlib
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache:
    """The cache folder for one version of the kernels. A failure to use it is noted, and never raised.

    numba's own cache would miss a change to a callee in another file, and would run a file that is damaged.
    """

    def __init__(self, root: Path, version: str) -> None:
        self._root = root
        self._folder = root / "kernels" / version if root.is_absolute() else None
        self.problem: str | None = None
        """Why some code could not be kept, if it could not."""

    def read(self, name: str) -> bytes | None:
        """Returns a kernel's code, or None if it is missing or damaged."""
        try:
            data = (self._folder / name).read_bytes() if self._folder else b""
        except OSError:
            return None
        checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        return code if hashlib.sha256(code).digest() == checksum else None

    def write(self, name: str, code: bytes) -> None:
        """Keeps a kernel's code. Another process sees all of the file or none."""
        if not self._folder:
            self.problem = "there is no home folder to keep it in"
            return
        draft = self._folder / f"{uuid.uuid4().hex}.tmp"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(self._folder / name)
        except OSError as error:
            self.problem = f"it cannot be kept in {self._root} ({error.strerror or error})"
        finally:
            with suppress(OSError):
                draft.unlink()

    @contextmanager
    def turn_to_compile(self) -> Iterator[bool]:
        """Yields False if another process is compiling, and otherwise makes others wait until the block ends.

        SQLite supplies a lock that every system has, and that is freed if its holder is killed.
        """
        with ExitStack() as held:
            taken = False
            try:
                if self._folder:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    lock = held.enter_context(closing(sqlite3.connect(self._folder / "lock", timeout=0)))
                    lock.execute("PRAGMA journal_mode = OFF")
                    lock.execute("BEGIN IMMEDIATE")
            except sqlite3.Error as error:
                taken = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            except OSError:
                pass  # `write` will say why
            yield not taken
