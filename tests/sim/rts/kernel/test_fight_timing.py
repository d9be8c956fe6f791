"""Turning, acceleration, standing times and shots in flight."""

import pytest

from sim.rts.kernel.layout import SHOTS
from sim.rts.rules import rules_with
from tests.support.small_map import at, bare, hp, kill, run, run_until, spawn, steady, wound


def frames_to_hit(game, victim):
    def life():
        unit = game.players[1].unit(victim)
        return unit.hp + unit.shields

    before = life()
    return run_until(game, lambda: life() < before)


def test_a_vulture_takes_17_frames_to_reach_its_speed():
    game = bare()
    player, vulture = game.players[0], spawn(game, 0, "vulture", (3, 30))
    player.move(vulture, at(38, 30))
    run(game, 60)
    assert player.unit(vulture).x - at(3, 30)[0] == pytest.approx(6.4 * (60 - 17 / 2), abs=3)


@pytest.mark.parametrize(("kind", "frames"), [("marine", 3), ("siege_tank", 8)])
def test_turning_round_takes_time(kind, frames):
    game = bare()
    player, unit = game.players[0], spawn(game, 0, kind, (20, 30))
    player.move(unit, at(38, 30))
    run(game, 30)
    player.move(unit, at(2, 30))
    run(game, 30)
    assert player.unit(unit).x - at(20, 30)[0] == 4 * frames


@pytest.mark.parametrize(("kind", "delay"), [("siege_tank", 0), ("marine", 3)])
def test_only_a_turret_fires_backwards_without_turning(kind, delay):
    times = []
    for side in (1, -1):
        game = bare(rules=steady())
        player, unit = game.players[0], spawn(game, 0, kind, (20, 30))
        player.move(unit, at(38, 30))
        game.step()
        drone = spawn(game, 1, "drone", (20 + 3 * side, 30))
        player.attack(unit, drone)
        times.append(frames_to_hit(game, drone))
    assert times[1] - times[0] == delay


def test_a_dragoon_winds_up_for_longer_at_first_than_when_it_repeats():
    game = bare(rules=steady())
    dragoon, overlord = spawn(game, 0, "dragoon", (20, 30)), spawn(game, 1, "overlord", (23, 30))
    game.players[0].attack(dragoon, overlord)
    frames_to_hit(game, overlord)
    gaps = [frames_to_hit(game, overlord) for _ in range(5)]
    assert gaps[0] <= 27
    assert sum(gaps[1:]) / 4 == pytest.approx(30.5, abs=1.5)


def test_a_shot_takes_longer_to_a_far_target_and_outlasts_its_attacker():
    times = []
    for column in (22, 25):
        game = bare(rules=steady())
        vulture, drone = spawn(game, 0, "vulture", (20, 30)), spawn(game, 1, "drone", (column, 30))
        game.players[0].attack(vulture, drone)
        game.step()
        kill(game, vulture)
        times.append(3 + frames_to_hit(game, drone))
    assert times == [6, 12]  # 64 and 160 px, at 15 a frame


@pytest.mark.parametrize(("skirmish", "left"), [(False, 2), (True, 0)])
def test_shots_at_a_doomed_unit_are_wasted_unless_the_side_skirmishes(skirmish, left):
    game = bare(rules=steady())
    vultures = spawn(game, 0, "vulture", (20, 29), (20, 30), (20, 31))
    drones = spawn(game, 1, "drone", (24, 30), (25, 29), (25, 31))
    for drone in drones:
        wound(game, drone, 10)
    game.players[0].attack_move(vultures, at(24, 30), skirmish=skirmish)
    for vulture in vultures:  # so that all have looked round before any fires
        game.state.units.cooldown[game.state.units.slot_of(vulture)] = 12
    run(game, 36)
    assert len(game.players[1].units()) == left


def test_a_glaive_whose_target_has_died_still_bounces():
    game = bare(rules=steady())
    mutalisk = spawn(game, 0, "mutalisk", (20, 30))
    first, second = spawn(game, 1, "drone", (23, 30), (25, 30))
    game.players[0].attack(mutalisk, first)
    game.step()
    kill(game, first)
    run(game, 15)
    assert hp(game, second) == 37


def test_shots_beyond_the_most_in_flight_land_at_once():
    slow = {"shot_speed": 1, "cooldown_frames": 5, "range_px": 1024}
    game = bare(
        rules=rules_with("slow", {"weapons": {"glaive_wurm": slow}, "units": {"nexus": {"hp": 99999}}})
    )
    nexus = game.place(1, "nexus", (34, 30))
    spawn(game, 0, "overlord", (34, 30))
    game.players[0].attack(spawn(game, 0, "mutalisk", *[(4, 30)] * 100), nexus)
    run(game, 300)
    assert game.state.game.shots[0] == SHOTS - 1
    assert hp(game, nexus) < 99999


@pytest.mark.parametrize(("ordered", "frames"), [(False, 9), (True, 3)])
def test_a_unit_that_picks_its_own_targets_is_slow_to_turn_to_the_next(ordered, frames):
    game = bare(rules=steady())
    tank = spawn(game, 0, "siege_tank", (20, 30))
    first, second = spawn(game, 1, "drone", (22, 30), (24, 30))
    frames_to_hit(game, first)
    kill(game, first)
    if ordered:
        game.players[0].attack(tank, second)
    game.state.units.cooldown[game.state.units.slot_of(tank)] = 0
    assert frames_to_hit(game, second) == frames
