from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from abode.document.file import FileContents
from posh.plan.edits import Address
from tests.abode.user import SAMPLE


def test_problems_come_and_go_as_you_edit_on_the_node_and_in_the_list(editing):
    view_state = editing.page.view_state
    editing.press("Down", "Down", "Down", "Right", "Down", "Down", "D")
    editing.type("spawn_overlard\n")
    editing.until(lambda: any("did you mean 'spawn_overlord'" in line for line in editing.problems))
    assert view_state.marks.severity_of(editing.card("many").row) == "error"
    editing.press("Ctrl+[")
    assert view_state.marks.severity_beneath(editing.card("spare-supply").row) == "error"
    editing.press("F8")
    assert editing.selected == "many"
    editing.press("Ctrl+Z")
    editing.until(lambda: editing.problems == ["None found."])


def test_a_muted_pattern_that_is_in_use_is_called_muted(editing):
    editing.page.views.go_to(Address("pattern", "two-overlords"))
    editing.press("M")
    editing.page.document.check()
    assert "is muted" in editing.problems[0]
    assert editing.page.inspector.missing_primitive() is None


def test_markup_in_a_plan_stays_text(user):
    text = SAMPLE.replace("Leave once", "<img src=x> <b>once").replace("70", '"<i>"')
    user.window.workspace.add(FileContents(text, "&[*].lap"))
    user.page.document.check()
    user.click("strike")
    point = user.page.canvas.viewport().mapFrom(user.window, user.at("strike"))
    assert "&lt;img src=x&gt;" in user.page.views.mouse.tip_at(point)
    assert user.window.windowHandle().title() == "&[*].lap - ABODE"
    labels = user.window.findChildren(QLabel)
    assert {one.textFormat() for one in labels if "<" in one.text()} == {Qt.TextFormat.PlainText}
