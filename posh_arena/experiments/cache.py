"""`MatchCache`: the rows of matches that have been played, so that an unchanged one is not played again."""

import sqlite3
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from posh_arena.match.model import world_of
from posh_arena.match.opponents import repeats
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Pairing, Schedule
from posh_arena.tournament.storage.fingerprint import code_parts
from posh_arena.workers.base import Pool

FILE = "matches-1.sqlite"  # another format gets another file
_MAX_ROWS = 100_000
_FAILURES = OSError, sqlite3.Error, msgspec.DecodeError


class MatchCache:
    """The rows of any schedule's matches, each under a digest of all that its result depends on.

    It keeps no fault, and no match that does not repeat from its seed. It only saves time, so if its
    file cannot be used, every match is played.
    """

    def __init__(self, folder: Path, schedule: Schedule, pool: Pool) -> None:
        self._schedule = schedule
        self._db: sqlite3.Connection | None = None
        self._shared, self._repeating = pool.call(_inspect, schedule)
        self._maps = [_digest(one) for one in schedule.maps]
        self._contenders = [_digest(replace(one, name="", file="")) for one in schedule.contenders]
        with suppress(*_FAILURES):
            try:
                self._db = _open(folder / FILE)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                    (folder / FILE).unlink()
                    self._db = _open(folder / FILE)

    def rows(self) -> list[Row]:
        """Return the rows that are known of the schedule's matches."""
        found: list[Row] = []
        with suppress(*_FAILURES):
            for number in range(1, self._schedule.total + 1):
                if row := self._stored(number):
                    found.append(row)
        return found

    def add(self, row: Row) -> None:
        """Keep the row of one of the schedule's matches."""
        if self._db and row.outcome != "fault" and self._schedule.fixture(row.number)[:2] in self._repeating:
            with suppress(*_FAILURES):
                values = self._key(row.number), msgspec.json.encode(row)
                self._db.execute("INSERT OR REPLACE INTO matches VALUES (?, ?)", values)

    def close(self) -> None:
        if self._db:
            self._db.close()

    def _stored(self, number: int) -> Row | None:
        query, schedule = "SELECT row FROM matches WHERE key = ?", self._schedule
        if not (found := self._db and self._db.execute(query, (self._key(number),)).fetchone()):
            return None
        fixture = schedule.fixture(number)
        opponent = None if fixture.opponent is None else schedule.name(fixture.opponent)
        row = msgspec.json.decode(found[0], type=Row)
        return replace(row, number=number, plan=schedule.name(fixture.plan), opponent=opponent)

    def _key(self, number: int) -> str:
        plan, opponent, place, seed, player = self._schedule.fixture(number)
        contenders = [self._contenders[at] for at in (plan, opponent) if at is not None]
        both_reviewed = opponent is not None and opponent < self._schedule.tested
        return _digest([self._shared, contenders, self._maps[place], seed, player, both_reviewed])


def _open(file: Path) -> sqlite3.Connection:
    file.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(file, isolation_level=None)
    db.execute("PRAGMA synchronous = OFF")
    db.execute("CREATE TABLE IF NOT EXISTS matches (key TEXT PRIMARY KEY, row BLOB NOT NULL)")
    db.execute("DELETE FROM matches WHERE rowid <= (SELECT max(rowid) FROM matches) - ?", (_MAX_ROWS,))
    return db


def _inspect(schedule: Schedule) -> tuple[str, set[Pairing]]:
    """Return the digest of what all of a schedule's matches depend on, and the pairings that repeat."""
    world, numbered = world_of(schedule.match(1)), enumerate(schedule.pairings, 1)
    repeating = {pairing for number, pairing in numbered if repeats(world, schedule.match(number).setup)}
    return _digest([code_parts(schedule), schedule.rules, schedule.scenario]), repeating


def _digest(value: object) -> str:
    return sha256(ascii(msgspec.to_builtins(value)).encode()).hexdigest()[:32]
