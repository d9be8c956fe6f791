"""Keys, clicks and drags at random. pytest-qt fails a test on any exception, wherever Qt swallowed it."""

import random

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QApplication

from posh import parse_plan
from tests.abode.hive import MAIN
from tests.abode.user import NONE, SAMPLE, SHIFT
from tests.support.depth import THOROUGH, tries

KEYS = """
Up Down Down Down Left Right Right Space Shift+Down Shift+Up Home End ] [ Esc Return Tab T D P N M M
Shift+M Del Alt+Up Alt+Down Alt+Left Alt+Right Alt+Shift+Right Ctrl+D Ctrl+E Ctrl+Shift+C Ctrl+Shift+P
Ctrl+Shift+D Ctrl+C Ctrl+X Ctrl+V Ctrl+Z Ctrl+Y Shift+F2 Shift+F12 Ctrl+Shift+X Ctrl+Return Ctrl+] Ctrl+[
Ctrl+1 Ctrl+2 Ctrl+5 Ctrl+F Ctrl+K Ctrl+I F6 F6 F8 Ctrl+9 Ctrl+0 O V Ctrl+Shift+K Ctrl+J F2
""".split()  # noqa: SIM905
WORDS = [
    "attack",
    "supply",
    "gas_count > 3",
    "new competence x",
    "new pattern y",
    "2 s",
    '";(',
    "two-overlords",
    "make(drone, $n) ",
    "count(drone) < $drones or not (a and b)",
    "$n=2",
    "",
]
PLANS = [MAIN, SAMPLE.replace("\n", "\r\n"), "((AP lone (idle)))"]


@pytest.mark.parametrize("seed", range(tries(3)))
def test_nothing_raises_and_undoing_everything_restores_the_text(hive, seed):
    user, rng, text = hive, random.Random(seed), PLANS[seed % len(PLANS)]
    user.open(text)
    page = user.page

    def somewhere():
        canvas = page.canvas
        rects = [spot.rect for card in canvas.scene.cards.values() for spot in card.spots]
        point = canvas.transform.map(rng.choice(rects).center()).toPoint() if rects else QPoint()
        point += QPoint(0, rng.randint(-12, 12))
        return canvas.viewport().mapTo(
            user.window, point if canvas.viewport().rect().contains(point) else QPoint()
        )

    for _ in range(80 if THOROUGH else 35):
        roll = rng.random()
        if page.views.inline_editor.box and roll < 0.8:
            user.retype(rng.choice(WORDS) + "\n")
        elif roll < 0.65:
            user.press(rng.choice(KEYS))
        elif roll < 0.8:
            user.click(somewhere(), rng.choice([NONE, NONE, SHIFT]))
        elif roll < 0.85:
            user.double_click(somewhere())
        elif roll < 0.96:
            user.drag(somewhere(), somewhere())
        else:
            user.press("Ctrl+K")
            user.type(
                rng.choice(["count", "make", "keep"] if text is MAIN else ["attack", "gas_count", "has_lair"])
            )
            user.drag(user.line(page.library.tree, page.library.tree.currentItem()), somewhere())
        if popup := QApplication.activePopupWidget():
            popup.close()
        user.window.workspace.show_page(page)  # a used file may have opened
        if isinstance(QApplication.focusWidget(), QAbstractButton):
            page.views.take_focus()  # it could open a dialog
        # Or what happens next would depend on the timers.
        page.document.current_plan()
        page.document.check()
        typed_in_source = any(step.label == "typing" for step in page.document.history.done)
        assert typed_in_source or parse_plan(user.text, "plan.lap")
    page.views.inline_editor.end()
    page.commit()
    while page.document.history.done:
        page.document.undo()
    assert user.text == text
