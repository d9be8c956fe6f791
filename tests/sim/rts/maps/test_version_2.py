"""What version 2 of the map format adds."""

from pathlib import Path

import numpy as np
import pytest

from posh_arena import play
from sim.config import FileError
from sim.rts.game import RtsGame
from sim.rts.maps import find_map, read_map
from sim.rts.maps.validation import problems_of
from tests.sim.rts.watch import begin, watch
from tests.support.small_map import at, run, run_until, spawn

FILE = Path(__file__).parents[1] / "samples" / "map-2.toml"
SAMPLE = FILE.read_text(encoding="utf-8")


def game_on_sample():
    game = RtsGame(read_map("sample.toml", SAMPLE.encode()), bare=True)
    return game, game.players[0]


def test_an_open_edge_gets_a_wall_and_everything_moves_with_it():
    game, player = game_on_sample()
    assert (game.state.map.width, game.state.map.height, game.state.map.bases[0].site) == (50, 20, (6, 3))
    assert {player.tile_under(one): one.amount for one in player.resources()} == {
        (1, 1): 1500, (1, 2): 300, (5, 9): 100, (47, 1): 700, (47, 2): 700, (1, 18): 1500, (25, 1): 16,
    }  # fmt: skip
    assert [(one.kind, player.tile_under(one)) for one in player.obstacles()] == [
        ("rocks", (33, 4)),
        ("critter", (48, 10)),
    ]


def test_rough_ground_is_walked_on_but_not_built_on():
    game, player = game_on_sample()
    drone = spawn(game, 0, "drone", (26, 6))
    assert (player.can_place("hatchery", (20, 5)), player.can_place("hatchery", (20, 8))) == (True, False)
    player.move(drone, at(20, 10))
    run(game, 90)
    assert player.unit(drone).y // 32 == 10


@pytest.mark.parametrize(
    ("kind", "tile", "sees"),
    [
        ("marine", (15, 4), [True, True]),
        ("marine", (19, 4), [False, True]),
        ("overlord", (19, 4), [True, True]),
    ],
)
def test_the_third_level_is_not_seen_from_the_second(kind, tile, sees):
    game, player = game_on_sample()
    spawn(game, 0, kind, tile)
    assert [player.sees(at(15, 5)), player.sees(at(20, 5))] == sees


def test_rocks_close_a_way_until_they_are_destroyed_by_order():
    game, player = game_on_sample()
    marines = spawn(game, 0, "marine", (30, 3), (30, 4), (30, 5))
    player.attack_move(marines, at(42, 8))
    run(game, 120)
    [rocks] = [one for one in player.obstacles() if one.kind == "rocks"]
    assert (rocks.hp, max(one.x for one in player.units()) < 33 * 32) == (500, True)
    assert player.attack(marines, rocks)
    run_until(game, lambda: len(player.obstacles()) == 1)
    assert len(game.players[1].obstacles()) == 2  # it has not seen them go
    assert not game.players[1].enemies() and not game.state.log
    player.move(marines, at(42, 8))
    run(game, 200)
    assert min(one.x for one in player.units()) > 38 * 32


def test_a_glaive_does_not_bounce_from_an_obstacle_to_the_minerals():
    game, player = game_on_sample()
    game.state.add_fixed("mineral_field", 2, (46, 10), amount=8)
    critter = player.obstacles()[1]
    player.attack(spawn(game, 0, "mutalisk", (46, 8)), critter)
    run_until(game, lambda: player.unit(critter.id) is None)
    assert len(player.resources()) == 8


def test_a_blocking_patch_keeps_a_depot_away_until_it_is_mined_out():
    game, player = game_on_sample()
    game.place(0, "hatchery", (6, 3))
    drone = spawn(game, 0, "drone", (24, 3))
    patch = player.resources()[-1]
    assert not player.can_place("hatchery", (24, 3))
    player.gather(drone, patch)
    run_until(game, lambda: patch.id not in [one.id for one in player.resources()])
    assert player.can_place("hatchery", (24, 3))
    assert not game.players[1].can_place("hatchery", (24, 3))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 2", "", r"terrain\[0\]: '@', in column 0, needs version = 2"),
        ("version = 2", "version = 3", "this is format 3, and this posh reads up to 2"),
        ("island = true", "", r"bases\[2\].site: there is no way here on foot .* add island = true"),
        ("[0, 1, 300]", "[0, 1, 0]", r"bases\[0\].minerals\[1\]: the amount must be from 1"),
        ("[0, 1, 300]", "[0, 1, 3, 4]", r"bases\[0\].minerals\[1\]"),
        ("at = [32, 3]", "at = [32, 4]", r"blockers\[0\].at: \[32, 4\] is on a wall"),
        ("at = [32, 3]", "at = [5, 2]", r"blockers\[0\].at: \[5, 2\] overlaps"),
        ("at = [47, 9]", "at = [48, 9]", r"blockers\[2\].at: \[48, 9\] is off the map"),
        ('"rocks"', '"rock"', r"blockers\[0\].kind"),
        ('"rocks"', '"rocks"\namount = 3', "only a mineral_field has an amount"),
        ("site = [39, 2]", "site = [35, 7]", "rough ground"),
    ],
)
def test_a_mistake_names_its_key(old, new, message):
    with pytest.raises(FileError, match=message):
        read_map("sample.toml", SAMPLE.replace(old, new).encode())


def test_plans_play_on_when_they_cannot_reach_each_other():
    result = play("zergling_rush", vs="terran_standard", map=FILE, limit_seconds=400)
    assert (result.winner, [one.fault for one in result.players]) == (None, [None, None])


def test_terraces_is_valid_and_the_same_from_both_starts():
    game_map = find_map("terraces")
    assert problems_of(game_map, 3) == []
    assert game_map.terrain == tuple(row[::-1] for row in game_map.terrain[::-1])
    assert np.array_equal(game_map.passable, game_map.passable[::-1, ::-1])
    assert (game_map.levels.max(), sum(base.island for base in game_map.bases)) == (2, 2)


def test_a_match_on_terraces_ends_with_nobody_stuck():
    result, problems = watch(begin("protoss_standard", "zergling_rush", "terraces"))
    assert (result.winner is not None, problems) == (True, [])
