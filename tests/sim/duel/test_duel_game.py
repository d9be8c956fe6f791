"""The duel's level and rules, with no plan."""

from collections import Counter
from itertools import pairwise
from math import dist
from pathlib import Path
from random import Random

import pytest

from sim.config import FileError
from sim.duel.body import Equipment, Fighter
from sim.duel.game import DuelGame
from sim.duel.generator import generate_level
from sim.duel.geometry import along, towards
from sim.duel.rules import DuelRules, read_rules

SAMPLE = Path(__file__).parent / "samples" / "rules_v1.toml"
SIZES = [(2, 2), (3, 2), (2, 3), (3, 3), (4, 3), (5, 3), (4, 4)]


def face_off(gap=4, **rules):
    """Both in the middle room, on one row, looking at each other."""
    game = DuelGame(generate_level(3, 3, 1), DuelRules(**rules), 1)
    a, b = game.bodies
    a.at, a.facing, b.at, b.facing = (16.5, 16.5), (1, 0), (16.5 + gap, 16.5), (-1, 0)
    return game


def steps_until(game, condition, most=400):
    for count in range(1, most):
        game.step()
        if condition():
            return count
    return None


@pytest.mark.parametrize("size", SIZES)
def test_a_level_is_the_same_from_either_start(size):
    for seed in range(4):
        game = DuelGame(level := generate_level(*size, seed), DuelRules(), seed)
        assert level.terrain == tuple(row[::-1] for row in reversed(level.terrain))
        a, b = (
            sorted((item.kind, round(level.distance(body.at, item.at), 6)) for item in level.items)
            for body in game.bodies
        )
        assert a == b


@pytest.mark.parametrize("size", SIZES)
def test_a_fighter_gets_anywhere_and_never_through_a_wall(size):
    random, level = Random(1), generate_level(*size, 2)
    places = [(random.uniform(0, level.width), random.uniform(0, level.height)) for _ in range(60)]
    places = [at for at in places if level.is_open(at)]
    for doors in list(level.doors.values())[:3]:
        places += [along(doors[0].at, doors[0].inward, length) for length in (-0.3, -2, 0.3, -1)]
    for start, goal in pairwise(places):
        body = Fighter(start, (1, 0))
        for _ in range(int(level.distance(start, goal) * 2) + 4):
            body.route = level.route(body.at, goal)  # afresh, as when a plan keeps changing its mind
            assert all(level.clear(*leg) for leg in pairwise([body.at, *body.route]))
            body.run(100)
        assert body.at == goal


def test_lines_of_sight_agree_with_walking_them():
    random, level = Random(2), generate_level(3, 3, 5)
    places = [(random.uniform(0, 39), random.uniform(0, 39)) for _ in range(400)]
    verdicts = Counter()
    for a, b in pairwise(at for at in places if level.is_open(at)):
        walked = all(level.is_open(along(a, towards(a, b), n / 100)) for n in range(int(dist(a, b) * 100)))
        verdicts[level.clear(a, b), walked] += 1
    assert verdicts.keys() == {(True, True), (False, False)}


def test_the_enemy_is_noticed_after_each_players_reaction_time():
    game = face_off(reaction_ms=0, second_reaction_ms=500)
    assert steps_until(game, lambda: game.players[0].enemy) == 1
    assert steps_until(game, lambda: game.players[1].enemy) == 5


def test_nobody_sees_behind_or_through_a_wall():
    game = face_off()
    game.bodies[0].facing = (-1, 0)
    assert steps_until(game, lambda: game.players[0].enemy, 20) is None
    assert game.players[1].enemy
    game.bodies[0].at = (5.5, 16.5)
    game.step()
    assert not game.players[1].enemy


@pytest.mark.parametrize(
    ("running", "reach", "heard"), [(True, 8, True), (False, 8, False), (True, 2, False)]
)
def test_only_running_nearby_is_heard(running, reach, heard):
    game = face_off(footstep_range=reach)
    if running:
        game.players[1].go_to((20.5, 17.9))
    assert steps_until(game, lambda: game.players[0].sounds, 10) == (4 if heard else None)


def test_an_item_is_back_after_thirty_seconds():
    game = face_off()
    game.bodies[0].at = (19.5, 19.5)
    game.step()
    assert (game.players[0].weapon, game.players[0].took.kind) == ("railgun", "railgun")
    assert steps_until(game, lambda: game.players[0].took) == 300


def test_a_weapon_fires_at_its_own_rate_until_it_is_empty():
    game = face_off()
    game.bodies[0].kit.take("shotgun")
    times = []
    for _ in range(101):
        game.players[0].fire((16.5, 15.5))
        before = game.counts[0]["shots"]
        game.step()
        times += [game.now_ms] * (game.counts[0]["shots"] - before)
    assert {later - earlier for earlier, later in pairwise(times)} == {900}
    assert (len(times), game.players[0].weapon, game.players[1].health) == (12, "blaster", 100)


def test_a_rocket_hurts_near_where_it_bursts():
    game = face_off(gap=6)
    game.bodies[0].kit.take("rocket_launcher")
    game.players[0].fire((21, 16.5))
    assert steps_until(game, lambda: game.players[1].health < 100) == 3
    assert game.players[1].health == pytest.approx(100 - 90 / 2, abs=2)  # half the blast's radius away


def test_armour_takes_half_while_it_lasts():
    kit = Equipment(armour=50)
    kit.suffer(60)
    kit.suffer(60)
    assert (kit.health, kit.armour) == (30, 0)


def test_two_who_kill_each_other_at_once_both_die_and_play_on():
    game = face_off(kills=1)
    for player, body in zip(game.players, game.bodies, strict=True):
        body.kit.take("rocket_launcher")
        body.kit.health = 10
        player.fire((37 - body.at[0], 16.5))
    steps_until(game, lambda: game.kills)
    assert [(body.kills, body.kit) for body in game.bodies] == [(1, Equipment()), (1, Equipment())]
    assert game.winner is None
    assert game.bodies[0].at != game.bodies[1].at
    assert {body.at for body in game.bodies} <= set(game.level.spawns)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_format_of_rules_is_read(encoding):
    data = SAMPLE.read_text().replace("\n", "\r\n").encode(encoding)
    assert read_rules("r.toml", data) == DuelRules(1, 3, 200, 500, 20, 90, 6.5, 25)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("kils = 3", "r.toml: kils: there is no such key; did you mean 'kills'"),
        ("kills = 0", "kills: expected a whole number >= 1"),
        ("reaction_ms = 0.3", "reaction_ms: expected a whole number"),
        ("second_reaction_ms = -1", "second_reaction_ms: expected a whole number >= 0"),
        ("noise_range = nan", "noise_range: expected a number"),
        ("version = 2", "upgrade"),
    ],
)
def test_a_mistake_in_the_rules_names_its_key(text, problem):
    with pytest.raises(FileError, match=problem):
        read_rules("r.toml", text.encode())
