import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from abode.page.notices import DiskNotice
from abode.settings import read_autosave
from plans import shipped
from tests.abode.user import NONE, SAMPLE

ODD = SAMPLE.replace("big enough", "big\u00a0enough, café")
FILES = {
    "crlf": ODD.replace("\n", "\r\n").encode(),
    "cr": ODD.replace("\n", "\r").encode(),
    "mixed": ODD.replace("\n", "\r\n", 3).rstrip().encode(),
    "bom": ODD.encode("utf-8-sig"),
    "utf-16": ODD.encode("utf-16"),
    "windows": ODD.encode("cp1252"),
    "astral": ODD.replace("café", "🐛 \u2029 \u2028 🐛").encode(),
}


def retype_threshold(user, new):
    user.press("Ctrl+4", "Ctrl+F")
    user.type("70")
    user.press("Esc")
    user.type(new)


@pytest.mark.parametrize("kind", FILES)
def test_a_save_changes_only_the_bytes_that_were_edited(user, kind):
    path = user.open(FILES[kind])
    user.press("Ctrl+2", "Ctrl+4", "Ctrl+S")
    assert path.read_bytes() == FILES[kind]
    retype_threshold(user, "45")
    user.press("Ctrl+S")
    old, new = (text.encode("utf-16-le" if kind == "utf-16" else "ascii") for text in ("70", "45"))
    assert path.read_bytes() == FILES[kind].replace(old, new)


def test_new_lines_end_as_the_file_s_own_do(user):
    user.open(FILES["crlf"])
    user.press("Ctrl+4", "Ctrl+End")
    user.type("; one\n; two")
    assert user.text.endswith("\r\n; one\r\n; two")


def test_text_that_the_old_encoding_lacks_is_saved_as_utf_8(user):
    path = user.open(FILES["windows"])
    user.press("End", "N")
    user.type("龍\n")
    user.press("Ctrl+S")
    assert {"龍", "é"} <= set(path.read_text(encoding="utf-8"))
    assert "UTF-8" in user.status


def test_diagram_and_source_share_one_undo_stack(editing):
    editing.press("End", "Del")
    without = editing.text
    retype_threshold(editing, "123")
    editing.press("Ctrl+Z")
    assert editing.text == editing.page.views.source.toPlainText() == without
    editing.press("Ctrl+Z")
    assert editing.text == editing.page.views.source.toPlainText() == SAMPLE
    assert not editing.page.file.modified
    editing.press("Ctrl+1", "Ctrl+Y", "Ctrl+Y")
    assert editing.card("strike").row.clauses[0].test == "≥ 123"


def test_a_broken_file_opens_in_source_with_its_errors_and_can_be_saved(user):
    path = user.open(SAMPLE.replace("(rest", "((rest"))
    assert user.page.views.perspective == "source"
    assert "line 15" in user.problems[0]
    assert user.page.views.source.problem_lines == {15: "error"}
    user.type("; later\n")
    user.press("Ctrl+S")
    assert path.read_text().startswith("; later\n")


def test_while_the_text_is_broken_the_last_diagram_stays_greyed_and_locked(editing):
    editing.press("Ctrl+5")
    shown, lively = editing.shown, editing.card("strike").rect.topLeft().toPoint()

    def stripe():
        return editing.page.canvas.viewport().grab().toImage().pixelColor(lively.x() + 2, lively.y() + 12)

    bright = stripe().saturation()
    editing.click(editing.page.views.source)
    editing.press("Ctrl+End", "Backspace", "Backspace")
    editing.until(lambda: editing.page.document.broken)
    assert editing.shown == shown
    assert stripe().saturation() < bright * 0.6
    broken = editing.text
    editing.click("rest")
    editing.press("Del", "Ctrl+D")
    assert editing.text == broken
    editing.press("Ctrl+Z")
    assert (editing.text, editing.page.document.broken) == (SAMPLE, False)


def test_a_diagram_edit_straight_after_typing_keeps_the_typing(editing):
    retype_threshold(editing, "9")
    editing.press("Ctrl+1", "End", "Del")
    assert "force_size 9 " in editing.text
    assert "rest" not in editing.text


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EACCES])
def test_a_failed_save_says_why_and_keeps_the_work(editing, monkeypatch, number):
    def fail(descriptor):
        raise OSError(number, os.strerror(number))

    editing.press("End", "Del")
    monkeypatch.setattr(os, "fsync", fail)
    editing.will_answer("Save", "Cancel")
    editing.press("Ctrl+W")
    assert os.strerror(number) in editing.asked[1]
    assert editing.page.file.modified
    assert (editing.folder / "plan.lap").read_text() == SAMPLE
    assert not list(editing.folder.glob(".*tmp"))


def test_a_failed_save_offers_another_place(user):
    (user.folder / "gone").mkdir()
    path = user.open(SAMPLE, "gone/plan.lap")
    path.unlink()
    path.parent.rmdir()
    user.until(lambda: user.page.findChild(DiskNotice).isVisible())
    user.will_answer("Save elsewhere…", user.folder / "here.lap")
    user.press("Ctrl+S")
    assert (user.folder / "here.lap").read_text() == SAMPLE
    assert not user.page.findChild(DiskNotice).isVisible()


def test_closing_asks_and_counts_what_is_half_typed(editing):
    editing.press("End", "F2")
    editing.type("nap")
    editing.will_answer("Cancel")
    assert not editing.window.close()
    editing.will_answer("Save")
    assert editing.window.close()
    assert "(nap " in (editing.folder / "plan.lap").read_text()


