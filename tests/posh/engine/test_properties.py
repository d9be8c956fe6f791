"""Properties of the engine on random plans."""

from collections import Counter
from contextlib import suppress
from functools import partial
from random import Random

from posh import RUNNING, Agent, Library, PrimitiveError, RunningAction, action
from tests.posh.engine.random_plans import RandomPlan


class Job(RunningAction):
    def __init__(self, world, name):
        self.world, self.name = world, name

    def start(self):
        self.number = self.world.begin(self.name)

    def tick(self):
        return self.world.work(self.number)

    def halt(self):
        self.world.halt(self.number)


class World:
    """Answers by one stream of random numbers, so a difference in one call spreads to all later ones."""

    def __init__(self, seed, fault_rate=0):
        self.random, self.fault_rate = Random(seed), fault_rate
        self.story, self.running, self.count = [], {}, 0
        self.violations = []  # not asserted on the spot, where they would pass for a primitive's faults

    def maybe_fail(self):
        if self.random.random() < self.fault_rate:
            raise OSError

    def level(self, x):
        self.story.append(("level", x))
        self.maybe_fail()
        return self.random.randint(0, 3)

    def alone(self, acting=None):
        self.violations += [
            name for number, name in self.running.items() if number != acting and name[0] == "slow"
        ]

    def act(self, x):
        self.story.append(("act", x))
        self.alone()
        return self.random.random() < 0.8

    def begin(self, name):
        self.count += 1
        self.story.append(("start", name))
        self.running[self.count] = name
        return self.count

    def end(self, number, how):
        self.story.append((how, number))
        if not self.running.pop(number, None):
            self.violations.append((how, number))

    def work(self, number):
        self.story.append(("work", number))
        self.alone(number)
        self.maybe_fail()
        if self.random.random() < 0.7:
            return RUNNING
        self.end(number, "finish")
        return self.random.random() < 0.8

    def halt(self, number):
        self.end(number, "halt")
        self.maybe_fail()

    def slow(self, x):
        number, result = self.begin(("slow", x)), RUNNING
        try:
            while (result := self.work(number)) is RUNNING:
                yield
            return result
        finally:
            if result is RUNNING:
                self.halt(number)

    @action(concurrent=True)
    def beside(self, x):
        return Job(self, ("beside", x))

    @property
    def actions(self):
        return {"act": self.act, "slow": self.slow, "beside": self.beside}


def test_a_version_2_plan_does_what_its_hand_expanded_twin_does():
    seen = Counter()
    for seed in range(40):
        plan, new, old = RandomPlan(seed), World(seed), World(seed)
        twin, senses, calls = plan.version_1(old.level, old.actions)
        actions = {name: partial(old.actions[called], x) for name, (called, x) in calls.items()}
        agents = (
            Agent(
                plan.version_2(),
                Library({"level": new.level}, new.actions),
                seed=seed,
                observers=[bool] * (seed % 2),
            ),
            Agent(twin, Library(senses, actions), seed=seed),
        )
        for now in range(80):
            assert agents[0].tick(now) == agents[1].tick(now), seed
        assert new.story == old.story, seed
        seen.update(what for what, _ in new.story)
    assert min(seen[what] for what in ("act", "start", "finish", "halt")) > 100


def test_every_action_that_starts_finishes_or_is_halted_exactly_once():
    causes = Counter()
    for seed in range(30):
        world, random = World(seed, fault_rate=0.02), Random(seed)
        edited = RandomPlan(seed)
        edited.patterns["p1"].append(("act", 1))
        edited.groups.reverse()
        plans = [RandomPlan(seed).version_2(), edited.version_2(), RandomPlan(seed + 1).version_2()]
        agent = Agent(plans[0], Library({"level": world.level}, world.actions), seed=seed)
        agent.add_observer(
            lambda tick: causes.update(one.value.cause for one in tick.events if one.kind == "halted")
        )
        for now in range(150):
            while random.random() < 0.08:
                agent.swap(random.choice(plans))
            with suppress(PrimitiveError):
                agent.close() if random.random() < 0.03 else agent.tick(now)
            assert len(agent.running_actions) == len(world.running), seed
        with suppress(PrimitiveError):
            agent.close()
        assert (world.running, world.violations) == ({}, []), seed
    assert causes.keys() == {"pre-empted", "trigger", "element", "goal", "won", "swap", "fault"}
