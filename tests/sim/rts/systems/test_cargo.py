from math import dist

import pytest

from sim.config import FileError
from sim.rts.rules import rules_with
from tests.support.small_map import at, bare, grant, hp, kill, run, run_until, spawn, steady, town, wound


def loaded(game, transport, kind, count):
    player = game.players[0]
    ship = spawn(game, 0, transport, (20, 30))
    riders = [spawn(game, 0, kind, (17, 30)) for _ in range(count)]
    assert player.enter(riders, ship), player.refusal
    run_until(game, lambda: all(one.order != "enter" for one in player.units(kind)))
    return ship, riders


def test_a_transport_takes_units_by_their_size_and_an_overlord_needs_its_upgrade():
    for transport, kind, fit in (
        ("dropship", "marine", 8),
        ("dropship", "goliath", 4),
        ("shuttle", "dragoon", 2),
    ):
        game = bare()
        ship, riders = loaded(game, transport, kind, fit + 1)
        player = game.players[0]
        assert (len(player.passengers(ship)), player.room_in(ship)) == (fit, 0)
        assert not player.enter(riders, ship) and player.refusal == f"the {transport} is full"
    overlord, zergling = spawn(game, 0, "overlord", (5, 5)), spawn(game, 0, "zergling", (5, 5))
    assert not player.enter(zergling, overlord) and player.refusal == "needs ventral_sacs"
    grant(game, "ventral_sacs")
    assert player.enter(zergling, overlord) and not player.enter(ship, overlord)


def test_passengers_cross_a_cliff_unseen_without_firing_and_come_out_one_at_a_time():
    game = bare(rules=steady())
    player, (ship, marines) = game.players[0], loaded(game, "dropship", "marine", 3)
    overlord = spawn(game, 1, "overlord", (30, 30))
    assert player.move(marines, at(5, 5)) and not player.stop(marines)
    assert player.unload(ship, at(48, 30))
    run_until(game, lambda: player.unit(ship).x > at(31, 30)[0])
    assert [one.kind for one in game.players[1].enemies()] == ["dropship"] and hp(game, overlord) == 200
    run_until(game, lambda: len(player.passengers(ship)) == 2)
    assert run_until(game, lambda: not player.passengers(ship)) == 36
    assert all(dist(one.position, at(48, 30)) < 40 and one.order == "idle" for one in player.units("marine"))


def test_a_transport_fetches_those_who_have_no_way_to_it():
    game = bare()
    player, ship, marine = (
        game.players[0],
        spawn(game, 0, "dropship", (41, 5)),
        spawn(game, 0, "marine", (30, 5)),
    )
    assert player.enter(marine, ship)
    assert run_until(game, lambda: player.passengers(ship)) < 80


def test_cargo_dies_with_its_transport_and_counts_for_the_killer():
    game = bare()
    ship, _ = loaded(game, "shuttle", "reaver", 2)
    spawn(game, 1, "scourge", (20, 30), (20, 31))
    run_until(game, lambda: not game.players[0].unit(ship))
    assert (game.players[0].units(), game.players[0].supply_used) == ([], 0)
    assert (game.state.players[1].score.killed, game.state.players[1].score.destroy) == (3, 2000)


def test_a_reaver_spends_scarabs_that_splash_and_builds_no_more_than_it_holds():
    game, player = town("protoss", rules=steady())
    reaver = spawn(game, 0, "reaver", (20, 30))
    assert not player.train("scarab") and player.refusal == "needs a free reaver with room"
    victims = [game.spawn(1, "egg", (880, 976 + down)) for down in (0, 30, 50, 70)]
    game.refresh_vision()
    assert player.attack(reaver, victims[0])
    run_until(game, lambda: player.unit(reaver).ammo == 4)
    assert player.move(reaver, at(10, 30))
    assert [hp(game, one) for one in victims] == [110, 110, 160, 185]
    assert player.train("scarab") and not player.train("scarab") and player.minerals == 1985
    assert run_until(game, lambda: player.unit(reaver).ammo == 5) == 105
    assert game.state.players[0].score.lost == 0


@pytest.mark.parametrize(
    ("kind", "munition", "most"), [("reaver", "scarab", 10), ("carrier", "interceptor", 8)]
)
def test_a_granted_capacity_leaves_room_for_munitions_that_are_being_built(kind, munition, most):
    game, player = town("protoss")
    holder = spawn(game, 0, kind, (20, 30))
    kill(game, player.units(munition)[0].id)
    assert player.train(munition)
    game.grant(0, f"{kind}_capacity")
    assert player.unit(holder).ammo == most - 1
    run_until(game, lambda: not player.underway(munition))
    assert player.unit(holder).ammo == most


def test_a_reaver_does_nothing_without_scarabs_or_across_a_cliff():
    game = bare(rules=steady())
    player, reaver, drone = (
        game.players[0],
        spawn(game, 0, "reaver", (44, 5)),
        spawn(game, 1, "drone", (38, 5)),
    )
    run(game, 120)
    assert player.enemies() and player.unit(reaver).ammo == 5
    for scarab in player.units("scarab"):
        kill(game, scarab)
    other = spawn(game, 1, "drone", (48, 5))
    run(game, 120)
    assert (hp(game, drone), hp(game, other), player.unit(reaver).ammo) == (40, 40, 0)


