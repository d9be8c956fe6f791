from math import dist

import pytest

from sim.rts.geometry import tile_of
from sim.rts.maps import find_map
from sim.rts.maps.regions import regions_of


@pytest.mark.parametrize(
    "name", ["heartland", "crossroads", "random2:3", "random2:8", "random4:3", "random4:8"]
)
def test_the_way_out_of_every_main_is_its_ramp_and_then_a_wider_choke(name):
    game_map = find_map(name)
    regions, reaches = regions_of(game_map), set()
    for start in game_map.starts:
        ramp, mouth, *_ = regions.chokes_between(start.centre, game_map.centre)
        assert game_map.ramps[tile_of(ramp.centre)[::-1]]
        assert ramp.width == 3 < mouth.width
        reaches.add(round(dist(start.centre, ramp.centre)))
    assert len(reaches) == 1
    assert len({regions.region_at(base.centre) for base in game_map.bases}) == len(game_map.bases)
