from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtWidgets import QApplication, QTextBrowser


def test_no_two_commands_share_a_key(editing):
    keys = [key.toString() for action in editing.window.findChildren(QAction) for key in action.shortcuts()]
    assert "" not in keys
    assert len(keys) == len(set(keys)) > 50


def test_help_lists_the_keys(editing):
    editing.press("F1")
    listed = editing.window.findChild(QTextBrowser).toPlainText()
    assert all(words in listed for words in ("Ctrl+N", "New plan", "Alt+Up", "Move up", "Ctrl+Space"))


def test_a_right_click_selects_and_offers_only_what_applies(editing):
    point = editing.at("drones")
    viewport = editing.page.canvas.viewport()
    local, on_screen = viewport.mapFrom(editing.window, point), editing.window.mapToGlobal(point)
    QApplication.sendEvent(viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, local, on_screen))
    offered = [action.iconText() for action in QApplication.activePopupWidget().actions()]
    assert "Duplicate" in offered
    assert not any(text.startswith("Leave") for text in offered)
    editing.press("Esc")
    assert editing.selected == "drones"
