"""The tanks world and its plans."""

from itertools import combinations
from math import dist
from pathlib import Path

import pytest

from behaviours.tanks import formations
from plans import shipped
from posh import parse_plan
from posh_arena import play
from sim.rts.minigames.base import SeenUnit

SAMPLE = Path(__file__).parent / "samples" / "tanks_v1.toml"


def destroy(game, *things):
    for thing in things:
        game.game.state.units.hp[game.game.state.units.slot_of(thing)] = 0
    return game.step()


def test_squads_beat_attack_move_at_full_size():
    result = play("tanks_attack_move", "tanks_squads", seed=3)
    assert (result.winner, result.reason) == (1, "the loser has no bases left")
    assert result.players[1].figures["tanks_destroyed"] == 50
    assert {"loses half its tanks", "loses a base, and has none left"} <= {one.text for one in result.events}


def test_calling_shots_is_what_stops_overkill():
    text = shipped()["tanks_squads"].read_text(encoding="utf-8")
    calling, silent = (
        play(parse_plan(one), seed=2, limit_seconds=30).players[0].figures["wasted_shots"]
        for one in (text, text.replace(" call_shot", ""))
    )
    assert calling <= 1 and silent >= 10


def test_the_names_without_arguments_do_the_same():
    text = shipped()["tanks_squads"].read_text(encoding="utf-8")
    for shape, goal in ("wedge", "base"), ("column", "meeting"), ("line", "enemy"), ("column", "enemy"):
        text = text.replace(f"advance({shape}, {goal})", name := f"{shape}-{goal}")
        text = text.replace("(C lead", f"(AP {name} (form_{shape} head_for_{goal} send_posts)) (C lead")
    assert "advance(" not in text
    assert play(parse_plan(text), rules=SAMPLE).state_hash == play("tanks_squads", rules=SAMPLE).state_hash


def test_a_dead_tanks_view_still_answers_its_halt_handlers(minigame):
    game = minigame("tanks", tanks=2)
    view = game.view(unit := game.world.units(0)[0])
    destroy(game, unit)
    assert (view.enemy_tiles, view.enemies_within(999), view.stop()) == (999, [], False)


def test_the_sample_rules_change_the_forces():
    figures = play("tanks_squads", rules=SAMPLE).players[0].figures
    assert (figures["tanks_destroyed"], figures["bases_destroyed"]) == (12, 2)


@pytest.mark.parametrize(("seed", "width", "height"), [(1, 96, 64), (2, 96, 64), (3, 71, 45)])
def test_each_side_is_the_half_turn_of_the_other(minigame, seed, width, height):
    frame = minigame("tanks", seed, rock_percent=20, width_tiles=width, height_tiles=height).world.frame()
    assert frame.terrain == tuple(row[::-1] for row in frame.terrain[::-1])
    first = {(one.kind, one.x, one.y) for one in frame.entities if one.owner == 0}
    assert first == {(one.kind, width - one.x, height - one.y) for one in frame.entities if one.owner == 1}
    assert len(first) == 55


