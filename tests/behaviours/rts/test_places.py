from math import dist

import pytest

from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.places import PLACES, Places
from behaviours.rts.world import RtsWorld
from posh.world import Setup


@pytest.mark.parametrize("name", ["heartland", "crossroads", "terraces", "flat"])
def test_the_places_are_distinct_reachable_and_the_same_for_both_sides(name):
    world = RtsWorld(Setup(1, name))
    first, second = world.game.players
    ours = {place: world.peer(Places, 0).point(place, second.start) for place in PLACES}
    assert len(set(ours.values())) == len(PLACES)
    assert all(map(world.peer(MapAnalysis, 0).can_walk_to, ours.values()))
    assert ours["main"] == first.start.centre
    assert dist(ours["choke"], ours["centre"]) < dist(ours["natural"], ours["centre"])
    for place in "main", "ramp", "natural", "third":
        assert ours[f"enemy_{place}"] == world.peer(Places, 1).point(place, first.start)
    assert world.peer(MapAnalysis, 0).in_main(ours["ramp"])
    assert world.peer(Places, 0).base("natural", second.start).centre == ours["natural"]
    assert world.peer(Places, 0).base("ramp", second.start) is None
