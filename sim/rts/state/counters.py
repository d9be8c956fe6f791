"""The figures behind most senses."""

from collections.abc import Sequence

from sim.rts.rules.model import Rules
from sim.rts.rules.naming import NameTable


class Counters:
    """One player's, as plain attributes, since reading a property costs as much as the rest of a sense.

    The simulator writes them whenever they change. They mean the same as `Player`'s of the same names.
    """

    # Kernels change these two, so each is a window on the bank, of one number.
    minerals: Sequence[int]
    gas: Sequence[int]

    def __init__(self, rules: Rules) -> None:
        self.finished = NameTable(rules, ((name, 0) for name in (*rules.units, *rules.upgrades)))
        self.underway = NameTable(rules, self.finished.items())  # paid for; an egg counts once
        self.free: dict[str, int] = {}  # only those that have been asked for since a building changed
        self.supply_used = self.supply_total = self.supply_expected = self.army_supply = 0.0
        self.owed_minerals = self.owed_gas = 0
        self.walking_to_build: list[str] = []  # the kind of each errand
        self.layout = 0  # goes up whenever a building is begun, finished, morphed or lost
        self.seconds = 0.0
        self.game_over = True
