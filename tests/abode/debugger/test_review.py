"""Review mode."""

from PySide6.QtCore import QPoint

from abode.debugger.review import jobs
from posh import Agent, parse_plan
from posh_arena import Entity, Frame, record
from tests.support.reviewed import ELEMENT, MARKUP, PLAN, Pet, full_review_of, record_pet


def click_text(user, view, text):
    cursor = view.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 1)
    user.click(view.viewport().mapTo(user.window, view.cursorRect(cursor).center()))


def test_a_click_goes_to_the_moment_and_selects_the_element(user, debugging, monkeypatch):
    monkeypatch.setattr(jobs, "review_of", full_review_of)
    record_pet(user.folder / "pet.replay")
    user.window.workspace.open(user.folder / "pet.replay")
    user.press("Ctrl+Alt+4")
    view, playback = debugging.view, debugging.playback
    assert view.review.summary.text() == "Reviewing the match…"
    user.until(lambda: view.review.review)
    review, (chart,) = view.review, view.transport.curves.charts
    user.until(chart.isVisible)
    assert all(MARKUP in one.toPlainText() for one in review.sections.values())
    assert all(review.tabs.rect().contains(review.tabs.tabRect(index)) for index in range(3))

    click_text(user, review.sections["findings"], "1. ")
    assert (playback.seconds, playback.playing, view.target.selected_element) == (7, False, ELEMENT)
    assert (chart.readings(), chart.shaded) == (["70"], ((7, 9), (15, 16)))
    user.window.grab()
    for index, (name, text, seconds) in enumerate([("fights", "0:11", 11), ("build_orders", "0:05", 5)], 1):
        user.click(review.tabs.mapTo(user.window, review.tabs.tabRect(index).center()))
        click_text(user, review.sections[name], text)
        assert playback.seconds == seconds
    user.click(chart.mapTo(user.window, QPoint(round(chart.x_of(16.5, chart.plot)), 60)))
    assert int(playback.seconds) == 16

    user.press("Ctrl+.")
    assert (user.page.mode, playback.seconds) == ("review", 17)
    user.will_answer(user.folder / "shared.html")
    user.push("Save as a page…")
    user.until(lambda: "Saved shared.html" in user.page.notice.label.text())
    assert "recorded until 0:20" in (user.folder / "shared.html").read_text("utf-8")

    user.press("Ctrl+Alt+2")
    assert view.transport.timeline.isVisible() and not (review.isVisible() or chart.isVisible())


def test_a_run_that_grows_is_reviewed_again_when_it_is_paused_or_ends(user, debugging):
    agent = Agent(parse_plan(PLAN), Pet())

    def play(seconds):
        for second in seconds:
            agent.tick(second * 1000)
            recorder.frame(Frame(second, ("...",), (Entity(1, "pet", 0, 1, 0, 1, 1),), ({"age": second},)))

    with record(agent, user.folder / "pet.replay") as recorder:
        user.window.workspace.open(user.folder / "pet.replay")
        user.press("Ctrl+Alt+4")
        review = debugging.view.review
        play(range(4))
        user.until(lambda: debugging.playback.seconds == 3 and review.hint.isVisible())
        user.until(lambda: review.review)
        assert not review.review.curves
        user.press("F4")
        user.until(lambda: "until 0:03" in review.summary.text())
        user.press("F4")
        play(range(4, 8))
    user.until(lambda: "until 0:07" in review.summary.text())
    assert "nothing to change" in review.sections["findings"].toPlainText()
    assert debugging.view.transport.curves.charts[0].curve.values == (tuple(range(8)),)
