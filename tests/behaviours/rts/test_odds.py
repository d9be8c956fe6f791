"""The senses by which a plan chooses between workers and soldiers."""

from math import dist

import pytest

from behaviours.rts import Intelligence, Situation
from behaviours.rts.intel.strength import StrengthModel

TILE = 32


def facing(kind, count, **situation):
    """Return a situation in which an overlord sees some enemies in the middle of the map."""
    made = Situation(**situation)
    x, y = made.player.map.centre
    made.add("overlord", (x, y))
    for n in range(count):
        made.add(kind, (x + 32 * n, y), enemy=True)
    made.wait(2)
    return made


def test_defences_and_eggs_count_towards_the_defence_but_not_the_army():
    situation = facing("zealot", 2, units={"zergling": 2, "spawning_pool": 1}, enemy_race="protoss")
    before = situation.sense("defence_advantage")
    assert before == situation.sense("army_advantage") < 100
    situation.set_money(50)
    assert situation.act("spawn_zerglings")
    situation.wait(2)
    assert situation.sense("defence_advantage") == pytest.approx(2 * before, abs=2)
    situation.add("sunken_colony")
    situation.wait(2)
    assert situation.sense("defence_advantage") > 3 * before == 3 * situation.sense("army_advantage")


def test_the_odds_know_which_weapons_suit_which_sizes():
    situation = Situation(enemy_race="terran")
    model = StrengthModel(situation.player.rules)
    vulture = situation.add("vulture", enemy=True)

    def as_a_share_of_the_plain_odds(kind):
        return (
            model.odds([situation.add(kind)], [vulture])
            / 100
            * model.of_kind["vulture"]
            / model.of_kind[kind]
        )

    assert as_a_share_of_the_plain_odds("zergling") < 0.8
    assert as_a_share_of_the_plain_odds("ultralisk") > 1.4


@pytest.mark.parametrize(("place", "rushing"), [("centre", True), ("enemy_natural", False)])
def test_a_proxy_is_a_rush(place, rushing):
    situation = Situation(enemy_race="terran")
    at = situation.peer(Intelligence).place(place)
    situation.add("overlord", at)
    situation.add("barracks", at, enemy=True)
    situation.wait(2)
    assert situation.sense("enemy_rushing") == rushing


def test_the_army_waits_where_a_sunken_colony_can_join_in():
    situation = Situation(units={"zergling": 4})
    situation.add("hatchery", situation.peer(Intelligence).place("natural"))
    situation.wait(20)
    post = situation.player.units("zergling").centre
    colony = situation.add(
        "sunken_colony", post.towards(situation.peer(Intelligence).place("natural"), 7 * TILE)
    )
    situation.wait(5)
    assert dist(situation.player.units("zergling").centre, colony.position) < 4 * TILE


@pytest.mark.parametrize(("kind", "stays_out"), [("marine", False), ("vulture", True)])
def test_a_scarce_overlord_keeps_away_from_an_enemy_who_can_shoot_it(kind, stays_out):
    situation = Situation(enemy_race="terran")
    far = situation.peer(Intelligence).place("enemy_natural")
    situation.add("hatchery", far)
    situation.add(kind, (far[0], far[1] + 3 * TILE), enemy=True)
    situation.wait(25)
    home = situation.player.start.centre
    assert any(dist(one.position, home) > 8 * TILE for one in situation.player.units("overlord")) == stays_out


def test_casters_that_cannot_be_hit_are_no_reason_to_hold_back():
    situation = Situation(units={"zergling": 30}, enemies={"science_vessel": 3}, enemy_race="terran")
    situation.wait(2)
    assert situation.sense("army_advantage") == 999
