"""Compare mode: comparisons, tournaments, tunings and the history."""

import shutil
import sys
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtTest import QTest

from posh_arena.review.results import Finding
from tests.abode.debugger.test_debugger import open_stairs
from tests.abode.debugger.test_review import click_text
from tests.abode.user import LEFT, NONE, SAMPLE
from tests.posh_arena.live import stairs
from tests.posh_arena.tournament.conftest import SAMPLES


def descendants(pid):
    found = [
        int(one) for file in Path(f"/proc/{pid}/task").glob("*/children") for one in file.read_text().split()
    ]
    return found + [deeper for one in found for deeper in descendants(one)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def finish(user, tab):
    user.click(tab.bar.button)
    user.until(lambda: not tab.bar.running, 60)
    assert not tab.bar.experiment.problem
    return tab.summary.toPlainText()


def open_cell(user, tab, row, column):
    tab.views.show_page(tab.match_list)
    table = tab.match_list.table
    user.until(table.isVisible)
    cell = table.visualRect(table.model().index(row, column)).center()
    user.double_click(table.viewport().mapTo(user.window, cell))


def test_a_comparison_is_kept_reused_and_stopped_with_its_tab(user, debugging):
    open_stairs(user)
    page = user.page
    user.push("Compare")
    panel = debugging.view.experiments
    tab = panel.compare
    assert tab.bar.button.text() == "Measure"
    debugging.retrigger("rise", "seconds >= 5")
    user.until(lambda: tab.bar.button.text() == "Compare")
    tab.matches.setValue(6)
    text = finish(user, tab)
    assert text.startswith("▲ plan is better than the saved plan.\n")
    assert "Difference: +5 (" in text

    saved = next(row for row in tab.series.rows if (row.plan, row.seed) == ("the saved plan", 2))
    open_cell(user, tab, 1, 5)
    assert (user.page.file.title, user.page.mode, user.text) == ("the saved plan.lap", "debug", stairs.PLAN)
    debugging.hurry()
    assert debugging.to_the_end().state_hash == saved.state_hash

    user.window.workspace.show_page(page)
    user.press("Ctrl+S")
    debugging.retrigger("rise", "seconds >= 3")
    panel.show_tab("History")
    user.until(lambda: "Compare with it" in panel.history_tab.toPlainText())
    click_text(user, panel.history_tab, "Compare with it")
    assert tab.baseline.currentText() == "version 1: score 57.5 over 6"
    tab.matches.setValue(2000)
    user.click(tab.bar.button)
    live = tab.bar.experiment
    user.until(lambda: live.done > live.reused, 60)
    assert [row.plan for row in live.rows[: live.reused]] == ["version 1"] * 6
    workers = [live.worker.pid, *descendants(live.worker.pid)]
    user.will_answer("Discard")
    user.press("Ctrl+W")
    if sys.platform == "linux":
        user.until(lambda: not any(map(is_running, workers)))

    user.window.workspace.open(user.folder / "plan.lap")
    user.push("Compare")
    panel = debugging.view.experiments
    assert panel.compare.matches.value() == 2000
    panel.show_tab("History")
    click_text(user, panel.history_tab, "Show the results")
    assert panel.compare.summary.toPlainText().startswith(text)


def test_a_tournament_lists_each_opponent_and_opens_a_match_from_the_other_side(user, debugging):
    shutil.copytree(SAMPLES, user.folder, dirs_exist_ok=True)
    user.window.workspace.world = str(user.folder / "race.py")
    user.window.workspace.open(user.folder / "runner.lap")
    user.until(lambda: not user.page.view_state.libraries.loading)
    user.menu("Match", "Run a tournament")
    view = debugging.view
    tab, picker = view.experiments.tournament, view.experiments.setup.opponents
    shutil.copy("runner.lap", "<b>twin.lap")
    for name in "walker.lap", "<b>twin.lap":
        picker.toggle(str(user.folder / name))
    tab.matches.setValue(4)
    text = finish(user, tab)
    assert text.startswith("runner won 6 of 8 matches.")
    click_text(user, tab.summary, "<b>twin")
    assert [row.opponent for (row,) in tab.match_list.model.lines] == ["<b>twin"] * 4

    (row,) = tab.match_list.model.lines[3]
    tab.match_list.table.setCurrentIndex(tab.match_list.model.index(3, 4))
    tab.match_list.match_chosen.emit(row.number, True)
    user.until(lambda: debugging.playback.run and debugging.playback.run.over)
    assert (user.page.mode, view.target.player, view.options.seed.value()) == ("review", 1, 1)
    assert debugging.playback.run.recording.result.state_hash == row.state_hash


def test_the_gauntlet_is_one_tick_and_is_remembered(start, debugging):
    user = debugging.user
    user.open(SAMPLE)
    user.push("Compare")
    picker = debugging.view.experiments.setup.opponents
    picker.showPopup()
    for row in 0, 1:
        QTest.mouseClick(
            picker.list.viewport(), LEFT, NONE, picker.list.visualItemRect(picker.list.item(row)).center()
        )
    picker.popup.hide()
    assert picker.currentText() == "the gauntlet + 1"

    other = start()
    other.open(SAMPLE)
    other.push("Compare")
    assert other.window.debugging.current.experiments.setup.opponents.chosen == picker.chosen


def test_a_finding_tunes_its_own_numbers_into_a_plan_that_is_edited_meanwhile(user, debugging):
    open_stairs(user)
    user.store.remember(
        str(user.folder / "stairs.py"), generations=2, candidate_match_count=1, test_match_count=6
    )
    user.press("Ctrl+Alt+4")
    view = debugging.view
    debugging.hurry()
    user.press("F5")
    debugging.to_the_end()
    user.until(
        lambda: (
            view.review.review and view.review.review.times[-1:] != (0,) and not view.review._reviewing.busy
        )
    )
    finding = Finding("late", "late", 0, 9, 1, "It starts late.", "", numbers=("rise.seconds",))
    view.review._set_review(replace(view.review.review, findings=(finding,)), "")
    click_text(user, view.review.sections["findings"], "Tune these")
    tab = view.experiments.tune
    assert (user.page.mode, tab.bar.running, tab.isVisible()) == ("compare", True, True)

    edited = stairs.PLAN.replace("(rise ", "(ascend ").replace("20 =", "21 =")
    user.page.document.replace_text("edit", edited)
    user.until(lambda: not tab.bar.running, 60)
    (change,) = tab.bar.experiment.tuned.changes
    assert change.after < 10
    assert user.text == edited.replace("10 >=", f"{change.after} >=")
    assert "The tuning changed 1 number. The change is marked." in user.page.change_notice.label.text()
    user.press("Ctrl+Z")
    assert user.text == edited
    user.until(lambda: "Put these numbers" in tab.report.toPlainText())