@pytest.mark.parametrize("shape", [formations.column, formations.line, formations.wedge])
@pytest.mark.parametrize("count", [1, 2, 10, 50])
def test_a_formation_has_room_for_each_tank_and_is_centred(shape, count):
    tanks = [SeenUnit(number, number % 7, number // 7, 1) for number in range(count)]
    places = list(formations.posts(tanks, shape, (30, 20), (0.6, 0.8), 1).values())
    assert len(places) == count
    assert all(dist(*pair) > 1 for pair in combinations(places, 2))
    assert [sum(axis) / count for axis in zip(*places, strict=True)] == pytest.approx([30, 20])


def test_a_squad_forms_a_line_across_its_way_to_the_enemy(minigame):
    game = minigame("tanks", tanks=5, bases=1)
    squad = game.world.units(0)
    for number, (tank, enemy) in enumerate(zip(squad, game.world.units(1), strict=True)):
        game.put(tank, 40 + 1.5 * number, 10.5)
        game.put(enemy, 43.5, 40 + 1.5 * number)
        game.act(tank, "report")
    game.step()
    assert not game.act(squad[1], "head_for_enemy", "send_posts")
    assert game.reasons[-1] == "it does not lead its squad"
    assert game.act(squad[0], "form_line", "hold_ground", "send_posts")
    game.step()
    assert all(game.sense(tank, "has_new_post") and game.sense(tank, "post_tiles") < 1 for tank in squad)
    assert game.act(squad[0], "head_for_enemy", "send_posts")
    game.step()
    assert all(game.act(tank, "take_post") for tank in squad)
    game.step(20)
    assert [game.view(tank).place[1] for tank in squad] == pytest.approx([14.5] * 5, abs=0.5)


def test_squads_merge_by_radio_and_replace_a_lost_leader(minigame):
    game = minigame("tanks", tanks=5, bases=2)
    tanks = game.world.units(0)
    for tank in tanks:
        game.act(tank, "report")
    game.step()
    assert [game.sense(tank, "squad_size") for tank in tanks] == [3, 2, 3, 2, 3]
    assert [tank for tank in tanks if game.sense(tank, "leads_squad")] == tanks[:2]
    assert not game.act(tanks[1], "merge_squads")
    game.act(tanks[0], "announce_squad")
    game.step()
    assert game.act(tanks[1], "merge_squads")
    game.step()
    for tank in tanks:
        game.act(tank, "report")
    destroy(game, tanks[0])
    assert game.world.units(0) == tanks[1:]
    assert [game.sense(tank, "squad_size") for tank in tanks[1:]] == [4] * 4
    assert [tank for tank in tanks[1:] if game.sense(tank, "leads_squad")] == [tanks[1]]
    game.step(45)  # with no roll call, each is alone
    assert all(game.sense(tank, "leads_squad") for tank in tanks[1:])


def test_the_weakest_is_picked_until_enough_shots_are_called(minigame):
    game = minigame("tanks", tanks=3, bases=1)
    tanks, enemies = game.world.units(0), game.world.units(1)
    for number, (tank, enemy, hp) in enumerate(zip(tanks, enemies, (150, 50, 100), strict=True)):
        game.put(tank, 45, 30 + 1.5 * number)
        game.put(enemy, 50, 30 + 1.5 * number)
        game.game.state.units.hp[game.game.state.units.slot_of(enemy)] = hp * 256
        game.act(enemy, "hold_fire")
    assert all(game.act(tank, "hold_fire", "pick_weakest", "call_shot") for tank in tanks)
    game.step()
    assert [game.view(one).hp for one in enemies] == [150, 50, 100]
    assert [game.sense(tank, "target_doomed") for tank in tanks] == [False, False, True]
    assert game.act(tanks[2], "pick_weakest")
    assert all(game.act(tank, "fire") for tank in tanks)
    game.step()
    assert [game.view(tanks[0]).enemy_hp(one) for one in enemies] == [150, 0, 71]
    assert game.act(tanks[0], "pick_nearest", "fire")
    assert game.view(tanks[0]).target == enemies[0]


def test_a_squad_gets_past_a_base_that_is_in_its_way(minigame):
    game = minigame("tanks", tanks=1, bases=1)
    (tank,), (enemy,) = game.world.units(0), game.world.units(1)
    (base,) = game.view(tank).bases()
    ahead = 1 if base.x < 48 else -1
    game.put(tank, base.x - 2.4 * ahead, base.y)
    game.put(enemy, base.x + 40 * ahead, base.y)
    for _ in range(8):
        assert game.act(tank, "head_for_enemy", "send_posts", "take_post")
        game.step(6)
    assert (game.view(tank).place[0] - base.x) * ahead > 5


@pytest.mark.parametrize("seed", [2, 7])
def test_a_squad_is_not_stuck_among_long_walls(tmp_path, seed):
    rules = tmp_path / "rocky.toml"
    rules.write_text("[scenario]\nrock_percent = 35\ntanks = 12\nbases = 4\n[units.command_center]\nhp = 50")
    passive = parse_plan("((RDC life (drives ((rest idle)))))")
    result = play("tanks_squads", passive, seed=seed, rules=rules, limit_seconds=240)
    assert result.winner == 0


def test_it_is_a_draw_when_nobody_has_a_tank(minigame):
    game = minigame("tanks", tanks=1)
    ending = destroy(game, *game.world.units(0), *game.world.units(1))
    assert (ending.winner, ending.reason) == (None, "neither side has a tank left")
