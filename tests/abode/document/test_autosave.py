import subprocess
import sys

from abode.document.autosave import Autosave
from abode.document.document import Document
from abode.document.file import DocumentFile, FileContents
from abode.settings import SettingsStore, read_autosave
from tests.abode.user import SAMPLE

EDITOR_TO_KILL = """
import sys, time
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from abode.settings import SettingsStore
from abode.app.window import Window

application = QApplication([])
window = Window(SettingsStore(Path("store")))
window.start()
for page in window.workspace.open(Path("plan.lap")), window.workspace.new_plan():
    window.workspace.tabs.setCurrentIndex(window.workspace.pages.index(page))
    page.views.set_perspective("source")
    QTest.keyClicks(page.views.source, ";mine")
application.exec()
"""


def test_discarded_work_does_not_come_back(editing, start):
    editing.press("End", "Del")
    editing.until(editing.store.autosave_files)
    assert start().window.workspace.pages == []  # nor is it taken from an editor that is still running
    editing.activate()
    editing.will_answer("Discard")
    editing.press("Ctrl+W")
    assert list(editing.store.autosave_folder.iterdir()) == []


def test_unsaved_work_comes_back_after_a_kill(start, qtbot, tmp_path):
    (tmp_path / "plan.lap").write_text(SAMPLE)
    with subprocess.Popen([sys.executable, "-c", EDITOR_TO_KILL]) as editor:
        try:
            copies = lambda: [read_autosave(file) for file in tmp_path.glob("store/recovery/*.json")]  # noqa: E731
            qtbot.waitUntil(lambda: sum(";mine" in copy.text for copy in copies()) == 2, timeout=60_000)
        finally:
            editor.kill()
    user = start()
    assert sorted(page.file.title for page in user.window.workspace.pages) == ["plan.lap", "untitled.lap"]
    assert all(
        page.document.text.startswith(";mine") and page.file.modified for page in user.window.workspace.pages
    )
    user.window.workspace.open(tmp_path / "plan.lap")
    assert "recovered" in user.page.notice.label.text()
    assert not user.page.file.conflict
    user.press("Ctrl+Z")
    assert user.text == SAMPLE


def test_a_note_that_is_still_being_typed_is_autosaved_until_it_is_cancelled(editing):
    editing.press("End", "N")
    editing.type("A long thought")
    copies = editing.store.autosave_files
    editing.until(lambda: any("; A long thought\n" in read_autosave(file).text for file in copies()), 5)
    assert editing.text == SAMPLE
    editing.press("Esc")
    editing.until(lambda: not copies(), 5)


def test_the_user_is_told_if_unsaved_work_cannot_be_protected(start, tmp_path):
    (tmp_path / "store").write_text("a file, where the folder should be")
    user = start()
    user.open(SAMPLE)
    user.press("Ctrl+]", "End", "Del")
    user.until(lambda: "would not survive a crash" in user.page.notice.label.text())


def test_saving_the_file_deletes_the_autosave_at_once(application, qtbot, tmp_path):
    store, document = SettingsStore(tmp_path / "store"), Document(SAMPLE)
    file = DocumentFile(document, FileContents(SAMPLE))
    autosave = Autosave(document, file, store)
    document.replace_text("edit", SAMPLE + "; more")
    qtbot.waitUntil(lambda: bool(store.autosave_files()), timeout=20_000)
    assert read_autosave(store.autosave_files()[0]).text == document.text
    file.save(tmp_path / "plan.lap")
    assert list(store.autosave_folder.iterdir()) == []
    file.stop_watching()
    autosave.discard()
