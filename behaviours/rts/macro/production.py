"""Supply, and making units."""

from collections.abc import Callable

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.economy import Economy
from behaviours.rts.primitives.factories import actions, senses
from posh import sense

# The paper's bot counts an overlord on its way as half of what it gives, and its plans expect that.
_PREDICTED_PER_SUPPLIER = 8


class Production(RtsBehaviour):
    """The senses without `shown_` count supply doubled: a zergling is 1, a drone 2."""

    def train(self, kind: str) -> bool:
        """Make a unit or morph a building, with money that is not promised elsewhere."""
        return self.peer(Economy).can_spend(kind) and self.player.train(kind)

    @sense
    def supply_used(self) -> int:
        """Doubled supply in use, eggs included. A match starts at 8."""
        return int(2 * self._counters.supply_used)

    @sense
    def supply_total(self) -> int:
        """Doubled supply that is provided. A match starts at 18, or 20 for the Terran."""
        return int(2 * self._counters.supply_total)

    @sense
    def supply_available(self) -> int:
        """Doubled supply that is free. It is negative after overlords are lost."""
        return int(2 * (self._counters.supply_total - self._counters.supply_used))

    @sense
    def predicted_supply_available(self) -> int:
        """`supply_available`, plus 8 for each unfinished overlord, depot or pylon: half of what it gives."""
        return (
            self.supply_available()
            + _PREDICTED_PER_SUPPLIER * self._counters.underway[self.player.race.supplier]
        )

    @sense
    def shown_supply_used(self) -> float:
        """Supply in use, as on screen: a drone is 1 and a zergling 0.5. A match starts at 4."""
        return self._counters.supply_used

    @sense
    def shown_supply_total(self) -> float:
        """Supply provided, as on screen. A match starts at 9 or 10, and the most is 200."""
        return self._counters.supply_total

    @sense
    def shown_supply_available(self) -> float:
        """Free supply, as on screen."""
        return self._counters.supply_total - self._counters.supply_used

    @sense
    def shown_supply_expected(self) -> float:
        """Free supply, as on screen, once the overlords, depots or pylons that are ordered are finished."""
        return self._counters.supply_expected - self._counters.supply_used

    @sense
    def drone_count(self) -> int:
        """Workers of any race and job, and those in production."""
        worker = self.player.race.worker
        return self._counters.finished[worker] + self._counters.underway[worker]

    @sense
    def overlords_morphing(self) -> int:
        """Eggs that will become overlords."""
        return self._counters.underway["overlord"]

    @sense
    def marine_medic_count(self) -> int:
        """Marines and medics, those in production included."""
        return sum(
            self._counters.finished[kind] + self._counters.underway[kind] for kind in ("marine", "medic")
        )

    @sense
    def marine_medic_ratio(self) -> int:
        """Marines to each medic, rounded down, those in production included. No medics count as one."""
        medics = self._counters.finished["medic"] + self._counters.underway["medic"]
        return (self.marine_medic_count() - medics) // max(medics, 1)


@actions("Train {a}, at the building with the shortest queue.")
def train(kind: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self.peer(Production).train(kind)

    return method


spawn = train._replace(description="Morph one larva into {a}.")
spawn_pair = train._replace(description="Morph one larva into a {} pair.")
morph = train._replace(description="Morph {a} from the unit that it grows out of.")
merge = train._replace(description="Merge two high templar who are side by side into {a}.")


@senses("The {} count. Those still in production are left out.")
def count(kind: str) -> Callable[[RtsBehaviour], int]:
    def method(self: RtsBehaviour) -> int:
        return self._counters.finished[kind]

    return method
