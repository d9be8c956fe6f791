"""The kernel that writes every unit as a row of numbers, for frames and recordings."""

from sim.rts.kernel.arrays import Games, Ints, IntTable, Stats, Units
from sim.rts.kernel.jit import kernel
from sim.rts.kernel.layout import HP, NEUTRAL, NOBODY, RIDE, TILE

SUBTILES = 16  # places are kept to a sixteenth of a tile, since finer ones would only fill a recording
ID, KIND, OWNER, X, Y, HEALTH, DOING, TARGET, PROGRESS, SEEN_BY = range(10)


@kernel
def fill_render_rows(
    games: Games, units: Units, stats: Stats, always: Ints, rows: IntTable, unfinished: Ints
) -> int:
    """Writes a row for each slot, with places and health in 1/256, and NOBODY for what does not apply.

    `always` has, for each kind, a number above all orders' to stand in for them, or else NOBODY. Its last
    number is for whatever has cloaked itself. The slots of unfinished buildings go into `unfinished`, and
    their count is returned. The target of a unit that rides is what it rides in.
    """
    count = 0
    for slot in range(games[0].top):
        unit, row = units[slot], rows[slot]
        mine = stats[unit.owner, unit.kind]
        row[ID], row[KIND], row[SEEN_BY], row[PROGRESS] = unit.id, unit.kind, unit.seen_by, NOBODY
        row[OWNER] = NOBODY if unit.owner == NEUTRAL else unit.owner
        row[X] = unit.x // (TILE // SUBTILES) * (256 // SUBTILES)
        row[Y] = unit.y // (TILE // SUBTILES) * (256 // SUBTILES)
        row[HEALTH] = (unit.hp + unit.shields) // ((mine.hp + mine.shields) // HP)
        row[DOING] = max(unit.order, always[len(always) - 1 if unit.cloaked else unit.kind])
        row[TARGET] = unit.striking if unit.cooldown > 0 else NOBODY
        if unit.order == RIDE:
            row[DOING], row[TARGET] = RIDE, unit.shelter
        unfinished[count] = slot
        count += (unit.id != NOBODY) & (unit.complete == 0)
    return count
