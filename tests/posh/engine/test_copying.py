"""Deep copies and pickles of an agent."""

import copy
import pickle

import pytest

from posh import RUNNING, Agent, Behaviour, Caller, Latch, Library, RunningAction, action, parse_plan, sense
from posh.anticipation import Imagination
from tests.support.scripted_agent import plan_text

DRIVES = ["(rest (trigger (tired)) nap (seconds 0.5))", "(x walk) (y job)"]
PLAN = parse_plan(plan_text(DRIVES, "(AP walk (step dig step)) (C job (elements ((e step 2)) ((f dig))))"))


class Dig(RunningAction):
    def __init__(self, mole):
        self.mole, self.depth = mole, 0

    def tick(self):
        self.depth += 1
        self.mole.story.append(f"dig {self.depth} for {self.mole.caller.priority}")
        return self.depth == 3 or RUNNING

    def halt(self):
        self.mole.story.append("halt")


class Mole(Behaviour):
    def __init__(self):
        self.story, self.caller, self.imagination = [], Caller(), Imagination()

    @sense
    def tired(self):
        return len(self.story) % 7 == 6

    @action
    def step(self):
        self.story.append("step")
        return True

    @action(on_halt="step")
    def nap(self):
        return RUNNING

    @action(concurrent=True)
    def dig(self):
        return Dig(self)

    @action
    def dream(self):
        yield


def play(agent, start, end):
    for number in range(start, end):
        agent.tick(number * 100)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda both: pickle.loads(pickle.dumps(both))])
@pytest.mark.parametrize("order", [1, -1])
def test_a_copy_drives_its_own_behaviour_from_any_tick_to_the_same_end(duplicate, order):
    play(Agent(PLAN, [whole := Mole()], seed=3), 0, 30)
    for moment in range(0, 30, 3):
        agent = Agent(PLAN, [mole := Mole()], seed=3)
        play(agent, 0, moment)
        if moment % 2:
            agent.swap(PLAN)
        other, its_mole = duplicate((agent, mole)[::order])[::order]
        before = list(mole.story)
        play(other, moment, 30)
        assert (its_mole.story, mole.story, its_mole.imagination.agent) == (whole.story, before, other)


def test_functions_and_latches_work_on_copies_of_what_they_close_over():
    jar, ticks = [1, 2, 3], []
    mole = Mole()
    mole.latch = Latch(lambda: len(mole.story), lower=1)
    library = Library({"any": lambda: bool(jar)}, {"eat": jar.pop})
    agent = Agent(parse_plan(plan_text(["(d (trigger (any)) eat)"])), library, observers=[ticks.append])
    other, its_jar, its_ticks, its_mole = copy.deepcopy((agent, jar, ticks, mole))
    assert [other.tick(now) for now in range(4)] == ["followed"] * 3 + ["lost"]
    its_mole.step()
    assert (jar, ticks, mole.latch.wants_to_run()) == ([1, 2, 3], [], True)
    assert (its_jar, len(its_ticks), its_mole.latch.wants_to_run()) == ([], 4, False)


def test_what_cannot_be_right_is_refused():
    agent = Agent(parse_plan(plan_text(["(d dream)"])), [Mole()])
    with pytest.raises(TypeError, match="shallow copy"):
        copy.copy(agent)
    agent.tick(0)
    for duplicate in copy.deepcopy, pickle.dumps:
        with pytest.raises(TypeError, match="'dream' is a generator in mid-run"):
            duplicate(agent)
    agent.close()
    assert copy.deepcopy(agent).tick(1) == "followed"
