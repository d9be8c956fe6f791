"""Kernels that answer a player's questions about what is in sight."""

from sim.rts.kernel.arrays import Flags, Games, Indices, Ints, IntTable, Units
from sim.rts.kernel.jit import kernel
from sim.rts.kernel.layout import NOBODY, PX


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
def measure_gaps(games: Games, units: Units, player: int, kinds: Flags, slots: Ints, squares: Ints) -> None:
    """Writes into `squares` how far each unit in `slots` is from the nearest of a player's of some `kinds`.

    Each is the square of a distance in pixels. One that is already less is left as it is.
    """
    for slot in range(games[0].top):
        own = units[slot]
        if (own.id != NOBODY) & (own.owner == player) & kinds[own.kind]:
            for number in range(len(slots)):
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
