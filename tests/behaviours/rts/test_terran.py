"""The Terran plans, and the parts of the library that they lean on."""

from math import dist

import pytest

from behaviours.rts import Situation
from behaviours.rts.terrain.map_analysis import MapAnalysis
from posh_arena import start_match
from tests.behaviours.rts.test_squads import add, enemy, place


def terran(**options):
    return Situation(race="terran", **options)


def natural_gate(situation):
    terrain = situation.peer(MapAnalysis)
    return terrain.approach_to(terrain.bases[1])


def test_terran_standard_keeps_ahead_of_its_supply_and_plays_much_the_same_at_every_second_step():
    with start_match("terran_standard", vs="passive") as match:
        player, blocked, gathered = match._runner.world.game.players[0], 0, 0
        while match.seconds < 600 and not match.step(8):
            blocked += player.supply_used >= player.supply_total
            if match.seconds < 400:
                gathered = match.figures()["minerals_gathered"]
    assert blocked <= 45
    with start_match("terran_standard", vs="passive") as match:
        controller = match._runner.controllers[0]
        turn = controller.take_turn
        controller.take_turn = lambda now: now // 126 % 2 == 0 or turn(now)
        match.step(seconds=400)
        assert match.figures()["minerals_gathered"] > 0.9 * gathered


def test_can_start_asks_for_tech_and_a_free_maker_with_the_right_add_on():
    situation = terran(minerals=900, gas=900, units={"factory": 2, "machine_shop": 1, "supply_depot": 2})

    def startable():
        items = "siege_tank", "vulture", "goliath", "machine_shop", "spider_mines", "marine"
        return [item for item in items if situation.sense("can_start", item)]

    assert startable() == ["siege_tank", "vulture", "machine_shop", "spider_mines"]
    situation.act("make", "vulture")  # at the factory with no shop
    situation.act("make", "spider_mines")
    assert startable() == ["siege_tank", "vulture"]
    situation.act("make", "siege_tank")
    assert startable() == []


def test_a_scan_shows_a_place_unless_its_energy_is_to_be_kept():
    situation = terran()
    assert not situation.act("scan", "enemy_main")
    situation.add("comsat_station", energy=110)
    assert not situation.act("scan", "enemy_main", keep=2)
    assert situation.act("scan", "enemy_main", keep=1)
    situation.wait(2)
    assert situation.sense("enemy_count", "hatchery") == 1


def test_marines_leave_a_bunker_in_the_main_for_one_at_the_natural_and_wait_beside_that():
    situation = terran(minerals=100, units={"bunker": 1, "marine": 16, "barracks": 1, "scv": 2})
    situation.wait(10)
    situation.act("make", "bunker", at="natural")
    situation.wait(60)
    player = situation.player
    front = player.units("bunker").nearest(natural_gate(situation))
    assert (
        sum(one.shelter is not None for one in player.units("marine")) == len(player.passengers(front)) == 4
    )
    assert all(dist(one.position, front.position) < 6 * 32 for one in player.units("marine"))


def test_a_turret_at_the_natural_stands_just_behind_its_front():
    situation = terran(minerals=75, units={"engineering_bay": 1})
    situation.act("make", "missile_turret", at="natural")
    situation.wait(30)
    assert dist(situation.player.units("missile_turret")[0].position, natural_gate(situation)) < 6 * 32


@pytest.mark.parametrize(
    ("race", "kind", "most"), [("zerg", "sunken_colony", 2), ("terran", "siege_tank", 12)]
)
def test_tanks_shell_what_has_dug_in_while_their_escort_waits(race, kind, most):
    situation = terran(enemy_race=race, units={"tank_siege_mode": 1})
    situation.add("comsat_station", energy=200)
    centre = place(situation, "centre")
    x, y = centre.towards(place(situation, "enemy_natural"), 24 * 32)
    for across, down in ((0, 0), (70, 0), (0, 70), (70, 70)):
        situation.add(kind, (x + across, y + down), enemy=True)
    if race == "terran":
        situation.add("tank_siege_mode", enemy=True)
        enemy(situation).deploy(enemy(situation).units(kind))
    add(situation, 6, "siege_tank", centre)
    add(situation, 16, "marine", (centre.x, centre.y + 100))
    situation.act("send", "army", "enemy_natural")
    situation.wait(45)
    assert not enemy(situation).units(kind)
    assert situation.player.army_supply >= 28 - most


def test_an_scv_that_repairs_a_refinery_is_not_one_of_its_gas_workers():
    situation = terran(minerals=500, units={"scv": 6})
    refinery = situation.add("refinery", hp=100)
    situation.wait(6)
    orders = sorted(one.order for one in situation.player.units("scv") if one.target == refinery.id)
    assert orders == ["gather"] * 3 + ["repair"] and situation.sense("gas_worker_count") == 3
