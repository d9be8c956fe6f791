"""Fog of war. `sight` holds, for each player and tile, the frame until which the tile is in view.

`detection` holds the same for seeing what is cloaked or burrowed.
"""

import math

from sim.rts.kernel.common import report
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import HIDDEN, NEUTRAL, NOBODY, PLAYERS, SHOWN, TILE
from sim.rts.measures import STEP_FRAMES

LOOK_FRAMES = 4 * STEP_FRAMES  # between one look round and the next


@helper
def _reveal(unit: Record, radius: int, level: int, high: Array, sight: Array, until: int) -> None:
    # Rows and columns are counted from the unit's exact place, so that mirrored bases see mirrored ground.
    reach = radius + TILE // 2
    for row in range(max((unit.y - reach) // TILE, 0), min((unit.y + reach) // TILE + 1, high.shape[0])):
        dy = row * TILE + TILE // 2 - unit.y
        if abs(dy) < reach:
            half = int(math.sqrt(reach * reach - dy * dy))
            left = max((unit.x - half + TILE // 2) // TILE, 0)
            right = min((unit.x + half + TILE // 2) // TILE, high.shape[1])
            heights, seen = high[row, left:right], sight[row, left:right]
            for column in range(len(seen)):
                seen[column] = max(seen[column], until if heights[column] <= level else 0)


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


@kernel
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
    game = games[0]
    if renew:
        until = game.frame - game.frame % LOOK_FRAMES + LOOK_FRAMES
        for slot in range(game.top):
            unit = units[slot]
            if unit.id != NOBODY and unit.owner != NEUTRAL:
                mine = stats[unit.owner, unit.kind]
                level = 1 if mine.flies else high[unit.y // TILE, unit.x // TILE]
                _reveal(unit, mine.sight, level, high, sight[unit.owner], until)
                if mine.detection and unit.complete and not unit.unpowered:
                    _reveal(unit, mine.detection, level, high, detection[unit.owner], until)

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
