"""Kernels that answer a player's questions about what is in sight."""

from sim.rts.kernel.arrays import Flags, Games, Indices, Ints, IntTable, Units
from sim.rts.kernel.jit import kernel
from sim.rts.kernel.layout import NOBODY, PX, SATURATED


@kernel
def find_enemies(games: Games, units: Units, player: int, found: Ints) -> int:
    """Writes the slots of the enemies in a player's sight into `found`, and returns their number."""
    count = 0
    for slot in range(games[0].top):
        unit = units[slot]
        found[count] = slot
        count += (unit.id != NOBODY) & (unit.owner == 1 - player) & (unit.seen_by >> player & 1)
    return count


@kernel
def measure_gaps(
    games: Games, units: Units, player: int, kinds: Flags, slots: Ints, count: int, squares: Ints
) -> None:
    """Measures how far the units in the first `count` slots are from a player's nearest of some `kinds`.

    It writes the squares of the distances in pixels. With no such unit, they are SATURATED.
    """
    squares[:count].fill(SATURATED)
    for slot in range(games[0].top):
        own = units[slot]
        if (own.id != NOBODY) & (own.owner == player) & kinds[own.kind]:
            for number in range(count):
                other = units[slots[number]]
                square = (other.x // PX - own.x // PX) ** 2 + (other.y // PX - own.y // PX) ** 2
                squares[number] = min(squares[number], square)


@kernel
def sees_any(sight: IntTable, tiles: Indices, frame: int) -> bool:
    """Whether any of `tiles`, which are indices into the flattened `sight`, is in view."""
    latest = 0
    for tile in tiles:
        latest = max(latest, sight.flat[tile])
    return latest > frame
