import pytest

from tests.abode.user import FOLDED, RECURSIVE, SAMPLE, SHIFT


def test_expanding_all_to_a_depth_and_a_subtree(editing):
    editing.press("Alt+1")
    assert (editing.shown.count("many"), editing.shown.count("two-overlords")) == (2, 0)
    editing.press("Ctrl+]")
    assert editing.shown.count("two-overlords") == 2
    editing.press("Ctrl+[")
    assert editing.shown == FOLDED
    editing.click(editing.at("spare-supply", "fold"), SHIFT)
    assert editing.shown.count("two-overlords") == 1
    assert editing.card("supply").row.usage == "used 2 times"
    editing.click(editing.at("supply", "uses"))
    assert editing.page.problems.uses.count() == 2


def test_folds_are_remembered_for_each_file(editing, start):
    editing.click(editing.at("spare-supply", "fold"))
    later = start()
    later.window.workspace.open(later.folder / "plan.lap")
    assert later.shown == editing.shown != FOLDED
    later.open(SAMPLE, "other.lap")
    assert later.shown == FOLDED


def test_recursion_opens_a_level_at_a_time_and_unused_cycles_are_shown(user):
    user.open(RECURSIVE)
    user.press("Ctrl+]")
    assert user.shown == ["life", "first", "again", "more", "second", "island", "hop", "isle", "back"]
    assert user.card("more").row.target.recursive
    user.click(user.at("more", "fold"))
    assert user.shown.count("more") == 2


@pytest.mark.parametrize("perspective", ["Ctrl+1", "Ctrl+2"])
def test_an_unused_definition_folds_too_and_a_search_opens_it(user, perspective):
    user.open(RECURSIVE)
    user.press(perspective)
    user.click(user.at("island", "fold"))
    assert user.shown[-1] == "island"
    user.press("Right")
    assert user.shown[-1] == "hop"
    user.press("Ctrl+[")
    assert user.shown[-1] == "island"
    user.press("Ctrl+F")
    user.type("back")
    assert user.selected == "back"


def test_a_plan_that_doubles_at_every_level_still_expands_and_its_depths_can_be_found(user):
    levels = [f"(C c{n} nil nil (elements ((a{n} nil c{n + 1}) (b{n} nil c{n + 1}))))" for n in range(200)]
    user.open(f"({' '.join(levels)} (RDC life nil (drives ((go nil c0)))))")
    user.press("Ctrl+]")
    assert 1000 < len(user.shown) < 3000
    user.press("Ctrl+F")
    user.type("b199")
    assert user.selected == "b199"


def test_focus_on_one_competence(editing):
    editing.click("keep-supply")
    editing.press("Ctrl+Return")
    assert editing.shown == ["supply", "many", "one"]
    editing.press("F2")
    editing.type("feed\n")
    assert editing.shown == ["feed", "many", "one"]
    editing.press("Esc")
    assert editing.shown[0] == "life"
