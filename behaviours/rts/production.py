"""Supply, and making units."""

from collections.abc import Callable

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.economy import Economy
from behaviours.rts.families import add_family
from posh import action, sense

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
        return int(2 * self.player.supply_used)

    @sense
    def supply_total(self) -> int:
        """Doubled supply that finished overlords and hatcheries provide. A match starts at 18."""
        return int(2 * self.player.supply_total)

    @sense
    def supply_available(self) -> int:
        """Doubled supply that is free. It is negative after overlords are lost."""
        return int(2 * (self.player.supply_total - self.player.supply_used))

    @sense
    def predicted_supply_available(self) -> int:
        """`supply_available`, plus 8 for each overlord on its way: half of what it will really give."""
        return self.supply_available() + _PREDICTED_PER_SUPPLIER * self.player.underway(
            self.player.race.supplier
        )

    @sense
    def shown_supply_used(self) -> float:
        """Supply in use, as on screen: a drone is 1 and a zergling 0.5. A match starts at 4."""
        return self.player.supply_used

    @sense
    def shown_supply_total(self) -> float:
        """Supply provided, as on screen. A match starts at 9, and the most is 200."""
        return self.player.supply_total

    @sense
    def shown_supply_available(self) -> float:
        """Free supply, as on screen."""
        return self.player.supply_total - self.player.supply_used

    @sense
    def shown_supply_expected(self) -> float:
        """Free supply, as on screen, once the overlords on their way have hatched."""
        player = self.player
        supplier = player.race.supplier
        coming = player.underway(supplier) * player.rules.units[supplier].supply_provided
        return min(player.supply_total + coming, player.rules.economy.supply_cap) - player.supply_used

    @sense
    def drone_count(self) -> int:
        """Workers of any job, and those in production."""
        worker = self.player.race.worker
        return self.player.finished(worker) + self.player.underway(worker)

    @sense
    def overlords_morphing(self) -> int:
        """Eggs that will become overlords."""
        return self.player.underway("overlord")


def _spawn(kind: str) -> Callable[[Production], bool]:
    def spawn(self: Production) -> bool:
        return self.train(kind)

    return spawn


def _count(kind: str) -> Callable[[Production], int]:
    def count(self: Production) -> int:
        return self.player.finished(kind)

    return count


add_family(
    Production,
    action,
    _spawn,
    "Morph one larva into {a}.",
    {f"spawn_{kind}": kind for kind in ("drone", "overlord", "hydralisk", "mutalisk")},
)
add_family(Production, action, _spawn, "Morph one larva into a pair of {}s.", {"spawn_zerglings": "zergling"})
add_family(Production, sense, _count, "The {}e at all hatcheries.", {"larvae_count": "larva"})
add_family(
    Production,
    sense,
    _count,
    "The number of {}s that have hatched.",
    {f"{kind}_count": kind for kind in ("zergling", "hydralisk", "mutalisk")},
)
