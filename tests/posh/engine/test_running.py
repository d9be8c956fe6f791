"""Actions that take time: how they are carried on, and when they are halted."""

import pytest

from posh import (
    RUNNING,
    Agent,
    Behaviour,
    Caller,
    Library,
    PrimitiveError,
    RunningAction,
    action,
    parse_plan,
    sense,
)
from posh.engine.events import Halt
from posh.library import LibraryError
from tests.support.scripted_agent import plan_text


class Count(RunningAction):
    def __init__(self, robot):
        self.robot = robot

    def start(self):
        self.fired = 0

    def tick(self):
        self.fired += 1
        return self.robot.work(self.fired)

    def halt(self):
        self.robot.story.append("halt")


class Robot(Behaviour):
    """One job of three firings, written in each of the three ways. `story` has what happened in this tick."""

    def __init__(self):
        self.story, self.true, self.fired, self.result = [], {"wanted"}, 0, True

    def work(self, firing):
        self.story.append(f"w{firing}")
        if "broken" in self.true:
            raise OSError("jammed")
        return self.result if firing == 3 else RUNNING

    @action
    def generator(self):
        finished = False
        try:
            for firing in 1, 2:
                yield self.work(firing)
            result, finished = self.work(3), True
            return result
        finally:
            if not finished:
                self.stop()

    @action(on_halt="stop")
    def method(self):
        self.fired += 1
        answer = self.work(self.fired)
        self.fired %= 3
        return answer

    @action
    def instance(self):
        return Count(self)

    @action(concurrent=True)
    def beside(self):
        return Count(self)

    def stop(self):
        self.fired = 0
        self.story.append("halt")
        if "stuck" in self.true:
            raise OSError("stuck")

    @action
    def a(self):
        self.story.append("a")
        return True

    @action
    def b(self):
        self.story.append("b")
        return True

    @sense
    def alarm(self):
        return "alarm" in self.true

    @sense
    def wanted(self):
        return "wanted" in self.true

    @sense
    def done(self):
        return 1 / 0 if "blind" in self.true else "done" in self.true


class Rig:
    """A robot and its agent. In a plan, JOB stands for the action under test."""

    def __init__(self, job, drives, definitions="", kind="RDC", goal=""):
        self.robot, self.job, self.now, self.ticks_seen = Robot(), job, 0, []
        plan = self.plan(drives, definitions, kind, goal)
        self.agent = Agent(plan, [self.robot], observers=[self.ticks_seen.append])

    def plan(self, *parts):
        return parse_plan(plan_text(*parts).replace("JOB", self.job))

    def told(self):
        story, self.robot.story = self.robot.story, []
        return " ".join(story)

    def ticks(self, count, true=None):
        """What each tick did. `true` names the senses that hold from now on."""
        if true is not None:
            self.robot.true = set(true.split())
        stories = []
        for _ in range(count):
            self.now += 100
            self.agent.tick(self.now)
            stories.append(self.told())
        return stories

    @property
    def causes(self):
        return [value.cause for tick in self.ticks_seen for kind, _, value in tick.events if kind == "halted"]


@pytest.fixture(params=["generator", "method", "instance"])
def job(request):
    return request.param


ALARM = "(fear (trigger (alarm)) a)"
CHOICE = (
    "(C choose (goal (done)) (elements ((urgent (trigger (alarm)) a)) ((usual (trigger (wanted)) JOB 1))))"
)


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
