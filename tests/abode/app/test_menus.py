from types import SimpleNamespace

import pytest
from PySide6.QtGui import QAction, QContextMenuEvent, QShortcut
from PySide6.QtWidgets import QApplication, QTextBrowser

from tests.abode.user import SAMPLE


def all_keys(window):
    keys = [key for action in window.findChildren(QAction) for key in action.shortcuts()]
    keys += [key for shortcut in window.findChildren(QShortcut) for key in shortcut.keys()]  # noqa: SIM118
    return [key.toString() for key in keys]


def test_no_two_commands_share_a_key(editing):
    keys = all_keys(editing.window)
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


@pytest.mark.parametrize("menu", ["bar", "button"])
def test_an_open_menu_has_the_keys(editing, menu):
    editing.click("drones")
    if menu == "bar":
        editing.menu("File")
    else:
        editing.window.menus.world_menu.popup(editing.window.geometry().center())
    editing.press("M", "Del", "T", "Ctrl+D")
    assert editing.text == SAMPLE
    editing.press("Esc", "Esc")
    editing.click("drones")
    editing.press("Del")
    assert "drones" not in editing.text


def test_macos_keeps_its_own_keys(start, monkeypatch):
    monkeypatch.setattr("abode.style.keys.sys", SimpleNamespace(platform="darwin"))
    user = start()
    user.open(SAMPLE)
    keys = all_keys(user.window)
    assert len(keys) == len(set(keys))
    assert not {"Ctrl+Space", "Ctrl+H", "Ctrl+Tab", "Ctrl+M", "Ctrl+,", "Alt+3"} & set(keys)
    user.click("drones")
    user.press("D", "Del", "Alt+Esc")
    assert user.page.views.inline_editor.box.input.suggestions.isVisible()
