"""The handlers that halt a running action: how they are given, and faults in and around them."""

import pytest

from posh import (
    RUNNING,
    Agent,
    Behaviour,
    Library,
    PrimitiveError,
    RunningAction,
    action,
    parse_plan,
)
from posh.library import LibraryError
from tests.posh.engine.robot import ALARM, CHOICE, JOBS, Rig, Robot
from tests.support.scripted_agent import plan_text


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(
    ("true", "name", "story"), [("wanted broken", None, "w2 halt"), ("blind", "done", "halt")]
)
def test_a_fault_in_its_firing_halts_it(job, true, name, story):
    rig = Rig(job, ["(d choose)"], CHOICE)
    rig.ticks(1)
    with pytest.raises(PrimitiveError) as caught:
        rig.ticks(1, true)
    rig.agent.close()
    assert (caught.value.name, rig.told(), rig.causes) == (name or job, story, ["fault"])


@pytest.mark.parametrize("job", ["generator", "method"])
def test_a_fault_in_a_halt_names_the_action_and_the_agent_can_go_on(job):
    rig = Rig(job, [ALARM, "(d JOB)"])
    rig.ticks(1)
    with pytest.raises(
        PrimitiveError, match=f":4:.* the action '{job}' raised OSError: stuck when it was halted"
    ):
        rig.ticks(1, "alarm stuck")
    assert (rig.told(), rig.ticks(1)) == ("halt", ["a"])


def test_a_tick_that_returns_its_own_object_is_a_fault_and_not_a_hang():
    class Again(RunningAction):
        def tick(self):
            return self

    with pytest.raises(PrimitiveError, match="return RUNNING to go on"):
        Agent(parse_plan(plan_text(["(d again)"])), Library(actions={"again": Again})).tick(0)


def test_every_action_is_halted_though_one_halt_raises():
    halted = []
    actions = {
        "first": action(concurrent=True, on_halt=lambda: 1 / 0)(lambda: RUNNING),
        "second": action(on_halt="stop")(lambda: RUNNING),
        "stop": lambda: halted.append("second"),
    }
    agent = Agent(parse_plan(plan_text(["(x first (hours 1))", "(y second)"])), Library(actions=actions))
    agent.tick(0), agent.tick(1)
    with pytest.raises(PrimitiveError, match="'first' raised ZeroDivisionError"):
        agent.close()
    assert (halted, agent.running_actions) == (["second"], [])


def test_an_override_keeps_the_options_and_may_override_the_handler():
    class Quiet(Robot):
        def method(self):
            return RUNNING

        def stop(self):
            self.story.append("hush")

    with Agent(parse_plan(plan_text(["(d method)"])), [robot := Quiet()]) as agent:
        agent.tick(0)
    assert robot.story == ["hush"]


def test_a_handler_may_be_given_as_a_function_and_a_bound_method_may_be_marked():
    class Lamp(Behaviour):
        def off(self):
            self.lit = False

        @action(on_halt=off)
        def shine(self):
            self.lit = True
            return RUNNING

    lamp, plan = Lamp(), parse_plan(plan_text(["(d shine)"]))
    for provider in lamp, Library(actions={"shine": action(on_halt=lamp.off)(lamp.shine)}):
        with Agent(plan, provider) as agent:
            agent.tick(0)
            assert lamp.lit
        assert not lamp.lit


@pytest.mark.parametrize(
    ("on_halt", "words"),
    [("stopp", "did you mean 'stop'"), ("work", "needs no arguments"), ("generator", "plain")],
)
def test_a_wrong_handler_is_refused_when_the_agent_is_made(on_halt, words):
    class Wrong(Robot):
        @action(on_halt=on_halt)
        def go(self):
            return RUNNING

    with pytest.raises(LibraryError, match=words):
        Agent(parse_plan(plan_text(["(d go)"])), [Wrong()])
