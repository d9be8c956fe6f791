"""What the RTS library does in fights: abilities, defence, attacks and raids."""

from math import dist

import pytest

from behaviours.rts import Army, Economy, Situation
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.primitives.factories import thing_of
from behaviours.rts.world import RtsWorld
from posh.library import catalogue_of
from sim.rts.rules import standard_rules

RULES = standard_rules()
MAKERS = {
    name: thing
    for name, primitive in catalogue_of(RtsWorld.library).actions.items()
    if (thing := thing_of(primitive.function)) in {**RULES.units, **RULES.upgrades}
}


def alive(situation, kind):
    return [one for one in situation.player.enemies() if one.kind == kind]


def enemy_start(situation):
    return next(base for base in situation.player.map.starts if base != situation.player.start)


@pytest.mark.parametrize(("name", "thing"), MAKERS.items())
def test_every_action_that_makes_something_does(name, thing):
    race = RULES.race_of(thing)
    situation = Situation(minerals=1000, gas=1000, race=race, units={RULES.races[race].supplier: 2})
    price = RULES.units.get(thing) or RULES.upgrades[thing]
    maker = getattr(price, "made_by", None) or price.researched_at
    for needed in dict.fromkeys([getattr(RULES.units.get(maker), "made_by", None), maker, *price.requires]):
        kind = RULES.units.get(needed)
        if kind and kind.how == "addon" and not situation.player.finished(kind.made_by):
            situation.add(kind.made_by)
        if (
            needed
            and not situation.player.finished(needed)
            and needed not in ("larva", "creep_colony" * (needed != maker))
        ):
            situation.add(needed)
    if thing.endswith("archon"):
        situation.add(maker)
    before = situation.player.finished(thing)
    assert situation.act(name), situation.player.refusal
    situation.wait(price.frames * 0.042 + 15)
    assert situation.player.finished(thing) > before


def test_marines_stim_and_medics_keep_them_alive():
    situation = Situation(
        race="terran", units={"marine": 8, "medic": 2, "stim_packs": 1}, enemies={"zergling": 6}
    )
    situation.wait(2)
    assert any(one.stimmed for one in situation.player.units("marine"))
    situation.wait(20)
    assert not alive(situation, "zergling")
    assert situation.sense("marine_count") >= 6


def test_tanks_siege_at_their_post_and_pack_up_to_attack():
    situation = Situation(race="terran", units={"siege_tank": 2, "tank_siege_mode": 1})
    situation.wait(8)
    assert all(one.deployed for one in situation.player.units("siege_tank"))
    situation.act("attack")
    situation.wait(20)
    tanks = situation.player.units("siege_tank")
    assert all(not one.deployed and dist(one.position, situation.player.start.centre) > 800 for one in tanks)
    while not any(one.deployed for one in situation.player.units("siege_tank")):
        assert situation.player.seconds < 90
        situation.wait(1)


def test_marines_man_a_bunker_and_leave_it_to_attack():
    situation = Situation(race="terran", units={"bunker": 1, "marine": 6})
    situation.wait(8)
    assert sum(one.shelter is not None for one in situation.player.units("marine")) == 4
    situation.act("attack")
    situation.wait(2)
    assert not any(one.shelter for one in situation.player.units("marine"))


def test_a_scan_answers_a_dark_templar():
    situation = Situation(
        race="terran",
        enemy_race="protoss",
        units={"comsat_station": 1, "marine": 10},
        enemies={"dark_templar": 1},
    )
    assert not situation.sense("enemy_has_cloak")
    situation.wait(12)
    assert situation.sense("enemy_has_cloak")
    assert len(situation.player.seen_to_die()) == 1


def test_an_scv_finishes_what_a_dead_one_began():
    situation = Situation(race="terran", minerals=100)
    situation.act("build_supply_depot")
    situation.wait(8)
    situation.remove(next(one for one in situation.player.units("scv") if one.order == "repair"))
    situation.wait(30)
    assert situation.sense("completed_supply_depot_count") == 1
    assert not situation.player.idle("scv")


def test_a_templar_storms_a_crowd():
    situation = Situation(race="protoss", units={"high_templar": 1, "psionic_storm": 1})
    situation.wait(36)
    x, y = situation.player.units("high_templar")[0].position
    for number in range(8):
        situation.add("hydralisk", (x - 250 + 8 * (number % 2), y - 30 + 8 * number), enemy=True)
    situation.add("observer", (x - 200, y))
    situation.wait(2)
    assert all(one.energy < 20 for one in situation.player.units("high_templar"))
    assert all(one.hp < 80 for one in alive(situation, "hydralisk"))


def test_lurkers_burrow_and_destroy_marines_who_cannot_see_them():
    situation = Situation(units={"lurker": 2}, enemy_race="terran")
    situation.wait(5)
    situation.remove(situation.player.units("overlord")[0])
    for _ in range(6):
        situation.add("marine", enemy=True)
    situation.wait(10)
    assert (len(situation.player.seen_to_die()), [one.hp for one in situation.player.units("lurker")]) == (
        6,
        [125] * 2,
    )


