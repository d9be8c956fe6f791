"""A quick world for two: whoever has run further after ten seconds wins. results.sqlite has its hash."""

from random import Random

from posh import Behaviour, action
from posh_arena import Ending, Frame, SetupError, World


class Legs(Behaviour):
    @action
    def walk(self):
        return self.race.move(self.lane, 1)

    @action
    def run(self):
        return self.race.move(self.lane, 2)


class Race(World):
    players = 2
    library = (Legs,)

    def __init__(self, setup):
        self.map_name = setup.map or "flat"
        if self.map_name not in self.maps():
            raise SetupError(f"there is no map called '{setup.map}'")
        self.seed, self.seconds = setup.seed, 0
        self.metres = [Random(setup.seed).random() * 4 - 2, 0]

    @classmethod
    def maps(cls):
        return ["flat", "hilly"]

    def move(self, lane, metres):
        self.metres[lane] += metres
        return True

    def behaviour(self, kind, player):
        made = kind()
        made.race, made.lane = self, player
        return made

    def step(self):
        self.seconds += 1
        return Ending(self.metres.index(max(self.metres)), "it ran further") if self.seconds == 10 else None

    @property
    def now_ms(self):
        return self.seconds * 1000

    def score(self, player):
        return self.metres[player]

    def frame(self):
        return Frame(self.seconds, ("..",), (), ({}, {}))
