"""`posh tournament`, `posh compare` and their Python calls, with the files that they write."""

import csv
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import fmean, stdev

import pytest

from posh_arena import play
from posh_arena.recording.reader import read_recording

RACE = "--world race.py --jobs 1"


def test_a_round_robin_is_ranked_and_the_same_whatever_the_jobs(posh_json):
    line = "tournament walker.lap flier.lap runner.lap --world race.py --library wings.py --matches 6 --jobs"
    found = posh_json(line, "1")
    assert found == posh_json(line, "3")
    assert found["matches"] == 18
    assert [(one["plan"], one["opponent"], one["wins"], one["losses"]) for one in found["pairings"]] == [
        ("walker", "flier", 0, 6),
        ("walker", "runner", 0, 6),
        ("flier", "runner", 6, 0),
    ]
    assert [(one["plan"], one["win_rate"]) for one in found["ranking"]] == [
        ("flier", 1),
        ("runner", 0.5),
        ("walker", 0),
    ]
    assert found["pairings"][2]["interval"] == pytest.approx([0.368, 1], abs=0.001)


def test_with_one_player_the_measure_is_the_score(posh_json):
    found = posh_json("tournament wumpus_explorer --matches 12 --seed 5 --jobs 1")
    scores = [play("wumpus_explorer", seed=seed).players[0].score for seed in range(5, 17)]
    (pairing,) = found["pairings"]
    assert (found["measure"], pairing["opponent"], pairing["matches"]) == ("score", None, 12)
    assert (pairing["mean_score"], pairing["score_deviation"]) == pytest.approx(
        (fmean(scores), stdev(scores))
    )
    half = 2.201 * stdev(scores) / 12**0.5
    low, high = pairing["interval"]
    assert (fmean(scores) - low, high - fmean(scores)) == pytest.approx((half, half), rel=0.3)


def test_in_the_rts_the_second_side_is_the_match_with_the_plans_swapped(posh_json):
    found = posh_json("tournament zergling_rush --vs terran_rush --matches 2 --limit 1:00 --jobs 1")
    alone = play("terran_rush", "zergling_rush", limit_seconds=60)
    second = found["results"][1]
    assert (second["state_hash"], second["score"]) == (alone.state_hash, alone.players[1].score)
    assert found["pairings"][0]["draws"] == 2


def test_the_table_has_a_line_for_each_opponent_and_for_all(posh):
    text = posh(f"tournament runner.lap --vs walker.lap --vs runner.lap --matches 4 {RACE}").stdout
    assert re.search(r"walker +4 +4 +0 +0 +0 +100% +22% to 100%", text)
    assert re.search(r"\(all\) +8 +6 +2 +0 +0 +75%", text)
    assert re.search(r"opponent +mean +s.d. +their mean +s.d. +difference +95% interval", text)


def test_compare(posh, posh_json):
    line = f"--matches 20 --out kept {RACE}"
    found = posh_json(f"compare walker.lap runner.lap {line}")
    assert (found["measure"], found["matches"], found["verdict"]) == ("win_rate", 20, "worse")
    assert (found["a"], found["b"], found["difference"]) == (0, 0.5, -0.5)
    assert found["interval"][0] < -0.5 < found["interval"][1] < 0
    assert [(pair["a"]["seed"], pair["b"]["seed"]) for pair in found["parted"]] == [
        (n, n) for n in range(1, 11)
    ]
    assert all(pair["a"]["side"] == pair["b"]["side"] for pair in found["parted"])
    text = posh(f"compare walker.lap runner.lap {line}").stdout
    assert "walker is worse than runner." in text
    assert "Their results differ on 10 seeds" in text
    assert "at least 6 seeds that differ" in posh(f"compare walker.lap runner.lap {line} --matches 8").stdout


def test_level_wins_are_told_apart_by_the_score(posh, posh_json):
    line = f"compare runner.lap walker.lap --vs flier.lap --vs-library wings.py --matches 10 {RACE}"
    headline, _, _, scores, caution = posh(line).stdout.splitlines()
    assert headline == "The wins are level, but runner scores higher than walker in 10 of 10 matches."
    assert scores.startswith("Mean score: runner 19.9, walker 9.87. Difference: +10 (")
    assert "rule out chance" in caution
    found = posh_json(line, "--matches", "12")
    assert (found["verdict"], found["score"]["verdict"], found["score"]["higher"]) == (
        "not yet known",
        "better",
        12,
    )


