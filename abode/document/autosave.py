"""Keeps a document safe: saves it, watches its file, and holds a copy of what is not saved."""

import os
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

from abode.document.document import Document, single_shot
from abode.settings import Recovery, SettingsStore, read_recovery, write_recovery
from posh.diagnostics import PlanError
from posh.fileio import Encoding, decode, encode, write_atomically
from posh.plan.reader import read_file

_COPY_WITHIN_MS = 400
_LOOK_AFTER_MS = 150  # other editors save in several steps


class SaveError(Exception):
    """The message says why."""


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a document starts from. A copy of a shipped plan has a title, and no path."""

    text: str
    title: str = "untitled.lap"
    path: Path | None = None
    encoding: Encoding = "utf-8"
    on_disk: bool = False

    @classmethod
    def read(cls, path: Path) -> "Origin":
        """Raises PlanError if the file cannot be read at all."""
        if path.exists() and not path.is_file() and not path.is_dir():
            raise OSError(f"'{path}' is not a regular file")  # reading a pipe would never end
        text, encoding = read_file(path)
        return cls(text, path.name, path, encoding, on_disk=True)


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def _lock_for(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # it is stale only when its process is gone
    return lock


@dataclass(frozen=True, slots=True)
class Orphan:
    """Unsaved work that an editor left when it died."""

    recovery: Recovery
    file: Path
    lock: QLockFile


def claim_orphans(store: SettingsStore) -> list[Orphan]:
    found = []
    for file in store.recovery_files():
        if (lock := _lock_for(file)).tryLock(0):
            if recovery := read_recovery(file):
                found.append(Orphan(recovery, file, lock))
            else:
                lock.unlock()
    return found


class Keeper(QObject):
    changed = Signal()  # the title, or whether it is modified or in conflict
    said = Signal(str)
    warned = Signal(str)

    def __init__(self, document: Document, origin: Origin, store: SettingsStore) -> None:
        super().__init__(document)
        self.path, self.title, self.encoding = origin.path, origin.title, origin.encoding
        self.conflict = False  # the file changed outside while there were edits here
        self.missing = False  # the file was there, and is not now
        self._document = document
        self._saved = origin.text
        self._on_disk = origin.on_disk
        self._copy = store.new_recovery_file()
        self._lock = _lock_for(self._copy)
        self._copy_failed = False
        self._copy_soon = single_shot(self, _COPY_WITHIN_MS, self._keep_copy)
        self._look_soon = single_shot(self, _LOOK_AFTER_MS, self.look_at_disk)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._disk_stirred)
        self._watcher.directoryChanged.connect(self._disk_stirred)
        document.text_changed.connect(self._text_changed)
        document.drafts_changed.connect(self._plan_copy)
        self._watch()

    @property
    def saved(self) -> str:
        """The text as it was last opened or saved."""
        return self._saved

    @property
    def modified(self) -> bool:
        return self._document.text != self._saved or self.missing

    def adopt(self, orphan: Orphan) -> None:
        """Take up recovered work as an edit, so that undo leads back to the file."""
        self._copy, self._lock = orphan.file, orphan.lock
        self.conflict = self._on_disk and orphan.recovery.saved_digest != _digest(self._saved)
        self._document.replace_text("recovery", orphan.recovery.text)

    def save(self, path: Path) -> None:
        text, encoding = self._document.text, self.encoding
        if not _survives(text, encoding):
            encoding = "utf-8"
        try:
            write_atomically(path, encode(text, encoding))
        except OSError as error:
            raise SaveError(f"Could not save {path}: {error.strerror}.") from None
        except ValueError as error:
            raise SaveError(f"Could not save {path}: {error}.") from None
        recoded = (
            f" as UTF-8, since {self.encoding} cannot hold its text" if encoding != self.encoding else ""
        )
        self.path, self.title, self.encoding = path, path.name, encoding
        self._agree_with_disk(text)
        self.said.emit(f"Saved {path.name}{recoded}.")

    def look_at_disk(self) -> None:
        """With no edits here, an outside change is loaded. With some, the user must choose."""
        self._watch()
        if self.path is None:
            return
        theirs = self._theirs()
        self.missing = theirs is None and self._on_disk
        if theirs and theirs.text == self._document.text:
            self.encoding = theirs.encoding
            self._agree_with_disk(theirs.text)
        elif theirs and theirs.text != self._saved:
            if self.modified or self._document.drafts:
                self.conflict = True
            else:
                self.take_theirs()
        self._text_changed()

    def take_theirs(self) -> None:
        if theirs := self._theirs():
            self.encoding = theirs.encoding
            self._document.replace_text("reload", theirs.text)
            self._agree_with_disk(theirs.text)
            self.said.emit(f"{self.title} changed on disk, and was reloaded. Undo brings back what was here.")

    def keep_mine(self) -> None:
        theirs = self._theirs()
        self._agree_with_disk(theirs.text if theirs else self._saved)

    def release(self) -> None:
        """The user is done with the document, and with whatever they did not save."""
        self._copy_soon.stop()
        self._look_soon.stop()
        self._watcher.blockSignals(True)
        self._drop_copy()

    def _theirs(self) -> Origin | None:
        try:
            return Origin.read(self.path) if self.path else None
        except (PlanError, OSError):
            return None

    def _agree_with_disk(self, text: str) -> None:
        self._saved, self._on_disk, self.conflict, self.missing = text, True, False, False
        self._watch()
        self._keep_copy()
        self.changed.emit()

    def _watch(self) -> None:
        """A file that is replaced drops out of the watcher, so its folder is watched too."""
        places = (self.path, self.path.parent) if self.path else ()
        wanted = set(filter(os.path.exists, map(str, places)))  # Path.exists raises in a closed folder
        watched = {*self._watcher.files(), *self._watcher.directories()}
        for path in watched - wanted:
            self._watcher.removePath(path)
        for path in wanted - watched:
            self._watcher.addPath(path)

    def _disk_stirred(self) -> None:
        if not self._look_soon.isActive():
            self._look_soon.start()

    def _text_changed(self) -> None:
        self._plan_copy()
        self.changed.emit()

    def _plan_copy(self) -> None:
        if not self._copy_soon.isActive():  # not restarted, or steady typing would put it off for ever
            self._copy_soon.start()

    def _keep_copy(self) -> None:
        text = self._document.drafted_text()
        if not self.modified and text == self._saved:
            self._drop_copy()
            return
        path = str(self.path) if self.path else None
        recovery = Recovery(text, path, self.title, self.encoding, _digest(self._saved))
        try:
            self._copy.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            if recovery != read_recovery(self._copy):
                write_recovery(self._copy, recovery)
            self._copy_failed = False
        except (OSError, ValueError) as error:
            if not self._copy_failed:
                self.warned.emit(f"Unsaved work would not survive a crash, as no copy can be kept: {error}")
            self._copy_failed = True

    def _drop_copy(self) -> None:
        with suppress(OSError):
            self._copy.unlink()
        self._lock.unlock()


def _survives(text: str, encoding: Encoding) -> bool:
    try:
        return decode(encode(text, encoding))[0] == text
    except UnicodeError:
        return False
