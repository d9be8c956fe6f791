from tests.abode.user import SAMPLE


def test_diagram_and_source_share_one_undo_stack(editing):
    editing.press("End", "Del")
    without = editing.text
    editing.retype_threshold("123")
    editing.press("Ctrl+Z")
    assert editing.text == editing.page.views.source.toPlainText() == without
    editing.press("Ctrl+Z")
    assert editing.text == editing.page.views.source.toPlainText() == SAMPLE
    assert not editing.page.file.modified
    editing.press("Ctrl+1", "Ctrl+Y", "Ctrl+Y")
    assert editing.card("strike").row.clauses[0].test == "≥ 123"


def test_a_diagram_edit_straight_after_typing_keeps_the_typing(editing):
    editing.retype_threshold("9")
    editing.press("Ctrl+1", "End", "Del")
    assert "force_size 9 " in editing.text
    assert "rest" not in editing.text
