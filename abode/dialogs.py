"""Modal dialogs: questions with a few answers, and file choosers."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

PLANS = "Plans (*.lap);;All files (*)"
RECORDINGS = "Recordings (*.replay);;All files (*)"
PAGES = "Web pages (*.html)"
PYTHON = "Python (*.py)"
_DESTRUCTIVE = ("Replace", "Discard")


def choose(parent: QWidget, question: str, detail: str, choices: Sequence[str]) -> str:
    """Ask a question, and return the chosen answer.

    Escape picks the last choice. Enter picks the first, unless that would lose work.
    """
    box = QMessageBox(QMessageBox.Icon.Warning, "ABODE", f"{question}\n\n{detail}".strip(), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    kind = QMessageBox.ButtonRole
    roles = [kind.AcceptRole, *[kind.DestructiveRole] * (len(choices) - 2), kind.RejectRole]
    buttons = [box.addButton(choice, role) for choice, role in zip(choices, roles, strict=False)]
    box.setDefaultButton(buttons[-1 if choices[0] in _DESTRUCTIVE else 0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    box.deleteLater()
    return dict[object, str](zip(buttons, choices, strict=True)).get(box.clickedButton(), choices[-1])


def files_to_open(parent: QWidget, title: str, folder: Path, filters: str) -> list[Path]:
    """Ask for existing files. The list is empty if the user cancels."""
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, str(folder), filters)[0]]


def folder_to_open(parent: QWidget, title: str, folder: Path) -> Path | None:
    """Ask for a folder. Returns None if the user cancels."""
    name = QFileDialog.getExistingDirectory(parent, title, str(folder))
    return Path(name) if name else None


def file_to_write(
    parent: QWidget, title: str, suggestion: Path, filters: str, *, appends: bool = False
) -> Path | None:
    """Ask for a file to write, or return None if the user cancels.

    A name with no suffix gets the suggestion's. If the caller only `appends`, overwriting is not confirmed.
    """
    dialog = QFileDialog(parent, title, str(suggestion.parent), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, appends)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(suggestion.name)
    names = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    path = Path(names[0]) if names else None
    if path and path.is_symlink():
        question = f"{path.name} is a link to {os.path.realpath(path)}.", "That is the file that will change."
        return None if choose(parent, *question, ["Replace", "Cancel"]) == "Cancel" else path
    return path
