import pytest

from tests.support.small_map import at, bare, grant, hp, kill, run, run_until, spawn, steady, town, wound


def test_an_scv_builds_for_the_whole_time_and_another_can_take_over():
    game, player = town("terran")
    first, second = spawn(game, 0, "scv", (20, 12), (24, 12))
    player.build(first, "supply_depot", (20, 9))
    run_until(game, lambda: player.underway("supply_depot"))
    depot = player.units("supply_depot")[0]
    run(game, 300)
    assert player.unit(first).order == "repair"
    kill(game, first)
    halted = hp(game, depot.id)
    run(game, 900)
    assert (player.finished("supply_depot"), hp(game, depot.id)) == (0, halted)
    assert player.repair(second, depot)
    assert run_until(game, lambda: player.finished("supply_depot")) == pytest.approx(300 + 20, abs=15)
    assert (player.unit(depot.id).hp, player.unit(second).order, player.minerals) == (500, "idle", 1900)


def test_a_building_burns_down_unless_it_is_repaired_for_a_third_of_its_price():
    game, player = town("terran", "barracks", "barracks")
    doomed, saved = (one.id for one in player.units("barracks"))
    wound(game, doomed, 100)
    wound(game, saved, 100)
    assert player.repair(spawn(game, 0, "scv", (10, 16)), saved)
    run(game, 1500)
    assert (player.unit(doomed), player.unit(saved).hp) == (None, 1000)
    assert 2000 - player.minerals == pytest.approx(150 / 3 * 0.9, abs=3)


def test_repair_stops_when_the_money_does():
    game, player = town("terran", "barracks", money=5)
    barracks, scv = player.units("barracks")[0].id, spawn(game, 0, "scv", (3, 16))
    wound(game, barracks, 500)
    player.repair(scv, barracks)
    run(game, 600)
    assert (player.minerals, player.unit(scv).order) == (1, "idle")
    assert hp(game, barracks) == pytest.approx(600, abs=5)


def test_a_queue_holds_five_and_takes_supply_one_at_a_time():
    game, player = town("terran", "barracks")
    assert [player.train("marine") for _ in range(6)] == [True] * 5 + [False]
    assert (player.minerals, player.supply_used, player.free("barracks")) == (1750, 1, 0)
    assert run_until(game, lambda: player.finished("marine") == 2) == 720
    kill(game, player.units("barracks")[0])
    assert (player.minerals, player.supply_used, player.underway("marine")) == (1850, 2, 0)


def test_a_queued_unit_waits_for_supply():
    game, player = town("terran", "barracks")
    spawn(game, 0, "marine", *[(20, 30)] * 8)
    assert all(player.train("marine") for _ in range(3))
    run(game, 1500)
    assert (player.finished("marine"), player.underway("marine")) == (10, 1)
    game.place(0, "supply_depot", (30, 10))
    assert run_until(game, lambda: player.finished("marine") == 11) < 380


def test_a_tank_needs_a_machine_shop_on_its_own_factory():
    game, player = town("terran", "factory", "factory")
    with_shop, without = player.units("factory")
    assert player.train("machine_shop", with_shop)
    assert not player.train("vulture", with_shop)
    assert run_until(game, lambda: player.finished("machine_shop")) == 600
    assert not player.train("machine_shop", with_shop)
    assert not player.train("siege_tank", without)
    assert player.train("siege_tank")
    assert player.unit(with_shop.id).making == "siege_tank"
    kill(game, with_shop)
    assert not player.units("machine_shop")


def test_terran_cannot_build_on_creep():
    game, player = town("terran")
    game.place(1, "hatchery", (24, 28))
    assert not player.build(spawn(game, 0, "scv", (19, 29)), "supply_depot", (20, 29))
    assert player.refusal == "the site is on creep"


def test_a_medic_heals_two_points_for_one_of_energy():
    game = bare()
    medic, marine = spawn(game, 0, "medic", (20, 30)), spawn(game, 0, "marine", (24, 30))
    wound(game, marine, 4)
    took = run_until(game, lambda: hp(game, marine) == 40)
    assert game.players[0].unit(medic).energy == pytest.approx(50 - 18 + took * 8 / 256, abs=1)


