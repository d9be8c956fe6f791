"""Squads: forming them, and how they march, hold, raid and drop."""

from math import dist

import pytest

from behaviours.rts import Intelligence, Situation
from behaviours.rts.military.squads import Squads
from behaviours.rts.terrain.places import PLACES
from sim.rts.unit import Units

TILE = 32


def place(situation, name):
    return situation.peer(Intelligence).place(name)


def members(situation, squad):
    return situation.peer(Squads).members(squad)


def enemy(situation):
    return situation._world.game.players[1]


def add(situation, count, kind, at, *, enemy=False):
    points = [(at[0] + 24 * (n % 4) - 36, at[1] + 24 * (n // 4) - 24) for n in range(count)]
    return Units(situation.add(kind, point, enemy=enemy) for point in points)


def test_a_squad_is_filled_from_the_army_refilled_and_given_back():
    situation = Situation(units={"zergling": 6, "hydralisk": 1})
    assert situation.act("assign", "guard", "zergling", 4) and situation.act("assign", "spare", "zergling", 4)
    sizes = lambda: [situation.sense("squad_size", name) for name in ("guard", "spare", "army", "none")]  # noqa: E731
    assert sizes() == [4, 2, 1, 0]
    situation.remove(members(situation, "guard")[0])
    situation.add("zergling")
    situation.wait(1.1)
    assert sizes() == [4, 2, 1, 0]
    situation.act("assign", "guard", "zergling", 0)
    assert sizes() == [0, 4, 3, 0]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("army", "zergling", 2), "every soldier that is in no other"),
        (("guard", "hatchery", 1), "not a unit"),
        (("guard", "marine", 1), "not a zerg unit"),
        (("guard", "zergling", -1), "cannot have -1"),
    ],
)
def test_assign_says_why_it_cannot(arguments, reason):
    situation = Situation()
    assert not situation.act("assign", *arguments) and reason in situation.player.refusal


def test_workers_in_a_squad_leave_the_minerals_until_they_are_given_back():
    situation = Situation()
    situation.act("assign", "militia", "drone", 3)
    situation.act("hold", "militia", "ramp")
    situation.wait(12)
    assert len(situation.player.units("drone").within(5 * TILE, place(situation, "ramp"))) == 3
    situation.act("assign", "militia", "drone", 0)
    assert {one.order for one in situation.player.units("drone")} == {"gather"}


@pytest.mark.parametrize("order", ["send", "hold"])
def test_squads_go_to_their_own_places_and_the_army_stays(order):
    situation = Situation(units={"zergling": 22, "metabolic_boost": 1})
    places = [name for name in PLACES if name not in ("enemy_main", "enemy_ramp")]
    for name in places:
        situation.act("assign", name, "zergling", 2)
        assert situation.act(order, name, name)
    situation.wait(35)
    for name in places:
        assert len(members(situation, name).within(7 * TILE, place(situation, name))) == 2, name
    assert len(members(situation, "army").within(8 * TILE, place(situation, "main"))) == 4
    assert not situation.sense("is_attacking")


def test_the_stances_are_orders_to_the_army():
    situation = Situation(units={"zergling": 4})
    assert situation.act("send", "army", "enemy_main") and situation.sense("is_attacking")
    assert situation.act("send", "army", "enemy_main") and not situation.act("attack")
    assert situation.act("hold", "army", "ramp") and situation.sense("is_retreating")
    assert not situation.sense("is_attacking")


def test_the_threat_at_a_place_is_what_is_in_sight_of_it():
    situation = Situation(enemy_race="protoss")
    situation.add("overlord", place(situation, "natural"))
    add(situation, 2, "zealot", place(situation, "natural"), enemy=True)
    add(situation, 2, "zealot", place(situation, "third"), enemy=True)
    situation.wait(1.1)
    assert [situation.sense("threat_at", name) for name in ("natural", "main", "third")] == [4, 0, 0]


def test_an_army_keeps_the_pace_of_its_one_slow_unit():
    situation = Situation(race="protoss", units={"dragoon": 12, "reaver": 1})
    situation.act("attack")
    situation.wait(50)
    (reaver,) = situation.player.units("reaver")
    assert dist(reaver.position, situation.player.start.centre) > 40 * TILE
    assert len(situation.player.units("dragoon").within(16 * TILE, reaver)) == 12


def test_reinforcements_set_out_in_groups():
    situation = Situation(units={"hydralisk": 12})
    situation.act("attack")
    situation.wait(22)
    fresh = [situation.add("hydralisk").id]
    situation.wait(6)
    near_home = lambda: Units(map(situation.player.unit, fresh)).within(9 * TILE, place(situation, "main"))  # noqa: E731
    assert len(near_home()) == 1
    fresh += [situation.add("hydralisk").id for _ in range(3)]
    situation.wait(8)
    assert not near_home()


@pytest.mark.parametrize("kind", ["zergling", "hydralisk"])
def test_an_army_attacks_a_wall_that_blocks_it(kind):
    situation = Situation(units={kind: 10}, enemy_race="protoss")
    for column, row in (20, 25), (22, 24), (24, 24), (26, 25):
        situation.add("pylon", (column * TILE, row * TILE), enemy=True)
    situation.act("attack")
    while not situation.player.units(kind).within(12 * TILE, place(situation, "enemy_main")):
        assert situation.player.seconds < 110
        situation.wait(1)


