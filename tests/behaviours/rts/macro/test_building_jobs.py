"""Building jobs that meet trouble, and the wall at the ramp."""

import pytest

from behaviours.rts import Situation
from behaviours.rts.macro.building.wall import Wall
from posh_arena import play
from sim.rts.geometry import centre_of
from tests.behaviours.rts.macro.test_make import place
from tests.sim.rts.test_users_files import MAP

WALLS = {
    "terran": ("supply_depot", "barracks", "supply_depot"),
    "protoss": ("pylon", "gateway", "forge"),
}


@pytest.mark.parametrize("order", [("build_barracks",), ("make", "barracks")])
def test_a_worker_who_steps_onto_the_site_only_moves_it(order):
    situation = Situation(minerals=150, race="terran")
    situation.act(*order)
    [errand] = situation.player.errands().values()
    situation.add("drone", centre_of(errand.tile, (4, 3)), enemy=True)
    situation.wait(20)
    assert situation.player.underway("barracks") == 1


def test_a_worker_on_the_natural_is_driven_off():
    situation = Situation(minerals=300, units={"drone": 6})
    situation.add("drone", place(situation, "natural"), enemy=True)
    situation.act("make", "hatchery", at="natural")
    situation.wait(60)
    assert situation.player.units("hatchery")[1].position == place(situation, "natural")


@pytest.mark.parametrize("order", [("build_extractor",), ("make", "refinery")])
def test_a_stolen_geyser_is_taken_back(order):
    situation = Situation(minerals=100, race="terran", units={"scv": 6})
    situation.add("extractor", centre_of(situation.player.start.geysers[0]), enemy=True)
    situation.act(*order)
    situation.wait(45)
    if order == ("build_extractor",):
        assert situation.act(*order)
    situation.wait(10)
    assert situation.sense("count", "refinery") == 1 == len(situation.player.units("refinery"))


def test_soldiers_at_the_door_put_off_a_new_base_and_rule_out_none():
    situation = Situation(minerals=900, units={"drone": 6}, enemy_race="protoss", map="terraces")
    situation.add("hatchery", place(situation, "natural"))
    door = place(situation, "choke")
    situation.add("overlord", door)
    zealots = [situation.add("zealot", (door[0], door[1] + 20 * n), enemy=True) for n in range(-1, 2)]
    situation.order("hold", enemy=True)
    situation.wait(2)
    situation.act("make", "hatchery")
    situation.wait(10)
    assert len(situation.player.units("hatchery")) == 2
    for zealot in zealots:
        situation.remove(zealot)
    situation.wait(45)
    assert situation.player.units("hatchery")[2].position == place(situation, "third")


def test_no_hatchery_is_built_for_a_geyser_that_only_the_enemy_has(tmp_path):
    plan = tmp_path / "gas.lap"
    plan.write_text("; lap: 2\n; world: rts\n((RDC life (drives ((a make(extractor, 2))))))")
    result = play(plan, "passive", map=MAP, limit_seconds=300, seed=1)
    assert "hatchery" not in result.players[0].details["completed"]
    assert result.players[0].figures["minerals"] > 600


def walled(race, **options):
    situation = Situation(minerals=3000, race=race, **options)
    for item in WALLS[race]:
        situation.act("make", item, at="ramp")
        situation.wait(12)
    situation.wait(45)
    return situation, situation._world.peer(Wall, 0)


@pytest.mark.parametrize("race", WALLS)
@pytest.mark.parametrize(("game_map", "seed"), [("heartland", 1), ("crossroads", 3), ("terraces", 2)])
def test_the_wall_closes_with_everyone_inside(race, game_map, seed):
    situation, wall = walled(race, map=game_map, seed=seed)
    situation.act("make", {"terran": "marine", "protoss": "zealot"}[race])
    situation.wait(27)
    walkers = situation.player.units("scv", "probe", "marine", "zealot")
    assert wall.pieces() and len(walkers) == 5
    assert all(wall.is_inside(one.position) for one in walkers)


def test_the_wall_keeps_zerglings_out():
    situation, wall = walled("terran")
    enemy = situation._world.game.players[1]
    zerglings = [situation.add("zergling", place(situation, "natural"), enemy=True) for _ in range(6)]
    enemy.move(zerglings, situation.player.start.centre)
    situation.wait(8)
    enemy.attack_move(zerglings, place(situation, "ramp"))
    situation.wait(30)
    assert wall.pieces() and not any(wall.is_inside(one.position) for one in enemy.units("zergling"))


@pytest.mark.parametrize(("race", "soldier", "lost"), [("terran", "marine", 0), ("protoss", "zealot", 1)])
def test_the_army_is_not_shut_in(race, soldier, lost):
    situation, wall = walled(race, units={soldier: 6})
    buildings = len(situation.player.buildings())
    situation.act("send", "army", "centre")
    situation.wait(50)
    assert not any(wall.is_inside(one.position) for one in situation.player.units(soldier))
    assert len(situation.player.buildings()) == buildings - lost
    assert not any(one.lifted for one in situation.player.buildings())


def test_the_barracks_lifts_for_a_builder_and_lands_again():
    situation, wall = walled("terran")
    situation.act("make", "command_center")
    situation.wait(30)
    assert situation.player.underway("command_center") == 1 and wall.pieces()


def test_the_zerg_whose_supply_is_no_building_can_build_at_the_ramp():
    situation = Situation(minerals=300)
    situation.act("make", "spawning_pool", at="ramp")
    situation.wait(20)
    assert situation.player.underway("spawning_pool") == 1


def test_a_protoss_wall_gives_up_a_spare_pylon_and_keeps_its_power_and_its_tech():
    situation = Situation(minerals=3000, race="protoss", units={"zealot": 6})
    for item in "pylon", "pylon", "forge", "gateway", "pylon":
        situation.act("make", item, at="ramp")
        situation.wait(15)
    situation.wait(30)
    assert situation.peer(Wall).pieces()
    situation.act("send", "army", "centre")
    situation.wait(30)
    assert len(situation.player.units("pylon")) == 2
    assert [one.powered for one in situation.player.units("forge", "gateway")] == [True, True]
