"""A robot whose actions take time, and a rig that ticks its agent."""

from posh import (
    RUNNING,
    Agent,
    Behaviour,
    RunningAction,
    action,
    parse_plan,
    sense,
)
from tests.support.scripted_agent import plan_text

JOBS = "generator", "method", "instance"
ALARM = "(fear (trigger (alarm)) a)"
CHOICE = (
    "(C choose (goal (done)) (elements ((urgent (trigger (alarm)) a)) ((usual (trigger (wanted)) JOB 1))))"
)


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