def test_a_comparison_names_the_opponents_against_which_wins_fell(posh):
    line = f"compare walker.lap runner.lap --vs flier.lap --vs walker.lap --vs-library wings.py {RACE}"
    text = posh(line, "--matches", "4").stdout
    assert "Fewer wins against walker (2) (from 4 to 2 of 4).\n" in text
    assert re.search(r"\nwalker \(2\) +4 +2 +4 +-2 .*\nflier +4 +0 +0 +0 ", text)


def test_a_plan_is_no_better_than_itself(posh):
    text = posh("compare wumpus_explorer wumpus_explorer --matches 8 --jobs 1").stdout
    assert "not yet known" in text
    assert "Their results are the same on every seed." in text


def test_names_stay_text(posh):
    name = "=1+1<img src=x>[red]é"
    shutil.copy("runner.lap", f"{name}.lap")
    assert name in posh(f"tournament --vs walker.lap --matches 4 --out kept {RACE}", f"{name}.lap").stdout
    page = Path("kept/report.html").read_text(encoding="utf-8")
    assert "=1+1&lt;img src=x&gt;[red]é" in page
    assert not re.search("<img|<script|<link|https?:", page)
    assert page.count("<circle") == 1 + 4
    for file, count in ("matches.csv", 4), ("pairings.csv", 1):
        with Path("kept", file).open(encoding="utf-8-sig", newline="") as lines:
            assert [row["plan"] for row in csv.DictReader(lines)] == [f"'{name}"] * count
    with closing(sqlite3.connect("kept/results.sqlite")) as db:
        assert db.execute("SELECT DISTINCT plan FROM matches").fetchall() == [(name,)]


def test_a_match_is_played_again_by_its_number(posh, posh_json):
    row = posh_json("tournament wumpus_explorer --matches 3 --out kept --jobs 1")["results"][2]
    again = posh_json("tournament --out kept --match 3 --replay three.replay")
    assert (again["seed"], again["state_hash"]) == (3, row["state_hash"])
    assert read_recording("three.replay").result.state_hash == row["state_hash"]
    assert "seed 3" in posh("tournament --out kept --match 3").stdout
    assert "from 1 to 3" in posh("tournament --out kept --match 4", status=1).stderr


def test_the_advice_after_a_match_played_again_follows_the_plan_to_its_side(posh):
    posh(f"tournament runner.lap --matches 2 --out kept {RACE}")
    again = "tournament --out kept --world race.py --replay a.replay --match"
    assert "posh review a.replay\n" in posh(again, "1").stderr
    assert "posh review a.replay --player 2\n" in posh(again, "2").stderr


def test_a_wrong_map_shows_before_any_result_is_kept(posh):
    line = f"tournament runner.lap --matches 4 --out kept {RACE} --map flat --map"
    assert "no map called 'hily'" in posh(line, "hily", status=1).stderr
    posh(line, "hilly")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("tournament", 2, "at least one plan"),
        ("tournament passive --matches 0", 2, "--matches"),
        ("tournament passive --timeout 0", 2, "above 0"),
        ("tournament passive --replay a", 2, "needs --match"),
        ("tournament --out nowhere", 1, "no results in 'nowhere'"),
        ("tournament --out kept --matches 3", 2, "at least one plan"),
        ("tournament passive --report", 2, "--out DIR alone"),
        ("tournament --match 1", 2, "needs --out"),
        ("tournament --match 1 --out nowhere", 1, "no results in 'nowhere'"),
        ("tournament pasive", 1, "did you mean 'passive'"),
        ("tournament wumpus_explorer --out race.py", 1, "is a file"),
        ("tournament runner.lap --vs flier.lap --library wings.py --world race.py", 1, "flier.lap:1:"),
        ("compare passive", 2, "Missing argument"),
    ],
)
def test_mistakes(posh, line, status, message):
    assert message in posh(line, status=status).stderr
