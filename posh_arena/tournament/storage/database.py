"""The SQLite file that both a tournament and a tuning search save their results in, and resume from."""

import os
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

import msgspec

from posh.world import SetupError

FORMAT = 2
_SIDE_FILES = "-journal", "-wal", "-shm"
Fingerprint = dict[str, str]
ENGINE = "the engine"  # its key in a fingerprint


class ResultsDatabase(ABC):
    """The base class of files that hold one run's fingerprint and its results, each saved as it comes.

    With no file, it is held in memory. Whatever goes wrong with the file raises SetupError.

    Format 1's fingerprints leave out the engine, among other things. Such a run is resumed only if a sample
    of its matches gives the same results again, and is then changed to the present format.
    """

    APPLICATION_ID: ClassVar[bytes]
    SCHEMA: ClassVar[tuple[str, ...]]
    UPGRADE: ClassVar[tuple[str, ...]] = ()  # the statements that bring format 1 up to date
    RUN: ClassVar[str]  # what messages call a run, and the table whose one row ends in its fingerprint
    RESULTS: ClassVar[str]  # the table of results
    FOREIGN: ClassVar[str]  # the messages for another program's file and a damaged one, after its name
    DAMAGED: ClassVar[str]

    def __init__(self, file: Path | None, location: Path | None, *, create: bool = True) -> None:
        """Open `file` to write it or, without `create`, to read it. `location` is what the user named."""
        self.file, self._location = file, location
        self._fingerprint = ""
        with self._user_errors():
            if file and create:
                file.parent.mkdir(parents=True, exist_ok=True)
                _refuse_links(file)
            self._db = sqlite3.connect(
                file.absolute() if file else ":memory:", isolation_level=None, timeout=30
            )

    def close(self) -> None:
        self._db.close()

    @property
    def is_format_1(self) -> bool:
        """Whether it is of the first format, whose results must be tried again before they are resumed."""
        with self._user_errors():
            return self._value("PRAGMA user_version") == 1

    def refusal(self, changed: Sequence[str]) -> SetupError:
        """Return the error for results that cannot be resumed, since these things have changed."""
        return SetupError(
            f"the {self._count():,} results in '{self._location}' are of another {self.RUN}. "
            f"What has changed: {'; '.join(changed)}.\nhelp: {self._advice()}"
        )

    @abstractmethod
    def _advice(self) -> str:
        """Return what a user can do about results that cannot be resumed."""

    def _count(self) -> int:
        return int(str(self._value(f"SELECT count(*) FROM {self.RESULTS}")))

    def _validate_resume(self, fingerprint: Fingerprint) -> int:
        """Make any missing tables, and return the number of results. Raises if they are of another run."""
        if not self._value("SELECT count(*) FROM sqlite_master"):
            for statement in self.SCHEMA:
                self._db.execute(statement)
            self._db.execute(f"PRAGMA application_id = {int.from_bytes(self.APPLICATION_ID)}")
            self._db.execute(f"PRAGMA user_version = {FORMAT}")
        self._validate_format()
        if played := self._count():
            before = msgspec.json.decode(str(self._stored_fingerprint()), type=Fingerprint)
            if changed := [
                part for part, digest in fingerprint.items() if before.get(part, digest) != digest
            ]:
                raise self.refusal(changed)
        return played

    def _write_run(self, fingerprint: Fingerprint, *columns: str) -> None:
        if self.is_format_1:
            for statement in *self.UPGRADE, f"PRAGMA user_version = {FORMAT}":
                self._db.execute(statement)
        self._fingerprint = msgspec.json.encode(fingerprint).decode()
        self._db.execute(f"DELETE FROM {self.RUN}")
        self._insert(self.RUN, *columns, self._fingerprint)

    def _add_result(self, *columns: object) -> None:
        with self._adding():
            self._insert(self.RESULTS, *columns)

    @contextmanager
    def _adding(self) -> Iterator[None]:
        # Two commands may share a file. Their results are the same, unless one has begun another run.
        with self._transaction():
            if self._stored_fingerprint() != self._fingerprint:
                raise SetupError(f"another {self.RUN} has been started in '{self._location}'")
            yield

    def _insert(self, table: str, *columns: object) -> None:
        self._db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})", columns)

    def _stored_fingerprint(self) -> object:
        return self._value(f"SELECT fingerprint FROM {self.RUN}")

    def _value(self, query: str, *parameters: str) -> object:
        found = self._db.execute(query, parameters).fetchone()
        return found[0] if found else None

    def _validate_format(self) -> None:
        if self._value("PRAGMA application_id") != int.from_bytes(self.APPLICATION_ID):
            raise SetupError(f"'{self.file}' {self.FOREIGN}")
        if (found := self._value("PRAGMA user_version")) not in (1, FORMAT):
            raise SetupError(f"'{self.file}' has format {found}, which needs a newer posh")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._user_errors(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _user_errors(self) -> Iterator[None]:
        try:
            yield
        except FileExistsError as error:
            raise SetupError(f"'{error.filename}' is a file, and results need a folder") from None
        except (OSError, sqlite3.OperationalError) as error:
            raise SetupError(f"cannot use '{self.file}': {getattr(error, 'strerror', error)}") from None
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise SetupError(f"'{self.file}' {self.DAMAGED.format(error=error)}") from None


def _refuse_links(file: Path) -> None:
    """A folder may be someone else's, and writing through a link in it would change a file outside."""
    for path in file, *(file.with_name(file.name + suffix) for suffix in _SIDE_FILES):
        if path.is_symlink() or (os.path.lexists(path) and not path.is_file()):
            kind = "a link" if path.is_symlink() else "not a plain file"
            raise SetupError(f"'{path}' is {kind}, so no results are written there", hint="move it away")
