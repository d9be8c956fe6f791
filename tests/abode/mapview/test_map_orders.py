"""Taking over with the mouse."""

import pytest

from abode.mapview.terrain import battlefield
from behaviours.rts.adapter import frames
from posh.world import View
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Order
from posh_arena.match.runner import Runner
from posh_arena.recording import Recorder, Recording
from sim.rts.maps import model
from tests.abode.mapview.map_user import LEFT, MIDDLE, PLAIN, SHIFT, building, frame, recording_of, unit
from tests.support.small_map import bare, grant, spawn


@pytest.fixture
def commander(watch):
    kinds = ("marine", "marine", "medic", "scv")
    army = [unit(number, kind, 0, 2 + 2 * number, 16) for number, kind in enumerate(kinds, 1)]
    army.append(unit(5, "siege_tank", 0, 12, 16, state="deployed"))
    others = (
        building(6, "bunker", 0, 8, 19, health=0.5),
        unit(7, "zergling", 1, 6, 14),
        unit(8, "mutalisk", 1, 24, 8, "diamond"),
        building(9, "mineral_field", None, 20, 20),
        unit(10, "lurker", 1, 24, 12, state="deployed", seen_by=(1,)),
    )
    return watch(recording_of(frame(0, *army, *others))).take_over()


def deeds(given):
    return [(order["do"], order["units"], order.get("target")) for order in given]


def test_selecting(commander, qtbot):
    commander.drag((1, 12), (14, 22))
    assert commander.selected == {1, 2, 3, 4, 5}, "neither the enemy nor a building"
    assert commander.card[:2] == ["5 selected", "2 × Marine"]
    commander.click(8, 16, keys=SHIFT)
    assert commander.selected == {1, 2, 4, 5}
    qtbot.mouseDClick(commander.canvas, LEFT, PLAIN, commander.point_of(4, 16))
    assert commander.selected == {1, 2}
    commander.press("+")
    commander.drag((16, 16), (18, 16), MIDDLE)
    assert commander.selected == {1, 2}
    assert commander.canvas.camera.centre.x() == pytest.approx(14, abs=0.1)


def test_a_right_click_gives_each_unit_an_order_that_it_can_obey(commander):
    commander.drag((1, 12), (14, 22))
    assert commander.order(16, 26) == [
        {"do": "move", "units": [1, 2, 3, 4], "at": pytest.approx([16, 26], abs=0.1)}
    ]
    assert deeds(commander.order(16, 26, SHIFT)) == [("attack_move", [1, 2, 3, 4], None)]
    assert deeds(commander.order(6, 14)) == [("attack", [1, 2, 4, 5], 7), ("attack_move", [3], None)]
    assert deeds(commander.order(24, 8)) == [("attack", [1, 2], 8), ("attack_move", [3, 4], None)]
    assert deeds(commander.order(20, 20)) == [("gather", [4], 9), ("move", [1, 2, 3], None)]
    assert deeds(commander.order(8, 19)) == [("enter", [1, 2, 3], 6), ("move", [4], None)]
    assert deeds(commander.order(24, 12)) == [("move", [1, 2, 3, 4], None)], "the player cannot see it"
    assert commander.order(-0.2, 20)[0]["at"][0] == 0
    commander.press("Undeploy")
    assert commander.orders[-1] == (0, {"do": "undeploy", "units": [5]})
    assert not commander.view.order_bar.buttons["Deploy"].isEnabled()
    commander.click(10, 16)
    assert deeds(commander.order(8, 19)) == [("repair", [4], 6)]


def test_only_the_player_who_is_taken_over_is_ordered(commander):
    commander.click(6, 14)
    assert commander.order(20, 26) == []
    commander.take_over(1).order(20, 26)
    assert [(player, order["units"]) for player, order in commander.orders] == [(1, [7])]
    commander.view.set_take_over(False)
    assert commander.order(20, 26) == []


def live(watch, plan, vs, **options):
    """A match that obeys the map, and a function that plays it on."""
    runner = Runner(build_match(MatchConfig(plan, vs, **options)))
    recorder = Recorder(runner)
    first, *rest = recorder.take()
    recording = Recording(first)
    for record in rest:
        recording.append(record)
    user = watch(recording).take_over()
    user.view.ordered.connect(lambda player, order: runner.intervene(Order(order, player=player)))

    def play_on(seconds):
        runner.play_until(recording.seconds + seconds)
        for record in recorder.take():
            recording.append(record)
        user.view.show_time(recording.seconds)

    return user, runner, play_on


