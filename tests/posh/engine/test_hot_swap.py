"""Changing the plan of a running agent."""

import pytest

from posh import PlanError
from tests.support.scripted_agent import ScriptedAgent, plan_text

JOB = "(C job (elements ((e go 1)) ((f d)))) (AP go (a b c))"


def test_an_unchanged_drive_keeps_its_place_and_retries_wherever_it_moves():
    stage = ScriptedAgent(plan_text(["(work job)"], JOB))
    assert stage.ticks(2) == ["", "a"]
    stage.swap("; moved\n" + plan_text(["(new (trigger (fail)) x)", "(work  job)"], f"(AP x (d d)) {JOB}"))
    assert stage.ticks(3) == ["b", "c", "d"]


def test_an_unchanged_drive_keeps_its_timer_and_a_changed_one_is_due():
    stage = ScriptedAgent(plan_text(["(one a (seconds 0.4))", "(two b (seconds 9))"]))
    assert stage.ticks(2) == ["a", "b"]
    stage.swap(plan_text(["(one a (seconds 0.4))", "(two b (seconds 8))"]))
    assert stage.ticks(3) == ["b", "", "a"]


def test_a_change_below_a_drive_sends_it_to_its_root_on_its_old_timer():
    stage = ScriptedAgent(plan_text(["(work job (seconds 0.2))"], JOB))
    assert stage.ticks(3) == ["", "", "a"]
    stage.swap(plan_text(["(work job (seconds 0.2))"], JOB.replace("a b c", "c")))
    assert stage.ticks(4) == ["", "", "", "c"]


def test_drives_that_read_alike_keep_their_own_timers():
    text = plan_text(["(same a (hours 1))"] * 2)
    stage = ScriptedAgent(text)
    assert stage.tick() == "a"
    stage.swap(text)
    assert stage.ticks(2) == ["a", ""]


def test_a_new_kind_brings_its_own_clock_and_pace():
    stage = ScriptedAgent(plan_text(["(work go (hours 1))"], JOB))
    stage.now = 10_000_000
    assert stage.tick() == "a"
    stage.swap(plan_text(["(work go (hours 1))"], JOB, "DC"))
    assert (stage.agent.pace, stage.tick()) == ("chain", "b c")


def test_a_plan_that_cannot_run_leaves_the_old_one_running():
    stage = ScriptedAgent(plan_text(["(work go)"], JOB))
    old = stage.agent.plan
    assert stage.tick() == "a"
    with pytest.raises(PlanError, match="fly"):
        stage.swap(plan_text(["(work fly)"]))
    assert (stage.agent.plan, stage.tick()) == (old, "b")


def test_a_swap_from_inside_a_tick_waits_for_the_next():
    stage = ScriptedAgent(plan_text(["(work go)"], JOB, "RDC"))
    stage.results["a"] = lambda: stage.swap(plan_text(["(work d)"])) is None
    assert stage.ticks(2) == ["a b c", "d"]
