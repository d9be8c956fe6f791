"""Frames of the RTS simulator, built as arrays for the whole map at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from behaviours.colours import CREEP
from behaviours.rts.adapter.areas import AreaBuilder
from behaviours.rts.adapter.view import fixed_state, look_of
from posh.world import COLUMNS, NONE, WHOLE, Snapshot
from sim.rts.kernel.layout import SLOTS
from sim.rts.kernel.render_rows import DOING, PROGRESS, fill_render_rows
from sim.rts.state.unit_views import ORDER_NAMES

if TYPE_CHECKING:
    from sim.rts.state.game_state import GameState


class FrameBuilder:
    """Builds snapshots of one game, and keeps what does not change between them."""

    def __init__(self, state: GameState) -> None:
        self._state, self._areas = state, AreaBuilder(state)
        self._looks = tuple(map(look_of, state.units.kind_names, state.units.kinds))
        made = [f"making {name}" for name in (*state.rules.units, *state.rules.upgrades)]
        self._states = (*ORDER_NAMES, "", "deployed", "lifted", "cloaked", "under construction", *made)
        self._state_numbers = {name: number for number, name in enumerate(self._states)}
        # For each kind, the state that it always shows, or NONE if it shows its order.
        always = [*map(fixed_state, state.units.kinds), "cloaked"]
        numbers = np.array([NONE if name is None else self._state_numbers[name] for name in always], np.int32)
        # The kernel's columns and scales are those of a snapshot.
        self._rows, unfinished = np.empty((SLOTS, len(COLUMNS)), np.int32), np.empty(SLOTS, np.int32)
        self._fill_rows = fill_render_rows.bind(*state.kernel_arrays, numbers, self._rows, unfinished)
        self._cells, self._unfinished = self._rows.data, unfinished.data
        self._creep, self._terrain = np.zeros_like(state.tiles.creep), state.map.terrain
        self._creep_bytes = self._creep.tobytes()

    def take(self, figures: tuple[dict[str, float], ...]) -> Snapshot:
        """Return a snapshot of the present moment, with these figures for the players."""
        state, cells, count = self._state, self._cells, self._fill_rows()
        for slot, name in state.making.items():
            cells[slot, DOING] = self._state_numbers[f"making {name}"]
        for slot in self._unfinished[:count]:
            cells[slot, DOING] = self._state_numbers["under construction"]
            cells[slot, PROGRESS] = self._progress(slot)
        if state.tiles.creep.tobytes() != self._creep_bytes:
            self._update_creep()
        rows, sight = self._rows[: state.game.top[0]].copy(), state.tiles.sight > state.frame
        areas = self._areas.take()
        return Snapshot(self._terrain, rows, self._looks, self._states, figures, sight, areas=areas)

    def _progress(self, slot: int) -> int:
        state, kind = self._state, self._state.units.kind_of(slot)
        frames = max(kind.frames + kind.delay_frames, 1)
        if kind.how == "construct":
            left = state.units.work_left[slot]
        else:
            left = state.finish_frames.get(slot, 0) - state.frame
        return WHOLE * (frames - min(max(left, 0), frames)) // frames

    def _update_creep(self) -> None:
        creep, game_map, terrain = self._state.tiles.creep, self._state.map, list(self._terrain)
        for tile in (creep != self._creep).ravel().nonzero()[0].tolist():
            row, column = divmod(tile, game_map.width)
            covered = CREEP[game_map.levels[row, column]]
            letter = covered if creep[row, column] else game_map.terrain[row][column]
            terrain[row] = terrain[row][:column] + letter + terrain[row][column + 1 :]
        self._creep, self._creep_bytes, self._terrain = creep.copy(), creep.tobytes(), tuple(terrain)
