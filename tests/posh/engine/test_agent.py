"""Ticks, at both paces. The traces cover the step pace in detail."""

import pickle
import time

import pytest

from posh import Agent, Outcome, PrimitiveError, parse_plan
from tests.support.scripted_agent import ScriptedAgent, plan_text

JOB = "(AP go (a b)) (C job (elements ((e go))))"


@pytest.mark.parametrize(
    ("kind", "pace", "expected"),
    [
        ("SDC", None, ["", "a", "b"]),
        ("SRDC", None, ["", "a", "b"]),
        ("DC", None, ["a b"] * 3),
        ("RDC", None, ["a b"] * 3),
        ("RDC", "step", ["", "a", "b"]),
        ("SDC", "chain", ["a b"] * 3),
    ],
)
def test_the_kind_sets_the_pace_unless_it_is_overridden(kind, pace, expected):
    assert ScriptedAgent(plan_text(["(d job)"], JOB, kind), pace=pace).ticks(3) == expected


def test_a_chain_ends_at_a_failure_and_starts_again():
    stage = ScriptedAgent(plan_text(["(d go)", "(other d)"], "(AP go (a (p 1 >) b c))", "RDC"), {"p": 0})
    assert stage.tick() == "a"
    stage.senses["p"], stage.results["b"] = 2, None
    assert stage.tick() == "a b"
    stage.results["b"] = True
    assert stage.tick() == "a b c"


def test_a_chain_stops_at_a_competence_it_has_run_and_keeps_its_place():
    definitions = """(AP start (a job)) (AP again (b job))
                     (C job (goal (done)) (elements ((e again))))"""
    stage = ScriptedAgent(plan_text(["(d start)"], definitions, "RDC"), {"done": False})
    assert stage.ticks(3) == ["a b", "b", "b"]
    stage.senses["done"] = True
    assert stage.ticks(2) == ["", "a"]


def test_competences_that_only_call_each_other_cannot_hang():
    stage = ScriptedAgent(plan_text(["(d x)"], "(C x (elements ((e y)))) (C y (elements ((e x))))", "RDC"))
    assert (stage.ticks(2), stage.outcome) == (["", ""], Outcome.FOLLOWED)


def test_a_pattern_in_a_pattern_is_spliced_and_costs_no_tick():
    definitions = "(AP outer (inner c ending)) (AP inner (a b)) (AP ending (job)) (C job (elements ((e d))))"
    assert ScriptedAgent(plan_text(["(d outer)"], definitions)).ticks(6) == ["a", "b", "c", "", "d", "a"]


def test_a_competence_with_no_elements_fails():
    stage = ScriptedAgent(plan_text(["(d go)"], "(AP go (a job)) (C job (elements))"))
    assert stage.ticks(4) == ["a", "", "", "a"]


def test_retries_are_cleared_when_the_competence_fails():
    stage = ScriptedAgent(plan_text(["(d job)"], "(C job (elements ((e a 2))))", "RDC"))
    assert stage.ticks(6) == ["a", "a", "", "a", "a", ""]


def test_retries_are_cleared_when_the_goal_holds():
    stage = ScriptedAgent(
        plan_text(["(d job)"], "(C job (goal (done)) (elements ((e a 1)) ((f b))))"), {"done": 0}
    )
    assert stage.ticks(2) == ["a", "b"]
    stage.senses["done"] = 1
    assert stage.tick() == ""
    stage.senses["done"] = 0
    assert stage.tick() == "a"


def test_each_drive_counts_its_own_retries():
    drives = ["(one (trigger (p)) job)", "(two job)"]
    stage = ScriptedAgent(plan_text(drives, "(C job (elements ((e a 1)) ((f b))))"), {"p": True})
    assert stage.ticks(2) == ["a", "b"]
    stage.senses["p"] = False
    assert stage.ticks(2) == ["a", "b"]


def test_equal_drives_are_shuffled_by_the_seed():
    def story(seed):
        return ScriptedAgent(plan_text(["(x a) (y b) (z (trigger (fail)) c)", "(low d)"]), seed=seed).ticks(
            40
        )

    assert story(1) == story(1) != story(2)
    assert set(story(1)) == {"a", "b"}


def test_the_real_time_clock_is_what_tick_is_given():
    agent = Agent(parse_plan(plan_text(["(d idle (hours 1))"])))
    times = [-5, 3_599_994, 3_599_995, 3_599_996]
    assert [agent.tick(now) for now in times] == ["followed", "lost", "followed", "lost"]
    with pytest.raises(TypeError, match="milliseconds"):
        agent.tick()


