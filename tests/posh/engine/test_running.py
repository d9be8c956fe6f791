"""Actions that take time: how they are carried on, and when they are halted."""

import pytest

from posh import (
    RUNNING,
    Agent,
    Behaviour,
    Caller,
    Library,
    RunningAction,
    action,
    parse_plan,
    sense,
)
from posh.engine.events import Halt
from tests.posh.engine.robot import ALARM, CHOICE, JOBS, Rig
from tests.support.scripted_agent import plan_text


@pytest.fixture(params=JOBS)
def job(request):
    return request.param


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("RDC", ["a w1", "w2", "w3 b", "a w1"]), ("SRDC", ["a", "w1", "w2", "w3", "b", "a"])],
)
def test_a_running_action_ends_the_firing_and_the_next_carries_it_on(job, kind, expected):
    rig = Rig(job, ["(d go)"], "(AP go (a JOB b))", kind)
    assert (rig.ticks(len(expected)), rig.causes) == (expected, [])


def test_a_failure_after_running_ends_the_pattern(job):
    rig = Rig(job, ["(d go)"], "(AP go (JOB b))")
    rig.robot.result = False
    assert rig.ticks(4) == ["w1", "w2", "w3", "w1"]


def test_another_drive_halts_it_first_and_the_pattern_starts_that_step_again(job):
    rig = Rig(job, [ALARM, "(d go)"], "(AP go (b JOB))")
    assert rig.ticks(2) == ["b w1", "w2"]
    assert rig.ticks(2, "alarm") == ["halt a", "a"]
    assert (rig.ticks(4, ""), rig.causes) == (["w1", "w2", "w3", "b w1"], ["pre-empted"])


def test_a_drive_with_no_period_holds_back_those_below_and_one_with_a_period_does_not(job):
    assert Rig(job, ["(d JOB)", "(low a)"]).ticks(4) == ["w1", "w2", "w3", "w1"]
    assert Rig(job, ["(d JOB (seconds 0.2))", "(low a)"]).ticks(3) == ["w1", "halt a", "w1"]
    assert Rig(job, ["(d JOB (seconds 0.2))"]).ticks(5) == ["w1", "", "w2", "", "w3"]


def test_a_concurrent_action_runs_on_between_other_drives_until_its_trigger_is_found_false():
    rig = Rig("beside", [ALARM, "(d (trigger (wanted)) JOB (seconds 0.2))", "(low b)"])
    assert rig.ticks(3) == ["w1", "b", "w2"]
    assert rig.ticks(2, "alarm") == ["a", "a"]  # its trigger is false, but is not read
    assert (rig.ticks(2, ""), rig.causes) == (["halt b", "b"], ["trigger"])


def test_two_drives_run_the_same_action_at_once_each_with_its_own_state():
    rig = Rig("beside", ["(one JOB (seconds 0.3))", "(two JOB)"])
    assert rig.ticks(2) == ["w1", "w1"]
    assert rig.agent.running_actions == ["beside", "beside"]
    assert rig.ticks(5) == ["w2", "w2", "w3", "w1", "w3"]


@pytest.mark.parametrize("drives", [["(d (trigger (wanted)) JOB)"], ["(d (trigger (wanted)) JOB) " + ALARM]])
def test_a_false_trigger_halts_it_even_if_nothing_else_fires(job, drives):
    rig = Rig(job, drives)
    assert (rig.ticks(1) + rig.ticks(2, ""), rig.causes) == (["w1", "halt", ""], ["trigger"])


def test_the_collections_goal_halts_it(job):
    rig = Rig(job, ["(d JOB)"], goal="(goal (done))")
    assert (rig.ticks(1) + rig.ticks(2, "done"), rig.causes) == (["w1", "halt", ""], ["won"])


@pytest.mark.parametrize("kind", ["RDC", "SRDC"])
def test_the_same_element_carries_its_action_on_and_uses_no_retry(job, kind):
    assert Rig(job, ["(d choose)"], CHOICE, kind).ticks(5) == ["w1", "w2", "w3", "", "w1"]


@pytest.mark.parametrize(
    ("true", "story", "cause"),
    [("alarm", "halt a", "element"), ("done", "halt", "goal"), ("", "halt", "element")],
)
def test_a_competence_halts_it_for_another_element_its_goal_or_its_failure(job, true, story, cause):
    rig = Rig(job, ["(d go)"], "(AP go (b choose))" + CHOICE)
    assert (rig.ticks(2) + rig.ticks(1, true), rig.causes) == (["b w1", "w2", story], [cause])


