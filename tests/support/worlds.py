"""The source of two small worlds that need no simulator."""

# A tick a second for ten seconds. Ant 5 is there throughout, 0 leaves at 0:04, and 9 comes at 0:06.
NEST = """
import os

from posh import Behaviour, action, sense
from posh_arena import Ending, Entity, Frame, World


class Ant(Behaviour):
    def __init__(self, nest, unit):
        self.nest, self.unit, self.dug = nest, unit, 0

    @sense
    def number(self):
        return self.unit

    @sense
    def depth(self):
        return self.dug

    def note(self, deed):
        self.nest.deeds.append((self.nest.now_ms // 1000, self.unit, deed))
        return True

    @action
    def dig(self):
        self.dug += 1
        return self.note("dig")

    @action
    def carry(self):
        return self.note("carry")

    @action
    def lift(self):
        self.nest.reason = f"too heavy for ant {self.unit}"
        return False

    @action
    def trip(self):
        raise ValueError("a twig")

    @action
    def vanish(self):
        os._exit(7)


class Nest(World):
    library = (Ant,)
    now_ms = upkeeps = 0
    reason = ""

    def __init__(self, setup):
        self.deeds = []

    def units(self, player):
        return [5] + [0] * (self.now_ms < 4000) + [9] * (self.now_ms >= 6000)

    def behaviour(self, kind, player):
        return kind()

    def unit_behaviour(self, kind, player, unit):
        return kind(self, unit)

    def upkeep(self, player):
        self.upkeeps += 1

    def step(self):
        self.now_ms += 1000
        return Ending(0, "night falls") if self.now_ms == 10_000 else None

    def score(self, player):
        return len(self.deeds)

    def take_reason(self, player):
        reason, self.reason = self.reason, ""
        return reason

    def frame(self):
        ants = tuple(Entity(unit, "ant", 0, unit + 0.5, 0.5, 1, 1) for unit in (0, 5, 9))
        return Frame(self.now_ms / 1000, ("." * 10,), ants, ({},))
"""

# A tick a second for twenty seconds, in which the heat rises to 8 and falls again.
KITCHEN = """
from posh import Behaviour, action, sense
from posh_arena import Ending, Entity, Frame, World


class Cook(Behaviour):
    def __init__(self, kitchen):
        self.kitchen = kitchen

    @sense
    def clock(self):
        return self.kitchen.now_ms // 1000

    @sense
    def heat(self):
        return 8 - abs(self.clock() - 8)

    @sense
    def jar(self):
        return self.kitchen.jar

    @action
    def eat(self):
        self.kitchen.jar.pop()
        return True

    @action
    def stir(self):
        self.kitchen.stirs += 1
        self.kitchen.reason = "left over from a success"
        return True

    @action
    def buy(self):
        self.kitchen.reason = f"needs 50 coins, has {self.clock()}"
        return False

    @action
    def shrug(self):
        return False

    @action
    def burn(self):
        raise ValueError("fire")


class Kitchen(World):
    library = (Cook,)
    now_ms = stirs = 0
    reason = ""

    def __init__(self, setup):
        self.jar = ["oat"]

    def behaviour(self, kind, player):
        return kind(self) if kind is Cook else kind()

    def step(self):
        self.now_ms += 1000
        return Ending(0, "dinner is served") if self.now_ms == 20_000 else None

    def score(self, player):
        return self.stirs

    def figures(self, player):
        return {"fed": not self.jar}

    def take_reason(self, player):
        reason, self.reason = self.reason, ""
        return reason

    def frame(self):
        things = [Entity(7, "spoon", 0, self.stirs / 4, 0.5, 1, 1, target=3, progress=0.5, seen_by=(0,))]
        things += [Entity(3, "biscuit", None, 1.5, 1.5, 1, 1, "box", state=one) for one in self.jar]
        terrain = ("....", "..,." if self.stirs % 2 else "....")
        return Frame(self.now_ms / 1000, terrain, tuple(things), (self.figures(0),), (("#...", "..##"),))
"""

TUG = """
from posh import Behaviour, action
from posh_arena import Ending, Frame, Opponent, World

class Pull(Behaviour):
    def __init__(self, world, player):
        self.world, self.number = world, player

    @action
    def pull(self):
        self.world.pulls[self.number] += 2
        return True

class Tug(World):
    players = 2
    library = (Pull,)
    default_opponent = "child"
    now_ms = 0

    @classmethod
    def opponents(cls):
        return {"child": Opponent("Weak."), "passive": Opponent(), "horse": Opponent("Wild.", False)}

    def __init__(self, setup):
        self.pulls, self.bots = [0, 0], [setup.opponent(0), setup.opponent(1)]
    def behaviour(self, kind, player):
        assert not self.bots[player]
        return kind(self, player)
    def upkeep(self, player):
        assert not self.bots[player]
    def step(self):
        self.now_ms += 1000
        for player, bot in enumerate(self.bots):
            self.pulls[player] += {"child": 1, "horse": 3}.get(bot, 0)
        lead = self.pulls[0] - self.pulls[1]
        return Ending(int(lead < 0), "pulled over") if abs(lead) > 3 else None
    def score(self, player):
        return self.pulls[player]
    def frame(self):
        return Frame(0, (".",), (), ())
"""
