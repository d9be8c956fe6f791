"""Fog of war. `sight` holds, for each player and tile, the frame until which the tile is in view.

`detection` holds the same for seeing what is cloaked or burrowed.
"""

import math
from functools import cache

import numpy as np

from sim.rts.kernel.common import report
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import HIDDEN, NEUTRAL, NOBODY, PLAYERS, SHOWN, TILE
from sim.rts.measures import STEP_FRAMES

LOOK_FRAMES = 4 * STEP_FRAMES  # between one look round and the next

# Circles of sight overlap a great deal, so they are first drawn as bits, with a word for 64 tiles of a row.
WORD = 64
SIGHT, DETECTION = range(2)
LOW, HIGH = range(2)  # where it is seen from


@helper
def _draw(unit: Record, radius: int, bits: Array, columns: int) -> None:
    # Rows and columns are counted from the unit's exact place, so that mirrored bases see mirrored ground.
    x, y, reach = unit.x, unit.y, radius + TILE // 2
    for row in range(max((y - reach) // TILE, 0), min((y + reach) // TILE + 1, len(bits))):
        dy = row * TILE + TILE // 2 - y
        half = int(math.sqrt(max(reach * reach - dy * dy, 0)))
        left = max((x - half + TILE // 2) // TILE, 0)
        last = min((x + half + TILE // 2) // TILE, columns) - 1
        while left <= last:
            end = min(last, left | (WORD - 1))
            bits[row, left // WORD] |= (-1 << left % WORD) & ~(-2 << end % WORD)
            left = end + 1


@helper
def _reveal(bits: Array, high: Array, sight: Array, until: int) -> None:
    """Put in view what has been drawn, and rub it out. High ground is not seen from below."""
    for row in range(bits.shape[1]):
        for word in range(bits.shape[2]):
            from_above = bits[HIGH, row, word]
            from_anywhere = from_above | bits[LOW, row, word]
            if from_anywhere:
                bits[LOW, row, word] = bits[HIGH, row, word] = 0
                first = word * WORD
                heights, seen = high[row, first : first + WORD], sight[row, first : first + WORD]
                for column in range(len(seen)):
                    lit = (from_above if heights[column] else from_anywhere) >> column & 1
                    seen[column] = max(seen[column], until if lit else 0)


@helper
def _in_view(unit: Record, stats: Record, sight: Array, detection: Array, frame: int) -> bool:
    if not stats.fixed:
        row, column = unit.y // TILE, unit.x // TILE
        hidden = unit.inside or ((stats.cloaked or unit.cloaked) and detection[row, column] <= frame)
        return bool(not hidden and sight[row, column] > frame)
    for row in range((unit.y - stats.half_h) // TILE, (unit.y + stats.half_h) // TILE):
        for column in range((unit.x - stats.half_w) // TILE, (unit.x + stats.half_w) // TILE):
            if sight[row, column] > frame:
                return True
    return False


def look(
    games: Array,
    units: Array,
    stats: Array,
    high: Array,
    sight: Array,
    detection: Array,
    events: Array,
    renew: bool,
) -> None:
    """Work out who sees whom. The tiles in view need renewing only every `LOOK_FRAMES`."""
    if renew:
        _renew(games, units, stats, high, sight, detection, _blank_bits(*high.shape))
    _spot(games, units, stats, sight, detection, events, renew)


@cache
def _blank_bits(rows: int, columns: int) -> Array:
    """Games can share it, because `_renew` leaves it blank."""
    return np.zeros((PLAYERS, 2, 2, rows, -(-columns // WORD)), np.int64)


@kernel
def _renew(
    games: Array, units: Array, stats: Array, high: Array, sight: Array, detection: Array, bits: Array
) -> None:
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        if unit.id != NOBODY and unit.owner != NEUTRAL:
            mine = stats[unit.owner, unit.kind]
            level = HIGH if mine.flies else high[unit.y // TILE, unit.x // TILE]
            _draw(unit, mine.sight, bits[unit.owner, SIGHT, level], high.shape[1])
            if mine.detection and unit.complete and not unit.unpowered:
                _draw(unit, mine.detection, bits[unit.owner, DETECTION, level], high.shape[1])
    until = game.frame - game.frame % LOOK_FRAMES + LOOK_FRAMES
    for player in range(PLAYERS):
        _reveal(bits[player, SIGHT], high, sight[player], until)
        _reveal(bits[player, DETECTION], high, detection[player], until)


@kernel
def _spot(
    games: Array, units: Array, stats: Array, sight: Array, detection: Array, events: Array, renew: bool
) -> None:
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        if unit.id == NOBODY:
            continue
        mine = stats[unit.owner, unit.kind]
        if mine.fixed and not renew:
            continue
        for player in range(PLAYERS):
            seen = unit.owner == player or _in_view(unit, mine, sight[player], detection[player], game.frame)
            if seen != unit.seen_by >> player & 1:
                unit.seen_by ^= 1 << player
                if mine.fixed and unit.owner != player:
                    report(game, events, SHOWN if seen else HIDDEN, slot, player)
