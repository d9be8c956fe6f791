"""The versioned JSON files that the editor keeps between runs: settings, folds, choices and autosaves."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
import platformdirs
from msgspec import Struct

from posh.fileio import Encoding, write_atomically
from posh.world.sandbox import Draft

VERSION = 1
_MAX_RECENT = 10
_MAX_FOLDED_FILES = 200

Appearance = Literal["system", "light", "dark"]


class _Stored(Struct, kw_only=True):
    """The base of every stored file, which holds the version of its format."""

    version: int = VERSION


class Settings(_Stored):
    """The user's preferences and recent files."""

    appearance: Appearance = "system"
    recent_plans: list[str] = []
    recent_libraries: list[str] = []  # listed in a menu, and never loaded automatically
    size: tuple[int, int] | None = None
    hidden_panels: list[str] = []


class FoldState(Struct):
    """One plan's stored folds: rows are open down to `depth`, except those listed by their paths."""

    depth: int = 0
    opened: list[list[str]] = []
    closed: list[list[str]] = []


class _Folds(_Stored):
    """The folds of each plan, by its path, oldest first."""

    files: dict[str, FoldState] = {}


class MatchChoices(Struct, frozen=True, omit_defaults=True):
    """What the user last chose for one world's matches. None stands for the default."""

    opponent: str | None = None  # a shipped plan's name, or a file
    map: str | None = None
    speed: float | None = None
    opponents: tuple[str, ...] = ()  # of comparisons, tournaments and tunings, in place of `opponent`
    match_count: int | None = None  # of a comparison
    tournament_match_count: int | None = None
    generations: int | None = None  # these three are of a tuning
    candidate_match_count: int | None = None
    test_match_count: int | None = None


class _Choices(_Stored):
    """The choices for each world, by its name or its file."""

    worlds: dict[str, MatchChoices] = {}


class ScenarioRecord(Struct, frozen=True):
    """A sandbox's unsaved scenario."""

    draft: Draft
    title: str
    path: str | None = None


class AutosaveRecord(_Stored):
    """A document's unsaved text. `saved_digest` identifies the text on disk that was edited."""

    text: str
    path: str | None = None
    title: str = "untitled.lap"
    encoding: Encoding = "utf-8"
    saved_digest: str = ""
    scenario: ScenarioRecord | None = None


Stored = TypeVar("Stored", bound=_Stored)


class SettingsStore:
    """Reads and writes settings, folds and choices, and names autosave files.

    The first three are only conveniences, so a failure to read or write them is ignored.
    """

    def __init__(self, folder: Path | None = None) -> None:
        config = folder or platformdirs.user_config_path("posh-bod") / "abode"
        state = folder or platformdirs.user_state_path("posh-bod") / "abode"
        self._settings_file = config / "settings.json"
        self._folds_file = state / "folds.json"
        self._choices_file = state / "choices.json"
        self.autosave_folder = state / "recovery"
        self.history_folder = state / "history"
        self.cache_folder = (folder or platformdirs.user_cache_path("posh-bod") / "abode") / "results"
        self.settings = _read(self._settings_file, Settings) or Settings()

    def save_settings(self) -> None:
        with suppress(OSError):
            _write(self._settings_file, self.settings, follow_links=True)  # people link these to a repository

    def add_recent(self, recent: list[str], path: Path) -> None:
        """Put a path first in one of the settings' lists of recent files, and save the settings."""
        if _is_storable(path):
            recent[:] = [str(path), *(other for other in recent if other != str(path))][:_MAX_RECENT]
            self.save_settings()

    def folds_of(self, path: Path) -> FoldState | None:
        """The stored folds of the plan at `path`, if there are any."""
        return (_read(self._folds_file, _Folds) or _Folds()).files.get(str(path))

    def save_folds(self, path: Path, state: FoldState) -> None:
        if not _is_storable(path):
            return
        # Read afresh, since another window may have written.
        files = (_read(self._folds_file, _Folds) or _Folds()).files
        others = [pair for pair in files.items() if pair[0] != str(path)][1 - _MAX_FOLDED_FILES :]
        with suppress(OSError):
            _write(self._folds_file, _Folds(files={**dict(others), str(path): state}))

    def choices_for(self, world: str) -> MatchChoices:
        """What the user last chose for a world's matches."""
        return (_read(self._choices_file, _Choices) or _Choices()).worlds.get(world, MatchChoices())

    def remember(self, world: str, **choices: object) -> None:
        """Store some fields of a world's `MatchChoices`, and keep the others."""
        stored = _read(self._choices_file, _Choices) or _Choices()
        before = stored.worlds.get(world, MatchChoices())
        stored.worlds[world] = msgspec.structs.replace(before, **choices)
        if stored.worlds[world] != before:
            with suppress(OSError, UnicodeEncodeError):  # a file's name may have bytes that are not text
                _write(self._choices_file, stored)

    def new_autosave_file(self) -> Path:
        """A path for a new autosave file, which is not created yet."""
        return self.autosave_folder / f"{os.urandom(8).hex()}.json"

    def autosave_files(self) -> list[Path]:
        try:
            return sorted(self.autosave_folder.glob("*.json"))
        except OSError:  # the home folder cannot be read
            return []


def read_autosave(file: Path) -> AutosaveRecord | None:
    """Read an autosave file. Returns None if it is missing, damaged or from a newer release."""
    return _read(file, AutosaveRecord)


def write_autosave(file: Path, record: AutosaveRecord) -> None:
    """Write an autosave file. Raises OSError, so that the user can be told that it failed."""
    if not _is_storable(f"{record.path}{record.title}"):
        record = msgspec.structs.replace(record, path=None, title="recovered.lap")
    if record.scenario and not _is_storable(f"{record.scenario.path}{record.scenario.title}"):
        record = msgspec.structs.replace(record, scenario=ScenarioRecord(record.scenario.draft, "recovered"))
    _write(file, record)


def _is_storable(name: Path | str) -> bool:
    """Whether JSON can hold a file's name, which may have bytes that are not text."""
    return not any("\ud800" <= char <= "\udfff" for char in str(name))


def _read(file: Path, kind: type[Stored]) -> Stored | None:
    try:
        found = msgspec.json.decode(file.read_bytes(), type=kind)
    except (OSError, ValueError, msgspec.MsgspecError):
        return None
    return found if found.version <= VERSION else None


def _write(file: Path, value: _Stored, *, follow_links: bool = False) -> None:
    with suppress(OSError, ValueError, msgspec.MsgspecError):
        if msgspec.json.decode(file.read_bytes(), type=_Stored).version > VERSION:
            return  # a newer release wrote it, so leave it alone
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, msgspec.json.format(msgspec.json.encode(value)), follow_links=follow_links)
