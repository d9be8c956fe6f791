"""Creep, which spreads from its sources a tile at a time, and recedes when they die."""

import numpy as np

from sim.rts.geometry import TILE_PX, area_of, tile_of
from sim.rts.state.game_state import GameState
from sim.rts.state.timers import TimerKind

Cell = tuple[int, int]  # row and column


class CreepSystem:
    """Tracks the sources of creep, and grows and shrinks `tiles.creep` to match them."""

    def __init__(self, state: GameState) -> None:
        self._state = state
        self._creep = state.tiles.creep
        self._frames_per_tile = state.rules.creep.frames_per_tile
        self._sources = np.zeros(self._creep.shape, np.int16)  # how many reach each tile
        self._reach: dict[int, list[Cell]] = {}  # by the source's id, nearest first

    def add_source(self, slot: int, *, at_once: bool = False) -> None:
        """Starts creep spreading from a building, or with `at_once` covers all that it reaches."""
        state = self._state
        source = state.units.id[slot]
        if source in self._reach:
            return
        cells = self._reach[source] = self._cells_reached(slot)
        everywhere = tuple(np.array(cells).T)
        self._sources[everywhere] += 1
        self._creep[state.units.footprint_of(slot)] = True
        if at_once:
            self._creep[everywhere] = True
        else:
            self.spread(source, cells[::-1], state.frame)

    def remove_source(self, slot: int) -> None:
        """Starts a building's creep receding, if it has any."""
        cells = self._reach.pop(self._state.units.id[slot], None)
        if cells:
            self._sources[tuple(np.array(cells).T)] -= 1
            self.recede(cells, self._state.frame)

    def spread(self, source: int, cells: list[Cell], frame: int) -> None:
        """Covers the last bare one of `cells`, and sets a timer for the rest."""
        creep = self._creep.data  # quicker than numpy, for a few tiles
        while cells and source in self._reach:
            cell = cells.pop()
            if not creep[cell]:
                creep[cell] = True
                self._state.timers.add(frame + self._frames_per_tile, TimerKind.SPREAD_CREEP, source, cells)
                return

    def recede(self, cells: list[Cell], frame: int) -> None:
        """Clears the last of `cells` that no source reaches, and sets a timer for the rest."""
        while cells:
            cell = cells.pop()
            if self._creep[cell] and not self._sources[cell]:
                self._creep[cell] = False
                self._state.timers.add(frame + self._frames_per_tile, TimerKind.RECEDE_CREEP, cells)
                return

    def _cells_reached(self, slot: int) -> list[Cell]:
        state, levels = self._state, self._state.tiles.levels
        x, y = state.units.position_of(slot)
        reach_x, reach_y = state.rules.creep.reach_px
        area = area_of(tile_of((x, y)), (1, 1), max(reach_x, reach_y) // TILE_PX + 1)
        level = levels[area] == levels[y // TILE_PX, x // TILE_PX]
        rows, columns = np.nonzero(state.map.buildable[area] & level)
        rows, columns = rows + area[0].start, columns + area[1].start
        dx, dy = columns * TILE_PX + TILE_PX // 2 - x, rows * TILE_PX + TILE_PX // 2 - y
        outward = (dx * reach_y) ** 2 + (dy * reach_x) ** 2
        # Ties go to the tile nearer the map's centre, which is the same choice at every start.
        centre_x, centre_y = state.map.centre
        inward = (dx + x - centre_x) ** 2 + (dy + y - centre_y) ** 2
        order = np.lexsort((inward, outward))
        order = order[outward[order] <= (reach_x * reach_y) ** 2]
        return list(zip(rows[order].tolist(), columns[order].tolist(), strict=True))
