"""A distance field gives the same answers however far it has been flooded, and whatever was asked before."""

from math import dist, inf
from random import Random

import numpy as np
import pytest

from sim.rts.geometry import centre_of, tile_of
from sim.rts.kernel.layout import WALL
from sim.rts.maps import find_map
from sim.rts.maps.distances import DistanceField, ground_of, tiles_to, walled_off
from sim.rts.unit import Unit

MAP = find_map("heartland", 0)
GROUND = ground_of(MAP)
HOME, AWAY = (base.centre for base in MAP.starts[:2])
WALKS = tiles_to(MAP, tile_of(HOME))


def places(count):
    random = Random(1)
    return [(random.randrange(MAP.width * 32), random.randrange(MAP.height * 32)) for _ in range(count)]


def walk(place):
    return WALKS[tile_of(place)[::-1]]


@pytest.mark.parametrize("order", [None, walk], ids=["any order", "nearest first"])
def test_each_distance_is_that_of_a_whole_flood(order):
    points = sorted(places(300), key=order) if order else places(300)
    wanted = list(map(walk, points))
    assert inf in wanted and min(wanted) < 15
    assert list(map(DistanceField(GROUND, HOME).tiles_from, points)) == wanted
    assert DistanceField(GROUND, HOME).of([Unit(0, "drone", 0, *at, 1, True) for at in points]) == wanted


def test_following_a_fresh_field_leads_down_it_and_stops_at_the_goal():
    for start in [at for at in places(40) if 10 < walk(at) < inf]:
        ahead = DistanceField(GROUND, HOME).follow(start, 5)
        assert 5 <= round(walk(start) - walk(ahead), 1) <= 10 and ahead == centre_of(tile_of(ahead))
        assert DistanceField(GROUND, HOME).follow(start, 1000) == centre_of(tile_of(HOME))


@pytest.mark.parametrize("tiles", [0, 3.5, 12, 500])
def test_the_nearest_of_some_tiles_is_found_only_within_the_limit(tiles):
    among = (WALKS > 8) & (inf > WALKS)
    found = DistanceField(GROUND, HOME).nearest_of(among, tiles)
    assert (found and walk(found)) == (WALKS[among].min() if tiles > 9 else None)


def test_circles_wall_off_the_tiles_whose_middles_they_hold_even_at_the_edges():
    circles = (10, 20, 150), (2000, 1003, 231), (4090, 4000, 300), (900, 900, 0)
    walls = walled_off(np.zeros_like(GROUND), circles) == WALL
    for row, column in np.ndindex(walls.shape):
        assert walls[row, column] == any(dist(centre_of((column, row)), at) < px for *at, px in circles)


def test_a_way_enters_a_circle_on_it_and_may_leave_one_that_it_starts_in():
    field = DistanceField(GROUND, HOME)
    midway, behind = field.follow(AWAY, 50), AWAY.towards(field.follow(AWAY, 2), -64)
    corner = max(((40, 40), (40, 4000), (4000, 40)), key=lambda at: min(dist(at, HOME), dist(at, AWAY)))

    def enters(*circles):
        return DistanceField(GROUND, HOME).way_enters(circles, AWAY, HOME, 160)

    assert enters((*corner, 100), (*midway, 40)) and enters((*HOME, 40))
    assert not enters() and not enters((*corner, 100)) and not enters((*behind, 200))
