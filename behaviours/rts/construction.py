"""Buildings: starting them, morphing them and counting them."""

from collections.abc import Callable

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.economy import Economy
from behaviours.rts.families import add_family
from behaviours.rts.placement import Placement
from behaviours.rts.production import Production
from posh import action, sense
from sim.rts.measures import Tile, centre_of


class Construction(RtsBehaviour):
    """A building exists from the moment that its worker starts it, not from the order."""

    def build(self, kind: str, tile: Tile | None = None) -> bool:
        """Send a worker to start a building, on a site chosen to suit it unless one is given.

        While a worker is on its way, another order for the same kind is refused. A plan cannot yet see the
        building, so it will ask again, and would otherwise get two.
        """
        player, economy = self.player, self.peer(Economy)
        if any(errand.kind == kind for errand in player.errands().values()):
            return self.refuse(f"a worker is already on its way to build the {kind}")
        if not economy.can_spend(kind):
            return False
        tile = tile or self._site_for(kind)
        if tile is None:
            return self.refuse(f"there is no site for the {kind}")
        worker = economy.free_worker(centre_of(tile, player.rules.units[kind].tiles))
        if worker is None:
            return self.refuse("there is no free worker")
        return player.build(worker, kind, tile)

    def count(self, kind: str) -> int:
        """How many there are, finished or not."""
        return self.player.finished(kind) + self.player.underway(kind)

    def _site_for(self, kind: str) -> Tile | None:
        placement = self.peer(Placement)
        if self.player.rules.units[kind].refinery:
            return placement.geyser_site()
        return placement.defence_site_for(kind) if kind == "creep_colony" else placement.site_for(kind)

    @action
    def build_macro_hatchery(self) -> bool:
        """Send a drone to build a hatchery inside one of the player's bases, for its larvae."""
        return self.build("hatchery")

    @sense
    def hatchery_count(self) -> int:
        """Hatcheries and lairs, finished or not."""
        return self.count("hatchery") + self.player.finished("lair")

    @sense
    def all_extractors_completed(self) -> bool:
        """No extractor is unfinished. It is true when there are none."""
        return not self.player.underway(self.player.race.refinery)

    @sense
    def colony_count(self) -> int:
        """Finished creep colonies, and sunken colonies whether finished or morphing."""
        return self.player.finished("creep_colony") + self.player.finished("sunken_colony")

    @sense
    def creep_colony_count(self) -> int:
        """Finished creep colonies that are not being upgraded."""
        return self.player.finished("creep_colony") - self.player.underway("sunken_colony")

    @sense
    def unarmed_colony_count(self) -> int:
        """Creep colonies that are not being upgraded, finished or not."""
        return self.creep_colony_count() + self.player.underway("creep_colony")


def _build(kind: str) -> Callable[[Construction], bool]:
    def build(self: Construction) -> bool:
        return self.build(kind)

    return build


def _morph(kind: str) -> Callable[[Construction], bool]:
    def morph(self: Construction) -> bool:
        return self.peer(Production).train(kind)

    return morph


def _has(kind: str) -> Callable[[Construction], bool]:
    def has(self: Construction) -> bool:
        return self.count(kind) > 0

    return has


def _has_completed(kind: str) -> Callable[[Construction], bool]:
    def has_completed(self: Construction) -> bool:
        return self.player.finished(kind) > 0

    return has_completed


def _count(kind: str) -> Callable[[Construction], int]:
    def count(self: Construction) -> int:
        return self.count(kind)

    return count


_BUILT = ("spawning_pool", "hydralisk_den", "spire", "extractor", "creep_colony")
_SENSED = ("spawning_pool", "hydralisk_den", "spire", "extractor", "lair")

add_family(
    Construction, action, _build, "Send a drone to build {a}.", {f"build_{kind}": kind for kind in _BUILT}
)
add_family(
    Construction,
    action,
    _morph,
    "Morph a finished building into {a}.",
    {"upgrade_to_lair": "lair", "upgrade_to_sunken": "sunken_colony"},
)
add_family(
    Construction, sense, _has, "There is {a}, finished or not.", {f"has_{kind}": kind for kind in _SENSED}
)
add_family(
    Construction,
    sense,
    _has_completed,
    "There is a finished {}.",
    {f"has_completed_{kind}": kind for kind in _SENSED},
)
add_family(
    Construction,
    sense,
    _count,
    "The {} count, finished or not.",
    {"extractor_count": "extractor", "sunken_count": "sunken_colony"},
)