def test_the_stepped_clock_counts_ticks():
    assert ScriptedAgent(plan_text(["(d a (ticks 3))"], kind="DC")).ticks(5) == ["a", "", "", "a", ""]


def test_nothing_happens_in_a_tick_that_is_won_and_ticking_may_go_on():
    stage = ScriptedAgent(plan_text(["(d a)"], goal="(goal (done))"), {"done": True})
    assert (stage.tick(), stage.outcome) == ("", Outcome.WON)
    stage.senses["done"] = False
    assert stage.tick() == "a"


@pytest.mark.parametrize(
    ("test", "reading", "holds"),
    [
        *[("1 >", None, False), ("1 <=", "red", False), ("red <", 1, False), ("nil >=", None, False)],
        *[("nil", None, True), ("nil", 0, False), ("true", 2, False), ("False", 0, True)],
        *[("1 !=", None, True), ("1 >=", float("nan"), False), ("'red", "red", True)],
    ],
)
def test_comparisons(test, reading, holds):
    stage = ScriptedAgent(plan_text([f"(d (trigger ((p {test}))) a)"]), {"p": reading})
    assert bool(stage.tick()) is holds
    assert stage.agent.plan.collection.drives[0].trigger.conditions[0].holds(reading) is holds


def test_text_in_a_plan_is_never_code():
    stage = ScriptedAgent(plan_text(['(class (trigger ((p "\' or 1 #"))) import)']), {"p": "no"}, "import")
    assert stage.tick() == ""
    stage.senses["p"] = "' or 1 #"
    assert stage.tick() == "import"


def broken():
    return None + 1


@pytest.mark.parametrize(("name", "line"), [("p", 1), ("a", 2), ("b", 3), ("q", 5), ("c", 6)])
def test_a_primitive_that_raises_is_named_with_its_line(name, line):
    definitions = "(C job (elements ((e (trigger ((p 0 >))) go))))\n(AP go (a last))\n(AP last (b))"
    drives = ["(d (trigger ((q 0 >))) job (hours 1))", "(x c) (y (trigger (fail)) d)"]
    stage = ScriptedAgent(plan_text(drives, definitions, "RDC"), {"p": 1, "q": 1})
    (stage.senses if name in stage.senses else stage.results)[name] = broken
    with pytest.raises(
        PrimitiveError, match=rf"<plan>:{line}:\d+: the \w+ '{name}' raised TypeError"
    ) as caught:
        stage.ticks(2)
    error = caught.value
    assert (error.name, error.file, error.line, type(error.__cause__)) == (name, "<plan>", line, TypeError)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_a_value_with_no_truth_is_the_fault_of_its_sense():
    class Vague:
        def __bool__(self):
            raise ValueError("ambiguous")

    with pytest.raises(PrimitiveError, match="'p' returned a value that cannot be tested"):
        ScriptedAgent(plan_text(["(d (trigger (p)) a)"]), {"p": Vague()}).tick()


def test_after_a_fault_the_drive_starts_again_from_its_root():
    stage = ScriptedAgent(plan_text(["(d go)"], JOB))
    stage.results["b"] = broken
    assert stage.tick() == "a"
    with pytest.raises(PrimitiveError):
        stage.tick()
    assert stage.tick() == "a"


@pytest.mark.parametrize("ending", [Outcome.WON, Outcome.LOST])
def test_run_keeps_time_until_it_wins_or_loses(monkeypatch, ending):
    clock, seen = [1000.0], []
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: clock.append(clock.pop() + seconds))
    senses = {"done": lambda: ending == "won" and len(seen) == 3, "alive": lambda: len(seen) < 3}
    stage = ScriptedAgent(
        plan_text(["(d (trigger (alive)) a)"], goal="(goal (done))"), senses, observers=[seen.append]
    )
    assert stage.agent.run(hz=4) is ending
    assert [tick.now for tick in seen] == [0, 250, 500, 750]


def test_wrong_calls_are_explained():
    text = plan_text(["(d idle)"])
    with pytest.raises(ValueError, match="pace"):
        Agent(parse_plan(text), pace="fast")
    with pytest.raises(ValueError, match="hz"):
        Agent(parse_plan(text)).run(hz=0)
    with pytest.raises(TypeError, match="parse_plan"):
        Agent(text)