def test_closing_an_edited_plan_warns_of_refused_text_too(editing):
    editing.press("End", "Del", "End", "T")
    editing.type(" or gas_count > 3")
    editing.will_answer("Cancel")
    assert not editing.window.close()
    assert "not valid" in editing.asked[-1]


def test_scrolling_over_the_inspector_edits_nothing(editing):
    here, button, phase = QPointF(5, 5), Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(here, here, QPoint(), QPoint(0, -120), button, NONE, phase, False)
    QApplication.sendEvent(editing.page.inspector.kind, wheel)
    assert editing.text == SAMPLE


def test_discarded_work_does_not_come_back(editing, start):
    editing.press("End", "Del")
    editing.until(editing.store.autosave_files)
    assert start().window.workspace.pages == []  # nor is it taken from an editor that is still running
    editing.activate()
    editing.will_answer("Discard")
    editing.press("Ctrl+W")
    assert list(editing.store.autosave_folder.iterdir()) == []


VICTIM = """
import sys, time
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from abode.app.settings import SettingsStore as Store
from abode.app.window import Window

application = QApplication([])
window = Window(Store(Path("store")))
window.start()
for page in window.workspace.open(Path("plan.lap")), window.workspace.new_plan():
    window.workspace.tabs.setCurrentIndex(window.workspace.pages.index(page))
    page.views.set_perspective("source")
    QTest.keyClicks(page.views.source, ";mine")
application.exec()
"""


def test_unsaved_work_comes_back_after_a_kill(start, qtbot, tmp_path):
    (tmp_path / "plan.lap").write_text(SAMPLE)
    with subprocess.Popen([sys.executable, "-c", VICTIM]) as victim:
        try:
            copies = lambda: [read_autosave(file) for file in tmp_path.glob("store/recovery/*.json")]  # noqa: E731
            qtbot.waitUntil(lambda: sum(";mine" in copy.text for copy in copies()) == 2, timeout=60_000)
        finally:
            victim.kill()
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


def test_an_outside_change_is_loaded_and_can_be_undone(editing):
    for threshold in "71", "72":  # twice, since a replaced file drops out of a watcher
        draft = editing.folder / "draft"
        draft.write_text(changed := SAMPLE.replace("70", threshold))
        draft.replace(editing.folder / "plan.lap")
        editing.until(lambda: editing.text == changed)
    assert not editing.page.file.modified
    editing.press("Ctrl+Z")
    assert "71" in editing.text


@pytest.mark.parametrize("choice", ["Load theirs", "Keep mine"])
def test_an_outside_change_to_an_edited_plan_is_the_user_s_choice(editing, choice):
    editing.press("End", "Del")
    mine, theirs, path = editing.text, SAMPLE.replace("70", "71"), editing.folder / "plan.lap"
    path.write_text(theirs)
    editing.will_answer("Cancel")
    editing.press("Ctrl+S")
    assert (editing.text, path.read_text()) == (mine, theirs)
    editing.push(choice)
    editing.press("Ctrl+S")
    assert path.read_text() == (mine if choice == "Keep mine" else theirs)


def test_a_note_that_is_still_being_typed_is_copied_aside_until_it_is_given_up(editing):
    editing.press("End", "N")
    editing.type("A long thought")
    copies = editing.store.autosave_files
    editing.until(lambda: any("; A long thought\n" in read_autosave(file).text for file in copies()), 5)
    assert editing.text == SAMPLE
    editing.press("Esc")
    editing.until(lambda: not copies(), 5)


def test_an_outside_change_does_not_take_away_what_is_half_typed(editing):
    editing.press("End", "N")
    editing.type("A long thought")
    (editing.folder / "plan.lap").write_text(SAMPLE.replace("(rest ", "(nap "))
    editing.until(lambda: editing.page.file.conflict, 5)
    editing.press("Return")
    assert "; A long thought\n" in editing.text


def test_an_empty_file_offers_to_become_a_plan(user):
    user.open("")
    user.push("Start a plan")
    user.press("Ctrl+D", "Esc")
    assert user.ranks() == [["new-drive"]]


def test_what_cannot_be_opened_says_why(user):
    (user.folder / "bad.lap").write_bytes(b"\xff\xfe\x00\xd8")
    for name, why in ("bad.lap", "UTF-16"), ("none.lap", "no such file"), (".", "directory"):
        assert user.window.workspace.open(Path(name)) is None
        assert why in user.window.workspace.notice.label.text()


def test_the_welcome_view_offers_shipped_plans_as_copies_and_recent_files(user, start):
    examples = user.window.workspace.welcome.examples
    assert examples.count() == len(shipped())
    user.click(user.line(examples, examples.item(list(shipped()).index("zergling_rush"))))
    user.will_answer(user.folder / "mine.lap")
    user.press("Ctrl+S", "Ctrl+W")
    assert (user.folder / "mine.lap").read_bytes() == shipped()["zergling_rush"].read_bytes()
    later = start()
    later.click(
        later.line(later.window.workspace.welcome.recent, later.window.workspace.welcome.recent.item(0))
    )
    assert later.page.file.title == "mine.lap"


def test_a_program_that_has_copied_something_ends_without_crashing():
    code = (
        "from abode.editing import clipboard; app = clipboard.QApplication([]); clipboard.put(['(AP a (b))'])"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
