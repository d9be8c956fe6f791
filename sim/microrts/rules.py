"""The figures of MicroRTS's units, from version 2 of its table, which its competitions use."""

from dataclasses import dataclass

TABLE_VERSION = 2
CANCEL_BOTH = 1  # the game's number for what happens when two units start for one square at once
CYCLE_MS = 100  # the time that its competitions allow a bot for each cycle
ATTACK_CYCLES = 5
HARVEST_CYCLES = 20


@dataclass(frozen=True, slots=True, eq=False)
class Kind:
    """A kind of unit. Times are in cycles, and `reach` is in squares, in a straight line."""

    name: str
    cost: int
    hp: int
    make_cycles: int = 0
    maker: str | None = None
    damage: int = 0
    reach: int = 0
    move_cycles: int = 0

    @property
    def java_name(self) -> str:
        """Its name in the game's own files."""
        return self.name.title()


WORKER = Kind("worker", 1, 1, 50, "base", damage=1, reach=1, move_cycles=10)
LIGHT = Kind("light", 2, 4, 80, "barracks", damage=2, reach=1, move_cycles=8)
HEAVY = Kind("heavy", 3, 8, 120, "barracks", damage=4, reach=1, move_cycles=10)
RANGED = Kind("ranged", 2, 1, 100, "barracks", damage=1, reach=3, move_cycles=10)
BARRACKS = Kind("barracks", 5, 4, 100, "worker")
BASE = Kind("base", 10, 10, 200, "worker")
RESOURCE = Kind("resource", 0, 1)

KINDS = {kind.name: kind for kind in (WORKER, LIGHT, HEAVY, RANGED, BARRACKS, BASE, RESOURCE)}
BY_JAVA_NAME = {kind.java_name: kind for kind in KINDS.values()}
