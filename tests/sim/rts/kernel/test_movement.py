from itertools import combinations
from math import dist

import pytest

from sim.rts.rules import rules_with
from tests.support.small_map import CLIFF_X, RAMP_ROWS, at, bare, grant, run, run_until, spawn


def crowd(game, player, kind, left, top, columns, rows):
    return spawn(game, player, kind, *[(left + x, top + y) for x in range(columns) for y in range(rows)])


@pytest.mark.parametrize(
    ("kind", "upgrade", "speed"),
    [
        ("zergling", None, 5.49),
        ("zergling", "metabolic_boost", 8.23),
        ("hydralisk", "muscular_augments", 5.49),
        ("overlord", None, 0.83),
        ("overlord", "pneumatized_carapace", 3.33),
    ],
)
def test_units_move_at_their_speed(kind, upgrade, speed):
    game = bare()
    if upgrade:
        game.grant(0, upgrade)
    unit = spawn(game, 0, kind, (3, 30))
    game.players[0].move(unit, at(38, 30))
    run(game, 18)  # to get up to speed
    start = game.players[0].unit(unit).x
    run(game, 108)
    assert game.players[0].unit(unit).x - start == pytest.approx(108 * speed, rel=0.01)


@pytest.mark.parametrize(("kind", "crosses_at"), [("zergling", RAMP_ROWS), ("mutalisk", [3])])
def test_walkers_take_the_ramp_and_flyers_go_straight(kind, crosses_at):
    game = bare()
    player, unit = game.players[0], spawn(game, 0, kind, (36, 3))
    player.move(unit, at(48, 3))
    run_until(game, lambda: player.unit(unit).x // 32 > CLIFF_X)
    assert player.unit(unit).y // 32 in crosses_at
    run_until(game, lambda: player.idle(kind))
    assert dist(player.unit(unit).position, at(48, 3)) < 4


def test_a_unit_goes_round_a_building_put_in_its_way():
    game = bare()
    player, unit = game.players[0], spawn(game, 0, "zergling", (5, 30))
    player.move(unit, at(35, 30))
    run(game, 30)
    game.place(0, "hatchery", (14, 29))
    run_until(game, lambda: player.idle("zergling"), most=220)
    assert dist(player.unit(unit).position, at(35, 30)) < 4


def test_a_unit_with_no_way_there_gives_up():
    game = bare()
    game.place(0, "hatchery", (36, 19))
    player, unit = game.players[0], spawn(game, 0, "zergling", (20, 20))
    player.move(unit, at(50, 20))
    run(game, 6)
    assert player.unit(unit).order == "idle"


def test_a_crowd_queues_through_a_ramp_and_spreads_out_beyond():
    game = bare()
    player, army = game.players[0], crowd(game, 0, "hydralisk", 28, 15, 6, 10)
    player.move(army, at(54, 20))
    most_on_the_ramp = 0
    while len(player.idle("hydralisk")) < len(army):
        assert game.state.frame < 900
        game.step()
        on_ramp = sum(CLIFF_X <= unit.x // 32 < CLIFF_X + 4 for unit in player.units())
        most_on_the_ramp = max(most_on_the_ramp, on_ramp)
    assert most_on_the_ramp <= (4 * 32) * (3 * 32) / (22 * 22 * 0.866)  # discs of 22 px, closely packed
    run(game, 60)
    places = [unit.position for unit in player.units()]
    assert max(dist(place, at(54, 20)) for place in places) < 5 * 32
    assert min(dist(a, b) for a, b in combinations(places, 2)) > 18


def test_two_friendly_crowds_get_past_each_other_on_a_ramp():
    game = bare()
    player = game.players[0]
    going_up, going_down = crowd(game, 0, "zergling", 30, 17, 5, 6), crowd(game, 0, "hydralisk", 48, 17, 5, 6)
    player.move(going_up, at(56, 20))
    player.move(going_down, at(26, 20))
    run_until(game, lambda: len(player.idle()) == 60, most=900)
    assert all(player.unit(one).x > 50 * 32 for one in going_up)
    assert all(player.unit(one).x < 32 * 32 for one in going_down)


def test_a_line_of_enemies_holds_a_ramp():
    game = bare()
    wall = [game.spawn(1, "drone", (42 * 32, 19 * 32 + 12 + 24 * n)) for n in range(4)]
    game.grant(0, "metabolic_boost")
    runners = crowd(game, 0, "zergling", 30, 18, 3, 4)
    game.players[0].move(runners, at(55, 20))
    run(game, 600)
    assert all(unit.x < 42 * 32 for unit in game.players[0].units())
    assert all(abs(game.players[1].unit(one).x - 42 * 32) < 8 for one in wall)


def test_zerglings_surround_a_building():
    game = bare(rules=rules_with("sturdy", {"units": {"hatchery": {"hp": 5000}}}))
    hatchery = game.place(1, "hatchery", (24, 29))
    centre = game.players[1].unit(hatchery).position
    game.players[0].attack_move(crowd(game, 0, "zergling", 10, 27, 5, 8), centre)
    run(game, 300)
    biting = [
        unit
        for unit in game.players[0].units()
        if game.state.units.engaged[game.state.units.slot_of(unit.id)]
    ]
    assert len(biting) >= 20
    assert any(unit.x > centre[0] + 64 for unit in biting)


def test_a_unit_squeezes_past_a_friend_at_work_in_an_alley():
    game = bare()
    player = game.players[0]
    for left in (20, 24):
        game.place(0, "barracks", (left, 27))
        game.place(0, "barracks", (left, 31))
    grant(game, "tank_siege_mode")
    player.deploy(spawn(game, 0, "siege_tank", (24, 30)))
    marine = spawn(game, 0, "marine", (21, 30))
    player.move(marine, at(30, 30))
    run_until(game, lambda: player.unit(marine).order == "idle", most=240)
    assert player.unit(marine).x > 29 * 32
