"""`ResultStore`: a tournament's schedule and rows, in results.sqlite."""

import os
import shlex
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import astuple, replace

from posh.library.loading.sources import SourceBundle
from posh.world import InputFile, Setup, SetupError
from posh_arena.libraries import PathLike
from posh_arena.match.model import LoadedContender
from posh_arena.match.sharing import Sharing
from posh_arena.tournament.config import MAX_MATCHES
from posh_arena.tournament.report.export import REPORTS
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Pairing, Schedule, ScheduledMap
from posh_arena.tournament.storage.database import Fingerprint, ResultsDatabase

FILE = "results.sqlite"
# Format 1 has only the name of the plan at fault, which does not tell a plan from itself as its opponent.
_FORMAT_1_BLAME = """CASE WHEN outcome != 'fault' THEN NULL
    WHEN at_fault IS NULL OR plan IS opponent THEN 'neither'
    WHEN at_fault = plan THEN 'plan' ELSE 'opponent' END"""
# It is made with the first loss that is reviewed. The findings are JSON.
_REVIEWS = "CREATE TABLE IF NOT EXISTS reviews (number INTEGER PRIMARY KEY, findings TEXT NOT NULL)"


class ResultStore(ResultsDatabase):
    """A tournament's schedule and rows, in the file results.sqlite of a folder."""

    APPLICATION_ID = b"POSH"
    SCHEMA = (
        "CREATE TABLE tournament (schedule TEXT NOT NULL, fingerprint TEXT NOT NULL)",
        """CREATE TABLE matches (
        number INTEGER PRIMARY KEY, plan TEXT NOT NULL, opponent TEXT, map TEXT NOT NULL,
        seed INTEGER NOT NULL, side INTEGER NOT NULL, outcome TEXT NOT NULL, winner INTEGER,
        score REAL, opponent_score REAL, game_seconds REAL NOT NULL, state_hash TEXT NOT NULL,
        reason TEXT NOT NULL, at_fault TEXT, trace TEXT NOT NULL, blame TEXT)""",
    )
    UPGRADE = "ALTER TABLE matches ADD COLUMN blame TEXT", f"UPDATE matches SET blame = {_FORMAT_1_BLAME}"
    RUN, RESULTS = "tournament", "matches"
    FOREIGN = "is not a tournament's results"
    DAMAGED = "is damaged, or holds no tournament: {error}"

    def __init__(self, folder: PathLike, *, create: bool = False) -> None:
        self.file = file = Path(folder, FILE)
        with self._user_errors():
            if not (create or file.is_file()):
                raise SetupError(f"there are no results in '{folder}': it has no {FILE}")
        # Reports are replaced at every run, so those with no results beside them may be the user's.
        reports = [name for name in REPORTS if os.path.lexists(Path(folder, name))]
        if create and reports and not os.path.lexists(file):
            raise SetupError(
                f"'{folder}' holds no tournament, but has files that one would replace: "
                f"{', '.join(reports)}\nhelp: give another --out, or move them"
            )
        super().__init__(file, Path(folder), create=create)

    def validate_resume(self, fingerprint: Fingerprint) -> None:
        """Raise SetupError if the file holds the results of another tournament."""
        with self._transaction():
            self._validate_resume(fingerprint)

    def begin(self, schedule: Schedule, fingerprint: Fingerprint) -> None:
        """Start a tournament, or resume it. Raises SetupError if the file holds results of another."""
        with self._transaction():
            if self._validate_resume(fingerprint):
                schedule = replace(schedule, matches=max(schedule.matches, self.schedule().matches))
            self._write_run(fingerprint, encode_schedule(Sharing(schedule).apply(schedule)))

    def add(self, row: Row) -> None:
        """Save a row, unless its match has one already."""
        *columns, findings = astuple(row)
        with self._adding():
            self._insert(self.RESULTS, *columns)
            if findings is not None:
                self._db.execute(_REVIEWS)
                self._insert("reviews", row.number, msgspec.json.encode(findings).decode())

    def schedule(self) -> Schedule:
        """Return the stored schedule."""
        with self._user_errors():
            self._validate_format()
            return decode_schedule(str(self._value("SELECT schedule FROM tournament")))

    def rows(self, first: int, last: int) -> list[Row]:
        """Return the stored rows whose numbers are from `first` to `last`, in order."""
        columns = Row.__struct_fields__
        with self._user_errors():
            selected = [*columns[:-2], _FORMAT_1_BLAME if self.is_format_1 else "blame"]
            reviews: dict[int, object] = {}
            if self._value("SELECT count(*) FROM sqlite_master WHERE name = 'reviews'"):
                stored = self._db.execute("SELECT * FROM reviews WHERE number BETWEEN ? AND ?", (first, last))
                reviews = {number: msgspec.json.decode(str(text)) for number, text in stored}
            query = f"SELECT {', '.join(selected)} FROM matches WHERE number BETWEEN ? AND ? ORDER BY number"
            found = ((*one, reviews.get(one[0])) for one in self._db.execute(query, (first, last)))
            return [msgspec.convert(dict(zip(columns, values, strict=True)), Row) for values in found]

    def _advice(self) -> str:
        return (
            f"posh tournament --out {shlex.quote(str(self._location))} prints them. To play this one, give "
            f"another --out, or start afresh by deleting these files there: {', '.join([FILE, *REPORTS])}"
        )


