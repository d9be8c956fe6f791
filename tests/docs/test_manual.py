"""The manual's examples work."""

import re
from functools import partial

import pytest

from posh import Agent, Library, parse_plan
from posh.plan.format.text_tree import rows_of, trees_of
from posh_arena import read_recording
from tests.support.paths import DOCS


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_python_examples_run():
    names = {}
    exec("\n".join(examples("developers/engine.md", "python")), names)
    assert names["ticks"][0].outcome == "followed"


def test_the_examples_of_running_actions_run():
    names = {}
    exec("\n".join(examples("developers/running-actions.md", "python")), names)
    assert names["bank"].waiting[0].priority == 0


def test_the_example_plan_does_what_the_text_says():
    [text] = examples("reference/language.md", "lisp")
    done, plan = [], parse_plan(text)
    readings = {"hunger": 9, "see": True, "asleep": False, "fire": False, "threat": 1, "strength": 2}
    senses = {name: partial(lambda value, *_: value, value) for name, value in readings.items()}
    names = "open", "take", "eat", "wander", "run_away", "stretch"
    actions = {name: partial(lambda name, *_, **__: done.append(name) or True, name) for name in names}
    agent = Agent(plan, Library(senses, actions))
    agent.tick(0), agent.tick(100)
    assert (done, agent.warnings) == (["stretch", "open", "take", "eat"], [])
    rows = ("".join(words for _, words in row) for tree in trees_of(plan) for row in rows_of(tree))
    assert all(row in (DOCS / "designers/plan-tools.md").read_text(encoding="utf-8") for row in rows)


def test_the_example_of_a_recorded_loop_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples("developers/own-loop.md", "python")), {})
    assert len(read_recording("run.replay").notes) == 10


def test_the_example_of_the_environment_runs():
    pytest.importorskip("gymnasium")
    exec("\n".join(examples("developers/gymnasium.md", "python")), names := {})
    assert names["truncated"]


def test_the_example_of_a_copy_runs():
    names = {}
    exec("\n".join(examples("developers/matches.md", "python")), names)
    assert names["match"].result.state_hash != names["other"].result.state_hash
