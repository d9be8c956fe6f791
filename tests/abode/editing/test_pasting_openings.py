"""Pasting an opening into the diagram."""

from PySide6.QtWidgets import QApplication

PLAN = "; world: rts\n((RDC life (drives ((work spawn_drone)))))\n"


def paste(user, text):
    user.open(PLAN)
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")


def test_an_opening_becomes_a_pattern_in_one_undo_step(user):
    paste(user, "9 - Overlord\n12 - Hatchery (at the natural)\n6 lings")
    assert user.text.startswith("; lap: 2")
    assert "workers_to(12) make(hatchery, at=natural) make(zergling, 6)" in user.text
    assert user.selected == "build-order"
    user.press("Ctrl+Z")
    assert user.text == PLAN


def test_an_unknown_word_gets_its_line_and_a_suggestion(user):
    paste(user, "9 overlord\n12 hach")
    assert user.text == PLAN
    assert user.status == "Line 2 of what was pasted: Unknown word 'hach'; did you mean 'hatch'?"


def test_other_text_is_still_not_a_piece(user):
    paste(user, "good morning")
    assert user.status.startswith("This is not a piece of a plan")
