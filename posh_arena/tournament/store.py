"""A tournament's results in SQLite, each saved as it comes."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import astuple, replace

from posh.world import SetupError
from posh_arena.libraries import PathLike
from posh_arena.tournament.fingerprint import changes, fingerprint
from posh_arena.tournament.report.export import REPORTS
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule

FORMAT = 1
FILE = "results.sqlite"
_APPLICATION = int.from_bytes(b"POSH")
_COLUMNS = Row.__struct_fields__
_TABLES = (
    "CREATE TABLE tournament (schedule TEXT NOT NULL, fingerprint TEXT NOT NULL)",
    """CREATE TABLE matches (
        number INTEGER PRIMARY KEY, plan TEXT NOT NULL, opponent TEXT, map TEXT NOT NULL,
        seed INTEGER NOT NULL, side INTEGER NOT NULL, outcome TEXT NOT NULL, winner INTEGER,
        score REAL, opponent_score REAL, game_seconds REAL NOT NULL, state_hash TEXT NOT NULL,
        reason TEXT NOT NULL, at_fault TEXT, trace TEXT NOT NULL)""",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)


class ResultStore:
    """Whatever goes wrong with the file raises SetupError."""

    def __init__(self, folder: PathLike, *, create: bool = False) -> None:
        self.folder, self._file = Path(folder), Path(folder, FILE)
        with self._explained():
            if create:
                if self.folder.is_file():
                    raise SetupError(f"'{folder}' is a file, and results need a folder")
                # Reports are replaced at every run, so those with no results beside them may be the user's.
                there = [name for name in REPORTS if os.path.lexists(self.folder / name)]
                if there and not os.path.lexists(self._file):
                    raise SetupError(
                        f"'{folder}' holds no tournament, but has files that one would replace: "
                        f"{', '.join(there)}\nhelp: give another --out, or move them"
                    )
                self.folder.mkdir(parents=True, exist_ok=True)
            elif not self._file.is_file():
                raise SetupError(f"there are no results in '{folder}': it has no {FILE}")
            self._db = sqlite3.connect(self._file, isolation_level=None, timeout=30)

    def close(self) -> None:
        self._db.close()

    def begin(self, schedule: Schedule) -> None:
        """Start a tournament, or take up the same one again."""
        now = fingerprint(schedule)
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if not self._one("SELECT count(*) FROM sqlite_master"):
                for statement in _TABLES:
                    self._db.execute(statement)
            self._check_format()
            if played := self._one("SELECT count(*) FROM matches"):
                if changed := changes(self.fingerprint(), now):
                    raise SetupError(
                        f"the {played:,} results in '{self.folder}' are of another tournament. "
                        f"What has changed: {'; '.join(changed)}.\n"
                        "help: give another --out, or start afresh by deleting these files there: "
                        + ", ".join([FILE, *REPORTS])
                    )
                schedule = replace(schedule, matches=max(schedule.matches, self.schedule().matches))
            self._db.execute("DELETE FROM tournament")
            texts = [msgspec.json.encode(part).decode() for part in (schedule, now)]
            self._db.execute("INSERT INTO tournament VALUES (?, ?)", texts)
        self._begun = texts[1]

    def add(self, row: Row) -> None:
        # Two commands may share a folder. Their results are the same, unless one began another tournament.
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if self._one("SELECT fingerprint FROM tournament") != self._begun:
                raise SetupError(f"another tournament has been started in '{self.folder}'")
            marks = ", ".join("?" * len(_COLUMNS))
            self._db.execute(
                f"INSERT OR IGNORE INTO matches ({', '.join(_COLUMNS)}) VALUES ({marks})", astuple(row)
            )

    def schedule(self) -> Schedule:
        with self._explained():
            self._check_format()
            return msgspec.json.decode(str(self._one("SELECT schedule FROM tournament")), type=Schedule)

    def fingerprint(self) -> dict[str, str]:
        with self._explained():
            text = str(self._one("SELECT fingerprint FROM tournament"))
            return msgspec.json.decode(text, type=dict[str, str])

    def rows(self, first: int, last: int) -> list[Row]:
        with self._explained():
            query = f"SELECT {', '.join(_COLUMNS)} FROM matches WHERE number BETWEEN ? AND ? ORDER BY number"
            found = self._db.execute(query, (first, last))
            return [msgspec.convert(dict(zip(_COLUMNS, values, strict=True)), Row) for values in found]

    def _one(self, query: str) -> object:
        found = self._db.execute(query).fetchone()
        return found[0] if found else None

    def _check_format(self) -> None:
        if self._one("PRAGMA application_id") != _APPLICATION:
            raise SetupError(f"'{self._file}' is not a tournament's results")
        if (found := self._one("PRAGMA user_version")) != FORMAT:
            raise SetupError(f"'{self._file}' has format {found}, which needs a newer posh")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            raise SetupError(f"cannot use '{self._file}': {getattr(error, 'strerror', error)}") from None
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise SetupError(f"'{self._file}' is damaged, or holds no tournament: {error}") from None
