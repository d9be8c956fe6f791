import msgspec
import pytest

from tests.support.small_map import (
    HOME,
    SMALL_MAP,
    bare,
    run,
    run_until,
    spawn,
    with_base,
)

MINUTE = 1428


def patches(player):
    return [one for one in player.resources() if one.kind == "mineral_field" and player.unit(one.id)]


def income(game, player):
    run(game, MINUTE)
    before = player.minerals + player.gas
    run(game, 3 * MINUTE)
    return (player.minerals + player.gas - before) / 3


def poor_map(**amounts):
    return msgspec.structs.replace(
        SMALL_MAP, bases=(msgspec.structs.replace(HOME, **amounts), SMALL_MAP.bases[1])
    )


@pytest.mark.parametrize(("workers", "real_income"), [(9, 585), (17, 896), (27, 1285)])
def test_nine_patches_give_the_real_games_income(workers, real_income):
    game, player = with_base()
    for number in range(workers):
        assert player.gather(spawn(game, 0, "drone", (8, 9)), patches(player)[number % 9])
    assert income(game, player) == pytest.approx(real_income, rel=0.1)


@pytest.mark.parametrize(("workers", "real_income"), [(1, 103), (3, 309), (5, 309)])
def test_three_workers_saturate_a_geyser(workers, real_income):
    game, player = with_base(0, 0, "extractor")
    for _ in range(workers):
        assert player.gather(spawn(game, 0, "drone", (11, 6)), player.units("extractor")[0])
    assert income(game, player) == pytest.approx(real_income, rel=0.05)


def test_minerals_reach_the_bank_only_when_carried_home():
    game, player = with_base()
    drone = spawn(game, 0, "drone", (8, 9))
    player.gather(drone, patches(player)[4])
    run_until(game, lambda: player.unit(drone).carrying == "minerals")
    assert player.minerals == 0
    run_until(game, lambda: not player.unit(drone).carrying)
    assert player.minerals == 8


def test_patches_give_their_remainder_and_vanish_and_the_worker_moves_on():
    game, player = with_base(game_map=poor_map(mineral_amount=12))
    drone, first = spawn(game, 0, "drone", (8, 9)), patches(player)[0]
    player.gather(drone, first)
    run_until(game, lambda: player.unit(drone).order == "idle")
    assert player.minerals == 9 * 12
    assert not patches(player)
    assert player.open_ground()[HOME.minerals[0][::-1]]
    assert not player.gather(drone, first)


def test_an_empty_geyser_gives_two_a_trip_for_ever():
    game, player = with_base(0, 0, "extractor", game_map=poor_map(gas_amount=16))
    player.gather(spawn(game, 0, "drone", (11, 6)), player.units("extractor")[0])
    banked = set()
    run_until(game, lambda: banked.add(player.gas) or player.gas == 20)
    assert sorted(banked) == [0, 8, 16, 18, 20]


def test_a_dead_extractor_leaves_its_geyser_with_the_gas_that_was_left():
    game, player = with_base(0, 0, "extractor")
    extractor, drone = player.units("extractor")[0], spawn(game, 0, "drone", (11, 6))
    player.gather(drone, extractor)
    run_until(game, lambda: player.gas == 16)
    game.destroy(game.state.units.slot_of(extractor.id))
    run(game, 60)
    assert [one.amount for one in player.resources() if one.kind == "vespene_geyser"] == [5000 - 16]
    assert player.can_place("extractor", HOME.geysers[0])


def test_a_worker_with_no_depot_keeps_its_load_until_there_is_one():
    game = bare()
    player, drone = game.players[0], spawn(game, 0, "drone", (7, 9))
    player.gather(drone, patches(player)[4])
    run(game, 600)
    assert (player.unit(drone).carrying, player.minerals) == ("minerals", 0)
    game.place(0, "hatchery", HOME.site)
    run(game, 90)
    assert player.minerals == 8


def test_a_load_goes_to_the_nearest_depot_however_far_that_is():
    game = bare()
    game.place(0, "hatchery", (50, 10))
    nearer = game.place(0, "hatchery", (30, 34))
    worker = spawn(game, 0, "drone", (6, 8))
    x, y = HOME.minerals[2]
    assert game.players[0].gather(worker, game.state.units.id[game.state.tiles.ground[y, x]])
    run_until(game, lambda: game.players[0].minerals)
    assert game.state.units.depot[game.state.units.slot_of(worker)] == nearer
