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


def test_a_creep_colony_counts_as_the_sunken_colony_that_it_will_be():
    figures = []
    for colony in "creep_colony", "sunken_colony":
        situation = facing("zealot", 3, units={colony: 1}, enemy_race="protoss")
        figures.append(situation.sense("defence_advantage"))
    assert figures[0] == pytest.approx(figures[1], abs=1) and figures[0] > 0


def test_lurkers_count_for_more_until_the_enemy_shows_a_detector():
    situation = facing("zealot", 6, units={"lurker": 2}, enemy_race="protoss")
    unseen = situation.sense("army_advantage")
    assert not situation.sense("enemy_has_detection")
    situation.add("observer", situation.player.map.centre, enemy=True)
    situation.wait(2)
    assert situation.sense("enemy_has_detection")
    assert unseen == pytest.approx(2.5 * situation.sense("army_advantage"), abs=3)


def test_a_plan_may_choose_the_odds_at_which_a_fight_is_lost():
    situation = Situation(units={"zealot": 2}, enemies={"zealot": 2}, race="protoss", enemy_race="protoss")
    while situation.sense("fight_odds") == 999:
        assert situation.player.seconds < 10
        situation.wait(0.5)
    assert situation.sense("losing_fight", 150) and not situation.sense("losing_fight")


@pytest.mark.parametrize(
    ("buildings", "massing"),
    [
        (["barracks"], False),
        (["barracks", "barracks"], True),
        (["barracks", "barracks", "academy"], False),
        (["barracks", "barracks", "factory"], False),
        (["barracks", "barracks", "command_center"], False),
    ],
)
def test_two_barracks_and_nothing_else_mean_massed_marines(buildings, massing):
    situation = Situation(enemy_race="terran")
    situation.add("overlord", situation.peer(Intelligence).place("enemy_main"))
    for name in buildings:
        situation.add("overlord", situation.add(name, enemy=True).position)
    situation.wait(2)
    assert situation.sense("enemy_massing") == massing


@pytest.mark.parametrize(
    ("place", "zealots", "attacking"),
    [("enemy_front", 2, True), ("enemy_front", 1, False), ("enemy_natural", 6, False)],
)
def test_an_army_outside_its_bases_is_attacking_until_it_is_forgotten(place, zealots, attacking):
    situation = Situation(enemy_race="protoss")
    x, y = situation.peer(Intelligence).place(place)
    situation.add("overlord", (x, y))
    army = [situation.add("zealot", (x + 24 * n, y), enemy=True) for n in range(zealots)]
    situation.wait(2)
    assert situation.sense("enemy_attacking") == attacking
    for zealot in army:
        situation.remove(zealot)
    situation.wait(41)
    assert not situation.sense("enemy_attacking")


def test_a_lair_is_known_while_it_morphs():
    situation = Situation()
    situation.add("overlord", situation.peer(Intelligence).place("enemy_main"))
    situation.add("spawning_pool", enemy=True)
    situation._script.stages[1].set_money(200, 100)
    enemy = situation._world.game.players[1]
    assert enemy.train("drone") and enemy.train("lair")
    situation.wait(2)
    assert (situation.sense("enemy_count", "lair"), situation.sense("enemy_base_count")) == (1, 1)
    assert {one.making for one in situation.player.enemies()} == {None, "lair"}  # the egg's is hidden
