"""A world that needs no simulator, and a plan and a library for it."""

import time

WORLD = """
from posh import Behaviour, action, sense
from posh_arena import Ending, Entity, Frame, World

class Legs(Behaviour):
    def __init__(self, world):
        self.world = world

    @sense
    def height(self) -> int:
        return self.world.height

    @sense
    def seconds(self) -> int:
        return self.world.now_ms // 1000

    @sense
    def restless(self) -> int:
        self.world.height += 1  # merely reading it changes the match
        return self.world.height

    @action
    def climb(self) -> bool:
        self.world.height += 1
        return True

    @action
    def jump(self) -> bool:
        return False

class Stairs(World):
    library = (Legs,)
    now_ms = 0

    def __init__(self, setup):
        self.height = setup.seed

    def behaviour(self, kind, player):
        return kind(self) if issubclass(kind, Legs) else kind()

    def step(self):
        self.now_ms += 1000
        return Ending(0, "time is up") if self.now_ms >= 60_000 else None

    def score(self, player):
        return self.height

    def frame(self):
        climber = Entity(1, "climber", 0, self.height % 9, 0.5, 1, 1)
        return Frame(self.now_ms / 1000, ("." * 9,), (climber,), ({},))
"""

PLAN = """((RDC life (drives
  ((leap (trigger ((seconds 20 =))) jump))
  ((rise (trigger ((seconds 10 >=))) climb))
  ((rest (trigger ()) idle)))))
"""

LIBRARY = """
import os, time
from posh import Behaviour, action

class Own(Behaviour):
    @action
    def dance(self) -> bool:
        {}
        return True
"""


def wait(playback, condition):
    """Thirty real seconds are only a guard against waiting for ever."""
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, playback.session.error
        playback.update(0.02)
        time.sleep(0.001)
