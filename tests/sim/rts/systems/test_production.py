import pytest

from sim.rts.game import RtsGame
from sim.rts.maps import find_map
from tests.support.small_map import HOME, at, hp, run, run_until, spawn, with_base


def test_a_match_starts_as_in_the_real_game():
    player = RtsGame(find_map("heartland")).players[0]
    counts = {kind: player.finished(kind) for kind in ("hatchery", "drone", "overlord", "larva")}
    assert counts == {"hatchery": 1, "drone": 4, "overlord": 1, "larva": 3}
    assert (player.minerals, player.gas, player.supply_used, player.supply_total) == (50, 0, 4, 9)


def test_an_egg_takes_supply_at_once_and_hatches_a_pair_of_zerglings():
    game, player = with_base(50, 0, "spawning_pool")
    assert player.train("zergling")
    assert (player.minerals, player.supply_used, player.finished("larva")) == (0, 1, 2)
    assert [egg.making for egg in player.units("egg")] == ["zergling"]
    assert run_until(game, lambda: player.finished("zergling") == 2) == 420 + 33
    assert (player.supply_used, player.army_supply, player.underway("zergling")) == (1, 1, 0)
    assert game.state.players[0].score.build == 50


def test_larvae_come_every_342_frames_up_to_three():
    game, player = with_base(150)
    run(game, 900)
    for _ in range(3):
        assert player.train("drone")
    assert [run_until(game, lambda n=n: player.finished("larva") == n) for n in (1, 2, 3)] == [342] * 3
    run(game, 900)
    assert player.finished("larva") == 3


def test_supply_blocks_until_an_overlord_hatches():
    game, player = with_base(500)
    spawn(game, 0, "drone", *[(20, 20)] * 9)
    assert not player.train("drone")
    assert player.refusal == "needs 1 free supply, has 0"
    assert player.train("overlord")
    run(game, 600)
    assert not player.train("drone")
    run(game, 33)
    assert player.train("drone")


def test_supply_stops_at_200():
    game, player = with_base()
    spawn(game, 0, "overlord", *[(20, 20)] * 30)
    assert player.supply_total == 200


@pytest.mark.parametrize(
    ("kind", "needs"),
    [
        ("zergling", "spawning_pool"),
        ("hydralisk", "hydralisk_den"),
        ("mutalisk", "spire"),
        ("lair", "spawning_pool"),
    ],
)
def test_the_tech_tree_holds(kind, needs):
    _, player = with_base(999, 999)
    assert not player.train(kind)
    assert player.refusal == f"needs a finished {needs}"
    assert with_base(999, 999, needs)[1].train(kind)


def test_a_drone_pays_on_arrival_and_becomes_the_building():
    game, player = with_base(200)
    drone = spawn(game, 0, "drone", (25, 9))
    assert player.build(drone, "spawning_pool", (14, 8))
    assert (player.minerals, player.owed()) == (200, (200, 0))
    run_until(game, lambda: player.underway("spawning_pool"))
    pool = player.units("spawning_pool")[0]
    assert (player.minerals, player.owed(), player.unit(drone), player.supply_used) == (0, (0, 0), None, 0)
    assert (pool.hp, pool.completed) == (75, False)
    assert not player.train("zergling")
    run(game, 600)
    assert hp(game, pool.id) == pytest.approx(750 * 0.55, rel=0.02)
    assert run_until(game, lambda: player.finished("spawning_pool")) == 609
    assert player.unit(pool.id).hp == 750


def test_a_build_order_lapses_if_the_money_has_gone():
    game, player = with_base(200)
    drone = spawn(game, 0, "drone", (25, 9))
    player.build(drone, "spawning_pool", (14, 8))
    player.train("drone")
    run(game, 150)
    assert (player.unit(drone).order, player.underway("spawning_pool"), player.minerals) == ("idle", 0, 150)


@pytest.mark.parametrize(("owner", "built"), [(0, True), (1, False)])
def test_friends_step_off_a_site_and_enemies_block_it(owner, built):
    game, player = with_base(200)
    squatter = spawn(game, owner, "drone", (14, 8))
    player.build(spawn(game, 0, "drone", (20, 9)), "spawning_pool", (14, 8))
    run(game, 120)
    assert player.underway("spawning_pool") == built
    assert (game.players[owner].unit(squatter).position != at(14, 8)) == built


@pytest.mark.parametrize(
    ("kind", "tile", "reason"),
    [
        ("spawning_pool", (30, 30), "the site needs creep"),
        ("spawning_pool", HOME.site, "the site is taken"),
        ("hatchery", (39, 19), "the site is on a wall or a ramp"),
        ("hatchery", (6, 14), "the site is too near to minerals or gas"),
        ("hatchery", (-1, 20), "the site is off the map"),
        ("extractor", (14, 8), "there is no free geyser at the site"),
    ],
)
def test_buildings_need_legal_sites(kind, tile, reason):
    game, player = with_base(999)
    assert not player.build(spawn(game, 0, "drone", (20, 20)), kind, tile)
    assert player.refusal == reason


def test_creep_spreads_from_a_finished_hatchery_and_recedes_when_it_dies():
    game, player = with_base(300)
    before = game.state.tiles.creep.sum()
    player.build(spawn(game, 0, "drone", (25, 28)), "hatchery", (24, 27))
    run_until(game, lambda: player.finished("hatchery") == 2)
    assert player.finished("larva") == 4
    start = game.state.tiles.creep.sum()
    run(game, 480)
    assert game.state.tiles.creep.sum() - start == 30
    run(game, 3000)
    assert player.can_place("spawning_pool", (30, 28))
    game.destroy(game.state.units.slot_of(player.units("hatchery")[1].id))
    run(game, 3600)
    assert game.state.tiles.creep.sum() == before
    assert player.finished("larva") == 3


def test_a_hatchery_works_on_while_it_becomes_a_lair_and_keeps_its_wounds():
    game, player = with_base(250, 100, "spawning_pool")
    hatchery = player.units("hatchery")[0].id
    game.state.units.hp[game.state.units.slot_of(hatchery)] -= 500 * 256
    assert player.train("lair")
    assert player.train("drone")
    run_until(game, lambda: player.finished("lair"))
    assert (player.finished("hatchery"), player.finished("larva")) == (0, 3)
    assert hp(game, hatchery) == pytest.approx(1800 - 500 + 1509 * 4 / 256, abs=1)
    game.state.bank.minerals[0] = 200
    assert player.lacks("spawning_pool") is None


def test_research_is_done_once_and_one_at_a_time():
    game, player = with_base(900, 900, "hydralisk_den")
    assert player.research("muscular_augments")
    assert not player.research("muscular_augments")
    assert not player.research("grooved_spines")
    assert run_until(game, lambda: player.finished("muscular_augments")) == 1500
    assert not player.research("muscular_augments")
    assert player.research("grooved_spines")


def test_research_lost_with_its_building_refunds_three_quarters():
    game, player = with_base(150, 150, "hydralisk_den")
    player.research("grooved_spines")
    game.destroy(game.state.units.slot_of(player.units("hydralisk_den")[0].id))
    run(game, 1600)
    assert (player.minerals, player.gas) == (112, 112)
    assert player.finished("grooved_spines") == player.underway("grooved_spines") == 0


def test_a_dead_egg_gives_back_its_supply_and_never_hatches():
    game, player = with_base(50)
    player.train("drone")
    game.destroy(game.state.units.slot_of(player.units("egg")[0].id))
    run(game, 400)
    assert (player.supply_used, player.finished("drone"), player.underway("drone")) == (0, 0, 0)
