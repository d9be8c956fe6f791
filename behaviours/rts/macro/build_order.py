"""Primitives that take any unit, building or upgrade by its name: the words of a build order."""

from math import inf

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.building.builders import Builders
from behaviours.rts.macro.economy import Economy
from behaviours.rts.macro.make import Make, WorkersTo
from behaviours.rts.macro.makers import Makers
from behaviours.rts.macro.tech_tree import TechTree
from behaviours.rts.primitives.factories import in_words
from behaviours.rts.primitives.names import Item
from behaviours.rts.terrain.places import Place
from posh import RUNNING, RunningAction, action, sense
from posh.library.running import Running
from sim.rts.geometry import FRAME_MS

_MONEY_PER_SUPPLY = 70  # with the suppliers' own price, and a share for buildings
_SUPPLIER_DELAY_SECONDS = 5  # for a larva, or a worker's walk
_MOST_FROM_BANK = 1000
_MOST_SUPPLY_MARGIN = 32
_LARVA_BOUND_SUPPLY = 17  # below this, a Zerg makes nothing that takes more than one supply a larva


class BuildOrder(RtsBehaviour):
    """Making anything, by its name. Supply is as on screen."""

    def start(self) -> None:
        self._tech, self._makers, self._economy = self.peer(TechTree), self.peer(Makers), self.peer(Economy)
        supplier = self.player.rules.units[self.player.race.supplier]
        self._supplier_seconds = supplier.frames * FRAME_MS / 1000 + _SUPPLIER_DELAY_SECONDS

    @sense
    def can_afford(self, item: Item) -> bool:
        """There are the minerals and gas for one, beside what is promised, or kept by the drives above."""
        return self.player.price(item) is not None and not any(self._economy.budget.shortage(item))

    @sense
    def can_start(self, item: Item) -> bool:
        """Only money or supply could make it wait: its tech is finished, and a larva or a building is free.

        It is false of an upgrade that is under way, or that has no further level.
        """
        player = self.player
        if item in player.rules.upgrades and (player.underway(item) or player.price(item) is None):
            return False
        return self._makers.has_free(item) and not self._tech.unfinished(item)

    @sense
    def needs_supply(self) -> bool:
        """Supply would run out before an overlord, depot or pylon that was ordered now could be finished.

        It supposes that the income, and some of the bank, is spent on units.
        """
        player, counters = self.player, self._counters
        free = counters.supply_expected - counters.supply_used
        if free > _MOST_SUPPLY_MARGIN or counters.supply_expected >= player.rules.economy.supply_cap:
            return False
        minerals, gas = self._economy.income()
        spent = (minerals + gas) * self._supplier_seconds + min(counters.minerals[0], _MOST_FROM_BANK) / 2
        return free < 1 or (free < spent / _MONEY_PER_SUPPLY - 1.5 and free < self._supply_from_larvae())

    def _supply_from_larvae(self) -> float:
        """Return the most supply that a young Zerg's larvae could use before an overlord was finished."""
        player, larvae = self.player, self.player.race.larvae
        if larvae is None or player.supply_used >= _LARVA_BOUND_SUPPLY:
            return inf
        each = self._supplier_seconds / (larvae.frames * FRAME_MS / 1000)
        return player.finished(larvae.kind) + each * self._tech.finished(player.race.depot)

    @action(concurrent=True)
    def make(self, item: Item, n: int = 1, at: Place | None = None) -> RunningAction:
        """Order `n` of a unit, building or upgrade, and first any supply, tech or gas that is missing.

        It waits for what it needs, and meanwhile keeps its price from the drives below. `n` counts units, so
        six zerglings take three larvae. A depot with no place goes to the next free base. A building of
        which one is enough, such as a spawning pool, is not ordered again unless `n` is above 1.
        """
        return Make(self, item, n, at)

    @action(concurrent=True)
    def workers_to(self, supply: int) -> RunningAction:
        """Make workers until so much supply is used, as on screen. It waits as `make` does."""
        return WorkersTo(self, supply)

    @action(concurrent=True)
    def wait_for(self, item: Item) -> Running | bool:
        """Wait until all of an item that is ordered or under way is finished."""
        if self._tech.count(item) > self._tech.finished(item):
            return RUNNING.waiting_for(f"the {in_words(item)} to be finished")
        return True

    @action
    def cancel(self, item: Item) -> bool:
        """Cancel the latest order for an item. An unfinished building gives back 75%, and its drone."""
        builders = self.peer(Builders)
        for job in reversed(builders.jobs):
            if job.kind == item and job.state == "ordered":
                builders.drop(job)
                return True
        return self.player.cancel(item)
