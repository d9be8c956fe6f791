"""Whole matches through `play`, and game times."""

import json
import os
import subprocess
import sys
from itertools import accumulate

import pytest

from plans import shipped
from posh import PlanError, parse_plan
from posh.timefmt import format_time, parse_time
from posh_arena import SetupError, play
from posh_arena.recording.pictures.colours import PLAYER_COLOURS
from posh_arena.recording.pictures.render import draw
from tests.sim.rts.watch import begin, watch
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.depth import sample

PAPERS_PLAN = CORPUS / "abode-star" / "mutalisk-zergling - abode.lap"
EVERYWHERE = [(game_map, seed) for game_map in ("heartland", "crossroads") for seed in range(10)]


@needs_corpus
@pytest.mark.parametrize(("game_map", "seed"), sample(EVERYWHERE, 2))
def test_the_papers_plan_expands_climbs_to_a_lair_and_wipes_out_passive(game_map, seed):
    runner = begin(PAPERS_PLAN, "passive", game_map, seed)
    result, faults = watch(runner)
    assert (result.winner, faults) == (0, [])
    assert 7 * 60 < result.game_seconds < 12 * 60
    assert {"spawning_pool", "hydralisk_den", "lair"} <= result.players[0].details["completed"].keys()
    player = runner.world.game.players[0]
    depots = {one.position for one in player.units("hatchery", "lair")}
    assert sum(base.centre in depots for base in player.map.bases) >= 2


@needs_corpus
def test_the_papers_plan_shows_the_quirks_that_its_senses_imply():
    completed = play(PAPERS_PLAN, "passive").players[0].details["completed"]
    assert completed["extractor"] == 1
    assert "grooved_spines" not in completed


@pytest.mark.parametrize(("game_map", "seed"), sample(EVERYWHERE, 4))
def test_zergling_rush_wipes_out_passive_before_eight_minutes(game_map, seed):
    result, faults = watch(begin("zergling_rush", "passive", game_map, seed))
    assert (result.winner, faults) == (0, [])
    assert result.game_seconds < 8 * 60


@pytest.mark.parametrize("game_map", ["heartland", "random4"])
def test_zerg_standard_holds_the_rush_and_wins(game_map):
    result, faults = watch(begin("zerg_standard", "zergling_rush", game_map))
    assert (result.winner, faults) == (0, [])


@pytest.mark.parametrize("rush", ["zergling_rush", "terran_rush", "protoss_rush"])
def test_zerg_champion_outlasts_each_race_s_rush(rush):
    result = play("zerg_champion", rush, limit_seconds=480)
    assert result.winner == 0 or result.players[0].figures["workers"] >= 10


@needs_corpus
@pytest.mark.parametrize(
    ("name", "race"),
    [
        ("zergling-hydra-muta", "zerg"),
        ("zerg-6-pool-rush", "zerg"),
        ("terran-simple", "terran"),
        ("protoss-simple", "protoss"),
    ],
)
def test_the_later_bod_plans_wipe_out_passive(name, race):
    result, faults = watch(begin(CORPUS / "starcraftbod" / f"starcraft-{name}.lap", "passive", "crossroads"))
    assert (result.winner, result.players[0].details["race"], faults) == (0, race, [])


@pytest.mark.parametrize(
    ("plan", "makes"),
    [
        ("zerg_defensive", "sunken_colony"),
        ("zerg_full", "grooved_spines"),
        ("zerg_anti_rush", "hydralisk"),
        ("zerg_greedy", "metabolic_boost"),
        ("zerg_champion", "zergling"),
        ("mutalisk_rush", "mutalisk"),
        ("terran_standard", "stim_packs"),
        ("terran_rush", "marine"),
        ("protoss_standard", "cybernetics_core"),
        ("protoss_rush", "zealot"),
    ],
)
def test_a_shipped_plan_does_what_it_says_and_wipes_out_passive(plan, makes):
    result = play(plan, "passive", map="random4")
    assert result.winner == 0
    assert makes in result.players[0].details["completed"]


