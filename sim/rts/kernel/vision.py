"""Fog of war. `sight` holds, for each player and tile, the frame until which the tile is in view.

`detection` holds the same for seeing what is cloaked or burrowed.
"""

import math
from typing import Annotated

import numpy as np

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.arrays import Events, Games, IntTable, Sight, Stats, Units
from sim.rts.kernel.common import push_event
from sim.rts.kernel.jit import Array, Record, helper, int32, kernel, uint32
from sim.rts.kernel.layout import (
    BLIND,
    DISABLED,
    EXPOSED,
    HIDDEN,
    NEUTRAL,
    NOBODY,
    PLAYERS,
    RIDE,
    SHOWN,
    SPIED,
    TILE,
)

VISION_FRAMES = 4 * STEP_FRAMES  # between updates of `sight`
BLIND_SIGHT = 2 * TILE

# Circles of sight overlap a great deal, so they are first drawn as bits, with a word for 32 tiles of a row.
WORD = 32
_BITS = 1 << np.arange(WORD, dtype=np.uint32)
SIGHT, DETECTION = range(2)
LOW, HIGH, TOP = LEVELS = range(3)  # where it is seen from


@helper
def _draw_circle(unit: Record, radius: int, bits: Array) -> None:
    """Sets the bits of a circle round a unit. The loop over rows has no branch, so that it vectorises."""
    # Rows and columns are counted from the unit's exact place, so that mirrored bases see mirrored ground.
    x, y, reach = unit.x + TILE // 2, unit.y, radius + TILE // 2
    top = max((y - reach) // TILE, 0)
    for word in range(max((x - reach) // TILE // WORD, 0), min((x + reach) // TILE // WORD + 1, len(bits))):
        rows, across = bits[word, top : (y + reach) // TILE + 1], x - word * WORD * TILE
        for row in range(len(rows)):
            dy = float(int32((top + row) * TILE + TILE // 2 - y))
            half = int32(math.sqrt(max(float(reach) * reach - dy * dy, 0.0)))
            left, right = max((across - half) // TILE, 0), max((across + half) // TILE, 0)
            rows[row] |= (1 << min(right, WORD)) - (1 << min(left, WORD))


@helper
def _reveal(bits: Array, above: Array, sight: Array, until: int) -> None:
    """Puts the drawn tiles in view, and clears their bits. No ground is seen from below."""
    for row in range(bits.shape[2]):
        for word in range(bits.shape[1]):
            from_below = bits[LOW, word, row] & ~above[LOW, word, row]
            from_below |= bits[HIGH, word, row] & ~above[HIGH, word, row]
            lit = uint32(bits[TOP, word, row] | from_below)
            bits[LOW, word, row] = bits[HIGH, word, row] = bits[TOP, word, row] = 0
            if lit:
                seen = sight[row, word * WORD : (word + 1) * WORD]
                for column in range(len(seen)):
                    seen[column] = max(seen[column], int32(until if uint32(lit & _BITS[column]) else 0))


@helper
def _in_view(unit: Record, stats: Record, sight: Array, frame: int) -> bool:
    """Whether any tile of a building or a resource is in view."""
    for row in range((unit.y - stats.half_h) // TILE, (unit.y + stats.half_h) // TILE):
        for column in range((unit.x - stats.half_w) // TILE, (unit.x + stats.half_w) // TILE):
            if sight[row, column] > frame:
                return True
    return False


def make_bitmaps(levels: Array) -> tuple[Array, Array]:
    """The blank bits that `update_sight` draws on, and the ground above each level, by word and row."""
    rows, columns = levels.shape
    tiles = np.pad(levels, ((0, 0), (0, -columns % WORD))).reshape(rows, -1, WORD)
    above = np.ascontiguousarray([((tiles > level) @ _BITS.astype(np.int64)).T for level in (LOW, HIGH)])
    return np.zeros((PLAYERS, 2, len(LEVELS), *above.shape[1:]), np.int64), above


@kernel
def update_sight(
    games: Games,
    units: Units,
    stats: Stats,
    sight: Sight,
    detection: Sight,
    levels: IntTable,
    bits: Annotated[Array, np.int64, 5],
    above: Annotated[Array, np.int64, 3],
) -> None:
    """Puts the tiles round each unit in view until the next multiple of `VISION_FRAMES`."""
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        if unit.id != NOBODY and unit.owner != NEUTRAL and unit.order != RIDE:
            mine = stats[unit.owner, unit.kind]
            level = TOP if mine.flies else levels[unit.y // TILE, unit.x // TILE]
            radius = min(mine.sight, BLIND_SIGHT) if unit.status & BLIND else mine.sight
            working = unit.complete and not (unit.unpowered or unit.status & (BLIND | DISABLED))
            for other in range(2 if unit.status & SPIED else 1):
                _draw_circle(unit, radius, bits[unit.owner ^ other, SIGHT, level])
                if mine.detection and working:
                    _draw_circle(unit, mine.detection, bits[unit.owner ^ other, DETECTION, level])
    until = game.frame - game.frame % VISION_FRAMES + VISION_FRAMES
    for player in range(PLAYERS):
        _reveal(bits[player, SIGHT], above, sight[player], until)
        _reveal(bits[player, DETECTION], above, detection[player], until)


@kernel
def update_seen_by(
    games: Games, units: Units, stats: Stats, sight: Sight, detection: Sight, events: Events, renewed: bool
) -> None:
    """Works out who sees whom. Buildings and resources are looked for only when sight has been renewed."""
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        mine = stats[unit.owner, unit.kind]
        if unit.id == NOBODY or (mine.fixed and not renewed):
            continue
        if not mine.fixed:
            enemy, row, column = 1 - unit.owner, unit.y // TILE, unit.x // TILE
            seen = (sight[enemy, row, column] > game.frame) & (unit.inside == 0)
            if mine.cloaked | unit.cloaked and not unit.status & EXPOSED:
                seen &= detection[enemy, row, column] > game.frame
            unit.seen_by = 1 << unit.owner | seen << enemy
            continue
        for player in range(PLAYERS):
            seen = unit.owner == player or _in_view(unit, mine, sight[player], game.frame)
            if seen != unit.seen_by >> player & 1:
                unit.seen_by ^= 1 << player
                if unit.owner != player:
                    push_event(game, events, SHOWN if seen else HIDDEN, slot, player)
