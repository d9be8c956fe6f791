"""A world's own opponents."""

import json

import pytest

from posh_arena import Contender, SetupError, play, read_recording, run_tournament, start_match
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig, PlanText
from posh_arena.recording.verify import match_of
from tests.support.worlds import TUG


@pytest.fixture(autouse=True)
def tug(write):
    write("tug.py", TUG)
    write("mine.lap", "((RDC life (drives ((heave pull)))))")


@pytest.mark.parametrize(
    ("plan", "vs", "outcomes"),
    [
        ("mine.lap", None, [("mine", "won"), ("child", "lost")]),
        ("mine.lap", "horse", [("mine", "lost"), ("horse", "won")]),
        ("mine.lap", "passive", [("mine", "won"), ("passive", "lost")]),  # not the shipped plan
        ("child", "mine.lap", [("child", "lost"), ("mine", "won")]),
        ("child", Contender("horse", name="Dobbin"), [("child", "lost"), ("Dobbin", "won")]),
    ],
)
def test_an_opponent_takes_either_side(plan, vs, outcomes):
    assert [(one.plan, one.outcome) for one in play(plan, vs, world="tug.py").players] == outcomes


def test_a_file_of_the_same_name_comes_first(write):
    write("horse", "((RDC life (drives ((rest idle)))))")
    assert play("mine.lap", "horse", world="tug.py").winner == 0


def test_mistakes_are_named(write):
    with pytest.raises(SetupError, match="one of the world's opponents; did you mean 'horse'"):
        play("mine.lap", "Horse", world="tug.py")
    with pytest.raises(SetupError, match="its opponents are child, passive, horse"):
        play("mine.lap", "qqq", world="tug.py")
    with pytest.raises(SetupError, match=r"did you mean 'mine\.lap'"):
        play("mine", world="tug.py")
    with pytest.raises(SetupError, match="runs no library; leave out --vs-library"):
        play("mine.lap", "horse", world="tug.py", vs_libraries=[write("more.py", "")])
    with start_match("mine.lap", world="tug.py") as match, pytest.raises(SetupError, match="takes no plan"):
        match.swap("mine.lap", 1)


def test_only_an_opponent_that_repeats_is_verified(posh):
    for name in "child", "horse":
        play("mine.lap", name, world="tug.py", replay=f"{name}.replay")
    assert "Verified" in posh("replay", "child.replay", "--verify", "--world", "tug.py").stdout
    refused = posh("replay", "horse.replay", "--verify", "--world", "tug.py")
    assert refused.exit_code == 1
    assert "does not repeat a match with horse" in " ".join(refused.stderr.split())


def test_only_a_plan_is_explained(posh):
    play("child", "mine.lap", world="tug.py", replay="m.replay")
    assert json.loads(posh("why", "m.replay", "--json").stdout)["plan"] == "mine"
    assert "no plan to explain" in posh("review", "m.replay", "--player", "child").stderr


@pytest.mark.parametrize("player", [0, 1])
def test_a_recorded_match_is_played_again_with_its_opponent(player):
    play("mine.lap", "child", world="tug.py", replay="m.replay")
    base, _ = match_of(read_recording("m.replay"), world="tug.py")
    again = build_match(MatchConfig(PlanText(base.contenders[player].text), base=base, player=player))
    assert again.setup == base.setup


def test_a_tournament_stores_its_opponents(posh):
    result = run_tournament("mine.lap", ["child", "horse"], world="tug.py", matches=2, jobs=1, out="out")
    assert {(row.opponent, row.side, row.outcome) for row in result.results} == {
        (name, side, outcome) for name, outcome in (("child", "won"), ("horse", "lost")) for side in (0, 1)
    }
    again = posh("tournament", "--out", "out", "--world", "tug.py", "--match", "4", "--json")
    assert [one["plan"] for one in json.loads(again.stdout)["players"]] == ["horse", "mine"]
    assert "does not repeat a match with horse" in " ".join(again.stderr.split())


def test_they_are_listed(posh):
    rows = json.loads(posh("list", "opponents", "--world", "tug.py", "--json").stdout)["opponents"]
    assert rows[-1] == {"name": "horse", "description": "Wild.", "deterministic": False}
