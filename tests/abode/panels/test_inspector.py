import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from abode.diagram.index import ItemIndex
from posh import load_plan
from posh.plan.edits import documentation_of
from tests.abode.user import NONE, SAMPLE


def test_scrolling_over_the_inspector_edits_nothing(editing):
    here, button, phase = QPointF(5, 5), Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(here, here, QPoint(), QPoint(0, -120), button, NONE, phase, False)
    QApplication.sendEvent(editing.page.inspector.kind, wheel)
    assert editing.text == SAMPLE


AWKWARD = [
    'say "hi"',
    "a; b # c",
    "<b>x</b> &amp;",
    "(((",
    "две 龍 🐛",
    "“curly”",
    "back\\slash",
    "off: ((x y))",
]


@pytest.mark.parametrize("caption", ["Name", "Note", "Title", "Author", "About this plan"])
def test_any_text_survives_a_save_or_is_refused_at_the_field(editing, caption):
    box = next(box for field, box in editing.page.inspector.boxes.items() if field.caption == caption)
    kept = 0
    for text in [*AWKWARD, "две"]:
        editing.click(box.input)
        editing.retype(text)
        if box.field.multiline:
            editing.press("Shift+Return")
            editing.type("more")
            text += "\nmore"
        before = editing.text
        editing.press("Ctrl+S")
        if box.error_label.isVisible():
            assert (editing.text, box.input.text) == (before, text)
            continue
        kept += 1
        index = ItemIndex(load_plan(editing.folder / "plan.lap"))
        assert box.field.read(index, index.roots[0]) == text
        assert len(editing.ranks()) == 5
    assert kept >= (1 if caption == "Name" else 6)


def test_documentation_goes_into_the_plan(editing):
    editing.press("Ctrl+I", "Tab", "Tab", "Tab", "Tab")
    editing.type("Rush; then some")
    editing.press("Tab")
    editing.type("Me\n")
    assert documentation_of(editing.plan) == ("Rush; then some", "Me", "")