def test_the_enemy_is_known_only_once_it_is_seen():
    situation = Situation(enemy_race="protoss")
    names = (
        "is_enemy_protoss",
        "enemy_has_air",
        "shown_enemy_force_size",
        "shown_enemy_air_size",
        "threat_at_main",
    )
    situation.add("corsair", enemy_start(situation).centre, enemy=True)
    situation.wait(1)
    assert [situation.sense(name) for name in names] == [False, False, 0, 0, 0]
    corsair = situation.add("corsair", enemy=True)
    situation.wait(1.1)
    assert [situation.sense(name) for name in names] == [True, True, 2, 2, 2]
    assert situation.sense("threat_at_natural") == 0
    situation.remove(corsair)
    situation.wait(1.1)
    assert situation.sense("shown_enemy_force_size") == 0


@pytest.mark.parametrize(("seconds", "early"), [(1, True), (100, False)])
def test_a_scout_tells_an_early_pool_from_a_late_one(seconds, early):
    situation = Situation(enemies={"spawning_pool": 1})
    situation.wait(seconds)
    situation.act("scout_drone")
    situation.wait(50)
    assert (situation.sense("enemy_early_pool"), situation.sense("enemy_base_count")) == (early, 1)


@pytest.mark.parametrize(("seconds", "early"), [(140, True), (160, False)])
def test_zerglings_that_have_already_walked_far_come_from_an_early_pool(seconds, early):
    situation = Situation(map="crossroads")
    situation.wait(seconds)
    for enemy in (False, True):
        situation.add("zergling", situation.player.map.centre, enemy=enemy)
    situation.wait(1.1)
    assert situation.sense("enemy_early_pool") == early


def test_workers_beat_off_a_few_zerglings_and_go_back_to_work():
    situation = Situation(units={"drone": 6, "overlord": 1})
    assert not situation.act("defend_with_workers")
    for _ in range(2):
        situation.add("zergling", situation.player.start.centre, enemy=True)
    situation.wait(1.1)
    assert situation.act("defend_with_workers")
    assert 3 <= situation.sense("workers_defending") < 10
    for _ in range(15):
        situation.wait(1)
        situation.act("defend_with_workers")
    assert not alive(situation, "zergling")
    assert all(one.order == "gather" for one in situation.player.units("drone"))


