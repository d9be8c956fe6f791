import pytest
from PySide6.QtCore import QPoint

from abode.style.theme import DARK
from tests.abode.user import SAMPLE


def test_print_is_black_and_white_even_in_the_dark(editing):
    editing.menu("View", "Appearance", "Dark")
    editing.press("Ctrl+]")
    viewport = editing.page.canvas.viewport()
    assert viewport.grab().toImage().pixelColor(2, 2) == DARK["canvas"]
    editing.press("Ctrl+3")
    picture = viewport.grab().toImage()
    assert picture.pixelColor(2, 2).name() == "#ffffff"
    assert picture.allGray()


@pytest.mark.parametrize("perspective", ["Ctrl+1", "Ctrl+2"])
def test_zoom_pan_and_fit(editing, perspective):
    canvas = editing.page.canvas
    bars = canvas.horizontalScrollBar(), canvas.verticalScrollBar()
    editing.press(perspective, "Ctrl+]", *["Ctrl+="] * 6)
    assert canvas.zoom > 2.9
    editing.click("life")
    corner = canvas.viewport().mapTo(editing.window, QPoint(5, 400))
    editing.drag(corner, corner - QPoint(0, 100))
    assert bars[1].value() == 100
    editing.press("Ctrl+9")
    assert [bar.maximum() for bar in bars] == [0, 0]
    editing.click("rest")
    assert editing.selected == "rest"


def test_a_tool_tip_shows_a_note_as_text(user):
    user.open(SAMPLE.replace("big", "<b>big</b>"))
    point = user.page.canvas.viewport().mapFrom(user.window, user.at("strike", "clause"))
    tip = user.page.views.mouse.tip_at(point)
    assert "&lt;b&gt;big" in tip
    assert "force_size: " in tip
