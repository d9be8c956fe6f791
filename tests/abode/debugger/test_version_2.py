"""The debugger on a plan with calls, used files and actions that take time."""

import shutil

import pytest

from abode.diagram.scene import Label
from posh_arena import play
from tests.posh_arena.recording.test_sharing_recordings import rewrite
from tests.support.colony import PART, WORLD, write_colony


@pytest.fixture
def recorded(user, debugging):
    """Opens a recording whose plan and used file are gone."""
    write_colony(folder := user.folder / "gone")
    play(folder / "town.lap", world=folder / "colony.py", replay=user.folder / "town.replay")
    shutil.rmtree(folder)
    user.window.workspace.open(user.folder / "town.replay")

    def at(seconds):
        debugging.view.transport.timeline.seek(seconds)
        debugging.view.refresh()

    return at


def words_on_row(user, debugging, row):
    card = user.page.canvas.scene.cards[row.path]
    return [one.text for one in debugging.view.overlay.shapes(card) if isinstance(one, Label)]


def test_rows_and_lanes_tell_the_results_apart_and_name_what_holds_them_back(user, debugging, recorded):
    assert not debugging.view.target.errors
    recorded(7)
    assert "● running 3 s" in debugging.words_on("opening")
    assert "held by opening" in debugging.words_on("staff")
    assert "opening holds back strike, staff and army" in debugging.view.header.trail.text()
    assert "opening held back strike, staff and army on 33% of ticks" in debugging.why
    user.page.view_state.set_open(user.card("opening").row, False)
    assert "↳ step 2 of 3 for 3 s: make(barracks) is running (waiting: 150 coins)" in debugging.words_on(
        "opening"
    )
    recorded(8)
    assert "■ halted" in debugging.words_on("opening")
    assert {"▶ fired", "✓", "unread"} <= {*debugging.words_on("defend")}
    recorded(24)
    assert "✓ done" in debugging.words_on("opening")
    assert {"✕ failed", "2 vs 4"} <= {*debugging.words_on("staff")}
    assert {"✓", "1 vs 3"} <= {*debugging.words_on("strike")}
    lanes = debugging.view.transport.timeline.lanes.lanes
    assert lanes["opening"].runs == [(0, 4), (4, 8), (11, 19), (19, 23)]
    assert (lanes["opening"].ended["halted"], lanes["staff"].ended["failed"]) == ([8], [24, 26])
    for keys in "Alt+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+1":
        user.press(keys)
        user.window.grab()


def test_a_forged_recording_stays_text_and_runs_nothing(user, debugging, monkeypatch):
    monkeypatch.chdir(user.folder)
    write_colony(user.folder)
    nasty = "<b>&amp;\x001e999\x00<img src=x>"
    (user.folder / "colony.py").write_text(WORLD.replace('f"needs ', f'{nasty!r} + f"needs '))
    play("town.lap", world="colony.py", replay="t.replay")
    (user.folder / "colony.py").write_text("open('ran', 'w')")

    def forge(record):
        for player in record.get("players", ()):
            player |= {"name": nasty, "file": nasty, "libraries": [{"name": "colony.py", "digest": ""}]}
        return record

    rewrite("t.replay", forge)
    user.window.workspace.open(user.folder / "t.replay")
    debugging.view.transport.timeline.seek(24)
    debugging.view.refresh()
    assert debugging.why.count("<b>&amp;") >= 2
    user.window.grab()
    for keys in "F7", "F5":
        debugging.playback.session.clear_error()
        user.press(keys)
        user.until(lambda: debugging.playback.session.error)
    assert not (user.folder / "ran").exists()


def test_each_call_of_a_used_competence_has_its_own_rows(user, debugging, recorded):
    recorded(26)
    target, seen = debugging.view.target, []
    for name in "keep(soldier, 3)/more", "keep(worker, 4)/more":
        target.reveal(name)
        assert target.selected_element == name
        seen.append(
            {"✕ failed", "· not reached", "0×", "3×"}
            & {*words_on_row(user, debugging, target.view_state.row)}
        )
    assert seen == [{"· not reached", "0×"}, {"✕ failed", "3×"}]
    user.click("strike")
    [plot] = debugging.view.transport.timeline.plots.plots
    assert (plot.sense, plot.against[0]) == ("count(soldier)", "enemies")


def test_calls_are_checked_and_an_edit_to_a_used_file_reaches_the_match(user, debugging):
    write_colony(user.folder)
    user.window.workspace.world = str(user.folder / "colony.py")
    page = user.window.workspace.open(user.folder / "town.lap")
    user.until(lambda: not page.view_state.libraries.loading)
    for typed, message in ("count > 1", "kind"), ("count(worker) > $wokers", "workers"):
        debugging.pause_when(typed)
        assert message in debugging.view.transport.breakpoints.error.text()
    debugging.pause_when("count(worker) >= $workers")
    debugging.hurry()
    user.press("F5")
    playback = debugging.playback
    user.until(lambda: playback.hit)
    assert (playback.seconds, str(playback.hit.breakpoint)) == (28, "count(worker) >= 4 holds")

    part, swaps = user.folder / "parts" / "keep.lap", playback.run.recording.interventions
    part.write_text(PART.replace("$n=3", "$n=$three"))
    user.until(lambda: " of keep.lap: unknown constant" in debugging.view.header.notice.label.text())
    part.write_text(PART.replace("$n=3", "$n=4"))
    user.until(lambda: len(swaps) == 1)
    user.window.workspace.open(part).document.replace_text("edit", PART.replace("$n=3", "$n=5"))
    user.until(lambda: len(swaps) == 2)
    user.window.workspace.show_page(page)
    user.push("Compare")
    assert "(in " in debugging.view.experiments.compare.changes.toPlainText()
    user.press("Ctrl+L")
    user.type("make(worker, 2)\n")
    user.press("F4")
    assert debugging.to_the_end().players[0].score == 12