def test_the_army_holds_the_ramp_or_rallies_at_the_naturals_choke():
    situation = Situation(units={"hydralisk": 4})
    game_map = situation.player.map
    ramps = [(32 * x, 32 * y) for y, x in zip(*game_map.ramps.nonzero(), strict=True)]
    for action, high, (least, most) in (("hold_ramp", True, (0, 192)), ("rally", False, (200, 600))):
        assert situation.act(action)
        situation.wait(20)
        for one in situation.player.units("hydralisk"):
            assert game_map.high[one.y // 32, one.x // 32] == high
            assert least <= min(dist(one.position, ramp) for ramp in ramps) < most


def test_a_defence_counts_for_less_as_soon_as_it_is_hurt():
    situation = Situation(units={"sunken_colony": 1}, enemy_race="protoss")
    (colony,) = situation.player.units("sunken_colony")
    for _ in range(3):
        situation.add("zealot", (colony.x + 60, colony.y), enemy=True)
    situation.wait(5)  # in which nothing is built or ordered
    (judged,) = situation._world.peer(OpponentModel, 0).own_defences
    assert situation.player.unit(colony.id).hp <= judged.hp + 1 < colony.hp - 50
    assert situation.player.unit(colony.id) in situation.player.buildings()


def test_an_outmatched_army_knows_it_and_gets_away():
    situation = Situation(units={"zergling": 8, "metabolic_boost": 1}, enemy_race="protoss")
    for _ in range(8):
        situation.add("zealot", situation.player.map.centre, enemy=True)
    situation.act("attack")
    while not situation.sense("losing_fight"):
        assert situation.player.seconds < 40
        situation.wait(0.25)
    assert situation.sense("fight_odds") < 50 and situation.sense("army_advantage") < 50
    assert situation.act("retreat") and situation.sense("is_retreating")
    situation.wait(14)
    assert situation.sense("zergling_count") >= 5
    assert not situation.sense("is_retreating")


def test_a_mixed_army_arrives_together():
    situation = Situation(units={"zergling": 20, "hydralisk": 10, "metabolic_boost": 1})
    situation.act("attack")
    situation.wait(35)
    army = situation.player.units("zergling", "hydralisk")
    assert min(dist(one.position, situation.player.start.centre) for one in army) > 1800
    assert max(dist(a.position, b.position) for a in army for b in army) < 20 * 32


def test_mutalisks_raid_workers_while_the_rest_stay_at_home():
    situation = Situation(units={"mutalisk": 5, "zergling": 4})
    assert situation.act("harass_workers") and situation.sense("is_harassing")
    situation.wait(45)
    assert len(situation.player.seen_to_die()) >= 4
    assert all(
        dist(one.position, situation.player.start.centre) < 400 for one in situation.player.units("zergling")
    )
    assert situation.act("stop_harassing")
    situation.wait(40)
    assert all(
        dist(one.position, situation.player.start.centre) < 400 for one in situation.player.units("mutalisk")
    )


def test_the_opening_roll_follows_the_seed():
    rolls = [Situation(seed=seed).sense("opening_roll") for seed in (1, 1, 2, 3, 4)]
    assert rolls[0] == rolls[1] and len(set(rolls)) > 2


@pytest.mark.parametrize("game_map", ["heartland", "crossroads"])
def test_defences_at_the_natural_cannot_be_walked_past(game_map):
    situation = Situation(minerals=300, units={"spawning_pool": 1}, map=game_map)
    situation.act("send_drone_expansion")
    situation.wait(220)
    for _ in range(2):  # the first stops at the edge of the creep, and spreads it for the second
        situation.add("sunken_colony")
    runner = situation.add("ultralisk", situation.player.map.centre, enemy=True)
    enemy = situation._world.game.players[1]
    enemy.move(runner, situation.player.start.centre)
    situation.wait(25)
    assert enemy.unit(runner.id).order == "idle" and enemy.unit(runner.id).hp < 400


def test_an_attack_from_the_fog_is_not_taken_for_cloak():
    situation = Situation(enemy_race="protoss")
    x, y = situation.player.units("overlord")[0].position
    situation.remove(situation.player.units("overlord")[0])
    for number in range(6):
        situation.add("dragoon", (x - 400, y - 60 + 30 * number), enemy=True)
    situation._world.game.players[1].attack_move(situation._world.game.players[1].units("dragoon"), (x, y))
    situation.wait(15)
    assert situation.player.damaged() and not situation.sense("enemy_has_cloak")


@pytest.mark.parametrize("near", ["zergling", "creep_colony"])
def test_a_tank_packs_up_for_what_is_too_close_to_shell(near):
    situation = Situation(race="terran", units={"siege_tank": 1, "tank_siege_mode": 1})
    situation.wait(8)
    tank = situation.player.units("siege_tank")[0]
    enemy = situation.add(near, (tank.x - 80, tank.y - 32), enemy=True)
    situation.wait(40)
    assert situation.player.seen_to_die() == [enemy.id]


def test_the_last_worker_does_not_wait_for_money_that_cannot_come():
    situation = Situation(minerals=200)
    situation.act("send_drone_expansion")
    for drone in situation.player.units("drone"):
        if drone.order != "move":
            situation.remove(drone)
    situation.wait(1)
    assert not situation.act("send_drone_expansion")
    assert situation.act("spawn_drone")


def test_gas_workers_mine_when_nobody_else_can():
    situation = Situation(units={"extractor": 1, "drone": 4})
    situation.wait(5)
    extractor = situation.player.units("extractor")[0]
    for drone in situation.player.units("drone"):
        if drone.target != extractor.id:
            situation.remove(drone)
    situation.set_money(0)
    situation.wait(30)
    assert situation.act("spawn_drone")


def test_units_that_a_user_keeps_are_left_alone():
    situation = Situation(minerals=300, units={"zergling": 1, "lurker": 1, "drone": 20})
    player, world = situation.player, situation._world
    kept = player.units("zergling", "lurker", "overlord")
    world.peer(Army, 0).detached.update(one.id for one in kept)
    situation.act("send_drone_expansion")
    situation.wait(3)
    miners = [one.id for one in player.units("drone") if one.order == "gather"]
    world.peer(Economy, 0).claimed.update(miners)
    assert not situation.act("harass_workers")
    situation.wait(130)
    assert all(dist(player.unit(one.id).position, one.position) < 32 for one in kept)
    assert not player.units("lurker")[0].deployed
    assert all(dist(player.unit(one).position, player.start.centre) < 320 for one in miners)


def test_raiders_join_the_search_when_no_base_is_left():
    situation = Situation(units={"zergling": 12})
    situation.add("spawning_pool", situation.player.map.centre, enemy=True)
    assert situation.act("harass_workers") and situation.act("attack")
    situation.wait(120)
    assert situation.sense("game_over") and not situation.sense("is_harassing")


def test_the_sites_for_a_refinery_are_the_free_geysers():
    player = Situation(units={"extractor": 1}).player
    sites = {(x, y) for y, x in zip(*player.sites_for("extractor").nonzero(), strict=True)}
    assert sites == {tile for base in player.map.bases if base != player.start for tile in base.geysers}