def test_protoss_random_has_three_openings():
    def opening(seed):
        made = play("protoss_random", "passive", seed=seed, limit_seconds=270).players[0].details["completed"]
        return "templar" if "citadel_of_adun" in made else "expansion" if "forge" in made else "rush"

    seen = accumulate(({opening(seed)} for seed in range(8)), set.union)
    assert {"rush", "templar", "expansion"} in seen


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("zergling_rush", "zerg_greedy"),
        ("zerg_greedy", "zerg_defensive"),
        ("zerg_defensive", "zergling_rush"),
        ("zergling_rush", "zerg_full"),
        ("zerg_anti_rush", "zergling_rush"),
    ],
)
def test_the_simple_plans_beat_those_that_they_say(winner, loser):
    assert play(winner, loser).winner == 0


@pytest.mark.parametrize("game_map", ["heartland", "random4"])
def test_mutalisk_rush_has_mutalisks_by_6_15(game_map):
    result = play("mutalisk_rush", "passive", map=game_map, limit_seconds=375)
    assert result.players[0].details["completed"]["mutalisk"] >= 3


def test_passive_only_mines_and_the_limit_is_a_draw():
    result = play("passive", "passive", limit_seconds=60)
    assert (result.winner, [player.outcome for player in result.players]) == (None, ["draw", "draw"])
    assert result.game_seconds == pytest.approx(60, abs=0.126)
    assert result.players[0].figures["minerals"] > 250
    assert result.players[0].details["completed"] == {}


def test_a_seed_gives_the_same_match_in_any_process():
    def state_hash(hash_seed):
        command = "from posh_cli.main import main; main()", "play", "--map", "random4", "--limit", "6:00"
        done = subprocess.run(
            [sys.executable, "-c", *command, "--seed", "3", "--json"],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            check=True,
        )
        return json.loads(done.stdout)["state_hash"]

    here = play(map="random4", seed=3, limit_seconds=360).state_hash
    assert state_hash("0") == state_hash("4242") == here
    assert play(map="random4", seed=4, limit_seconds=360).state_hash != here


def test_watching_a_match_does_not_change_it():
    assert watch(begin(None, None, limit_seconds=240))[0].state_hash == play(limit_seconds=240).state_hash


def test_a_comment_in_a_plan_does_not_change_the_state_hash():
    text = shipped()["zergling_rush"].read_text(encoding="utf-8")
    assert (
        play(parse_plan(text + "; more\n"), "passive").state_hash
        == play("zergling_rush", "passive").state_hash
    )


def test_mistakes_raise_before_anything_is_played():
    with pytest.raises(PlanError, match="spawn_drone"):
        play(parse_plan("((RDC life (drives ((grow spawn_drones)))))"))
    with pytest.raises(SetupError, match="did you mean 'zergling_rush'"):
        play("zergling-rush")
    with pytest.raises(SetupError, match="above 0"):
        play(limit_seconds=0)


def test_a_picture_shows_each_player_at_its_base():
    runner = begin("passive", "passive")
    picture = draw(runner.world.frame(), runner.world.colours, scale=4)
    for player, colour in zip(runner.world.game.players, PLAYER_COLOURS, strict=True):
        x, y = player.start.centre
        assert "#{:02x}{:02x}{:02x}".format(*picture.getpixel((x // 8, y // 8))) == colour


@pytest.mark.parametrize(("text", "seconds"), [("30:00", 1800), ("90", 90), ("1:02:03", 3723), (" 0:05", 5)])
def test_times_are_read_as_people_write_them(text, seconds):
    assert parse_time(text) == seconds == parse_time(format_time(seconds))


def test_an_events_time_is_not_rounded_past_the_end_of_its_match():
    result = play("zergling_rush", "passive")
    assert result.events[-1].seconds <= result.game_seconds
    assert {round(one.seconds * 1000) % 42 for one in result.events} == {0}
