"""Sight that is drawn as bits is the same as a plain circle."""

from math import isqrt
from random import Random

import numpy as np
import pytest

from sim.rts.kernel.layout import PX, TILE
from sim.rts.maps import find_map
from tests.support.small_map import at, bare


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