def test_interceptors_fight_come_home_and_die_with_their_carrier():
    game = bare(rules=steady())
    player, carrier = game.players[0], spawn(game, 0, "carrier", (20, 30))
    grant(game, "carrier_capacity")
    overlord = spawn(game, 1, "overlord", (28, 30))
    # Eight do 6 each every 37 frames, once they are all out.
    assert 160 < run_until(game, lambda: not game.players[1].unit(overlord)) < 220
    run(game, 60)
    assert [one.shelter for one in player.units("interceptor")] == [carrier] * 8
    spawn(game, 1, "overlord", (28, 30))
    run(game, 30)
    kill(game, carrier)
    assert player.units() == []


def test_a_mine_hides_ignores_what_hovers_and_strikes_what_is_cloaked():
    game = bare(rules=steady())
    player, enemy, vulture = *game.players, spawn(game, 0, "vulture", (10, 30))
    assert not player.lay_mine(vulture) and player.refusal == "needs spider_mines"
    grant(game, "spider_mines")
    assert player.lay_mine(vulture, at(20, 30))
    run_until(game, lambda: player.units("spider_mine"))
    assert player.unit(vulture).ammo == 2 and player.move(vulture, at(3, 3))
    assert 57 <= run_until(game, lambda: player.units("spider_mine")[0].deployed) <= 63
    probe = spawn(game, 1, "probe", (21, 30))
    run(game, 30)
    assert not enemy.enemies() and enemy.move(probe, at(30, 35))
    templar = spawn(game, 1, "dark_templar", (30, 30))
    assert enemy.move(templar, at(10, 30))
    run_until(game, lambda: not player.units("spider_mine"))
    # 40 go on its shields, 1 on its armour, and it is small.
    assert (hp(game, templar), hp(game, probe)) == (38, 20)


def test_a_burrowed_zergling_is_hidden_and_harmless_until_it_comes_up():
    game = bare(rules=steady())
    player, zergling = game.players[0], spawn(game, 0, "zergling", (20, 30))
    assert not player.deploy(zergling) and player.refusal == "needs burrowing"
    grant(game, "burrowing")
    assert player.deploy(zergling) and not player.move(zergling, at(5, 5))
    marine = spawn(game, 1, "marine", (21, 30))
    run(game, 60)
    assert (hp(game, zergling), hp(game, marine), player.finished("zergling")) == (35, 40, 1)
    assert player.undeploy(zergling)
    run(game, 45)
    assert hp(game, zergling) < 35 and hp(game, marine) < 40


def test_a_lifted_building_is_safe_from_zerglings_and_takes_its_addon_back_on_landing():
    game, player = town("terran", "factory", rules=steady())
    factory = player.units("factory")[0]
    site = player.tile_under(factory)
    assert player.train("machine_shop") and not player.lift(factory)
    run_until(game, lambda: player.finished("machine_shop"))
    assert player.lift(factory) and player.unit(factory.id).lifted and not player.train("vulture")
    assert not player.research("spider_mines") and player.can_place("factory", site)
    zergling = game.spawn(1, "zergling", factory.position)
    assert player.land(factory, site)
    run(game, 12)
    assert not game.players[1].attack(zergling, factory.id)
    kill(game, zergling)
    run_until(game, lambda: not player.unit(factory.id).lifted)
    assert (
        player.addon_of(factory) and player.research("spider_mines") and not player.can_place("factory", site)
    )


def test_the_enemy_remembers_a_building_only_where_it_last_saw_it_and_a_lifted_one_keeps_its_side_alive():
    game, player = town("terran")
    enemy, depot = game.players[1], player.units("command_center")[0]
    game.place(1, "hatchery", (52, 32))
    kill(game, spawn(game, 1, "overlord", (12, 12)))
    run(game, 24)
    assert player.lift(depot) and player.land(depot, (25, 8)) and not player.game_over
    run_until(game, lambda: not player.unit(depot.id).lifted)
    assert [one.position for one in enemy.enemy_buildings()] == [depot.position]
    spawn(game, 1, "overlord", (30, 12))
    assert [enemy.tile_under(one) for one in enemy.enemy_buildings()] == [(25, 8)]
    assert enemy.open_ground()[8, 9] and not enemy.open_ground()[8, 25]
    wound(game, depot.id, 0)
    run(game, 3)
    assert player.game_over and enemy.open_ground()[8, 25]


def test_a_derived_form_cannot_be_made():
    game, player = town("terran")
    assert not player.build(spawn(game, 0, "scv", (16, 12)), "barracks_lifted", (20, 12))
    assert not any(map(player.train, ("barracks_lifted", "zergling_burrowed", "spider_mine")))


def test_a_version_1_kind_may_inherit_a_flag_that_does_not_suit_it():
    units = {"wasp": {"like": "zergling", "flies": True}, "fort": {"like": "barracks", "holds": 6}}
    kinds = rules_with("old.toml", {"version": 1, "units": units | {"brute": {"like": "zergling"}}}).units
    assert [name in kinds for name in ("wasp_burrowed", "fort_lifted", "brute_burrowed")] == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        ("reaver", {"munition": "zealot"}, "units.reaver.munition: 'zealot' is not a munition"),
        ("dropship", {"munition": "scarab"}, "units.dropship.munition: it needs a weapon"),
        ("interceptor", {"flies": False}, "units.interceptor.flies: a munition that is launched must fly"),
        ("spider_mine", {"burrows": False}, "units.spider_mine.made_by: without this key it is a mine"),
        ("overlord", {"carries_requires": "ventral_sac"}, "did you mean 'ventral_sacs'"),
    ],
)
def test_a_mistake_about_cargo_is_named(kind, change, message):
    with pytest.raises(FileError, match=message):
        rules_with("mine.toml", {"version": 2, "units": {kind: change}})
