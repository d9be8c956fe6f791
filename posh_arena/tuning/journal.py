"""The mark of every match that a search has played, each saved as it comes.

The search itself is not saved. It follows from its seed and these marks, so resuming runs it again.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from posh.world import SetupError
from posh_arena.tournament.fingerprint import changes
from posh_arena.tuning.fitness import MatchFitness

FORMAT = 1
FILE = "tuning.sqlite"
_APPLICATION = int.from_bytes(b"PTUN")
_TABLES = (
    "CREATE TABLE search (fingerprint TEXT NOT NULL)",
    "CREATE TABLE marks (match TEXT PRIMARY KEY, mark TEXT NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)


class TuningJournal:
    """With no file, it lasts as long as it is open. Whatever goes wrong with the file raises SetupError."""

    def __init__(self, file: Path | None, fingerprint: dict[str, str]) -> None:
        self.file = file
        self._fingerprint = msgspec.json.encode(fingerprint).decode()
        with self._explained():
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(file or ":memory:", isolation_level=None, timeout=30)
            try:
                self.resumed = self._begin(fingerprint)
            except BaseException:
                self._db.close()
                raise

    def get(self, match: str) -> MatchFitness | None:
        with self._explained():
            found = self._one("SELECT mark FROM marks WHERE match = ?", match)
            return None if found is None else msgspec.json.decode(str(found), type=MatchFitness)

    def add(self, match: str, mark: MatchFitness) -> None:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if self._one("SELECT fingerprint FROM search") != self._fingerprint:
                raise SetupError(f"another search has been started in '{self.file}'")
            self._db.execute(
                "INSERT OR IGNORE INTO marks VALUES (?, ?)", (match, msgspec.json.encode(mark).decode())
            )

    def close(self) -> None:
        self._db.close()

    def discard(self) -> None:
        self.close()
        if self.file:
            with suppress(OSError):
                self.file.unlink()

    def _begin(self, fingerprint: dict[str, str]) -> int:
        # Cheap worlds play faster than a disk can sync. This still survives a kill, though not a power cut.
        self._db.execute("PRAGMA synchronous = OFF")
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if not self._one("SELECT count(*) FROM sqlite_master"):
                for statement in _TABLES:
                    self._db.execute(statement)
            if self._one("PRAGMA application_id") != _APPLICATION:
                raise SetupError(f"'{self.file}' is not the record of a search; move it out of the way")
            if (found := self._one("PRAGMA user_version")) != FORMAT:
                raise SetupError(f"'{self.file}' has format {found}, which needs a newer posh")
            if played := int(str(self._one("SELECT count(*) FROM marks"))):
                before = msgspec.json.decode(
                    str(self._one("SELECT fingerprint FROM search")), type=dict[str, str]
                )
                if changed := changes(before, fingerprint):
                    raise SetupError(
                        f"the {played:,} results in '{self.file}' are of another search. "
                        f"What has changed: {'; '.join(changed)}.\n"
                        "help: undo that to resume, or delete that file to start afresh"
                    )
            self._db.execute("DELETE FROM search")
            self._db.execute("INSERT INTO search VALUES (?)", (self._fingerprint,))
        return played

    def _one(self, query: str, *values: str) -> object:
        found = self._db.execute(query, values).fetchone()
        return found[0] if found else None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FileExistsError as error:
            raise SetupError(f"'{error.filename}' is a file, and results need a folder") from None
        except (OSError, sqlite3.OperationalError) as error:
            raise SetupError(f"cannot use '{self.file}': {getattr(error, 'strerror', error)}") from None
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise SetupError(f"'{self.file}' is damaged ({error}); delete it to start afresh") from None
