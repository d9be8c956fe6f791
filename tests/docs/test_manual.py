"""The manual's examples work."""

import re

from tests.support.paths import DOCS
from tests.support.scripted_agent import ScriptedAgent


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_python_examples_run():
    names = {}
    exec("\n".join(examples("engine.md", "python")), names)
    assert names["ticks"][0].outcome == "followed"


def test_the_examples_of_running_actions_run():
    names = {}
    exec("\n".join(examples("running-actions.md", "python")), names)
    assert names["bank"].waiting[0].priority == 0


def test_the_example_plan_does_what_the_text_says():
    [text] = examples("language.md", "lisp")
    senses = {"hunger": 9, "see_jar": True, "asleep": False, "danger": False}
    stage = ScriptedAgent(text, senses, "open_jar take_cookie eat wander run_away")
    assert (stage.tick(), stage.agent.warnings) == ("open_jar take_cookie eat", [])
