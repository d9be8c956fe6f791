"""The shipped Zerg plans' timings, and how lurkers are defended."""

from math import dist

import pytest

from behaviours.rts import Situation
from behaviours.rts.intel.enemy_strategy import EnemyStrategy
from behaviours.rts.military.squads import Squads
from posh_arena import start_match

TILE = 32


def test_zerg_standard_keeps_ahead_of_its_supply_and_has_lurkers_by_eight_minutes():
    with start_match("zerg_standard", vs="passive") as match:
        player, blocked, lurkers_at = match._runner.world.game.players[0], 0, 600
        while match.seconds < 600 and not match.step(8):
            blocked += player.supply_used >= player.supply_total
            if player.finished("lurker"):
                lurkers_at = min(lurkers_at, match.seconds)
    assert blocked <= 45
    assert lurkers_at < 480


def test_a_few_defenders_do_not_leave_their_lurkers_for_an_enemy_beyond_them():
    situation = Situation(units={"lurker": 6, "zergling": 2}, enemy_race="protoss", map="flat")
    situation.wait(12)
    post = situation.peer(Squads).members("army").centre
    ahead = post.towards(situation.player.map.centre, 8.5 * TILE)
    situation.add("overlord", ahead)
    for n in range(3):
        situation.add("dragoon", (ahead[0], ahead[1] + 16 * n), enemy=True)
    gaps = lambda kind: [dist(one.position, ahead) for one in situation.player.units(kind)]  # noqa: E731
    while min(gaps("lurker")) > 6.5 * TILE:  # until the lurkers have come into range
        assert min(gaps("zergling")) > min(gaps("lurker")) - TILE and situation.player.seconds < 20
        situation.wait(0.1)
    assert situation.player.finished("zergling") == 2


def test_attacking_lurkers_close_in_before_they_burrow():
    situation = Situation(units={"lurker": 4}, enemy_race="terran", map="flat")
    middle = situation.player.map.centre
    bunker = situation.add("bunker", middle, enemy=True)
    situation.peer(Squads).send("army", "enemy_main")
    while not (burrowed := [one for one in situation.player.units("lurker") if one.deployed and one.target]):
        assert situation.player.seconds < 40
        situation.wait(0.5)
    assert dist(burrowed[0].position, bunker.position) < 5 * TILE


@pytest.mark.parametrize(("enemy", "expected"), [("proxy_gateways", True), ("protoss_standard", False)])
def test_a_scouted_main_with_no_gateway_means_a_proxy(enemy, expected):
    with start_match("zerg_standard", vs=enemy, seed=2, map="crossroads") as match:
        match._runner.play_until(170)
        assert match._runner.world.peer(EnemyStrategy, 0).enemy_proxying() is expected


@pytest.mark.parametrize(("at_home", "expected"), [(True, True), (False, False)])
def test_a_bunker_near_home_means_a_rush(at_home, expected):
    situation = Situation(enemy_race="terran", map="heartland")
    player = situation.player
    start = player.start if at_home else next(one for one in player.map.starts if one != player.start)
    place = start.centre.towards(player.map.centre, 8 * TILE)
    situation.add("overlord", place)
    situation.add("bunker", place, enemy=True)
    situation.wait(3)
    assert situation.peer(EnemyStrategy).enemy_rushing() is expected
