"""The plans that `posh import` writes for openings."""

import json

import pytest

from behaviours.rts.openings.reader import read_opening
from posh.plan.format.formatter import format_text
from posh_cli.main import app
from sim.rts.rules import standard_rules
from tests.behaviours.rts.openings.typed_openings import OPENINGS, imported, readings, start
from tests.support.paths import SHARED

UALBERTABOT = SHARED / "broodwar" / "openings-ualbertabot.json"


@pytest.mark.parametrize(
    "text",
    [
        'My "best" build\n\n9 pool (scout)\n9 gas\nmine 100 gas\n6 lings',
        "9 depot, 11 rax, 12 gas, 16 fact, 2 tanks, 2 medics, @100 gas drones off gas",
        "8 pylon, 10 gate, 13 core, 20 nexus",
    ],
)
def test_the_plan_has_no_problems(text, tmp_path, capsys):
    source, plan = tmp_path / "opening.txt", tmp_path / "mine.lap"
    source.write_text(text, encoding="utf-16")
    app(["import", str(source), "-o", str(plan)], standalone_mode=False)
    app(["check", str(plan)], standalone_mode=False)
    assert capsys.readouterr().out.endswith("mine.lap: ok\n")
    assert format_text(plan.read_text(), "mine.lap") == plan.read_text()
    assert max(map(len, plan.read_text().splitlines())) <= 110


@pytest.mark.parametrize("text", [list(OPENINGS)[number] for number in (2, 5, 11, 13)])
def test_a_typed_opening_meets_the_real_games_time(text):
    assert [reading for reading in readings(text, seeds=[1]) if not reading.within] == []


def test_the_plan_goes_on_after_its_opening_and_wins():
    runner = start(imported("5 pool, 6 lings"))
    runner.play_until(300)
    assert runner.ending.winner == 0


@pytest.mark.skipif(not UALBERTABOT.exists(), reason="UAlbertaBot's openings are not here")
def test_every_order_of_ualbertabots_openings_is_a_step():
    text, rules = UALBERTABOT.read_text(encoding="utf-8"), standard_rules()
    for name, strategy in json.loads(text).items():
        opening = read_opening(text, "openings.json", rules, name)
        orders = [step.count // getattr(rules.units.get(step.subject), "batch", 1) for step in opening.steps]
        assert (opening.race, sum(orders)) == (strategy["Race"].lower(), len(strategy["OpeningBuildOrder"]))
