"""`build_match`: from a config to a match, afresh or from an earlier match."""

import os
import pickle
from pathlib import Path

import pytest
from msgspec.structs import replace

from plans import shipped
from posh import PlanError
from posh_arena import SetupError
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig, PlanText
from posh_arena.match.model import Call

EDITED = shipped()["zergling_rush"].read_text() + "\n; edited\n"


@pytest.fixture
def base(write):
    write("rules.toml", "[units.zergling]\nhp = 40\n")
    config = MatchConfig(
        "terran_rush", "zergling_rush", map="crossroads", seed=9, limit_seconds=70, rules="rules.toml"
    )
    return build_match(config)


def test_unsaved_text_crosses_a_pipe_and_gives_its_files_match():
    file = shipped()["wumpus_explorer"]
    config = pickle.loads(pickle.dumps(MatchConfig(PlanText(file.read_text(), str(file)), seed=3)))
    assert build_match(config) == build_match(MatchConfig("wumpus_explorer", seed=3))


def test_what_is_left_out_is_as_in_the_base_less_its_interventions(base):
    assert build_match(MatchConfig(base=replace(base, interventions=(Call("attack"),)))) == base


def test_a_new_version_keeps_its_place_name_and_race(base):
    match = build_match(MatchConfig(PlanText(EDITED), base=base, player=1))
    assert match == replace(base, contenders=(base.contenders[0], replace(base.contenders[1], text=EDITED)))


def test_the_opponent_seed_map_and_limit_of_a_base_can_change(base):
    config = MatchConfig(vs="protoss_rush", base=base, player=1, seed=0, map="heartland", limit_seconds=5)
    match = build_match(config)
    assert [one.name for one in match.contenders] == ["protoss_rush", "zergling_rush"]
    assert match.setup == replace(base.setup, seed=0, map="heartland", races=("protoss", "zerg"))
    assert match.limit_seconds == 5


def test_a_new_version_is_checked(base):
    with pytest.raises(PlanError, match="no_such_action"):
        build_match(MatchConfig(PlanText("((SDC life (drives ((go no_such_action)))))"), base=base))


def test_a_base_with_one_player_takes_no_opponent():
    with pytest.raises(SetupError, match="has one player"):
        build_match(MatchConfig(vs="passive", base=build_match(MatchConfig(world="wumpus"))))


def test_warnings_are_reported_once():
    text = "((C spare (elements ((never (trigger ()) climb)))) (SDC life (drives ((go climb)))))"
    reports = []
    build_match(MatchConfig(PlanText(text), world="wumpus"), reports.append)
    assert [[one.code for one in found].count("unused-definition") for found in reports] == [1]


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs /dev/fd")
def test_a_plan_may_come_from_a_pipe():
    text, (reader, writer) = "((SDC life (drives ((go climb)))))", os.pipe()
    with os.fdopen(writer, "w") as stream:
        stream.write(text)
    with os.fdopen(reader):
        assert build_match(MatchConfig(f"/dev/fd/{reader}", world="wumpus")).contenders[0].text == text
