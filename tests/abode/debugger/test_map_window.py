"""The map's place in the window, its camera and armies, the events, the plots and the remembered choices."""

import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtTest import QTest

from abode.debugger.timeline.markers import KIND_TITLES, mark_shapes
from abode.debugger.timeline.tracks import LANE_HEIGHT
from abode.mapview.model.camera import Camera
from abode.mapview.model.fight_camera import FightCamera
from abode.mapview.model.interpolation import Interpolator
from posh_arena import play, read_recording
from tests.abode.user import SAMPLE

FIGHT = """
map = "flat"
limit = "0:30"
[[players]]
plan = "zerg_standard"
units = [{ kind = "zergling", count = 12, at = [64, 20] }, { kind = "lurker_burrowed", at = [20, 100] }]
orders = [{ time = "0:02", do = "hold", kind = "zergling", at = [64, 40] }]
[[players]]
units = [{ kind = "marine", count = 4, at = [64, 40] }]
"""


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fight")
    (folder / "fight.toml").write_text(FIGHT)
    play(scenario=folder / "fight.toml", replay=folder / "fight.replay")
    return folder / "fight.replay"


def test_the_map_is_large_and_the_events_and_plots_serve_it(start, replay):
    user = start((1358, 732))
    user.window.workspace.open(replay)
    view = user.window.debugging.current
    playback, panel, timeline, events = (
        view.target.playback,
        view.panel,
        view.transport.timeline,
        view.transport.events,
    )
    timeline.seek(0)
    user.press("Ctrl+.")
    assert user.window.width() == 1358 and panel.map.canvas.camera.scale * 128 > 390
    armies = [{look.kind: count for look, count in column.army} for column in panel.map.armies]
    assert armies == [{"overlord": 1, "zergling": 12, "lurker": 1}, {"marine": 4}]

    for sense in "mineral_count", "gas_count", "game_seconds", "shown_force_size":
        timeline.toggle_plot(sense)
        user.press("Ctrl+.")
    assert timeline.lanes.visibleRegion().boundingRect().height() >= 5 * LANE_HEIGHT

    view.transport.open(events)
    events.filter.setCurrentText("Fights")
    (fight,) = events.shown
    user.click(user.line(events, events.topLevelItem(0)))
    assert 3 < playback.seconds == fight.seconds < 15
    assert panel.map.canvas.camera.zoom == 4 and panel.map.canvas.camera.shown.contains(64, 40)

    user.press("F11")
    assert panel.width() == 1358 and panel.bar.scrubber.isVisible() and not user.page.canvas.isVisible()
    user.press("Shift+F11")
    assert panel.map.window() is panel.map_window and user.page.canvas.width() > 1300
    assert panel.map.isVisible() and view.options.isVisible()
    panel.map_window.activateWindow()
    user.until(panel.map_window.isActiveWindow)
    QTest.keyClick(panel.map_window.windowHandle(), Qt.Key.Key_F4)
    assert playback.playing
    other = user.window.workspace.new_plan()
    assert not panel.map_window.isVisible()
    user.window.workspace.close_page(other)
    assert panel.map_window.isVisible()
    panel.map_window.close()
    assert panel.map.window() is user.window and panel.map.isVisible()


def test_the_camera_goes_to_the_fight_and_comes_back_when_it_is_over(replay):
    frames, camera = Interpolator(read_recording(replay)), Camera()
    camera.window, camera.ground = QRectF(0, 0, 600, 600), QRectF(0, 0, 128, 128)
    follower, zooms = FightCamera(camera), []
    for tenth in range(0, 280, 2):
        follower.update(frames.at(tenth / 10), now=tenth / 40)
        zooms.append(camera.zoom)
        assert camera.shown.contains(QPointF(64, 39))
    assert [now for before, now in zip([0, *zooms], zooms, strict=False) if now != before] == [1, 4, 1]


def test_each_kind_of_event_has_a_shape_of_its_own():
    def outline(shape):
        return str([one for one in shape if not isinstance(one, str)])

    assert len({tuple(map(outline, mark_shapes(kind, 0, 0, 0))) for kind in KIND_TITLES}) == len(KIND_TITLES)


def test_the_opponent_the_map_and_the_speed_are_remembered(start, tmp_path):
    def options_of(user):
        user.open(SAMPLE)
        user.press("Ctrl+Alt+2")
        return user.window.debugging.current.options

    user = start()
    options = options_of(user)
    for box, text in (options.opponent, "terran_rush"), (options.map, "terraces"):
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
    user.press("Shift+F4")
    later = start()
    config = options_of(later).config(SAMPLE)
    assert (config.vs.endswith("terran_rush.lap"), config.map) == (True, "terraces")
    assert later.window.debugging.current.target.playback.speed == 16

    later.store.remember(
        "rts", opponent=str(tmp_path / "gone.lap"), map=str(tmp_path / "gone.toml"), speed=3.0
    )
    config = options_of(last := start()).config(SAMPLE)
    assert (config.vs, config.map, last.window.debugging.current.target.playback.speed) == (None, None, 8)
