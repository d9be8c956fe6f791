"""Setting up a `Situation`."""

import numpy as np
import pytest

from behaviours.rts import Army, Situation


@pytest.mark.parametrize("race", ["zerg", "terran", "protoss"])
@pytest.mark.parametrize("game_map", [None, "crossroads"])
def test_the_enemies_are_in_sight(race, game_map):
    situation = Situation(enemies={"zergling": 2}, race=race, map=game_map)
    assert [unit.kind for unit in situation.player.enemies()] == ["zergling"] * 2


@pytest.mark.parametrize("kind", ["zergling", "overlord"])
def test_a_place_may_have_fractions(kind):
    situation = Situation()
    x, y = situation.add("zergling").position
    assert situation.add(kind, (x + 0.5, y + 0.25)).position == (x, y)


@pytest.mark.parametrize("kind", ["zergling", "overlord", "spawning_pool"])
@pytest.mark.parametrize(
    ("at", "cause"),
    [
        ((-5, 5), "off the map"),
        ((1e9, 3), "off the map"),
        ((float("nan"), 1), "off the map"),
        ((1, 2, 3), "a place in pixels"),
        (7, "a place in pixels"),
    ],
)
def test_an_impossible_place_is_refused(kind, at, cause):
    with pytest.raises(ValueError, match=cause):
        Situation().add(kind, at)


def test_a_unit_may_be_hurt():
    situation = Situation(race="protoss")
    zealot = situation.add("zealot", hp=10, shields=0)
    assert (zealot.hp, zealot.shields) == (10, 0)
    assert situation.peer(Army).soldiers() == [zealot]
    with pytest.raises(ValueError, match="hp: the zealot has at most 100"):
        situation.add("zealot", hp=101)


def test_the_enemy_follows_orders_and_uses_its_abilities():
    situation = Situation(enemies={"marine": 4, "stim_packs": 1}, enemy_race="terran")
    situation.add("zergling")
    situation.order("attack_move", "enemy_main", enemy=True)
    situation.wait(2)
    assert all(one.hp <= 30 for one in situation.player.enemies())
    situation.wait(8)
    assert situation.player.damaged("hatchery")
    with pytest.raises(ValueError, match="did you mean 'attack_move'"):
        situation.order("attack-move", (100, 100))
    with pytest.raises(ValueError, match="it has no vulture"):
        situation.order("stop", kind="vulture", enemy=True)


def test_a_plan_runs_and_carries_on():
    situation = Situation(minerals=500, units={"spawning_pool": 1})
    situation.run("zergling_rush", 15)
    situation.run("zergling_rush", 15)
    assert situation.player.minerals < 500
    assert situation.player.supply_used > 4


def test_a_unit_may_stand_on_a_ramp_but_a_building_may_not():
    situation = Situation()
    ramps = situation.player.map.ramps
    row, column = np.argwhere(ramps[:-1, :-1] & ramps[1:, 1:] & ramps[1:, :-1] & ramps[:-1, 1:])[0].tolist()
    assert situation.add("zergling", (column * 32, row * 32)).position == (column * 32, row * 32)
    with pytest.raises(ValueError, match="cannot stand on a ramp"):
        situation.add("creep_colony", (column * 32, row * 32))


@pytest.mark.parametrize("options", [{"minerals": -1}, {"gas": 10**12}, {"units": {"drone": 1.5}}])
def test_an_impossible_amount_is_refused(options):
    with pytest.raises(ValueError, match="must be a whole number from 0"):
        Situation(**options)
