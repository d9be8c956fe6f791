"""The welcome view's opening, and the tutorial."""

from pathlib import Path

from abode.app import tutorial
from abode.shipped_plans import shipped_plans
from plans import shipped

MANUAL = Path(__file__).parents[3] / "docs" / "designers" / "tutorial.md"


def test_a_typed_opening_becomes_a_plan_and_a_slip_is_pointed_out(user):
    welcome = user.window.workspace.welcome
    user.push("Make a plan of it")
    assert "make(spawning_pool)" in user.text and user.page.file.modified
    user.menu("File", "New plan from an opening")
    user.retype("9 depot\n11 baracks zz")
    user.press("Tab", "Return")
    assert user.page is None and welcome.fault.text().startswith("Line 2: ")
    assert welcome.opening.textCursor().blockNumber() == 1
    user.click(user.window.workspace.tabs.mapTo(user.window, user.window.workspace.tabs.tabRect(0).center()))
    assert user.page.file.title == "opening.lap"


def test_the_tutorial_makes_the_manual_s_edits_and_they_can_be_undone(user):
    user.push("Start the tutorial")
    bar, first = user.page.findChild(tutorial.Tutorial), user.text
    for step, button in (2, "Put the pool first"), (5, "Add a reaction"), (5, "Add a reaction"):
        bar.go_to(step)
        user.press("Shift")
        user.push(button)
    manual = MANUAL.read_text("utf-8")
    added = [line[1:].strip() for line in manual.splitlines() if line.startswith("+ ")]
    assert tutorial.OPENING in manual and len(added) > 4
    assert [line for line in added if line not in user.text] == [] and user.text.count("answer-rush") == 1
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.text == first


def test_every_shipped_plan_is_listed_with_its_world_and_its_notes():
    listed = shipped_plans()
    assert [one.name for one in listed] == list(shipped()) and all(one.world for one in listed)
    for one in listed:
        assert bool(one.about) == ("(documentation" in one.path.read_text("utf-8")), one.name