def test_defenders_join_a_fight_together():
    situation = Situation(units={"hydralisk": 16}, enemy_race="protoss")
    situation.wait(3)
    zealots = add(situation, 8, "zealot", place(situation, "ramp"), enemy=True)
    enemy(situation).attack_move(zealots, situation.player.start.centre)
    while not situation.player.damaged("hydralisk"):
        assert situation.player.seconds < 20
        situation.wait(0.5)
    situation.wait(2)
    assert not situation.player.idle("hydralisk")


@pytest.mark.parametrize(("zealots", "waits"), [(4, True), (1, False)])
def test_outmatched_defenders_wait_by_their_sunken_colony(zealots, waits):
    situation = Situation(units={"sunken_colony": 1, "zergling": 6}, enemy_race="protoss", map="flat")
    (colony,) = situation.player.units("sunken_colony")
    outpost = situation.add("hatchery", colony.position.towards(situation.player.map.centre, 12 * TILE))
    add(situation, zealots, "zealot", outpost.position.towards(colony.position, -3 * TILE), enemy=True)
    situation.wait(6)
    assert (len(situation.player.units("zergling").within(4 * TILE, colony)) == 6) == waits
    assert len(situation.player.seen_to_die()) == (not waits)


def test_a_behaviour_can_ask_for_places_and_bases():
    situation = Situation()
    intelligence, game_map = situation.peer(Intelligence), situation.player.map
    natural = intelligence.base("enemy_natural")
    assert natural in game_map.bases and natural.centre == intelligence.place("enemy_natural")
    assert 2 * TILE < natural.centre.distance_to(natural.mineral_line) < 7 * TILE
    assert intelligence.place("enemy_ramp", situation.player.start) == intelligence.place("ramp")
    with pytest.raises(ValueError, match="the places are main, ramp"):
        intelligence.place("home")


def test_raiders_look_for_a_base_that_they_have_not_seen():
    situation = Situation(units={"mutalisk": 8})
    (hatchery,) = enemy(situation).units("hatchery")
    third = next(one for one in situation.player.map.bases if one.centre == place(situation, "enemy_third"))
    situation.add("hatchery", third.site.centre, enemy=True)
    situation.add("overlord", hatchery.position)
    situation.remove(hatchery)
    situation.wait(1.1)
    assert situation.act("harass_workers"), situation.player.refusal
    situation.wait(110)
    assert situation.sense("game_over")


@pytest.mark.parametrize(
    ("race", "kind", "transport"), [("terran", "marine", "dropship"), ("zerg", "lurker", "overlord")]
)
def test_a_drop_lands_among_the_workers(race, kind, transport):
    units = {kind: 4, "ventral_sacs": 1, "pneumatized_carapace": 1} if race == "zerg" else {kind: 4}
    situation = Situation(race=race, units=units)
    situation.act("assign", "raiders", kind, 4)
    situation.wait(5)
    if race == "terran":
        assert not situation.act("drop", "raiders", "enemy_main")
    situation.add(transport)
    assert situation.act("drop", "raiders", "enemy_main"), situation.player.refusal
    situation.wait(25)
    assert {one.order for one in situation.player.units(kind)} == {"ride"}
    situation.wait(70)
    assert len(situation.player.units(kind).within(12 * TILE, place(situation, "enemy_main"))) == 4
    assert not enemy(situation).units("drone")


def test_a_scout_runs_past_the_enemy_and_round_its_base():
    situation = Situation(units={"mutalisk": 1}, enemy_race="protoss")
    situation.add("zealot", place(situation, "centre"), enemy=True)
    situation.act("assign", "spy", "mutalisk", 1)
    assert situation.act("scout_with", "spy", "enemy_main")
    situation.wait(35)
    x, y = place(situation, "enemy_main")
    sides = set()
    for _ in range(10):
        situation.wait(1)
        [spy] = members(situation, "spy")
        assert spy.target is None and dist(spy.position, (x, y)) < 8 * TILE
        sides.add((spy.x > x, spy.y > y))
    assert len(sides) == 4


def test_a_marching_squad_gets_fewer_orders_until_an_enemy_is_near(monkeypatch):
    situation = Situation(units={"hydralisk": 8})
    situation.act("send", "army", "enemy_main")
    tactic, times = situation.peer(Squads).squad("army").tactic, []
    command = tactic.command
    monkeypatch.setattr(tactic, "command", lambda units: (times.append(1), command(units)))
    situation.wait(8.1)
    assert len(times) == 4
    situation.add("ultralisk", members(situation, "army")[0].position, enemy=True)
    situation.wait(4.04)
    assert len(times) == 8


def test_a_resting_squad_is_refilled_within_a_second_of_a_loss():
    situation = Situation(units={"zergling": 3})
    situation.act("assign", "guard", "zergling", 2)
    for _ in range(4):
        situation.wait(1.1)
        assert situation.sense("squad_size", "guard") == 2
        situation.remove(members(situation, "guard")[0])
        situation.add("zergling")
