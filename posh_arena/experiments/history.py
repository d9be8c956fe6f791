"""`History`: the comparisons and tournaments of one plan, each in a compressed JSON file."""

import gzip
import os
import zlib
from contextlib import suppress
from hashlib import sha256
from math import isfinite
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from posh.fileio import write_atomically
from posh.plan.used_files import gauntlet_plans
from posh.timefmt import format_time
from posh_arena.tournament.comparison import compare_rows
from posh_arena.tournament.report.tables import counted, number, percent
from posh_arena.tournament.report.verdicts import describe
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.standings import summarise
from posh_arena.tournament.storage.store import decode_schedule, encode_schedule

MAX_ENTRIES = 50
SeriesKind = Literal["comparison", "tournament"]
_MAX_NAMED = 4  # opponents
_SUFFIX = ".json.gz"
_UNREADABLE = OSError, EOFError, ValueError, zlib.error, msgspec.MsgspecError


class Series(Struct, frozen=True):
    """The matches of a comparison or a tournament, as far as they have been played."""

    kind: SeriesKind
    schedule: Schedule
    rows: list[Row]


class Entry(Struct, frozen=True, kw_only=True):
    """A series in a history. `text` and `used` are of the plan as it played, and `revision` numbers them.

    `figure` is its win rate or mean score, `conditions` say whom it met, and `outcome` is the verdict.
    """

    version: Literal[1] = 1
    time: Annotated[float, Meta(ge=0, le=1e10)]  # in seconds since 1970
    kind: SeriesKind
    revision: int
    text: str
    used: dict[str, str]
    figure: str
    conditions: str
    outcome: str
    schedule: Raw  # these two are large, so they are read only when the entry is opened
    rows: Raw

    def series(self) -> Series:
        """Return its matches. Raises ValueError if they are damaged."""
        rows = msgspec.json.decode(self.rows, type=list[Row])
        return Series(self.kind, decode_schedule(bytes(self.schedule).decode()), rows)


class History:
    """A plan's latest entries, oldest first. A file that is damaged, or from a later release, is passed over.

    Until the plan has a file, they are only in memory.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder: Path | None = None
        self.entries: list[Entry] = []

    def follow(self, plan_file: Path | None) -> None:
        """Read the history of a plan's file. Entries so far go with the plan, as after Save As."""
        name = plan_file and sha256(os.fsencode(os.path.realpath(plan_file))).hexdigest()[:16]
        if not name or self._root / name == self._folder:
            return
        self._folder = self._root / name
        carried, self.entries = self.entries, self._read()
        for entry in carried:
            if all(one.time != entry.time for one in self.entries):
                with suppress(OSError):
                    self._keep(
                        msgspec.structs.replace(entry, revision=self._revision(entry.text, entry.used))
                    )

    def add(self, series: Series, time: float) -> None:
        """Add a series whose first contender is the plan, unless it only repeats the last.

        Raises OSError if it can be kept only in memory.
        """
        schedule, plan = series.schedule, series.schedule.contenders[0]
        figure, outcome = _summary(series)
        entry = Entry(
            time=time,
            kind=series.kind,
            revision=self._revision(plan.text, plan.used),
            text=plan.text,
            used=plan.used,
            figure=figure,
            conditions=_conditions(series),
            outcome=outcome,
            schedule=Raw(encode_schedule(schedule).encode()),
            rows=Raw(msgspec.json.encode(series.rows)),
        )
        if not any((one.schedule, one.figure) == (entry.schedule, figure) for one in self.entries[-1:]):
            self._keep(entry)

    def _revision(self, text: str, used: dict[str, str]) -> int:
        same = (one.revision for one in self.entries if (one.text, one.used) == (text, used))
        return next(same, max((one.revision for one in self.entries), default=0) + 1)

    def _keep(self, entry: Entry) -> None:
        entries = sorted([*self.entries, entry], key=lambda one: one.time)
        self.entries = entries[-MAX_ENTRIES:]
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_atomically(_file_of(entry, self._folder), gzip.compress(msgspec.json.encode(entry), 4))
            for old in entries[:-MAX_ENTRIES]:
                _file_of(old, self._folder).unlink(missing_ok=True)

    def _read(self) -> list[Entry]:
        found: list[Entry] = []
        with suppress(OSError):
            for file in sorted(self._folder.glob(f"*{_SUFFIX}")) if self._folder else ():
                with suppress(*_UNREADABLE):
                    found.append(msgspec.json.decode(gzip.decompress(file.read_bytes()), type=Entry))
        return found


def _file_of(entry: Entry, folder: Path) -> Path:
    return folder / f"{entry.time * 1000:014.0f}{_SUFFIX}"


def _conditions(series: Series) -> str:
    """Return what must be alike for two entries' figures to be compared, as a clause."""
    schedule, gauntlet = series.schedule, gauntlet_plans().keys()
    rivals = [one.name for one in schedule.contenders[schedule.tested :] or schedule.contenders[1:]]
    if gauntlet <= set(rivals):
        rivals = ["the gauntlet", *(one for one in rivals if one not in gauntlet)]
    named = counted(len(rivals), "plan", "plans") if rivals[_MAX_NAMED:] else ", ".join(rivals)
    maps = ", ".join(dict.fromkeys(Path(row.map).name for row in series.rows))
    scenario, rules = (Path(one.file).stem if one else "" for one in (schedule.scenario, schedule.rules))
    seconds = schedule.maps[0].limit_seconds
    limit = f", with a limit of {format_time(seconds)}" if isfinite(seconds) else ""
    parts = {"against": "" if schedule.solo else named, "in": scenario, "on": maps, "by the rules": rules}
    return " ".join(
        [*(f"{word} {part}" for word, part in parts.items() if part), f"from seed {schedule.seed}{limit}"]
    )


def _summary(series: Series) -> tuple[str, str]:
    """Return the plan's own figure, and how it did beside any other."""
    schedule, result = series.schedule, summarise(series.schedule, series.rows)
    place, own = next(pair for pair in enumerate(result.ranking, 1) if pair[1].plan == schedule.name(0))
    figure = f"{percent(own.win_rate)} of {own.matches:,}, score {number(own.mean_score)}"
    if schedule.solo:
        figure = f"score {number(own.mean_score)} over {own.matches:,}"
    if series.kind == "comparison":
        return figure, describe(compare_rows(schedule, series.rows)).headline
    return figure, f"Place {place} of {schedule.tested}." if schedule.tested > 1 else ""
