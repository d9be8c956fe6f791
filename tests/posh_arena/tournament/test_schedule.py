"""Who plays whom in a schedule, on which seeds and maps."""

import shutil
from pathlib import Path

import pytest

from posh import PlanError, parse_plan
from posh_arena import Contender, SetupError
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig, PlanText
from posh_arena.tournament.config import TournamentConfig, make_config
from posh_arena.tournament.schedule import build_schedule


def schedule(plans, vs=(), **options):
    return build_schedule(make_config(plans, vs, {"world": "race.py"} | options))


def names(match):
    return [contender.name for contender in match.contenders]


def test_each_seed_is_played_from_both_sides_and_the_maps_take_turns():
    found = schedule("runner.lap", "walker.lap", maps=["flat", "hilly"], matches=5, seed=7)
    matches = [found.match(number) for number in range(1, 6)]
    assert [(one.setup.seed, one.setup.map, names(one)[0]) for one in matches] == [
        (7, "flat", "runner"),
        (7, "flat", "walker"),
        (8, "hilly", "runner"),
        (8, "hilly", "walker"),
        (9, "flat", "runner"),
    ]


def test_races_and_libraries_follow_their_plan_to_the_other_side():
    found = schedule("zergling_rush", "terran_rush", world=None, libraries="wings.py")
    assert found.match(1).setup.races == ("zerg", "terran")
    assert found.match(2).setup.races == ("terran", "zerg")
    assert [len(contender.libraries) for contender in found.match(2).contenders] == [0, 1]


def test_more_matches_renumber_none():
    few, many = (schedule(["runner.lap", "walker.lap", "runner.lap"], matches=count) for count in (3, 8))
    assert few.pairings == ((0, 1), (0, 2), (1, 2))
    assert all(few.match(number) == many.match(number) for number in range(1, 10))


def test_a_lone_plan_meets_the_usual_opponent_or_itself():
    assert names(schedule("passive", world=None).match(1)) == ["passive", "zergling_rush"]
    assert names(schedule("flier.lap", libraries="wings.py").match(1)) == ["flier", "flier"]


def test_plans_of_one_name_are_told_apart():
    for place in "old", "new":
        Path(place).mkdir()
        shutil.copy("runner.lap", place)
    assert names(schedule(["old/runner.lap", "new/runner.lap"]).match(1)) == ["old/runner", "new/runner"]
    assert names(schedule(["runner.lap", "runner.lap"]).match(1)) == ["runner", "runner (2)"]


def test_a_plan_may_be_text():
    text = Path("runner.lap").read_text()
    match = schedule(Contender(parse_plan(text), name="edited"), "walker.lap").match(1)
    assert (match.contenders[0].name, match.contenders[0].text) == ("edited", text)


@pytest.mark.parametrize(
    ("plans", "options", "message"),
    [
        ([], {}, "at least one plan"),
        (["runner.lap"], {"matches": 0}, "from 1 to"),
        (["runner.lap"], {"seed": 2**63}, "the seed must be"),
        (["wumpus_explorer"], {"world": None, "vs": "passive"}, "has one player"),
        (["wumpus_explorer", "passive"], {"world": None}, "a plan for the world 'rts'|error"),
    ],
)
def test_mistakes(plans, options, message):
    with pytest.raises((SetupError, PlanError), match=message):
        schedule(plans, **options)


def test_plans_take_the_place_of_a_player_in_a_base_match():
    base = build_match(MatchConfig("walker.lap", "runner.lap", world="race.py", map="hilly", seed=5))
    edit = Contender(PlanText(Path("walker.lap").read_text()), name="edited")
    config = TournamentConfig((edit, Contender("runner.lap")), match=MatchConfig(base=base, player=1))
    found = build_schedule(config, round_robin=False)
    first, second = found.match(1), found.match(2)
    assert (names(first), names(second)) == (["edited", "walker"], ["runner", "walker"])
    assert (first.setup, first.setup.seed, first.setup.map) == (second.setup, 5, "hilly")
