"""jyPOSH's latched behaviours, in a troop of animals that have two equal needs."""

import copy

import pytest

import posh
from posh.compat import Agent, Behaviour, Latch
from posh.library import catalogue_of
from posh.testing import Rehearsal

PLAN = posh.parse_plan("""(
  (C feed (elements ((far (trigger ((s_at_tree 0))) a_go_to_tree)) ((near a_eat))))
  (C water (elements ((far (trigger ((s_at_pool 0))) a_go_to_pool)) ((near a_drink))))
  (SDC life (goal (s_dead)) (drives
    ((hide (trigger (s_hawk)) idle))
    ((eat (trigger (s_hungry)) feed) (drink (trigger (s_thirsty)) water))
    ((rest idle)))))""")


class Body(Behaviour):
    def __init__(self, agent):
        Behaviour.__init__(self, agent, (), (), {"place": 0, "hawk": False, "steps": []}, self)

    def walk_to(self, place):
        self.steps.append(1 if place > self.place else -1)
        self.place += self.steps[-1]
        return True

    def s_hawk(self):
        return self.hawk

    def s_dead(self):
        for need in self.agent.Hunger, self.agent.Thirst:
            need.decrement_current_state()
        return self.agent.Hunger.failed() or self.agent.Thirst.failed()


class _Need(Behaviour, Latch):
    def __init__(self, agent, profiler):
        Behaviour.__init__(self, agent, (), (), {"interruptions": 0}, self)
        profiler.register(self, ())
        Latch.__init__(self, 100, 100, 20, 1, 300, 150)

    def consume(self):
        self.activate()  # only on arrival, so nothing but the drive's stickiness keeps it walking
        self.increment_current_state()
        return not self.is_saturated()

    def signal_interrupt(self):
        self.interruptions += 1
        return Latch.signal_interrupt(self)


class Hunger(_Need):
    def s_hungry(self):
        return self.is_triggered()

    def s_at_tree(self):
        return self.agent.Body.place == 20

    def a_go_to_tree(self):
        return self.agent.Body.walk_to(20)

    def a_eat(self):
        return self.consume()


class Thirst(_Need):
    def s_thirsty(self):
        return self.is_triggered()

    def s_at_pool(self):
        return self.agent.Body.place == -20

    def a_go_to_pool(self):
        return self.agent.Body.walk_to(-20)

    def a_drink(self):
        return self.consume()


def animal(seed=0, plan=PLAN):
    return Agent([Body, Hunger, Thirst], plan, seed=seed)


def survives(agent, ticks):
    return all(agent.followDrive() == 0 for _ in range(ticks))


def test_a_troop_with_two_equal_needs_does_not_dither():
    troop = [animal(seed) for seed in range(20)]
    assert all(survives(one, 600) for one in troop)
    assert {sum(one.Body.steps[:20]) for one in troop} == {20, -20}  # straight to one or the other


def test_the_same_troop_dies_if_its_drives_are_not_latched():
    def unlatched(agent):
        senses = {"s_hungry": lambda: agent.Hunger.s_hungry(), "s_thirsty": lambda: agent.Thirst.s_thirsty()}
        for one in agent.getBehaviours():
            senses = {name: getattr(one, name) for name in one.getSenses()} | senses
        actions = {name: getattr(one, name) for one in agent.getBehaviours() for name in one.getActions()}
        return posh.Agent(PLAN, posh.Library(senses, actions), seed=agent.random.randrange(1000))

    engines = [unlatched(animal(seed)) for seed in range(20)]
    assert sum(all(one.tick() == "followed" for _ in range(600)) for one in engines) <= 2


@pytest.mark.parametrize(("level", "signals", "active"), [(120, 1, True), (200, 1, False), (None, 0, False)])
def test_a_higher_drive_signals_an_interruption_only_if_the_latched_one_is_still_ready(
    level, signals, active
):
    agent = animal()
    agent.assignAttributes({("Body", "place"): 20, ("Thirst", "_current_state"): 1000})
    assert survives(agent, 1)
    agent.Hunger.set_current_state(level or 400)
    agent.Hunger.is_saturated()
    agent.Body.hawk = True
    assert survives(agent, 3)
    assert (agent.Hunger.interruptions, agent.Hunger.is_active()) == (signals, active)


def test_a_drive_stays_latched_through_swaps_copies_and_in_a_rehearsal():
    agent = animal()
    for _ in range(20):
        agent.engine.swap(posh.parse_plan(PLAN.text))
        agent = copy.deepcopy(agent)
        agent.followDrive()
    assert abs(agent.Body.place) == 20
    rehearsal = Rehearsal(PLAN, behaviours=animal().getBehaviours())
    assert len({actions[0] for actions in rehearsal.run(20)}) == 1


def test_the_profiler_counts_calls_and_names_are_known_without_one():
    agent = animal()
    survives(agent, 20)
    counts = agent.profiler.get_logger()
    assert sorted([counts["a_go_to_tree"], counts["a_go_to_pool"]]) == [0, 20]
    assert catalogue_of([Hunger]).offered("sense") == {"s_hungry", "s_at_tree"}


def test_the_latchs_thresholds():
    latch = Latch(5, 10, 2, 1)
    assert (latch.is_triggered(), latch.get_urgency(), latch.wants_to_interrupt()) == (True, 0.5, True)
    latch.activate()
    latch.set_current_state(50)
    assert (latch.signal_interrupt(), latch.is_triggered()) == (False, True)
    latch.reset_agent()
    assert (latch.get_current_state(), latch.is_triggered()) == (10, False)
