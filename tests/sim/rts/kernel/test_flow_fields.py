"""A flow field that is reused is the same as one that is flooded afresh."""

from random import Random

import numpy as np
import pytest

from sim.rts.kernel.layout import BUCKETS, UNREACHED
from sim.rts.kernel.motion.flow_fields import STRAIGHT, flood
from tests.support.small_map import at, bare, run, spawn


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
                fresh.fill(UNREACHED)
                goal = int(entry["goal_x"]), int(entry["goal_y"])
                flood(state.tiles.ground, fresh, queue, *goal, 0, 0, 0, UNREACHED)
                trusted = min(entry["valid_below"], entry["spread"])
                assert np.array_equal(np.minimum(field, trusted), np.minimum(fresh, trusted))
                assert (field >= fresh)[field < entry["valid_below"]].all()
                kept += 0 < entry["valid_below"] < UNREACHED
    assert kept > 100
