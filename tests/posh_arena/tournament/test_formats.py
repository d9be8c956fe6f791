"""Config files and stored results. results.sqlite is of format 1, which must always open."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from posh_arena import Contender
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner
from posh_arena.match.sharing import Sharing
from posh_arena.tournament.config import TournamentConfig, make_config, read_config
from posh_arena.tournament.schedule import build_schedule
from posh_arena.tournament.storage.store import ResultStore
from tests.support.databases import sql


def stored_match(folder, number):
    with closing(ResultStore(folder)) as store:
        return store.schedule().match(number)


@pytest.fixture
def kept():
    Path("results").mkdir()
    return Path(shutil.move("results.sqlite", "results"))


def test_paths_in_settings_count_from_the_file(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    near = lambda name: str(Path(folder.name, name))  # noqa: E731
    assert read_config(near("league.toml")) == TournamentConfig(
        plans=(
            Contender(near("runner.lap")),
            Contender(near("flier.lap"), name="bird", libraries=(near("wings.py"),)),
        ),
        opponents=(Contender(near("walker.lap")),),
        match=MatchConfig(world=near("race.py"), limit_seconds=60, seed=7),
        maps=("flat", "hilly"),
        matches=4,
        jobs=1,
        timeout=60,
        out=near("results"),
    )


def test_the_command_line_outweighs_the_file(posh_json):
    found = posh_json("tournament league.toml --matches 1 --seed 0")
    assert [(row["plan"], row["seed"]) for row in found["results"]] == [("runner", 0), ("bird", 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("matchs = 3", "bad.toml: matchs: there is no such key; did you mean 'matches'?"),
        ("matches = 0", "bad.toml: matches: expected a whole number >= 1"),
        ("plans = [{name = 'a'}]", "plans[0].plan: this key is needed"),
        ("limit = 'soon'", "bad.toml: limit: 'soon' is not a time"),
        ("plans = [", "not valid TOML"),
        ("version = 2", "this is format 2"),
        ("seed = 1", "bad.toml: plans: name at least one plan"),
    ],
)
def test_mistakes_in_settings(posh, text, message):
    Path("bad.toml").write_text(text)
    assert message in posh("tournament bad.toml", status=1).stderr


def test_the_sample_results_are_resumed_and_extended(kept, posh, posh_json):
    sql(kept, "UPDATE matches SET reason = 'as it was kept'")
    found = posh_json("tournament league.toml --matches 5")
    assert [row["reason"] for row in found["results"]] == ["as it was kept"] * 8 + ["it ran further"] * 2
    assert posh_json("tournament league.toml --matches 2")["matches"] == 4
    assert stored_match("results", 10).setup.seed == 9


def test_a_schedule_is_written_in_the_samples_format(kept, posh):
    def stored():
        return json.loads(sql(kept, "SELECT schedule FROM tournament")[0][0])

    def shape(schedule):
        venue, side = schedule["venues"][1], schedule["sides"][1]
        return (
            {*schedule} - {"scenario", "player"},
            {*venue} - {"interventions"},
            {key: venue["setup"][key] for key in {*venue["setup"]} - {"scenario", "planless", "opponents"}},
            {*side},
            {*side["entrant"]} - {"race", "used", "planless", "opponent"},
        )

    released = stored()
    posh("tournament league.toml")
    assert shape(stored()) == shape(released)


def test_stored_races_and_rules_come_back():
    Path("rules.toml").write_text("[units.zergling]\nhp = 40\n")
    options = {"rules": "rules.toml", "maps": ["heartland", "crossroads"]}
    schedule = build_schedule(make_config("zergling_rush", "terran_rush", options))
    with closing(ResultStore("new", create=True)) as store:
        store.begin(schedule, {})
        assert store.schedule() == Sharing(schedule).apply(schedule)


def test_a_world_that_does_not_repeat_is_warned_of(posh):
    line = "tournament runner.lap --world race.py --matches 1 --jobs 1 --out"
    posh(f"{line} steady")
    assert "warning" not in posh(f"{line} steady --match 1").stderr
    Path("race.py").write_text(Path("race.py").read_text() + "\nRace.deterministic = False\n")
    posh(f"{line} unsteady")
    assert "does not repeat a match from its seed, so it may" in posh(f"{line} unsteady --match 1").stderr


def test_a_stored_match_needs_none_of_its_files(kept):
    for name in "race.py", "wings.py", "flier.lap":
        Path(name).unlink()
    result = Runner(stored_match("results", 8)).finish()
    assert [(result.state_hash,)] == sql(kept, "SELECT state_hash FROM matches WHERE number = 8")


def test_stored_code_runs_only_if_it_is_named(kept, posh):
    refusal = posh("tournament --out results --match 2", status=1).stderr
    assert "add --world race.py --library wings.py" in refusal
    assert "bird wins" in posh("tournament league.toml --match 2").stdout
    Path("wings.py").write_text(Path("wings.py").read_text().replace("3", "0"))
    changed = posh("tournament --out results --match 2 --world race.py --library wings.py")
    assert "'wings.py' has changed" in changed.stderr
    assert "walker wins" in changed.stdout


@pytest.mark.parametrize(
    ("file", "flags", "what"),
    [
        ("walker.lap", "", "the plan 'walker'"),
        ("wings.py", "", "the libraries of 'bird'"),
        ("race.py", "", "the world or its simulator"),
        (None, "--seed 8", "the seed"),
        (None, "--map flat", "the maps"),
        (None, "--limit 5", "the time limit"),
        (None, "--vs runner.lap", "who plays whom"),
    ],
)
def test_results_of_something_else_are_not_mixed_in(kept, posh, file, flags, what):
    if file:
        Path(file).write_text(Path(file).read_text() + "\n")
    before = kept.read_bytes()
    assert f"What has changed: {what}." in posh(f"tournament league.toml {flags}", status=1).stderr
    assert kept.read_bytes() == before


def test_nor_are_results_of_other_rules(posh):
    line = "tournament passive --matches 1 --limit 1 --jobs 1 --rules rules.toml --out kept"
    Path("rules.toml").write_text("[units.zergling]\nhp = 40\n")
    posh(line)
    Path("rules.toml").write_text("[units.zergling]\nhp = 41\n")
    assert "What has changed: the rules." in posh(line, status=1).stderr


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: sql(file, "PRAGMA user_version = 3"), "needs a newer posh"),
        (lambda file: sql(file, "PRAGMA application_id = 0"), "not a tournament's results"),
        (lambda file: sql(file, "UPDATE tournament SET schedule = '{}'"), "is damaged"),
        (
            lambda file: sql(file, "UPDATE tournament SET schedule = json_set(schedule, '$.tested', 9)"),
            "is damaged",
        ),
        (lambda file: file.write_bytes(file.read_bytes()[:5000]), "is damaged"),
        (lambda file: file.write_text("some notes of mine"), "is damaged"),
    ],
)
def test_a_damaged_database_is_explained_and_left_alone(kept, posh, damage, message):
    damage(kept)
    before = kept.read_bytes()
    assert message in posh("tournament league.toml", status=1).stderr
    assert message in posh("tournament league.toml --match 1", status=1).stderr
    assert message in posh("tournament --out results", status=1).stderr
    assert kept.read_bytes() == before
