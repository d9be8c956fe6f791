from PySide6.QtCore import QPointF

from posh_arena.match.model import Call
from tests.support.worlds import NEST

PLAN = """((RDC life (drives
  ((haul (trigger ((number 5 =))) carry))
  ((mine (trigger ()) dig)))))
"""


def play(user, debugging, plan=PLAN, world=NEST):
    (user.folder / "nest.py").write_text(world)
    user.window.workspace.world = str(user.folder / "nest.py")
    user.open(plan)
    user.until(lambda: not user.page.view_state.libraries.loading)
    debugging.hurry()
    user.press("F5")
    debugging.to_the_end()


def click_ant(user, debugging, number):
    view = debugging.view.panel.map
    user.click(
        view.canvas.mapTo(user.window, view.canvas.camera.transform.map(QPointF(number + 0.5, 0.5)).toPoint())
    )


def test_the_plan_of_the_unit_that_is_clicked_lights_up(user, debugging):
    play(user, debugging)
    assert [one.id for one in debugging.view.panel.map.canvas.selected] == [0]
    debugging.scrub_to(2.5)
    click_ant(user, debugging, 5)
    assert debugging.view.header.unit.currentText() == "Unit 5"
    assert "▶ fired" in debugging.words_on("haul")
    click_ant(user, debugging, 0)
    assert "▶ fired" in debugging.words_on("mine")
    assert "never fired: haul" in debugging.why
    debugging.scrub_to(7.5)
    assert debugging.view.header.trail.text() == "is not in the match at this time"
    debugging.view.header.unit.activated.emit(2)
    assert [one.id for one in debugging.view.panel.map.canvas.selected] == [9]
    assert "2×" in debugging.words_on("mine")


def test_breakpoints_and_the_console_are_for_the_unit_in_view(user, debugging):
    play(user, debugging)
    click_ant(user, debugging, 9)
    debugging.pause_when("depth >= 2")
    user.press("F5")
    user.until(lambda: debugging.playback.hit)
    assert debugging.playback.seconds == 8
    user.press("Ctrl+L")
    user.retype("carry\n")
    recording = debugging.playback.run.recording
    user.until(lambda: recording.interventions)
    assert recording.interventions[0].intervention == Call(seconds=9, agent=9, action="carry")


def test_a_fault_shows_the_unit_that_raised_it(user, debugging):
    play(user, debugging, PLAN.replace("5 =))) carry", "9 =))) trip"))
    assert (debugging.view.header.unit.currentText(), user.selected) == ("Unit 9", "haul")


def test_an_opponents_unit_opens_the_opponents_plan(user, debugging):
    rivals = NEST.replace("now_ms = upkeeps = 0", "now_ms, upkeeps, players = 0, 0, 2")
    rivals = rivals.replace("return [5] +", "return [9] if player else [5] or [] +")
    play(user, debugging, world=rivals.replace('"ant", 0,', '"ant", unit // 9,').replace("({},)", "({}, {})"))
    click_ant(user, debugging, 9)
    user.until(lambda: debugging.view.target.player == 1)
    assert [one.id for one in debugging.view.panel.map.canvas.selected] == [9]
    assert "10×" in debugging.words_on("mine")
