"""Quick worlds whose best numbers are known."""

import os
import time
from pathlib import Path
from random import Random

from posh import Behaviour, action, sense
from posh.parameters import parameter
from posh_arena import Ending, Frame, World


class Archer(Behaviour):
    aim = parameter([0.0] * 3, low=-5, high=5, description="Where the arrow goes.")
    arrows = parameter(1, low=0, high=9)
    grip = parameter(0.5, low=0, high=1)
    drawn, loosed = 0, False

    @sense
    def draw(self) -> int:
        return self.drawn

    @sense
    def wind(self) -> float:
        return 0.1

    @sense
    def ready(self) -> bool:
        return not self.loosed

    @sense
    def awake(self):
        return True

    @action
    def pull(self):
        self.drawn += 10 if self.drawn >= 20 else 1
        return True

    @action
    def loose(self):
        if self.grip > 0.8:
            os._exit(3)
        if self.grip < 0.3:
            raise ValueError("the bow slipped")
        while self.seed > 2_000_004 and Path("gate").exists():
            Path(f"waiting-{os.getpid()}").touch()
            time.sleep(0.05)
        self.loosed = True
        return True


class Archery(World):
    """The best shot has a draw of 12, an aim of (1, -2, 3) and 4 arrows. Each seed adds its own luck."""

    library = (Archer,)
    now_ms = 0

    def __init__(self, setup):
        self.seed, self.archers = setup.seed, [Archer() for _ in range(self.players)]

    def behaviour(self, kind, player):
        self.archers[player].seed = self.seed
        return self.archers[player]

    def step(self):
        self.now_ms += 1000
        return self.ending() if self.now_ms > 50_000 or all(one.loosed for one in self.archers) else None

    def ending(self):
        return Ending(None, "the shot is over")

    def score(self, player):
        one = self.archers[player]
        miss = sum((ours - best) ** 2 for ours, best in zip(one.aim, (1, -2, 3), strict=True))
        return Random(self.seed).random() * 10 - abs(one.drawn - 12) - miss - abs(one.arrows - 4) - one.grip

    def figures(self, player):
        return {"drawn": self.archers[player].drawn}

    def frame(self):
        return Frame(self.now_ms / 1000, (".",), (), ({},) * self.players)
