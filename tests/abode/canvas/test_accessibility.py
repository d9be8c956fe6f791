from PySide6.QtGui import QAccessible

from tests.abode.user import FOLDED

NAME = QAccessible.Text.Name


def test_a_screen_reader_finds_every_row_by_name(editing):
    diagram = QAccessible.queryAccessibleInterface(editing.page.canvas)
    assert (diagram.role(), diagram.text(NAME)) == (QAccessible.Role.Tree, "Diagram")
    assert diagram.childCount() == len(FOLDED)
    strike = diagram.child(1)
    said = "drive strike, priority 1, when force_size >= 70 and not is_attacking, does attack, 0.5 s"
    assert strike.text(NAME) == said
    assert strike.text(QAccessible.Text.Description) == "Leave once the army is big enough."
    middle = strike.rect().center()
    assert diagram.childAt(middle.x(), middle.y()) is strike

    editing.click("keep-supply")
    focused = diagram.focusChild()
    assert focused.state().selected
    assert focused.state().collapsed
    editing.press("Right")
    assert focused.state().expanded
    assert diagram.child(3).text(NAME).startswith("competence supply, until")
    last = diagram.child(diagram.childCount() - 1)
    editing.press("Left")
    assert not last.isValid()
    editing.press("Ctrl+W")
