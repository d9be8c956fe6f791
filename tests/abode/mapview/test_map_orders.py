"""Taking over with the mouse."""

import pytest

from abode.mapview.model import manual_orders
from abode.mapview.terrain import battlefield
from behaviours.rts.adapter import frames
from posh_arena.match.build import arrange
from posh_arena.match.model import Order
from posh_arena.match.runner import Runner
from posh_arena.recording import Recorder, Recording
from sim.rts.maps import model
from sim.rts.rules import standard_rules
from tests.abode.mapview.map_user import LEFT, MIDDLE, PLAIN, SHIFT, building, frame, recording_of, unit


@pytest.fixture
def commander(watch):
    kinds = ("marine", "marine", "medic", "scv", "siege_tank_sieged")
    army = [unit(number, kind, 0, 2 + 2 * number, 16) for number, kind in enumerate(kinds, 1)]
    others = (
        building(6, "bunker", 0, 8, 19, health=0.5),
        unit(7, "zergling", 1, 6, 14),
        unit(8, "mutalisk", 1, 24, 8, "diamond"),
        building(9, "mineral_field", None, 20, 20),
        unit(10, "lurker_burrowed", 1, 24, 12, seen_by=(1,)),
    )
    return watch(recording_of(frame(0, *army, *others))).take_over()


def deeds(given):
    return [(order["do"], order["units"], order.get("target")) for order in given]


def test_selecting(commander, qtbot):
    commander.drag((1, 12), (14, 22))
    assert commander.picked == {1, 2, 3, 4, 5}, "neither the enemy nor a building"
    assert commander.card[:2] == ["5 selected", "2 × Marine"]
    commander.click(8, 16, keys=SHIFT)
    assert commander.picked == {1, 2, 4, 5}
    qtbot.mouseDClick(commander.canvas, LEFT, PLAIN, commander.view.point_of(4, 16))
    assert commander.picked == {1, 2}
    commander.press("+")
    commander.drag((16, 16), (18, 16), MIDDLE)
    assert commander.picked == {1, 2}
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
    assert not commander.view.commands.buttons["deploy"].isEnabled()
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
    runner = Runner(arrange(plan, vs, **options)[0])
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
    before = {piece.id: (piece.x, piece.y) for piece in user.canvas.picked if piece.look.kind == "overlord"}
    user.order(64, 64)
    play_on(10)
    assert [one.worked for one in runner.applied] == [True]
    ((number, (x, y)),) = before.items()
    now = user.canvas.stage.pieces[number]
    assert abs(now.x - 64) + abs(now.y - 64) < abs(x - 64) + abs(y - 64) - 3


def test_the_adventurer_obeys_the_mouse(watch):
    user, runner, _ = live(watch, None, None, world="wumpus")
    assert user.order(0.5, 3.5) == []
    assert user.order(0.5, 1.5) == [{"do": "turn_left"}]
    user.press("Right")
    assert user.order(1.5, 3.5) == [{"do": "forward"}]
    assert runner.world.game.square == (2, 1)


def test_what_the_map_assumes_of_the_rts_is_so():
    kinds = {name: kind for name, kind in standard_rules().units.items() if kind.race}
    units = {name for name, kind in kinds.items() if kind.role != "building"}

    def those(test, among=kinds):
        return {name for name in among if test(kinds[name])}

    towers = those(lambda kind: kind.ground_weapon or kind.air_weapon) - units
    assert towers == manual_orders.TOWERS
    assert those(lambda kind: not kind.ground_weapon, units | towers) == manual_orders.MISSES_GROUND
    assert those(lambda kind: not kind.air_weapon, units | towers) == manual_orders.MISSES_AIR
    assert those(lambda kind: not kind.speed, units) == manual_orders.ROOTED
    assert those(lambda kind: kind.repairable, units) == manual_orders.MACHINES
    assert those(lambda kind: kind.role == "worker") == manual_orders.WORKERS
    assert those(lambda kind: kind.refinery) == manual_orders.REFINERIES
    assert those(lambda kind: kind.infantry) == manual_orders.INFANTRY
    assert {name: kind.mode_of for name, kind in kinds.items() if kind.mode_of} == manual_orders.DEPLOYED
    ground = model.WALL + model.LOW + model.HIGH + model.LOW_RAMP + model.HIGH_RAMP
    assert ground + frames.LOW_CREEP + frames.HIGH_CREEP == battlefield.LETTERS
