from tests.abode.debugger.test_debugger import open_stairs
from tests.posh_arena.live import stairs


def test_results_runs_and_seeds_survive_a_save_and_a_match_from_the_other_side(user, debugging, monkeypatch):
    two_sided = stairs.WORLD.replace("now_ms = 0", "now_ms, players = 0, 2").replace("({},))", "({}, {}))")
    monkeypatch.setattr("tests.abode.debugger.test_debugger.WORLD", two_sided)
    open_stairs(user)
    debugging.retrigger("rise", "seconds >= 5")
    debugging.hurry()
    user.press("F9", "F5")
    user.until(lambda: debugging.playback.hit)
    first, panel = debugging.playback.run, debugging.view.compare
    user.push("Compare")
    panel.matches.setValue(4)
    user.click(panel.button)
    user.until(lambda: not panel.live.running, 60)
    user.press("Ctrl+S")
    assert not panel.button.isEnabled()
    panel.start()
    assert panel.table.topLevelItemCount() == 4
    assert "saved since" in panel.detail.text()

    panel.table.itemActivated.emit(panel.table.topLevelItem(3), 2)
    user.until(lambda: debugging.playback.run is not first and debugging.playback.hit)
    view = debugging.view
    assert (view.target.player, view.panel.map.player, debugging.playback.hit.breakpoint.player) == (1, 1, 1)
    assert (debugging.playback.run.recording.header.setup.seed, view.options.seed.value()) == (2, 1)
    assert debugging.playback.session.runs[0] is first
    view.transport.runs.picked.emit(0)
    assert (view.target.player, view.panel.map.player, debugging.playback.breakpoints[0].player) == (0, 0, 0)
