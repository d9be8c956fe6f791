"""Creep spreads from its sources a tile at a time, and recedes when they die."""

from functools import partial

import numpy as np

from sim.rts.geometry import TILE_PX, area_of, tile_of
from sim.rts.state.game_state import GameState

Cell = tuple[int, int]  # row and column


class Creep:
    def __init__(self, state: GameState) -> None:
        self._state = state
        self._feeders = np.zeros(state.creep.shape, np.int16)  # how many sources reach each tile
        self._reach: dict[int, list[Cell]] = {}  # by the source's id, nearest first

    def start(self, slot: int, *, at_once: bool = False) -> None:
        state = self._state
        source = state.unit.id[slot]
        if source in self._reach:
            return
        cells = self._reach[source] = self._cells_reached(slot)
        everywhere = tuple(np.array(cells).T)
        self._feeders[everywhere] += 1
        state.creep[state.area_under(state.kind_of(slot), state.position_of(slot))] = True
        if at_once:
            state.creep[everywhere] = True
        else:
            self._spread(source, cells[::-1], state.frame)

    def stop(self, slot: int) -> None:
        cells = self._reach.pop(self._state.unit.id[slot], None)
        if cells:
            self._feeders[tuple(np.array(cells).T)] -= 1
            self._recede(cells, self._state.frame)

    def _cells_reached(self, slot: int) -> list[Cell]:
        state = self._state
        x, y = state.position_of(slot)
        reach_x, reach_y = state.rules.creep.reach_px
        area = area_of(tile_of((x, y)), (1, 1), max(reach_x, reach_y) // TILE_PX + 1)
        level = state.high[area] == state.high[y // TILE_PX, x // TILE_PX]
        rows, columns = np.nonzero(state.map.buildable[area] & level)
        rows, columns = rows + area[0].start, columns + area[1].start
        dx, dy = columns * TILE_PX + TILE_PX // 2 - x, rows * TILE_PX + TILE_PX // 2 - y
        outward = (dx * reach_y) ** 2 + (dy * reach_x) ** 2
        # Ties go to the tile nearer the map's middle, which is the same choice at every start.
        middle_x, middle_y = state.map.centre
        inward = (dx + x - middle_x) ** 2 + (dy + y - middle_y) ** 2
        order = np.lexsort((inward, outward))
        order = order[outward[order] <= (reach_x * reach_y) ** 2]
        return list(zip(rows[order].tolist(), columns[order].tolist(), strict=True))

    def _spread(self, source: int, cells: list[Cell], frame: int) -> None:
        creep = self._state.creep.data  # quicker than numpy, for a few tiles
        while cells and source in self._reach:
            cell = cells.pop()
            if not creep[cell]:
                creep[cell] = True
                self._state.at(frame + self._pace, partial(self._spread, source, cells))
                return

    def _recede(self, cells: list[Cell], frame: int) -> None:
        while cells:
            cell = cells.pop()
            if self._state.creep[cell] and not self._feeders[cell]:
                self._state.creep[cell] = False
                self._state.at(frame + self._pace, partial(self._recede, cells))
                return

    @property
    def _pace(self) -> int:
        return self._state.rules.creep.frames_per_tile
