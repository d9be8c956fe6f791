import pytest

from tests.support.small_map import at, bare, grant, hp, kill, run, run_until, spawn, steady, town


def shields(game, player, unit_id):
    return game.players[player].unit(unit_id).shields


def test_a_probe_starts_a_building_and_walks_on():
    game, player = town("protoss")
    probe = spawn(game, 0, "probe", (28, 9))
    player.build(probe, "pylon", (20, 9))
    run_until(game, lambda: player.underway("pylon"))
    assert player.unit(probe).order == "idle"
    kill(game, probe)
    assert run_until(game, lambda: player.finished("pylon")) == 450 + 75
    assert [(one.hp, one.shields) for one in player.units("pylon")] == [(300, 300)]


def test_a_building_needs_a_pylons_field():
    game, player = town("protoss")
    game.place(0, "pylon", (20, 28))
    assert [player.can_place("forge", (x, 28)) for x in (11, 12, 27, 28)] == [False, True, True, False]
    sites = player.sites_for("gateway")
    assert all(sites[y, x] == player.can_place("gateway", (x, y)) for x in range(40) for y in range(18, 38))


def test_a_gateway_and_a_cannon_stop_without_power_and_go_on_with_it():
    game, player = town("protoss")
    pylon = game.place(0, "pylon", (20, 28))
    game.place(0, "gateway", (23, 28))
    game.place(0, "photon_cannon", (20, 32))
    assert player.train("zealot")
    run(game, 300)
    kill(game, pylon)
    drone = spawn(game, 1, "drone", (16, 33))
    assert not player.train("zealot")
    run(game, 900)
    assert (player.finished("zealot"), hp(game, drone)) == (0, 40)
    game.place(0, "pylon", (20, 28))
    assert run_until(game, lambda: player.finished("zealot")) == 300
    assert not game.players[1].unit(drone)


def test_shields_take_full_damage_first_and_come_back():
    game = bare(rules=steady(healing=True))
    probe, vulture = spawn(game, 1, "dragoon", (20, 30)), spawn(game, 0, "vulture", (24, 30))
    run_until(game, lambda: shields(game, 1, probe) < 80)
    assert (shields(game, 1, probe), hp(game, probe)) == (60, 100)
    kill(game, vulture)
    run(game, 732)
    assert shields(game, 1, probe) == 80


def test_a_dark_templar_is_safe_until_a_detector_comes_but_its_victim_knows_where_it_struck():
    game = bare()
    victim = game.players[1]
    templar = spawn(game, 0, "dark_templar", (20, 30))
    spawn(game, 1, "ultralisk", (22, 30))
    run(game, 90)
    assert (victim.enemies(), shields(game, 0, templar)) == ([], 40)
    assert victim.last_ambush()[1] == game.players[0].unit(templar).position
    spawn(game, 1, "overlord", (26, 30))
    run(game, 45)
    assert shields(game, 0, templar) < 40


def test_a_storm_does_112_through_armour_to_both_sides_and_two_do_no_more():
    game = bare(rules=steady())
    player, casters = game.players[0], spawn(game, 0, "high_templar", (10, 30), (10, 31))
    caught = [spawn(game, 1, "egg", (18, 30)), spawn(game, 0, "overlord", (18, 30))]
    spared = [spawn(game, 1, "egg", (21, 30)), game.place(1, "spire", (18, 31))]
    grant(game, "psionic_storm")
    assert not player.use(casters, "storm", at(18, 30))
    run(game, 810)
    assert not player.use(casters, "storm", at(20, 30))
    assert player.use(casters, "storm", at(18, 30))
    run(game, 90)
    assert [hp(game, one) for one in caught + spared] == [88, 88, 200, 600]


def test_two_templar_side_by_side_become_an_archon():
    game, player = town("protoss")
    spawn(game, 0, "high_templar", (20, 30), (30, 30))
    assert not player.train("archon")
    spawn(game, 0, "high_templar", (21, 30))
    assert player.train("archon")
    assert (player.finished("high_templar"), player.supply_used) == (1, 6)
    run(game, 300)
    assert [(one.hp, one.shields) for one in player.units("archon")] == [(10, 350)]
    assert player.supply_used == 6


def test_a_corsair_splashes_only_flyers():
    game = bare(rules=steady())
    corsair = spawn(game, 0, "corsair", (16, 30))
    overlords, drone = (
        spawn(game, 1, "overlord", (20, 30), (21, 30), (24, 30)),
        spawn(game, 1, "drone", (20, 30)),
    )
    game.players[0].attack(corsair, overlords[0])
    game.step()
    assert [200 - hp(game, one) for one in overlords] == [5, 2.5, 0]
    assert hp(game, drone) == 40


def test_levels_cost_more_and_need_more():
    game, player = town("protoss", "pylon", "forge")
    assert player.research("protoss_ground_weapons")
    run(game, 4002)
    assert not player.research("protoss_ground_weapons")
    assert player.refusal == "needs a finished templar_archives"
    game.place(0, "templar_archives", (5, 20))
    for level, took in ((2, 4480), (3, 4960)):
        assert player.research("protoss_ground_weapons")
        assert run_until(
            game, lambda n=level: player.finished("protoss_ground_weapons") == n
        ) == pytest.approx(took, abs=2)
    assert player.minerals == 2000 - 100 - 150 - 200
    assert not player.research("protoss_ground_weapons")
