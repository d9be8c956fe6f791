"""What the editor remembers between runs: settings, folds and unsaved work. Each is versioned JSON."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
import platformdirs
from msgspec import Struct

from posh.fileio import Encoding, write_atomically

VERSION = 1
_MAX_RECENT = 10
_MAX_FOLDED_FILES = 200

Appearance = Literal["system", "light", "dark"]


class _Stored(Struct, kw_only=True):
    version: int = VERSION


class Settings(_Stored):
    appearance: Appearance = "system"
    recent_plans: list[str] = []
    recent_libraries: list[str] = []  # offered in a menu, and never loaded unasked
    size: tuple[int, int] | None = None
    hidden_panels: list[str] = []


class FoldState(Struct):
    """Everything down to `depth` is open, but for the rows named here by their paths."""

    depth: int = 0
    opened: list[list[str]] = []
    closed: list[list[str]] = []


class _Folds(_Stored):
    files: dict[str, FoldState] = {}


class AutosaveRecord(_Stored):
    """A document's unsaved text. `saved_digest` is of the text on disk that it grew from."""

    text: str
    path: str | None = None
    title: str = "untitled.lap"
    encoding: Encoding = "utf-8"
    saved_digest: str = ""


Stored = TypeVar("Stored", bound=_Stored)


class SettingsStore:
    """Settings and folds are conveniences, so a file that cannot be read or written is done without."""

    def __init__(self, folder: Path | None = None) -> None:
        config = folder or platformdirs.user_config_path("posh-bod") / "abode"
        state = folder or platformdirs.user_state_path("posh-bod") / "abode"
        self._settings_file = config / "settings.json"
        self._folds_file = state / "folds.json"
        self.autosave_folder = state / "recovery"
        self.settings = _read(self._settings_file, Settings) or Settings()

    def save_settings(self) -> None:
        with suppress(OSError):
            _write(self._settings_file, self.settings)

    def add_recent(self, recent: list[str], path: Path) -> None:
        """Put a path first in one of the settings' lists."""
        if _is_storable(path):
            recent[:] = [str(path), *(other for other in recent if other != str(path))][:_MAX_RECENT]
            self.save_settings()

    def folds_of(self, path: Path) -> FoldState | None:
        return (_read(self._folds_file, _Folds) or _Folds()).files.get(str(path))

    def save_folds(self, path: Path, state: FoldState) -> None:
        if not _is_storable(path):
            return
        # Read afresh, since another window may have written.
        files = (_read(self._folds_file, _Folds) or _Folds()).files
        others = [pair for pair in files.items() if pair[0] != str(path)][1 - _MAX_FOLDED_FILES :]
        with suppress(OSError):
            _write(self._folds_file, _Folds(files={**dict(others), str(path): state}))

    def new_autosave_file(self) -> Path:
        return self.autosave_folder / f"{os.urandom(8).hex()}.json"

    def autosave_files(self) -> list[Path]:
        try:
            return sorted(self.autosave_folder.glob("*.json"))
        except OSError:  # a home that may not even be read
            return []


def read_autosave(file: Path) -> AutosaveRecord | None:
    return _read(file, AutosaveRecord)


def write_autosave(file: Path, recovery: AutosaveRecord) -> None:
    """Raises OSError, because the user should know when their work is unprotected."""
    if not _is_storable(f"{recovery.path}{recovery.title}"):
        recovery = msgspec.structs.replace(recovery, path=None, title="recovered.lap")
    _write(file, recovery)


def _is_storable(name: Path | str) -> bool:
    """A file's name may hold bytes that are not text, and JSON cannot."""
    return not any("\ud800" <= char <= "\udfff" for char in str(name))


def _read(file: Path, kind: type[Stored]) -> Stored | None:
    try:
        found = msgspec.json.decode(file.read_bytes(), type=kind)
    except (OSError, ValueError, msgspec.MsgspecError):
        return None
    return found if found.version <= VERSION else None


def _write(file: Path, value: _Stored) -> None:
    with suppress(OSError, ValueError, msgspec.MsgspecError):
        if msgspec.json.decode(file.read_bytes(), type=_Stored).version > VERSION:
            return  # it belongs to a newer release
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, msgspec.json.format(msgspec.json.encode(value)))
