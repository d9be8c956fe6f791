"""What squads do about enemies that they cannot see, and about storms."""

from math import dist

import pytest

from behaviours.rts import Intelligence, Situation

TILE = 32


def place(situation, name):
    return situation.peer(Intelligence).place(name)


def holding_the_natural(race, units):
    situation = Situation(race=race, enemy_race="zerg")
    for kind, count in units.items():
        for _ in range(count):
            situation.add(kind, place(situation, "natural"))
    situation.act("hold", "army", "natural")
    situation.wait(4)
    return situation


def ambush(situation, victim):
    """Burrow a lurker in range of a unit."""
    return situation.add(
        "lurker_burrowed", victim.position.towards(place(situation, "choke"), 5 * TILE), enemy=True
    )


def test_soldiers_back_off_from_what_they_cannot_detect_and_know_that_they_are_losing():
    situation = holding_the_natural("protoss", {"zealot": 3})
    lurker = ambush(situation, situation.player.units("zealot")[0])
    losing = []
    for _ in range(14):
        situation.wait(1)
        losing.append(situation.sense("losing_fight"))
    zealots = situation.player.units("zealot")
    assert any(losing) and not losing[-1]
    assert len(zealots) == 3 and all(dist(one.position, lurker.position) > 8 * TILE for one in zealots)


@pytest.mark.parametrize(
    ("race", "soldier", "detector"),
    [("protoss", "dragoon", "observer"), ("terran", "goliath", "science_vessel")],
)
def test_a_detector_leaves_the_post_for_a_hidden_attacker_among_the_workers(race, soldier, detector):
    situation = holding_the_natural(race, {soldier: 5, detector: 1})
    lurker = situation.add("lurker_burrowed", situation.player.start.mineral_line, enemy=True)
    situation.wait(45)
    assert lurker.id in situation.player.seen_to_die()


def test_a_second_observer_stays_at_home_once_the_enemy_has_cloak():
    situation = holding_the_natural("protoss", {"dragoon": 6, "observer": 2})
    situation.add("lurker", situation.player.units("dragoon")[0].position, enemy=True, hp=1)
    situation.wait(3)
    situation.act("attack")
    situation.wait(20)
    home = place(situation, "natural")
    near, far = sorted(dist(one.position, home) for one in situation.player.units("observer"))
    assert near < 8 * TILE and far > 25 * TILE


def test_soldiers_step_out_of_a_storm_and_go_back_to_their_post():
    situation = Situation(race="protoss", enemy_race="protoss", units={"zealot": 4})
    situation.wait(20)
    centre = situation.player.units("zealot").centre
    situation.add("psionic_storm", enemy=True)
    templar = situation.add(
        "high_templar", centre.towards(place(situation, "centre"), 7 * TILE), enemy=True, energy=80
    )
    assert situation._world.game.players[1].use(templar, "storm", centre)
    situation.remove(templar)
    situation.wait(3)
    assert all(one.hp + one.shields > 160 - 80 for one in situation.player.units("zealot"))
    assert any(one.hp + one.shields < 160 for one in situation.player.units("zealot"))
    situation.wait(6)
    assert dist(situation.player.units("zealot").centre, centre) < 2 * TILE


def test_defenders_count_the_tanks_that_cover_an_intruder_from_out_of_sight():
    situation = Situation(race="protoss", enemy_race="terran")
    natural, choke = place(situation, "natural"), place(situation, "choke")
    situation.add("pylon", natural)
    tanks = [
        situation.add("siege_tank_sieged", natural.towards(choke, 16 * TILE), enemy=True) for _ in range(5)
    ]
    observer = situation.add("observer", tanks[0].position)
    situation.wait(1.1)
    situation.remove(observer)
    situation.wait(2)
    situation.act("hold", "army", "main")
    situation.add("goliath", natural.towards(choke, 5 * TILE), enemy=True)
    for _ in range(3):
        situation.add("dragoon", situation.player.start.centre)
    situation.wait(14)
    assert [one.shields for one in situation.player.units("dragoon")] == [80] * 3
    assert situation.sense("threat_at_bases") == 2
