"""What each player remembers of resources and enemy buildings."""

import numpy as np

from sim.rts.kernel.queries import sees_any
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState


def note(state: GameState, side: PlayerState, slot: int) -> None:
    """Remember a thing as it is now."""
    seen = state.describe(slot, own=False)
    side.remember(seen)
    side.known_occupied[state.area_under(state.kind_of(slot), seen.position)] = True


def forget_what_is_gone(state: GameState, side: PlayerState) -> None:
    """A thing that went in the fog is remembered until the player sees its empty place."""
    if side.gone_tiles is None:
        gone = np.zeros(state.sight.shape, bool)
        for area in side.gone_unseen.values():
            gone[side.number][area] = True
        side.gone_tiles = np.flatnonzero(gone)
    if not sees_any(state.sight, side.gone_tiles, state.frame):
        return
    side.gone_tiles = None
    for ghost, area in list(side.gone_unseen.items()):
        if np.count_nonzero(state.sight[side.number][area] > state.frame):
            del side.gone_unseen[ghost]
            state.forget(side, ghost, area)
