"""Scripted senses and recorded actions, so that a test can read as a story."""

from functools import partial

from posh import Agent, Library, parse_plan
from posh.plan.reader import read_plan


def plan_text(drives, definitions="", kind="SRDC", goal=""):
    """Each of the drives gets a priority group of its own."""
    groups = "\n".join(f"({drive})" for drive in drives)
    return f"({definitions}\n({kind} life {goal} (drives\n{groups})))"


def problems(text):
    return read_plan(text, "test.lap")[1]


def codes(text):
    return [(found.severity, found.code) for found in problems(text)]


class ScriptedAgent:
    """An agent whose senses read `self.senses`, and whose actions answer from `self.results`."""

    def __init__(self, text, senses=None, actions="a b c d", **options):
        self.senses = dict(senses or {})
        self.results = dict.fromkeys(actions.split(), True)
        self.read, self.done = [], []
        self.now = 0
        library = Library(
            senses={name: partial(self._sense, name) for name in self.senses},
            actions={name: partial(self._act, name) for name in self.results},
        )
        self.agent = Agent(parse_plan(text), library, **options)

    def _sense(self, name):
        self.read.append(name)
        return self._give(self.senses[name])

    def _act(self, name):
        self.done.append(name)
        return self._give(self.results[name])

    @staticmethod
    def _give(scripted):
        return scripted() if callable(scripted) else scripted

    def tick(self):
        """The actions of one tick, as in "a b". Ticks are 100 ms apart."""
        self.read, self.done = [], []
        self.outcome = self.agent.tick(self.now)
        self.now += 100
        return " ".join(self.done)

    def ticks(self, count):
        return [self.tick() for _ in range(count)]

    def swap(self, text):
        self.agent.swap(parse_plan(text))
