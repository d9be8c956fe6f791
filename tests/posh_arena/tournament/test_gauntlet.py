"""The gauntlet: the shipped field of one-idea plans."""

import pytest

from behaviours.rts import Situation
from posh.plan.used_files import gauntlet_plans
from posh_arena import SetupError, play, start_match
from posh_arena.tournament.config import make_config


def test_the_gauntlet_stands_for_its_plans_unless_a_file_has_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    opponents = lambda: [one.plan for one in make_config("passive", ["passive", "gauntlet"], {}).opponents]  # noqa: E731
    assert opponents() == ["passive", *gauntlet_plans()] and len(opponents()) > 12
    with pytest.raises(SetupError, match="a field for tournament"):
        play("passive", vs="gauntlet")
    (tmp_path / "gauntlet").touch()
    assert opponents() == ["passive", "gauntlet"]


@pytest.mark.parametrize(
    ("plan", "made"),
    [
        ("reaver_drop", "reaver"),
        ("marine_drop", "dropship"),
        ("lurker_rush", "lurker"),
        ("proxy_gateways", "zealot"),
    ],
)
def test_a_plan_of_the_gauntlet_carries_out_its_idea(plan, made):
    result = play(plan, vs="passive", limit_seconds=540)
    assert result.winner == 0 and made in result.players[0].details["completed"]


def test_the_pest_bites_a_worker():
    situation = Situation(minerals=50)
    situation.run("pest", 5)
    bitten = False
    while situation.player.seconds < 90 and not bitten:
        situation.run("pest", 2)
        bitten = any(one.hp < 40 for one in situation.player.enemies().of_kind("drone"))
    assert bitten


def test_the_wall_keeps_the_earliest_zerglings_from_the_probes():
    with start_match("wall", vs="four_pool", seed=2, map="crossroads") as match:
        while match.seconds < 240 and not match.step(8):
            pass
        assert match._runner.world.game.players[0].finished("probe") >= 17