def test_another_element_with_the_same_action_starts_it_afresh(job):
    rig = Rig(job, ["(d choose)"], "(C choose (elements ((one (trigger (alarm)) JOB)) ((two JOB))))")
    assert rig.ticks(2) + rig.ticks(2, "alarm") == ["w1", "w2", "halt w1", "w2"]


def test_close_halts_it_once_and_never_after_it_has_finished(job):
    for ticks, story in (0, ""), (2, "halt"), (3, ""):
        rig = Rig(job, ["(d JOB)"])
        with rig.agent:
            rig.ticks(ticks)
        rig.agent.close()
        assert (rig.told(), rig.agent.running_actions) == (story, [])


def test_run_leaves_nothing_running(job):
    rig = Rig(job, ["(d JOB (hours 1))"])
    assert (rig.agent.run(hz=10_000), rig.told()) == ("lost", "w1 halt")


def test_an_action_that_closes_its_own_agent_is_halted_when_its_firing_ends():
    story = []

    def leave():
        try:
            agent.close()
            story.append("closed")
            yield
        finally:
            story.append("halt")

    agent = Agent(parse_plan(plan_text(["(d leave)"])), Library(actions={"leave": leave}))
    agent.tick(0)
    assert (story, agent.running_actions) == (["closed", "halt"], [])


@pytest.mark.parametrize(
    ("target", "definitions"), [("JOB", ""), ("go", "(AP go (JOB))"), ("choose", CHOICE)]
)
def test_it_goes_on_through_a_swap_that_leaves_its_drive_alone(job, target, definitions):
    rig = Rig(job, [f"(d {target})"], definitions)
    assert rig.ticks(1) == ["w1"]
    rig.agent.swap(rig.plan([ALARM, f"(d {target})"], "(AP other (a b))" + definitions, "RDC"))
    rig.agent.add_observer(bool)
    assert rig.ticks(1) + rig.ticks(1, "alarm") == ["w2", "halt a"]


@pytest.mark.parametrize(
    ("drive", "steps", "story"),
    [("(d go (seconds 1))", "JOB", "halt w1"), ("(d go)", "a JOB", "halt a w1"), ("(e b)", "JOB", "halt b")],
)
def test_a_swap_that_changes_its_drive_halts_it_before_anything_acts(job, drive, steps, story):
    rig = Rig(job, ["(d go)"], "(AP go (JOB))")
    rig.ticks(2)
    rig.agent.swap(rig.plan([drive], f"(AP go ({steps}))", "RDC"))
    assert rig.ticks(1) == [story]
    assert rig.ticks_seen[-1].events[0][::2] == ("halted", Halt(job, "swap", "d"))


def test_observers_are_told_what_it_waits_for_and_how_it_ended():
    def buy():
        yield "money"
        yield
        yield RUNNING.waiting_for("a larva")
        return False

    ticks = []
    agent = Agent(parse_plan(plan_text(["(d buy)"])), Library(actions={"buy": buy}), observers=[ticks.append])
    for now in range(4):
        agent.tick(now)
    assert [[event[::2] for event in tick.events[1:]] for tick in ticks] == [
        [("started", "money")],
        [("running", "")],
        [("running", "a larva")],
        [("acted", False)],
    ]


class Saving(RunningAction):
    def __init__(self, bank):
        self.bank = bank

    def start(self):
        self.bank.savings.append(self)

    def tick(self):
        return RUNNING

    def halt(self):
        self.bank.savings.remove(self)


class Bank(Behaviour):
    def __init__(self):
        self.caller, self.savings, self.seen = Caller(), [], []

    @sense
    def free(self):
        self.seen.append(all(self.caller.priority <= saving.priority for saving in self.savings))
        return False

    @action(concurrent=True)
    def save(self):
        return Saving(self)


def test_a_behaviour_can_keep_money_from_the_drives_below_but_not_from_those_above():
    spend, save, bank = "(spend (trigger (free)) idle)", "(save save (hours 1))", Bank()
    agent = Agent(parse_plan(plan_text([spend, f"{save} {spend}", spend])), [bank])
    agent.tick(0)
    bank.seen.clear()
    agent.tick(1)
    agent.swap(parse_plan(plan_text([save, spend])))
    agent.tick(2)
    assert (bank.seen, bank.caller.priority) == ([True, True, False, False], None)
