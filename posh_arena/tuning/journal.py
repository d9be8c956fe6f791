"""`TuningJournal`: the fitness of every match that a search has played, so that it can resume."""

from contextlib import suppress
from pathlib import Path

import msgspec

from posh_arena.tournament.storage.database import Fingerprint, ResultsDatabase
from posh_arena.tuning.fitness import MatchFitness

FILE = "tuning.sqlite"


class TuningJournal(ResultsDatabase):
    """The fitness of each match of a search, by a key for the match. `resumed` is how many were there.

    The search itself is not saved. It follows from its seed and these, so resuming runs it again.
    """

    APPLICATION_ID = b"PTUN"
    SCHEMA = (
        "CREATE TABLE search (fingerprint TEXT NOT NULL)",
        "CREATE TABLE marks (match TEXT PRIMARY KEY, mark TEXT NOT NULL)",
    )
    RUN, RESULTS = "search", "marks"
    FOREIGN = "is not the record of a search; move it out of the way"
    DAMAGED = "is damaged ({error}); delete it to start afresh"

    def __init__(self, file: Path | None, fingerprint: Fingerprint) -> None:
        super().__init__(file, file)
        self._current, self._absolute = fingerprint, file and file.absolute()
        try:
            with self._user_errors():
                # Cheap worlds play faster than a disk can sync. This survives a kill, but not a power cut.
                self._db.execute("PRAGMA synchronous = OFF")
            with self._transaction():
                self.resumed = self._validate_resume(fingerprint)
                if not (self.resumed and self.is_format_1):
                    self._write_run(fingerprint)
        except BaseException:
            self.close()
            raise

    def upgrade(self) -> None:
        """Take up a journal of format 1, whose results have been found to hold."""
        with self._transaction():
            self._write_run(self._current)

    def get(self, key: str) -> MatchFitness | None:
        """Return a match's fitness, or None if it has not been played."""
        with self._user_errors():
            found = self._value("SELECT mark FROM marks WHERE match = ?", key)
            return None if found is None else msgspec.json.decode(str(found), type=MatchFitness)

    def add(self, key: str, fitness: MatchFitness) -> None:
        """Save a match's fitness."""
        self._add_result(key, msgspec.json.encode(fitness).decode())

    def discard(self) -> None:
        """Close the journal and delete its file."""
        self.close()
        if self._absolute:
            with suppress(OSError):
                self._absolute.unlink()

    def _advice(self) -> str:
        return "undo that to resume, or delete that file to start afresh"
