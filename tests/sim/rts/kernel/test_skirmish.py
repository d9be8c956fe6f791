"""How units pick targets, skirmish and hold a position."""

from math import dist

import pytest

from tests.support.small_map import at, bare, hp, kill, run, run_until, spawn, steady, wound


@pytest.mark.parametrize(("skirmish", "chosen"), [(False, 0), (True, 1)])
def test_only_a_skirmisher_prefers_the_wounded_to_the_nearest(skirmish, chosen):
    game = bare(rules=steady())
    tank = spawn(game, 0, "siege_tank", (20, 30))
    drones = spawn(game, 1, "drone", (23, 30), (25, 30))
    wound(game, drones[1], 20)
    before = [hp(game, drone) for drone in drones]
    game.players[0].attack_move(tank, at(30, 30), skirmish=skirmish)
    run(game, 18)
    assert [hp(game, drone) < full for drone, full in zip(drones, before, strict=True)].index(True) == chosen


def test_a_plain_attack_move_prefers_a_marine_to_a_nearer_medic():
    game = bare()
    tank = spawn(game, 0, "siege_tank", (20, 30))
    spawn(game, 1, "medic", (22, 30))
    marine = spawn(game, 1, "marine", (26, 30))
    run(game, 12)
    assert game.players[0].unit(tank).target == marine


@pytest.mark.parametrize("skirmish", [False, True])
def test_a_skirmisher_walks_inside_a_sieged_tanks_least_range(skirmish):
    game = bare()
    hydralisk = spawn(game, 0, "hydralisk", (20, 30))
    tank = spawn(game, 1, "siege_tank_sieged", (25, 30))
    game.players[0].attack_move(hydralisk, at(25, 30), skirmish=skirmish)
    run(game, 300)
    assert (game.players[1].unit(tank) is None) == (game.players[0].unit(hydralisk) is not None) == skirmish


@pytest.mark.parametrize("has_friend", [False, True])
def test_a_hurt_skirmisher_pulls_back_only_if_a_friend_can_take_its_place(has_friend):
    game = bare(rules=steady())
    player, hurt = game.players[0], spawn(game, 0, "goliath", (20, 30))
    if has_friend:
        spawn(game, 0, "goliath", (20, 32))
    game.players[1].attack(spawn(game, 1, "goliath", (26, 30)), hurt)
    run(game, 12)  # so that all have their targets
    wound(game, hurt, 40)
    player.attack_move(player.units(), at(26, 30), skirmish=True)
    run(game, 30)
    assert (player.unit(hurt).x < at(20, 30)[0] - 24) == has_friend


def test_mutalisks_spread_out_against_a_corsair():
    game = bare()
    player, mutalisks = game.players[0], spawn(game, 0, "mutalisk", (20, 30), (20, 31))
    spawn(game, 1, "corsair", (23, 30))
    player.attack_move(mutalisks, at(23, 30), skirmish=True)
    run(game, 90)
    assert dist(*(player.unit(one).position for one in mutalisks)) > 50


def test_a_kiting_unit_turns_aside_at_a_wall():
    game = bare()
    player, vulture = game.players[0], spawn(game, 0, "vulture", (3, 30))
    spawn(game, 1, "zealot", (8, 30))
    player.attack_move(vulture, at(8, 30), skirmish=True)
    run(game, 120)
    assert player.unit(vulture).y < at(3, 26)[1]


def test_a_unit_that_holds_a_position_fights_only_near_it_and_goes_back():
    game = bare()
    player, zergling = game.players[0], spawn(game, 0, "zergling", (10, 30))
    far = spawn(game, 1, "drone", (20, 26))
    assert player.hold_position(zergling, at(20, 30))
    run(game, 150)
    assert (hp(game, far), player.unit(zergling).order) == (40, "idle")
    near = spawn(game, 1, "drone", (23, 30))
    run_until(game, lambda: hp(game, near) < 40)
    game.players[1].move(near, at(36, 30))
    run(game, 90)
    assert dist(player.unit(zergling).position, at(20, 30)) < 4
    kill(game, near)
    player.stop(zergling)
    run_until(game, lambda: hp(game, far) < 40)


def test_neither_player_always_looks_round_first():
    leads = []
    for seed in range(24):
        game = bare(seed=seed)
        tanks = [spawn(game, player, "siege_tank", (20 + 5 * player, 30)) for player in (0, 1)]
        aimed = [0, 0]
        for _ in range(4):
            game.step()
            for player in (0, 1):
                aimed[player] += game.players[player].unit(tanks[player]).target is not None
        leads.append(aimed[0] - aimed[1])
    assert min(sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)) >= 5
    assert len(set(leads)) > 4