def test_the_rts_obeys_the_mouse(watch):
    user, runner, play_on = live(watch, "passive", "passive")
    user.drag((127.9, 127.9), (0.1, 0.1))
    before = {
        entity.id: (entity.x, entity.y) for entity in user.canvas.selected if entity.look.kind == "overlord"
    }
    user.order(64, 64)
    play_on(10)
    assert [one.worked for one in runner.applied] == [True]
    ((number, (x, y)),) = before.items()
    now = user.canvas.scene.entities[number]
    assert abs(now.x - 64) + abs(now.y - 64) < abs(x - 64) + abs(y - 64) - 3


def test_the_adventurer_obeys_the_mouse(watch):
    user, runner, _ = live(watch, None, None, world="wumpus")
    assert user.order(0.5, 3.5) == []
    assert user.order(0.5, 1.5) == [{"do": "turn_left"}]
    user.press("Right")
    assert user.order(1.5, 3.5) == [{"do": "forward"}]
    assert runner.world.game.square == (2, 1)


ADDED_UNITS = """
version = 1
[units.pikeman]
like = "zealot"
race = "terran"
made_by = "barracks"
[units.mechanic]
like = "marine"
abilities = ["repair"]
[races.terran.start_units]
pikeman = 1
"""


def test_a_unit_added_by_rules_gets_only_orders_that_it_can_obey(watch, tmp_path):
    (tmp_path / "added.toml").write_text(ADDED_UNITS)
    user, runner, _ = live(watch, "passive", "passive", race="terran", rules=tmp_path / "added.toml")
    entities = user.canvas.scene.entities.values()
    pikeman, scv = (next(one for one in entities if one.look.kind == kind) for kind in ("pikeman", "scv"))
    patch = next(one for one in entities if one.look.kind == "mineral_field" and one.seen_by & 1)
    user.canvas.select([pikeman, scv])
    assert deeds(user.order(patch.x, patch.y)) == [
        ("gather", [scv.id], patch.id),
        ("move", [pikeman.id], None),
    ]
    assert [one.worked for one in runner.applied] == [True, True]

    fight = unit(1, "pikeman", 0, 5, 5), unit(2, "overlord", 1, 9, 5, "diamond"), unit(3, "drone", 1, 5, 9)
    work = unit(4, "mechanic", 0, 20, 20), building(5, "barracks", 0, 25, 20, health=0.5)
    user = watch(recording_of(frame(0, *fight, *work), view=user.view.recording.view)).take_over()
    user.click(5, 5)
    assert deeds(user.order(9, 5)) == [("attack_move", [1], None)]
    assert deeds(user.order(5, 9)) == [("attack", [1], 3)]
    user.click(20, 20)
    assert deeds(user.order(25, 20)) == [("repair", [4], 5)]


@pytest.mark.parametrize(
    ("kind", "upgrade"), [("siege_tank", "tank_siege_mode"), ("lurker", "lurker_aspect")]
)
def test_a_deployed_unit_is_left_out_of_a_move_and_can_be_undeployed(watch, kind, upgrade):
    game = bare()
    deployed, marine = spawn(game, 0, kind, (10, 30)), spawn(game, 0, "marine", (14, 30))
    grant(game, upgrade)
    assert game.players[0].deploy(deployed)
    user = watch(recording_of(frames.FrameBuilder(game.state).take(({}, {})).frame(0))).take_over()
    user.drag((8, 28), (16, 33))
    assert deeds(user.order(20, 30)) == [("move", [marine], None)]
    user.press("Undeploy")
    assert user.orders[-1] == (0, {"do": "undeploy", "units": [deployed]})


def test_a_world_chooses_its_buttons_and_hint(watch):
    view = View(controls="avatar", hint="Click <b>here</b>.", buttons={"Dig": "dig"})
    user = watch(recording_of(frame(0, unit(1, "mole", 0, 5, 5)), view=view)).take_over()
    user.press("Dig")
    assert user.orders == [(0, {"do": "dig"})]
    assert user.view.order_bar.note.text() == view.hint


def test_the_battlefield_style_has_the_letters_of_the_rts():
    for letters in "WALL", "GROUND", "RAMP", "ROUGH":
        assert getattr(battlefield, letters) == getattr(model, letters)
    assert battlefield.CREEP == frames.CREEP
