"""The spatial grid: for each owner and cell, a linked list of the units in it."""

from sim.rts.kernel.arrays import Cells, Games, Units
from sim.rts.kernel.jit import kernel
from sim.rts.kernel.layout import CELL, NOBODY


@kernel
def index_units(games: Games, units: Units, cells: Cells) -> None:
    """Rebuilds the grid from the units' positions."""
    rows, columns = cells.shape[1], cells.shape[2]
    # Only the cells that were used are emptied, so the cost does not grow with the map.
    for slot in range(games[0].top):
        cell = units[slot].cell
        cells.flat[cell] = NOBODY
    for slot in range(games[0].top):
        unit = units[slot]
        if (unit.id != NOBODY) & (unit.inside == 0):
            unit.cell = (unit.owner * rows + unit.y // CELL) * columns + unit.x // CELL
            unit.next_in_cell = cells.flat[unit.cell]
            cells.flat[unit.cell] = slot