def test_stim_costs_ten_and_for_a_while_doubles_the_rate_of_fire():
    dealt = []
    for stimmed in (False, True):
        game = bare(rules=steady())
        player, marine, victim = (
            game.players[0],
            spawn(game, 0, "marine", (20, 30)),
            game.place(1, "lair", (22, 29)),
        )
        assert not player.use(marine, "stim")
        grant(game, "stim_packs")
        assert not stimmed or player.use(marine, "stim")
        assert hp(game, marine) == 40 - 10 * stimmed
        run(game, 300)
        dealt.append(1800 - hp(game, victim))
        assert not player.unit(marine).stimmed
    assert dealt[1] / dealt[0] == pytest.approx(2, abs=0.2)


def sieged_tank():
    game = bare(rules=steady())
    tank = spawn(game, 0, "siege_tank", (10, 30))
    assert not game.players[0].deploy(tank)
    grant(game, "tank_siege_mode")
    assert game.players[0].deploy(tank)
    spawn(game, 0, "overlord", (18, 30))
    run(game, 60)
    return game, game.players[0], tank


def test_a_sieged_tank_reaches_twelve_tiles_and_splashes_friends_too():
    game, player, tank = sieged_tank()
    x, y = at(22, 30)
    things = [game.spawn(owner, "egg", (x + dx, y)) for owner, dx in ((1, 0), (0, 36), (1, 52), (1, 70))]
    game.refresh_vision()
    assert player.attack(tank, things[0])
    run(game, 9)
    assert [200 - hp(game, one) for one in things] == [
        (70 - 10) * 0.75,
        (35 - 10) * 0.75,
        (17.5 - 10) * 0.75,
        0,
    ]


def test_a_sieged_tank_cannot_move_or_hit_what_is_beside_it():
    game, player, tank = sieged_tank()
    drone = spawn(game, 1, "drone", (12, 30))
    run(game, 150)
    assert hp(game, drone) == 40
    assert not player.move(tank, at(5, 5))
    assert (player.finished("siege_tank"), player.unit(tank).deployed) == (1, True)
    assert player.undeploy(tank) and player.move(tank, at(5, 30))
    run(game, 57)
    assert player.unit(tank).position == at(10, 30)
    run(game, 60)
    assert player.unit(tank).position == at(5, 30)


def test_a_bunker_holds_four_who_fire_further_from_safety_and_outlive_it():
    game = bare(rules=steady())
    player, bunker = game.players[0], game.place(0, "bunker", (20, 30))
    marines = spawn(game, 0, "marine", *[(17, 28 + n) for n in range(5)])
    assert player.enter(marines, bunker)
    run(game, 90)
    inside = [one.id for one in player.units("marine") if one.shelter == bunker]
    assert len(inside) == 4
    kill(game, next(one for one in marines if one not in inside))
    overlord = spawn(game, 1, "overlord", (27, 30))
    assert [one.kind for one in game.players[1].enemies()] == ["bunker"]
    run(game, 30)
    assert hp(game, overlord) < 200
    kill(game, bunker)
    assert [(one.hp, one.shelter) for one in player.units("marine")] == [(40, None)] * 4


def test_a_scan_shows_a_far_place_and_what_is_cloaked_there_for_a_while():
    game, player = town("terran")
    comsat, hidden = game.place(0, "comsat_station", (13, 9)), spawn(game, 1, "dark_templar", (55, 10))
    assert player.use(comsat, "scan", at(55, 10))
    assert not player.use(comsat, "scan", at(55, 10))
    run(game, 6)
    assert player.unit(hidden)
    run(game, 270)
    assert not player.unit(hidden)


def test_a_wraith_stays_cloaked_until_its_energy_runs_out():
    game = bare()
    wraith = spawn(game, 0, "wraith", (20, 30))
    spawn(game, 1, "drone", (26, 30))
    game.players[0].move(wraith, at(20, 31))
    grant(game, "cloaking_field")
    assert game.players[0].use(wraith, "cloak")
    game.step()
    assert not game.players[1].enemies()
    assert run_until(game, lambda: not game.players[0].unit(wraith).cloaked) == pytest.approx(
        25 * 25.6, abs=9
    )


def test_a_vulture_that_skirmishes_kills_a_zealot():
    for skirmish in (True, False):
        game = bare()
        vulture, zealot = spawn(game, 0, "vulture", (20, 22)), spawn(game, 1, "zealot", (26, 24))
        game.players[0].attack_move(vulture, at(26, 24), skirmish=skirmish)
        run(game, 600)
        assert (game.players[1].unit(zealot) is None) == skirmish
