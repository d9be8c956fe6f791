"""Primitives for supply, and for making and counting units."""

from collections.abc import Callable

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.economy import Economy
from behaviours.rts.primitives import senses
from behaviours.rts.primitives.factories import PrimitiveFactory, with_primitives
from posh import action, sense

# The paper's bot counts an overlord on its way as half of what it gives, and its plans expect that.
_PREDICTED_PER_SUPPLIER = 8


def _train(name: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self.peer(Production).train(name)

    return method


TRAIN = PrimitiveFactory(action, _train, "train_{}", "Train {a}, at the building with the shortest queue.")
SPAWN = PrimitiveFactory(action, _train, "spawn_{}", "Morph one larva into {a}.")
SPAWN_PAIR = SPAWN._replace(description="Morph one larva into a {} pair.")
MORPH_UNIT = SPAWN._replace(description="Morph {a} from the unit that it grows out of.")
MERGE = TRAIN._replace(description="Merge two templar who are side by side into {a}.")

_PRIMITIVES = {
    SPAWN_PAIR: "spawn_zerglings=zergling spawn_scourge",
    SPAWN: (
        "spawn_drone spawn_overlord spawn_hydralisk spawn_mutalisk spawn_ultralisk spawn_queen spawn_defiler"
    ),
    MORPH_UNIT: "spawn_lurker spawn_guardian spawn_devourer",
    TRAIN: (
        "train_marine train_firebat train_medic train_vulture train_siege_tank train_goliath train_wraith "
        "train_SCV=scv train_zealot train_dragoon train_dark_templar train_templar=high_templar "
        "train_corsair train_probe train_observer train_dropship train_shuttle train_reaver train_carrier "
        "train_ghost train_valkyrie train_science_vessel train_battlecruiser train_scout train_arbiter"
    ),
    MERGE: "train_archon train_dark_archon",
    senses.UNIT_COUNT: (
        "larvae_count=larva zergling_count hydralisk_count lurker_count mutalisk_count scourge_count "
        "guardian_count ultralisk_count marine_count firebat_count medic_count vulture_count "
        "siege_tank_count goliath_count wraith_count zealot_count dragoon_count dark_templar_count "
        "templar_count=high_templar corsair_count archon_count dropship_count shuttle_count reaver_count "
        "carrier_count queen_count defiler_count devourer_count ghost_count valkyrie_count "
        "science_vessel_count battlecruiser_count scout_count arbiter_count dark_archon_count"
    ),
    senses.TOTAL_COUNT: "observer_count",
}


@with_primitives(_PRIMITIVES)
class Production(RtsBehaviour):
    """Supply and units. The senses without `shown_` count supply doubled: a zergling is 1, a drone 2."""

    def train(self, kind: str) -> bool:
        """Make a unit or morph a building, with money that is not promised elsewhere.

        Returns whether the order was accepted. Raises KeyError if the rules have no such `kind`.
        """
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
        suppliers = self._counters.underway[self.player.race.supplier]
        return self.supply_available() + _PREDICTED_PER_SUPPLIER * suppliers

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
        finished, underway = self._counters.finished, self._counters.underway
        return sum(finished[kind] + underway[kind] for kind in ("marine", "medic"))

    @sense
    def marine_medic_ratio(self) -> int:
        """Marines to each medic, rounded down, those in production included. No medics count as one."""
        medics = self._counters.finished["medic"] + self._counters.underway["medic"]
        return (self.marine_medic_count() - medics) // max(medics, 1)
