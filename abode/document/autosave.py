"""Autosave and crash recovery: keeps a copy of unsaved work, and finds the copies that a crash left."""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal

from abode.document.document import Document
from abode.document.file import DocumentFile, FileContents
from abode.settings import AutosaveRecord, ScenarioRecord, SettingsStore, read_autosave, write_autosave
from abode.style.widgets import single_shot
from posh.diagnostics import PlanError

RECOVERED = "This is unsaved work, recovered from an editor that did not close properly."
_AUTOSAVE_WITHIN_MS = 400


@dataclass(frozen=True, slots=True)
class RecoveredWork:
    """An autosave file that a crashed editor left, and that this one has locked."""

    record: AutosaveRecord
    path: Path
    lock: QLockFile

    def original(self) -> FileContents:
        """The plan's file as it is now, or an empty text if there is none to read."""
        record, path = self.record, Path(self.record.path) if self.record.path else None
        if path:
            with suppress(PlanError, OSError):
                return FileContents.read(path)
        return FileContents("", record.title, path, record.encoding)


def recover_work(store: SettingsStore) -> list[RecoveredWork]:
    """Lock and read every autosave file that no running editor holds."""
    found = []
    for path in store.autosave_files():
        if (lock := _lock_for(path)).tryLock(0):
            if record := read_autosave(path):
                found.append(RecoveredWork(record, path, lock))
            else:
                lock.unlock()
    return found


class Autosave(QObject):
    """Keeps a locked copy of a document's text, with its drafts and any `scenario`, while one is unsaved."""

    failed = Signal(str)  # sent once, until a copy has been written again

    def __init__(self, document: Document, file: DocumentFile, store: SettingsStore) -> None:
        super().__init__(document)
        self._document, self._file = document, file
        self._path = store.new_autosave_file()
        self._lock = _lock_for(self._path)
        self.scenario: ScenarioRecord | None = None
        self._failing = False
        self._write_soon = single_shot(self, _AUTOSAVE_WITHIN_MS, self.write)
        file.changed.connect(self._schedule)
        file.synced.connect(self.write)
        document.drafts_changed.connect(self._schedule)

    def restore(self, work: RecoveredWork) -> None:
        """Apply recovered work as an edit, so that undo leads back to the file."""
        self._path, self._lock = work.path, work.lock
        file, record = self._file, work.record
        self.scenario = record.scenario
        if record.scenario and file.on_disk and record.saved_digest == _digest(record.text):
            return  # only the scenario was unsaved
        file.conflict = file.on_disk and record.saved_digest != _digest(file.saved_text)
        self._document.replace_text("recovery", record.text)

    def keep_scenario(self, scenario: ScenarioRecord | None) -> None:
        """Keep the sandbox's unsaved scenario too, or with None stop doing so."""
        self.scenario = scenario
        self._schedule()

    def discard(self) -> None:
        """Delete the copy, as the work has been saved or given up."""
        self._write_soon.stop()
        with suppress(OSError):
            self._path.unlink()
        self._lock.unlock()

    def _schedule(self) -> None:
        if not self._write_soon.isActive():  # not restarted, or steady typing would put it off for ever
            self._write_soon.start()

    def write(self) -> None:
        """Bring the copy up to date now."""
        file, text = self._file, self._document.text_with_drafts()
        if not file.modified and text == file.saved_text and not self.scenario:
            self.discard()
            return
        path = str(file.path) if file.path else None
        record = AutosaveRecord(
            text, path, file.title, file.encoding, _digest(file.saved_text), self.scenario
        )
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            if record != read_autosave(self._path):
                write_autosave(self._path, record)
            self._failing = False
        except (OSError, ValueError) as error:
            if not self._failing:
                self.failed.emit(f"Autosave failed, so unsaved work would not survive a crash: {error}")
            self._failing = True


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # it is stale only when its process is gone
    return lock
