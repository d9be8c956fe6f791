"""A document's file: reading it, saving it, and noticing when another program changes it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from abode.document.document import Document
from abode.watcher import FileWatcher
from posh.diagnostics import PlanError
from posh.fileio import Encoding, decode, encode, write_atomically
from posh.plan.edits import Edit, EditError, rebase_uses
from posh.plan.reader import read_file


class SaveError(Exception):
    """A document could not be saved. The message is a sentence for the user."""


@dataclass(frozen=True, slots=True)
class FileContents:
    """The text that a document starts from, and its file. A new plan or a copy has a title but no path."""

    text: str
    title: str = "untitled.lap"
    path: Path | None = None
    encoding: Encoding = "utf-8"
    on_disk: bool = False
    used: Mapping[str, str] | None = None  # a recording's texts of the files that the plan uses

    @classmethod
    def read(cls, path: Path) -> "FileContents":
        """Read a file without parsing it. Raises PlanError or OSError if it cannot be read as text."""
        if path.exists() and not path.is_file() and not path.is_dir():
            raise OSError(f"'{path}' is not a regular file")  # reading a pipe would never end
        text, encoding = read_file(path)
        return cls(text, path.name, path, encoding, on_disk=True)


class DocumentFile(QObject):
    """Saves a document to its file, and watches that file for outside changes."""

    changed = Signal()  # the title, or whether it is modified or in conflict
    synced = Signal()  # `saved_text` has just been found or made to match the disk
    reloaded = Signal(str)  # with the text that the file's has replaced
    notified = Signal(str)  # a message for the status bar

    def __init__(self, document: Document, contents: FileContents) -> None:
        super().__init__(document)
        self.path, self.title, self.encoding = contents.path, contents.title, contents.encoding
        self.saved_text = contents.text  # as it was last opened or saved
        self.on_disk = contents.on_disk
        self.conflict = False  # the file changed outside while there were edits here
        self.disk_text = contents.text  # what the file holds, in a conflict
        self.missing = False  # the file was there, and is not now
        self._document = document
        self._watcher = FileWatcher(self, lambda: [self.path] if self.path else [])
        self._watcher.changed.connect(self.check_disk)
        document.text_changed.connect(self.changed)

    @property
    def modified(self) -> bool:
        """Whether there is anything to save: the text has been edited, or the file has gone."""
        return self._document.text != self.saved_text or self.missing

    @property
    def folder(self) -> Path:
        """The file's folder, or the current one if there is no file yet."""
        return self.path.parent if self.path else Path.cwd()

    def is_at(self, path: Path) -> bool:
        """Whether `path` leads to this file, by any route."""
        return self.path is not None and os.path.realpath(self.path) == os.path.realpath(path)

    def save(self, path: Path) -> None:
        """Write the text to `path`, with the paths of its used files counted from there. Raises SaveError."""
        document, moved = self._document, path != self._document.used.plan_file
        rebased = self._rebased(path) if moved else None
        text = rebased.plan.text if rebased else document.text
        encoding = write_text(path, text, self.encoding)
        note = "" if encoding == self.encoding else f" as UTF-8, since {self.encoding} cannot hold its text"
        self.path, self.title, self.encoding = path, path.name, encoding
        if moved:
            document.used.plan_file = path
            document.replace_text("change of folder", text)
        self._mark_saved(text)
        self.notified.emit(f"Saved {path.name}{note}.")

    def _rebased(self, path: Path) -> Edit | None:
        plan = self._document.current_plan()
        with suppress(EditError):  # the paths stay as they are, and any that fail are listed as problems
            return rebase_uses(plan, path) if plan and not self._document.used.stand_ins else None
        return None

    def check_disk(self) -> None:
        """Load an outside change, or set `conflict` if there are unsaved edits that it would replace."""
        if self.path is None:
            return
        theirs = self._read()
        self.missing = theirs is None and self.on_disk
        if theirs and theirs.text == self._document.text:
            self.encoding = theirs.encoding
            self._mark_saved(theirs.text)
        elif theirs and theirs.text != self.saved_text:
            if self.modified or self._document.drafts:
                self.conflict, self.disk_text = True, theirs.text
            else:
                self.reload()
        self.changed.emit()

    def reload(self) -> None:
        """Replace the text with the file's, as a step that can be undone."""
        if theirs := self._read():
            self.encoding, before = theirs.encoding, self._document.text
            self._document.replace_text("reload", theirs.text)
            self._mark_saved(theirs.text)
            self.notified.emit(f"{self.title} changed on disk, and was reloaded. Undo restores your version.")
            self.reloaded.emit(before)

    def keep_edits(self) -> None:
        """End a conflict in favour of the text here, so that the next save overwrites the file."""
        theirs = self._read()
        self._mark_saved(theirs.text if theirs else self.saved_text)

    def mark_unsaved(self) -> None:
        """Treat the text that the document began with as work to be saved."""
        self.saved_text = ""
        self.changed.emit()

    def stop_watching(self) -> None:
        self._watcher.stop()
        self._document.used.watcher.stop()

    def _read(self) -> FileContents | None:
        try:
            return FileContents.read(self.path) if self.path else None
        except (PlanError, OSError):
            return None

    def _mark_saved(self, text: str) -> None:
        self.saved_text, self.on_disk, self.conflict, self.missing = text, True, False, False
        self.synced.emit()
        self.changed.emit()


def write_text(path: Path, text: str, encoding: Encoding) -> Encoding:
    """Write a plan's text, in UTF-8 if `encoding` cannot hold it, and return which. Raises SaveError."""
    encoding = encoding if _round_trips(text, encoding) else "utf-8"
    try:
        write_atomically(path, encode(text, encoding))
    except OSError as error:
        raise SaveError(f"Could not save {path}: {error.strerror}.") from None
    except ValueError as error:
        raise SaveError(f"Could not save {path}: {error}.") from None
    return encoding


def _round_trips(text: str, encoding: Encoding) -> bool:
    try:
        return decode(encode(text, encoding))[0] == text
    except UnicodeError:
        return False
