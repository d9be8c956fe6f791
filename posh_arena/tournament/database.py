"""The SQLite file that both a tournament and a tuning search save their results in, and resume from."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

import msgspec

from posh.world import SetupError

FORMAT = 1
Fingerprint = dict[str, str]


class ResultsDatabase:
    """The base class of files that hold one run's fingerprint and its results, each saved as it comes.

    With no file, it is held in memory. Whatever goes wrong with the file raises SetupError.
    """

    APPLICATION_ID: ClassVar[bytes]
    SCHEMA: ClassVar[tuple[str, ...]]
    RUN: ClassVar[str]  # what messages call a run, and the table whose one row ends in its fingerprint
    RESULTS: ClassVar[str]  # the table of results
    FOREIGN: ClassVar[str]  # the messages for another program's file and a damaged one, after its name
    DAMAGED: ClassVar[str]

    def __init__(self, file: Path | None, location: Path | None) -> None:
        """Open or create `file`. `location` is the file or folder that the user named."""
        self.file, self._location = file, location
        self._fingerprint = ""
        with self._user_errors():
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(file or ":memory:", isolation_level=None, timeout=30)

    def close(self) -> None:
        self._db.close()

    def _validate_resume(self, fingerprint: Fingerprint, advice: str) -> int:
        """Make any missing tables, and return the number of results. Raises if they are of another run."""
        if not self._value("SELECT count(*) FROM sqlite_master"):
            for statement in self.SCHEMA:
                self._db.execute(statement)
            self._db.execute(f"PRAGMA application_id = {int.from_bytes(self.APPLICATION_ID)}")
            self._db.execute(f"PRAGMA user_version = {FORMAT}")
        self._validate_format()
        if played := int(str(self._value(f"SELECT count(*) FROM {self.RESULTS}"))):
            before = msgspec.json.decode(str(self._stored_fingerprint()), type=Fingerprint)
            if changed := [
                part for part, digest in fingerprint.items() if before.get(part, digest) != digest
            ]:
                raise SetupError(
                    f"the {played:,} results in '{self._location}' are of another {self.RUN}. "
                    f"What has changed: {'; '.join(changed)}.\nhelp: {advice}"
                )
        return played

    def _write_run(self, fingerprint: Fingerprint, *columns: str) -> None:
        self._fingerprint = msgspec.json.encode(fingerprint).decode()
        self._db.execute(f"DELETE FROM {self.RUN}")
        self._insert(self.RUN, *columns, self._fingerprint)

    def _add_result(self, *columns: object) -> None:
        # Two commands may share a file. Their results are the same, unless one has begun another run.
        with self._transaction():
            if self._stored_fingerprint() != self._fingerprint:
                raise SetupError(f"another {self.RUN} has been started in '{self._location}'")
            self._insert(self.RESULTS, *columns)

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
        if (found := self._value("PRAGMA user_version")) != FORMAT:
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
