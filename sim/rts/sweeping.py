"""Freeing the games that are over, in a process that plays many.

A game is full of cycles, so only a full collection frees it. Python times those by the number of objects, and
does not see the megabytes in a game's arrays.
"""

import gc
from weakref import WeakKeyDictionary

_BUDGET = 64_000_000  # bytes; a collection takes a tenth of a match's time, so it is not done after each
_BYTES_A_GAME = 3_000_000
_BYTES_A_TILE = 180

_unswept: WeakKeyDictionary[object, int] = WeakKeyDictionary()


def note(game: object, tiles: int) -> None:
    _unswept[game] = _BYTES_A_GAME + _BYTES_A_TILE * tiles


def sweep() -> None:
    """Collect, if enough games have been made since the last time, and are still there."""
    if sum(_unswept.values()) > _BUDGET:
        _unswept.clear()
        gc.collect()
