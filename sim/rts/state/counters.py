"""A player's running totals, kept up to date so that most senses are a single look-up."""

from collections.abc import Sequence

from sim.rts.geometry import Point
from sim.rts.rules.model import Rules
from sim.rts.rules.naming import NameTable


class Counters:
    """One player's totals. Only its `PlayerState` writes them. They mean the same as `Player`'s members.

    They are plain attributes, since reading a property costs as much as the rest of a sense.
    """

    def __init__(self, rules: Rules, minerals: Sequence[int], gas: Sequence[int]) -> None:
        # Kernels change these two, so each is a view of the bank that holds one number.
        self.minerals, self.gas = minerals, gas
        self.finished = NameTable(rules, ((name, 0) for name in (*rules.units, *rules.upgrades)))
        self.underway = NameTable(rules, self.finished.items())  # paid for; an egg counts once
        self.supply_used = self.supply_total = self.supply_expected = self.army_supply = 0.0
        self.owed_minerals = self.owed_gas = 0
        self.walking_to_build: list[str] = []  # the kind of each pending build
        self.worker_deaths: list[Point] = []  # where each was killed, in order
        self.layout = 0  # goes up whenever a building is begun, finished, morphed or lost
        self.roster = 0  # goes up whenever a soldier or a worker is gained, morphed or lost
        self.seconds = 0.0
        self.game_over = True
