from PySide6.QtCore import QPoint, QPointF, QUrl

from abode.debugger.timeline.tracks import LANE_HEIGHT
from abode.diagram.scene import Label
from posh_arena import play, read_recording
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.recording.verify import match_of, verify
from tests.posh_arena.live.stairs import LIBRARY, PLAN, WORLD

TIMID = """\
; world: rts
((RDC life (goal ((game_over)))
  (drives
    ((attack-enemy (trigger ((shown_force_size 70 >=) (is_attacking 0 =))) attack))
    ((keep-supply (trigger ((shown_supply_expected 1 <) (shown_supply_total 17 <))) spawn_overlord))
    ((get-pool (trigger ((has_spawning_pool 0 =))) build_spawning_pool))
    ((zerglings (trigger ()) spawn_zerglings)))))
"""


def open_stairs(user, plan=PLAN, line="pass"):
    (user.folder / "stairs.py").write_text(WORLD)
    (user.folder / "own.py").write_text(LIBRARY.format(line))
    user.window.workspace.world, user.window.workspace.libraries = (
        str(user.folder / "stairs.py"),
        [str(user.folder / "own.py")],
    )
    user.open(plan)
    user.until(lambda: not user.page.view_state.libraries.loading)


def test_find_the_blocking_clause_rewind_lower_it_and_see_the_attack(user, debugging):
    user.window.debugging.watch(
        build_match(MatchConfig(user.open(TIMID), "passive", limit_seconds=240)), origin=user.page
    )
    debugging.hurry()
    original = debugging.to_the_end()
    user.click("attack-enemy")
    assert "never fired: shown_force_size came closest at" in debugging.why
    assert "and needs 70" in debugging.why
    assert {"✕ blocked", "0×", "✕", "?"} <= {*debugging.words_on("attack-enemy")}
    (plot,) = debugging.view.transport.timeline.plots.plots
    assert (plot.sense, plot.thresholds) == ("shown_force_size", [(70, "needs 70")])

    closest = debugging.playback.run.why(0).explain("attack-enemy").obstacle.closest.seconds
    assert f'href="time:{closest}"' in debugging.view.why.toHtml()
    debugging.view.why.anchorClicked.emit(QUrl(f"time:{closest}"))
    assert debugging.playback.seconds == closest

    debugging.scrub_to(150.5)
    user.push("Resume from 2:30")
    assert debugging.to_the_end(runs=2).state_hash == original.state_hash

    debugging.scrub_to(150.5)
    debugging.retrigger("attack-enemy", "shown_force_size >= 2 and not is_attacking")
    user.until(debugging.view.header.edited.isVisible)
    user.press("F9", "F7")
    user.until(lambda: debugging.playback.hit)
    user.until(lambda: "Now: fired → attack" in debugging.why)
    assert 150 <= debugging.playback.seconds < 240
    assert "▶ fired" in debugging.words_on("attack-enemy")
    lanes = debugging.view.transport.timeline.lanes
    assert lanes.names[0] == "attack-enemy"
    assert lanes.fired_earlier
    assert not lanes.fired_earlier.get("attack-enemy")

    user.press("F9")
    entities = debugging.playback.run.recording.frame_at(debugging.playback.seconds).entities
    drone = next(one for one in entities if one.owner == 0 and one.kind == "drone")
    debugging.view.panel.map.ordered.emit(0, {"do": "stop", "units": [drone.id]})
    user.press("Ctrl+L")
    user.type("scout_drone\n")
    user.press("Ctrl+U")
    assert user.page.file.title == "passive.lap"
    assert debugging.view.overlay.tick.plan.text == user.text
    user.press("Ctrl+U", "F4")
    debugging.to_the_end(runs=3)
    assert "ordered stop" in debugging.view.transport.console.log.toPlainText()
    user.will_answer(user.folder / "mine.replay")
    user.menu("Match", "Save the recording")
    saved = read_recording(user.folder / "mine.replay")
    assert len(saved.interventions) == 3
    assert verify(saved, *match_of(saved), print).same

    worker = debugging.playback.session.worker
    user.will_answer("Discard")
    user.window.close()
    assert not worker.alive


