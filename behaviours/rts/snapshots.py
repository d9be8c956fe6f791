"""The game as rows of numbers, made for the whole map at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from behaviours.rts.colours import HIGH_CREEP, LOW_CREEP
from behaviours.world import COLUMNS, NONE, WHOLE, Look, Snapshot
from sim.rts.descriptions import ORDER_NAMES
from sim.rts.kernel.layout import HP, NEUTRAL, NOBODY, TILE, UNIT
from sim.rts.measures import TILE_PX
from sim.rts.rules.model import Kind

if TYPE_CHECKING:
    from sim.rts.state import State

# The unit's field that each of COLUMNS starts from, and then others that are needed.
_FIELDS = (
    *("id", "kind", "owner", "x", "y", "hp", "order", "striking", "complete", "seen_by"),
    *("shields", "cooldown"),
)
_PLACES = np.array([(UNIT.names or ()).index(name) for name in _FIELDS])
_GRAIN = 16  # places are kept to a sixteenth of a tile, since finer ones would only fill a recording


class Snapshots:
    def __init__(self, state: State) -> None:
        self._state = state
        self._fields = state.units.view(np.int32).reshape(len(state.units), -1).T
        self._looks = tuple(map(_look, state.kind_names, state.kinds))
        self._full = np.array([(kind.hp + kind.shields) * HP // WHOLE for kind in state.kinds], np.int32)
        made = [f"making {name}" for name in (*state.rules.units, *state.rules.upgrades)]
        self._states = (*ORDER_NAMES, "", "deployed", "under construction", *made)
        self._numbers = {name: number for number, name in enumerate(self._states)}
        # Of each kind: the state that it is always in, or NONE if that is its order.
        always = ["deployed" if kind.mode_of else None if kind.speed else "" for kind in state.kinds]
        self._always = np.array([NONE if name is None else self._numbers[name] for name in always], np.int32)
        letters = np.frombuffer("".join(state.map.terrain).encode(), np.uint8)
        self._bare = letters.reshape(state.creep.shape)
        self._covered = np.where(state.map.high, ord(HIGH_CREEP), ord(LOW_CREEP)).astype(np.uint8)
        self._creep = state.creep.tobytes()
        self._terrain = self._ground()

    def take(self, figures: tuple[dict[str, float], ...]) -> Snapshot:
        state = self._state
        table = self._fields[_PLACES, : state.game.top[0]]
        ids, kind, owner, _, _, health, doing, target, progress, _, shields, cooldown = table
        owner[owner == NEUTRAL] = NONE
        table[3:5] = table[3:5] // (TILE // _GRAIN) * (WHOLE // _GRAIN)
        health += shields
        health //= self._full.take(kind)  # hit points are already counted in parts of WHOLE
        np.maximum(doing, self._always.take(kind), out=doing)  # the orders come first among the states
        target[cooldown <= 0] = NONE
        unfinished = (progress == 0).nonzero()[0].tolist()
        progress[:] = NONE
        for slot, name in state.making.items():
            doing[slot] = self._numbers[f"making {name}"]
        for slot in unfinished:
            if ids[slot] != NOBODY:
                doing[slot], progress[slot] = self._numbers["under construction"], self._progress(slot)
        if (creep := state.creep.tobytes()) != self._creep:
            self._creep, self._terrain = creep, self._ground()
        rows, sight = table[: len(COLUMNS)].T, state.sight > state.frame
        return Snapshot(self._terrain, rows, self._looks, self._states, figures, sight)

    def _progress(self, slot: int) -> int:
        state, kind = self._state, self._state.kind_of(slot)
        frames = max(kind.frames + kind.delay_frames, 1)
        left = state.unit.work_left[slot] if kind.how == "construct" else state.due.get(slot, 0) - state.frame
        return WHOLE * (frames - min(max(left, 0), frames)) // frames

    def _ground(self) -> tuple[str, ...]:
        letters = np.where(self._state.creep, self._covered, self._bare).tobytes().decode()
        width = self._state.map.width
        return tuple(letters[at : at + width] for at in range(0, len(letters), width))


def _look(name: str, kind: Kind) -> Look:
    if any(kind.tiles):
        return Look(name, float(kind.tiles[0]), float(kind.tiles[1]), "box")
    width, height = kind.box_px
    return Look(name, width / TILE_PX, height / TILE_PX, "diamond" if kind.flies else "disc")
