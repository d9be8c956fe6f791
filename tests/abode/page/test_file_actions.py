import errno
import os

import pytest

from abode.page.notices import DiskNotice
from tests.abode.user import SAMPLE


def test_export_draws_the_diagram_as_it_is_folded(editing):
    editing.will_answer(editing.folder / "picture")
    editing.menu("File", "Export as SVG")
    drawing = (editing.folder / "picture.svg").read_text()
    assert ">keep-supply<" in drawing
    assert ">many<" not in drawing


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
    editing.type(" or or gas_count > 3")
    editing.will_answer("Cancel")
    assert not editing.window.close()
    assert "not valid" in editing.asked[-1]


def test_a_link_is_not_written_through_unasked(editing):
    (editing.folder / "plan.svg").symlink_to(editing.folder / "elsewhere")
    editing.will_answer(editing.folder / "plan.svg", "Cancel")
    editing.menu("File", "Export as SVG")
    assert "is a link to" in editing.asked[-1]
    assert editing.window.workspace.open(editing.folder / "plan.svg", or_create=True) is None
    assert not (editing.folder / "elsewhere").exists()
