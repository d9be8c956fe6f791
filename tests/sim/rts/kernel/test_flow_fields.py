"""Where the simulator and its behaviours take a short cut, the plain way gives the same answer."""

from math import dist, isqrt
from random import Random

import numpy as np
import pytest

from behaviours.rts.terrain.spatial import SpatialIndex, within
from sim.rts.kernel.layout import BUCKETS, PX, TILE, UNREACHED
from sim.rts.kernel.motion.flow_fields import STRAIGHT, flood
from sim.rts.maps import find_map
from sim.rts.maps.masks import fitting, grown
from sim.rts.unit import Unit
from tests.support.small_map import HOME, at, bare, run, run_until, spawn


def test_within_finds_what_measuring_every_pair_does():
    random = Random(1)

    def group():
        x, y = random.randrange(40), random.randrange(40)
        places = [(x + random.randrange(20), y + random.randrange(20)) for _ in range(random.randrange(8))]
        return [Unit(number, "drone", 0, *place, 1, True) for number, place in enumerate(places)]

    for _ in range(1000):
        units, others, pixels = group(), group(), random.choice([0, 5, 7.5, 13, 25])
        near = [one for one in units if any(dist(one.position, other.position) <= pixels for other in others)]
        assert within(units, others, pixels) == near


def test_landmarks_find_what_measuring_every_pair_does():
    random = Random(1)

    def group(most):
        places = [(random.randrange(1200), random.randrange(1200)) for _ in range(random.randrange(most))]
        return [Unit(number, "drone", 0, *place, 1, True) for number, place in enumerate(places)]

    for _ in range(100):
        things = group(12)
        landmarks = SpatialIndex(things)
        for pixels in (224, 40, 600):
            units = group(60)
            aways = [min((dist(one.position, it.position) for it in things), default=1e9) for one in units]
            near = [(one, away) for one, away in zip(units, aways, strict=True) if away <= pixels]
            assert landmarks.near(units, pixels) == near


@pytest.mark.parametrize("shape", [(9, 13), (3, 2)])
def test_masks_are_grown_and_fitted_without_wrapping_round(shape):
    random, tiles = np.random.default_rng(1), list(np.ndindex(shape))
    for size in range(1, 6):
        mask = random.random(shape) < 0.06
        around = [mask[max(y - size, 0) : y + size + 1, max(x - size, 0) : x + size + 1] for y, x in tiles]
        assert grown(mask, size).ravel().tolist() == [area.any() for area in around]
        under = [~mask[y : y + 2, x : x + size] for y, x in tiles]
        assert fitting(~mask, (size, 2)).ravel().tolist() == [area.sum() == 2 * size for area in under]


@pytest.mark.parametrize("kind", ["marine", "overlord"])
def test_sight_is_a_circle_less_the_ground_above(kind):
    game_map, random = find_map("heartland"), Random(2)
    game = bare(game_map)
    state, expected = game.state, np.zeros_like(game_map.walkable)
    for column in (1, 30, 31, 32, 63, 64, game_map.width - 2):  # the edges of the map, and of words of bits
        slot = state.units.slot_of(game.spawn(0, kind, at(column, random.randrange(1, game_map.height - 1))))
        x, y, thing = state.units.x[slot], state.units.y[slot], state.units.kind_of(slot)
        reach, above = thing.sight_px * PX + TILE // 2, thing.flies or game_map.high[y // TILE, x // TILE]
        across = np.arange(game_map.width) * TILE + TILE // 2 - x
        for row in range(game_map.height):
            half = isqrt(max(reach**2 - (row * TILE + TILE // 2 - y) ** 2, 0))
            expected[row] |= (-half < across) & (across <= half) & (above | ~game_map.high[row])
    game.refresh_vision()
    assert np.array_equal(state.tiles.sight[0] > 0, expected)
    assert not state.tiles.sight[1].any()


def test_a_field_that_is_reused_and_extended_matches_a_whole_flood():
    game = bare()
    player, goal = game.players[0], at(46, 5)
    player.move(spawn(game, 0, "zergling", (3, 36)), goal)
    run(game, 3)
    game.place(0, "spawning_pool", (58, 2))  # out of the way, but it puts the field out of date
    spreads = []
    for tile in ((38, 14), (20, 30), (2, 37)):
        player.move(spawn(game, 0, "zergling", tile), goal)
        game.state.units.way_steps[game.state.units.slot_of(player.units("zergling")[0].id)] = 9
        run(game, 3)
        (number,) = np.flatnonzero(game.phases.field_index["used_at"])
        field, spread = game.phases.fields[number], game.phases.field_index["spread"][number]
        settled = field[4:, 15:56] < spread
        whole = player.walking_tiles(goal)[4:, 15:56] * STRAIGHT
        assert np.allclose(field[4:, 15:56][settled], whole[settled])
        assert (field[4:, 15:56][whole > spread + 2 * STRAIGHT] == UNREACHED).all()
        spreads.append(spread)
    assert spreads[0] < spreads[1] < spreads[2]


@pytest.mark.parametrize("seed", range(3))
def test_what_is_kept_of_a_field_matches_a_fresh_flood_as_buildings_come_and_go(seed):
    game, random, buildings, kept = bare(), Random(seed), [], 0
    state, phases, hatchery = game.state, game.phases, game.place(0, "hatchery", (30, 30))
    goals = [at(46, 5), at(20, 20), game.players[0].unit(hatchery).position]
    walkers = spawn(game, 0, "zergling", (3, 36), (30, 4), (60, 20), (14, 22))
    fresh, queue = np.empty_like(phases.fields[0]), np.empty((BUCKETS + 1, state.tiles.ground.size), np.int32)
    for _ in range(250):
        for _ in range(random.randrange(3)):
            tile = random.randrange(1, 60), random.randrange(1, 37)
            if len(buildings) > 25:
                game.destroy(state.units.slot_of(buildings.pop(random.randrange(20))))
            elif game.has_room("spawning_pool", tile):
                buildings.append(game.place(0, "spawning_pool", tile))
        game.players[0].move(random.choice(walkers), random.choice(goals))
        game.step()
        for field, entry in zip(phases.fields, phases.field_index, strict=True):
            if entry["used_at"]:
                flood(state.tiles.ground, fresh, queue, int(entry["goal_x"]), int(entry["goal_y"]))
                trusted = min(entry["valid_below"], entry["spread"])
                assert np.array_equal(np.minimum(field, trusted), np.minimum(fresh, trusted))
                assert (field >= fresh)[field < entry["valid_below"]].all()
                kept += 0 < entry["valid_below"] < UNREACHED
    assert kept > 100


def test_a_load_goes_to_the_nearest_depot_however_far_that_is():
    game = bare()
    game.place(0, "hatchery", (50, 10))
    nearer = game.place(0, "hatchery", (30, 34))
    worker = spawn(game, 0, "drone", (6, 8))
    x, y = HOME.minerals[2]
    assert game.players[0].gather(worker, game.state.units.id[game.state.tiles.ground[y, x]])
    run_until(game, lambda: game.players[0].minerals)
    assert game.state.units.depot[game.state.units.slot_of(worker)] == nearer