def test_edits_while_it_runs_and_breakpoints(user, debugging):
    open_stairs(user)
    debugging.pause_when("hieght > 1")
    assert "height" in debugging.view.transport.breakpoints.error.text()
    debugging.pause_when("seconds >")
    assert not debugging.playback.breakpoints
    debugging.pause_when("seconds >= 3")
    debugging.hurry()
    user.press("F5")
    user.until(lambda: debugging.playback.hit)
    assert "is 3" in debugging.words_on("rise")

    debugging.retrigger("rise", "no_such_sense")
    user.until(debugging.view.header.notice.isVisible)
    assert "last good plan" in debugging.view.header.notice.label.text()
    user.press("Ctrl+.")
    user.until(lambda: debugging.playback.seconds == 4)
    assert not debugging.playback.run.recording.interventions

    debugging.retrigger("rise", "seconds >= 1")
    user.until(lambda: debugging.playback.run.recording.interventions)
    user.press("F4")
    debugging.to_the_end()
    user.push("Design")
    user.push("Debug")
    debugging.view.transport.open(debugging.view.transport.timeline)
    debugging.scrub_to(1)
    user.click(debugging.view.transport.timeline.lanes.mapTo(user.window, QPoint(20, LANE_HEIGHT + 5)))
    user.press("Ctrl+G")
    assert (user.selected, debugging.playback.seconds) == ("rise", 5)
    user.press("Ctrl+H")
    assert "54×" in debugging.words_on("rise")


def test_a_click_on_a_rows_number_toggles_its_breakpoint(user, debugging):
    user.open(TIMID)
    user.push("Debug")
    canvas, counts = user.page.canvas, []
    for _ in range(2):
        corner = user.card("get-pool").rect.topLeft()
        user.click(
            canvas.viewport().mapTo(
                user.window, (corner - canvas.to_scene(QPointF())).toPoint() + QPoint(20, 12)
            )
        )
        counts.append([one.subject for one in debugging.playback.breakpoints])
    assert counts == [["get-pool"], []]


def test_a_fault_shows_on_its_node_and_saving_the_library_plays_on(user, debugging):
    open_stairs(user, PLAN.replace("jump", "dance"), "1 / 0")
    debugging.hurry()
    user.press("F5")
    debugging.to_the_end()
    said = [
        one.text for one in debugging.view.overlay.above(user.page.canvas.scene) if isinstance(one, Label)
    ]
    assert user.selected == "leap"
    assert "'dance' raised ZeroDivisionError" in said[0]
    (user.folder / "own.py").write_text(LIBRARY.format("pass"))
    user.until(lambda: debugging.playback.is_live)
    assert debugging.playback.seconds == 20
    assert not list(debugging.view.overlay.above(user.page.canvas.scene))


def test_a_recording_opens_and_plays_on_and_a_damaged_one_is_refused(user, debugging):
    path = user.folder / "cave.replay"
    result = play(world="wumpus", replay=path)
    user.window.workspace.open(path)
    debugging.hurry()
    assert debugging.to_the_end().state_hash == result.state_hash
    assert any("climb-out" in words for name in ("escape", "give-up") for words in debugging.words_on(name))
    debugging.view.panel.map.set_sight("blind")
    for keys in "Alt+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+1":
        user.press(keys)
        user.window.grab()
    debugging.scrub_to(1)
    user.press("F7")
    assert debugging.to_the_end(runs=2).state_hash == result.state_hash

    path.write_bytes(path.read_bytes()[:-40])
    user.window.workspace.open(path)
    assert "cut short" in user.window.workspace.notice.label.text()
    assert len(user.window.workspace.pages) == 1
