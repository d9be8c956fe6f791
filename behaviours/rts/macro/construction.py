"""Buildings: starting them, morphing them and counting them."""

from collections.abc import Callable

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.economy import Economy
from behaviours.rts.macro.production import count as finished_count
from behaviours.rts.macro.production import train
from behaviours.rts.primitives.factories import ANY_REFINERY, actions, makes, senses
from posh import action, sense
from sim.rts.geometry import Tile, centre_of


class Construction(RtsBehaviour):
    """A building exists from the moment that its worker starts it, not from the order."""

    def build(self, kind: str, tile: Tile | None = None) -> bool:
        """Send a worker to start a building, on a site chosen to suit it unless one is given.

        While a worker is on its way, another order for the same kind is refused. A plan cannot yet see the
        building, so it will ask again, and would otherwise get two.
        """
        player, economy = self.player, self.peer(Economy)
        if kind in self._counters.walking_to_build:
            return self.refuse(f"a worker is already on its way to build the {kind}")
        if not economy.can_spend(kind):
            return False
        from behaviours.rts.macro.placement import Placement  # loads numpy, which checking a plan must not

        tile = tile or self.peer(Placement).site_for(kind)
        if tile is None:
            return self.refuse(f"there is no site for the {kind}")
        worker = economy.free_worker(centre_of(tile, player.rules.units[kind].tiles))
        if worker is None:
            return self.refuse("there is no free worker")
        return player.build(worker, kind, tile)

    def count(self, kind: str) -> int:
        """How many there are, finished or not."""
        return self._counters.finished[kind] + self._counters.underway[kind]

    @action
    @makes(ANY_REFINERY)
    def build_extractor(self) -> bool:
        """Send a worker to build an extractor, refinery or assimilator on a free geyser at a base."""
        return self.build(self.player.race.refinery)

    @action
    @makes("hatchery")
    def build_macro_hatchery(self) -> bool:
        """Send a drone to build a hatchery inside one of the player's bases, for its larvae."""
        return self.build("hatchery")

    @sense
    def hatchery_count(self) -> int:
        """Hatcheries, lairs and hives, finished or not."""
        return self.count("hatchery") + self._counters.finished["lair"] + self._counters.finished["hive"]

    @sense
    def extractor_count(self) -> int:
        """Extractors, refineries or assimilators, finished or not."""
        return self.count(self.player.race.refinery)

    @sense
    def has_extractor(self) -> bool:
        """There is an extractor, refinery or assimilator, finished or not."""
        return self.extractor_count() > 0

    @sense
    def has_completed_extractor(self) -> bool:
        """There is a finished extractor, refinery or assimilator."""
        return self._counters.finished[self.player.race.refinery] > 0

    @sense
    def all_extractors_completed(self) -> bool:
        """No extractor, refinery or assimilator is unfinished. It is true when there are none."""
        return not self._counters.underway[self.player.race.refinery]

    @sense
    def colony_count(self) -> int:
        """Finished creep colonies, and sunken and spore colonies whether finished or morphing."""
        return sum(map(self.player.finished, ("creep_colony", "sunken_colony", "spore_colony")))

    @sense
    def creep_colony_count(self) -> int:
        """Finished creep colonies that are not being upgraded."""
        return (
            self._counters.finished["creep_colony"]
            - self._counters.underway["sunken_colony"]
            - self._counters.underway["spore_colony"]
        )

    @sense
    def unarmed_colony_count(self) -> int:
        """Creep colonies that are not being upgraded, finished or not."""
        return self.creep_colony_count() + self._counters.underway["creep_colony"]


@actions("Send a worker to build {a}.")
def build(kind: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self.peer(Construction).build(kind)

    return method


morph = train._replace(description="Morph a finished building into {a}.")
add_on = train._replace(description="Add {a} to a building that is free and has none.")


@senses("There is {a}, finished or not.")
def has(kind: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self._counters.finished[kind] + self._counters.underway[kind] > 0

    return method


@senses("There is a finished {}.")
def has_completed(kind: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self._counters.finished[kind] > 0

    return method


@senses("The {} count, finished or not.")
def count(kind: str) -> Callable[[RtsBehaviour], int]:
    def method(self: RtsBehaviour) -> int:
        return self._counters.finished[kind] + self._counters.underway[kind]

    return method


completed_count = finished_count._replace(description="The {} count, of finished ones only.")


@senses("The {} count, of those that could start something at once.")
def free_count(kind: str) -> Callable[[RtsBehaviour], int]:
    def method(self: RtsBehaviour) -> int:
        return self.player.free(kind)

    return method


@senses("There is a finished {} that is not researching.")
def has_free(kind: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self.player.free(kind) > 0

    return method
