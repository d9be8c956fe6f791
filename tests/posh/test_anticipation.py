"""A copy of an agent, run against imagined behaviours."""

import pytest

from posh import Agent, Behaviour, Library, PlanError, PrimitiveError, action, parse_plan, sense
from posh.anticipation import Imagination, Projection
from posh.engine.compiler import compile_plan
from posh.library import LibraryError


def plan(drives, definitions="", kind="SRDC"):
    return parse_plan(f"({definitions} ({kind} life (drives {drives})))")


class Walker(Behaviour):
    def __init__(self, depth=1):
        self.imagination = Imagination(depth=depth)
        self.depth = depth
        self.done = []
        self.imagined = []

    @sense
    def may_think(self):
        return self.imagination.available

    @action
    def left(self):
        self.done.append("left")
        return True

    @action
    def right(self):
        self.done.append("right")
        return True

    @action
    def think(self):
        other = Walker(self.depth)
        self.imagined.append((other, self.imagination.project([other], ticks=2)))
        return True


def imagine(walker, **options):
    other = Walker()
    walker.imagination.project(other, **options)
    return other.done


def test_a_behaviour_runs_its_own_agents_plan_on_another():
    walker = Walker()
    Agent(plan("((ponder (trigger ((may_think))) think)) ((go left))"), [walker]).tick(0)
    [(other, projection)] = walker.imagined
    assert (other.done, walker.done, projection) == (["left", "left"], [], Projection(2, "ran out"))


def test_the_copy_has_the_plan_as_it_now_stands():
    walker = Walker()
    agent = Agent(plan("((go left))"), [walker])
    agent.swap(plan("((go right))"))
    assert imagine(walker, ticks=1) == imagine(walker, ticks=1, resume=True) == ["right"]


@pytest.mark.parametrize(("kind", "period"), [("SRDC", "(seconds 0.3)"), ("SDC", "(ticks 3)")])
def test_a_resumed_copy_does_just_what_the_agent_then_does(kind, period):
    drives = f"((now-and-then zigzag {period})) ((a left) (b right) (c tire))"
    definitions = "(AP zigzag (left right right)) (C tire (elements ((try left 2)) ((then right))))"
    walker = Walker()
    agent = Agent(plan(drives, definitions, kind), [walker], seed=7)
    for tick in range(5):
        agent.tick(tick * 100)
    walker.done.clear()
    resumed, fresh = imagine(walker, ticks=40, resume=True), imagine(walker, ticks=40)
    for tick in range(5, 45):
        agent.tick(tick * 100)
    assert resumed == walker.done != fresh


def test_projecting_changes_nothing_that_the_agent_or_its_observers_do():
    def history(thinking):
        walker, ticks = Walker(), []
        text = "((slow zig (seconds 0.4))) ((a left) (b right))"
        agent = Agent(plan(text, "(AP zig (left right))"), [walker], seed=3, observers=[ticks.append])
        for tick in range(30):
            agent.tick(tick * 100)
            if thinking:
                assert imagine(walker, ticks=5, resume=tick % 2 == 0)
        return walker.done, [[(one.kind, one.node.span, one.value) for one in tick.events] for tick in ticks]

    assert history(thinking=True) == history(thinking=False)


@pytest.mark.parametrize("depth", [1, 3])
def test_nesting_ends_at_the_depth(depth):
    walker = Walker(depth)
    Agent(plan("((ponder think))"), [walker]).tick(0)
    for _ in range(depth):
        walker, projection = walker.imagined[0]
        assert projection.end == "ran out"
    assert walker.imagined[0][1] == Projection(0, "too deep")


def test_nesting_ends_though_the_copy_uses_the_real_imagination():
    ends = []

    def think():
        ends.append(Imagination(agent).project(Library(actions={"think": think}), ticks=1).end)
        return True

    agent = Agent(plan("((ponder think))"), Library(actions={"think": think}))
    agent.tick(0)
    assert ends == ["too deep", "ran out"]


def test_a_shared_behaviour_imagines_the_plan_of_the_agent_that_calls_it():
    walker = Walker()
    agents = [
        Agent(plan(f"((ponder (trigger ((may_think))) think)) ((go {way}))"), [walker])
        for way in ("left", "right")
    ]
    for agent in agents:
        agent.tick(0)
    assert [other.done[0] for other, _ in walker.imagined] == ["left", "right"]


def test_a_projection_says_why_it_ended_and_can_be_observed():
    other, ticks = Walker(), []
    imagination = Imagination(Agent(plan("((go left))"), [Walker()]))
    stopped = imagination.project(other, lambda: len(other.done) == 3, ticks=9, observers=[ticks.append])
    assert stopped == Projection(3, "stopped")
    assert [tick.now for tick in ticks] == [100, 200, 300]
    stuck = Imagination(Agent(plan("((go left (seconds 5)))"), [Walker()]))
    assert stuck.project(Walker(), ticks=9) == Projection(2, "lost")


def test_missing_primitives_are_an_error_unless_that_is_waived():
    real = Library({"sunny": lambda: True}, {"bask": lambda: True})
    imagination = Imagination(Agent(plan("((a (trigger ((sunny))) bask)) ((b left))"), [Walker(), real]))
    other = Walker()
    with pytest.raises(PlanError, match="sunny"):
        imagination.project(other, ticks=1)
    imagination.project(other, ticks=1, strict=False)
    assert other.done == ["left"]


def test_the_plan_is_compiled_once():
    walker = Walker()
    Agent(plan("((go left))"), [walker])
    compiled = compile_plan.cache_info().misses
    assert imagine(walker, ticks=1) and imagine(walker, ticks=1)
    assert compile_plan.cache_info().misses == compiled


def test_an_imagined_fault_names_its_primitive_and_leaves_the_imagination_usable():
    walker = Walker()
    Agent(plan("((go left))"), [walker])
    with pytest.raises(PrimitiveError, match="'left' raised ZeroDivisionError"):
        walker.imagination.project(Library(actions={"left": lambda: 1 / 0}), ticks=1)
    assert imagine(walker, ticks=1) == ["left"]


def test_a_fork_carries_on_from_the_agent_only_if_it_resumes():
    agent = Agent(plan("((go zig))", "(AP zig (left right))"), [Walker()])
    agent.tick(0)
    fresh, resumed = Walker(), Walker()
    agent.fork(fresh).tick(100)
    agent.fork(resumed, resume=True).tick(100)
    assert (fresh.done, resumed.done, agent.last_tick_ms) == (["left"], ["right"], 0)


def test_an_imagination_of_another_agent_in_a_list_keeps_that_agent():
    walker, other = Walker(), Walker()
    walker.rivals = [Imagination(Agent(plan("((go right))"), [Walker()]))]
    Agent(plan("((go left))"), [walker])
    walker.rivals[0].project(other, ticks=1)
    assert other.done == ["right"]


def test_misuse_is_explained():
    walker = Walker()
    with pytest.raises(LibraryError, match="has no agent"):
        imagine(walker, ticks=1)
    Agent(plan("((go left))"), [walker])
    with pytest.raises(LibraryError, match="Walker is the agent's own"):
        walker.imagination.project([walker], ticks=1)
    with pytest.raises(ValueError, match="ticks must be"):
        imagine(walker, ticks=-1)
    with pytest.raises(ValueError, match="step_ms must be"):
        imagine(walker, ticks=1, step_ms=0)
    with pytest.raises(ValueError, match="depth must be"):
        Imagination(depth=0)
