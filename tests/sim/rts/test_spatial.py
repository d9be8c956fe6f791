"""Searches for nearby units give the same answer as measuring every pair."""

from math import dist
from random import Random

import pytest

from behaviours.rts import Situation
from behaviours.rts.terrain.spatial import within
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


def test_the_enemies_near_buildings_are_those_that_measuring_every_pair_finds():
    random, situation = Random(1), Situation(race="terran", units={"barracks": 2, "supply_depot": 3})
    player, (x, y) = situation.player, situation.player.start.centre
    for _ in range(40):
        situation.add(
            "overlord", (x + random.randrange(-250, 250), y + random.randrange(-250, 250)), enemy=True
        )
    player.lift(player.units("barracks")[0])
    situation.wait(3)
    gaps = {
        one.id: min(dist(one.position, it.position) for it in player.buildings()) for one in player.enemies()
    }
    assert any(one.lifted for one in player.buildings()) and min(gaps.values()) < 100 < max(gaps.values())
    for pixels in (0, 100, 2000):
        near = {one: gap for one, gap in gaps.items() if gap <= pixels}
        assert player.enemies_near_buildings(pixels) == pytest.approx(near)
