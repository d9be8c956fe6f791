"""Searches for nearby units give the same answer as measuring every pair."""

from math import dist
from random import Random

from behaviours.rts.terrain.spatial import SpatialIndex, within
from sim.rts.unit import Unit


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


def test_a_spatial_index_finds_what_measuring_every_pair_does():
    random = Random(1)

    def group(most):
        places = [(random.randrange(1200), random.randrange(1200)) for _ in range(random.randrange(most))]
        return [Unit(number, "drone", 0, *place, 1, True) for number, place in enumerate(places)]

    for _ in range(100):
        things = group(12)
        index = SpatialIndex(things)
        for pixels in (224, 40, 600):
            units = group(60)
            aways = [min((dist(one.position, it.position) for it in things), default=1e9) for one in units]
            near = [(one, away) for one, away in zip(units, aways, strict=True) if away <= pixels]
            assert index.near(units, pixels) == near
