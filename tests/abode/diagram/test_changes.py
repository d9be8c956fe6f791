"""The marks for what has changed."""

from abode.diagram.scene import Label
from tests.abode.user import SAMPLE

CHANGED = (
    SAMPLE.replace("force_size 70", "force_size 40")
    .replace("(mineral_count 100", "(mineral_count 150")
    .replace("((drones (trigger ((drone_count 9 <))) spawn_drone (seconds 2)))", "")
    .replace("(drives", "(drives ((first (trigger ((gas_count 9 >))) idle))")
)


def marks_on(user, name):
    marks, card = user.page.versions.marks, user.card(name)
    return [one.text for one in (*marks.shapes(card), *marks.gaps(card)) if isinstance(one, Label)]


def test_an_outside_change_is_marked_by_element_until_the_next_edit(editing):
    (editing.folder / "plan.lap").write_text(CHANGED)
    editing.until(editing.page.change_notice.isVisible)
    assert "The 4 changes are marked." in editing.page.change_notice.label.text()
    assert marks_on(editing, "first") == ["+", "new"]
    assert marks_on(editing, "strike") == ["~", "was force_size >= 70"]
    assert marks_on(editing, "keep-supply") == ["~", "1 change inside"]
    assert marks_on(editing, "rest") == ["removed: drones"]
    visited = []
    for _ in range(5):
        editing.push("Next change")
        visited.append(editing.selected)
    assert visited == ["first", "strike", "rest", "one", "first"]
    editing.window.grab()
    editing.push("Undo")
    assert (editing.text, editing.page.versions.marks) == (SAMPLE, None)


def test_a_conflict_marks_how_the_text_differs_from_the_file(editing):
    editing.push("Compare")
    editing.press("End", "Del")
    editing.until(lambda: editing.page.versions.marks)
    (editing.folder / "plan.lap").write_text(SAMPLE.replace("70", "71"))
    editing.until(lambda: editing.page.file.conflict)
    editing.page.document.check()
    assert marks_on(editing, "strike") == ["~", "on disk: force_size >= 71"]
    assert marks_on(editing, "drones") == ["only on disk: rest"]
    editing.push("Keep mine")
    assert marks_on(editing, "drones") == ["removed: rest"]
    editing.push("Design")
    assert editing.page.versions.marks is None


def test_a_change_of_comments_or_to_a_broken_text_is_not_marked(editing):
    for text in SAMPLE.replace("Leave", "Go"), "((", SAMPLE:
        (editing.folder / "plan.lap").write_text(text)
        editing.until(lambda text=text: editing.text == text)
        assert editing.page.versions.marks is None and not editing.page.change_notice.isVisible()