class _StoredMap(Struct):
    """A map as it is stored, which repeats the world and rules in each, as a match with no contenders."""

    world: str
    setup: Setup
    limit_seconds: float
    world_code: SourceBundle | None = None
    entrants: tuple[()] = ()


class _StoredContender(Struct):
    """A contender as it is stored, which keeps its race beside it."""

    contender: LoadedContender = field(name="entrant")
    race: str | None


class _StoredSchedule(Struct):
    """A schedule as it is stored."""

    maps: Annotated[list[_StoredMap], Meta(min_length=1)] = field(name="venues")
    contenders: list[_StoredContender] = field(name="sides")
    tested: int
    pairings: tuple[Pairing, ...]
    matches: Annotated[int, Meta(ge=1, le=MAX_MATCHES)]
    seed: int
    scenario: InputFile | None = None
    player: Literal[0, 1] = 0

    def __post_init__(self) -> None:
        known = range(len(self.contenders))
        plans = known[: max(0, self.tested)]
        fit = [plan in plans and (other is None or other in known) for plan, other in self.pairings]
        if not (fit and all(fit) and self.tested == len(plans)):
            raise ValueError("its pairings are not of its plans")


def encode_schedule(schedule: Schedule) -> str:
    """Return a schedule as the JSON in which it is stored."""
    world, code, rules, maps, contenders, *shared = astuple(schedule)
    stored = _StoredSchedule(
        [_StoredMap(world, Setup(schedule.seed, one.map, rules), one.limit_seconds, code) for one in maps],
        [_StoredContender(one, one.race) for one in contenders],
        *shared,
    )
    return msgspec.json.encode(stored).decode()


def decode_schedule(text: str) -> Schedule:
    """Return the schedule that `encode_schedule` wrote. Raises msgspec.DecodeError."""
    maps, contenders, *shared = astuple(msgspec.json.decode(text, type=_StoredSchedule))
    return Schedule(
        maps[0].world,
        maps[0].world_code,
        maps[0].setup.rules,
        tuple(ScheduledMap(one.setup.map, one.limit_seconds) for one in maps),
        tuple(replace(one.contender, race=one.race) for one in contenders),
        *shared,
    )


def read_results(folder: PathLike) -> tuple[Schedule, list[Row]]:
    """Return a stored tournament's schedule and rows. It runs no code, and needs no world.

    Raises SetupError if there is none, or it is damaged.
    """
    with closing(ResultStore(folder)) as store:
        schedule = store.schedule()
        return schedule, store.rows(1, schedule.total)
