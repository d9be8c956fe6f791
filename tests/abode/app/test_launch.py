import os
import signal
import subprocess
import sys

import pytest

from abode.app.qt_check import require_display
from abode.settings import SettingsStore, read_autosave

ENDED = """
import os, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from abode.app.termination import on_termination
from abode.document.autosave import Autosave
from abode.document.document import Document
from abode.document.file import DocumentFile, FileContents
from abode.settings import SettingsStore

application, document = QApplication([]), Document("")
autosave = Autosave(document, DocumentFile(document, FileContents("")), SettingsStore(Path(sys.argv[1])))
on_termination(application, autosave.write)
document.type_text("just typed")
os.kill(os.getpid(), 15)
application.exec()
"""


def test_looking_for_a_display_runs_nothing_from_the_working_folder(tmp_path, monkeypatch):
    for name in "token", "signal", "enum", "PySide6":
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    require_display()
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process with no signal")
def test_the_last_keystroke_survives_a_termination(tmp_path):
    ended = subprocess.run([sys.executable, "-c", ENDED, tmp_path], timeout=60)
    assert ended.returncode == -signal.SIGTERM
    assert [read_autosave(file).text for file in SettingsStore(tmp_path).autosave_files()] == ["just typed"]
