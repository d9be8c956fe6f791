"""`posh tune` with constants, arguments, defaults and used files."""

from pathlib import Path

import pytest

from posh import load_plan

LIBRARY = """\
from typing import Literal

from posh import Behaviour, action, sense


class Coach(Behaviour):
    @sense
    def score(self, ring: Literal[1, 2, 3] = 1, within: float = 1.0) -> int:
        return 0

    @action
    def practise(self, shots: int, loudly=0):
        return True
"""
PART = """\
; lap: 2
(
  (const $full 70)
  (const $unused 5)
  (C fire vars($gust=0.9) (elements
    ((shoot (trigger ((draw $full >=) (wind $gust <) (draw 500 <))) loose))
    ((bend pull))))
)
"""
MIXED = """\
; lap: 2
(
  (use "parts/bow.lap")
  (const $shots 6.0)
  (const $ring 2)
  (const $mark 7)
  (AP drill vars($n=3, $spare=4) (practise($n) (draw $spare >)))
  (SDC life (drives
    ((warm (trigger ((or (score($ring, 2.5) $ring >) (not (draw $mark <))) (draw $mark !=))) drill(spare=9)))
    ((again (trigger ((not (draw 40 >)))) drill(spare=9)))
    ((train (trigger ((draw $shots <))) practise($shots, loudly=1)))
    ((go fire(0.5))))))
"""
TUNE = "tune mine/p.lap --world archery.py --library coach.py"


@pytest.fixture(autouse=True)
def plans(folder):
    Path("mine/parts").mkdir(parents=True)
    Path("coach.py").write_text(LIBRARY)
    Path("mine/parts/bow.lap").write_text(PART)
    Path("mine/p.lap").write_text(MIXED)


def rows(posh_json, options=""):
    found = posh_json(f"{TUNE} --list {options}")["tunable"]
    return {row["name"]: row for row in found if row["kind"] != "parameter"}


def test_each_number_is_listed_once_by_what_it_is_for(posh_json):
    listed = [
        (name, row["kind"], row["line"], row["low"], row["tuned"]) for name, row in rows(posh_json).items()
    ]
    assert listed == [
        ("$shots", "constant", 4, 1, True),
        ("drill.n", "default", 7, 1, True),
        ("warm.score.within", "argument", 9, 0.25, True),
        ("warm.drill.spare", "argument", 9, 0, True),
        ("again.draw", "threshold", 10, 0, True),
        ("again.drill.spare", "argument", 10, 0, True),
        ("go.fire.gust", "argument", 12, 0, True),
        ("$full", "constant", None, 0, True),
        ("$mark", "constant", 6, 0, False),
        ("train.practise.loudly", "argument", 11, 1, False),
    ]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("--only shots --only $mark", ["$shots", "$mark"]),
        ("--only constants", ["$shots", "$full"]),
        ("--only train", ["$shots", "train.practise.loudly"]),
        ("--only defaults --only fire", ["drill.n", "go.fire.gust", "$full"]),
    ],
)
def test_names_pick_them(posh_json, options, names):
    assert [name for name, row in rows(posh_json, options).items() if row["tuned"]] == names


def test_what_must_be_an_int_stays_whole(posh, posh_json):
    shots = rows(posh_json, "--bounds shots=1.5..8 --bounds train=1..99")["$shots"]
    assert (shots["whole"], shots["low"], shots["high"]) == (True, 2, 8)
    assert "6.0" not in posh(f"{TUNE} --list --bounds shots=1.2..1.8", status=1).stderr


def test_a_used_files_constant_is_set_in_a_tuned_plan_that_loads_from_another_folder(posh, posh_json, pool):
    text = '; lap: 2\n(\n  (use "parts/bow.lap")\n\n  (SDC life (drives ((go fire)))))\n'
    Path("mine/p.lap").write_text(text)
    search = f"{TUNE} --generations 3 --matches 1 --test-matches 2 --population 4 --bounds full=8..16"
    [change] = posh_json(f"{search} -o tuned.lap")["changes"]
    assert (change["name"], change["line"], change["before"]) == ("$full", None, 70)
    assert abs(change["after"] - 12) <= 1
    added = f'"mine/parts/bow.lap")\n\n  (const $full {change["after"]})'
    assert load_plan("tuned.lap").text == text.replace('"parts/bow.lap")', added)
    posh(f"{search} -o mine/parts/bow.lap", status=1)
    assert Path("mine/parts/bow.lap").read_text() == PART
