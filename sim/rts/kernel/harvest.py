"""Gathering: workers' trips between resources and depots. One worker at a time uses a patch or a refinery."""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.arrays import Banks, Cells, Events, Games, Stats, Units
from sim.rts.kernel.common import TOUCHING, approach, cells_around, length, push_event, random_byte, slot_of
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import (
    EXHAUSTED,
    GAS,
    GATHER,
    GOING,
    IDLE,
    MINERALS,
    NEUTRAL,
    NOBODY,
    NOTHING,
    RETURNING,
    SATURATED,
    SLOTS,
    STAY,
    TILE,
    WAITING,
    WORKING,
)

PATCH_SEARCH_RANGE = 8 * TILE
JITTER_FRAMES = 12
FOREVER = 1 << 30


@helper
def _mining_pause(game: Record) -> int:
    """The frames of a pause at the end of a trip. Its jitter keeps workers out of lock-step."""
    return int(game.mining_turn_frames + random_byte(game) % (2 * JITTER_FRAMES + 1) - JITTER_FRAMES)


@helper
def _work_frames(game: Record, yields: int) -> int:
    return int(game.gas_frames if yields == GAS else game.mining_frames)


@helper
def _nearest_patch(unit: Record, units: Array, stats: Array, cells: Array, free_by: int) -> int:
    """The id of the nearest patch in this field that nobody is mining at frame `free_by`."""
    left, right, top, bottom = cells_around(cells, unit, PATCH_SEARCH_RANGE)
    best, best_distance = NOBODY, PATCH_SEARCH_RANGE
    for row in range(top, bottom):
        for column in range(left, right):
            slot = cells[NEUTRAL, row, column]
            while slot != NOBODY:
                patch = units[slot]
                slot = patch.next_in_cell
                if (
                    stats[NEUTRAL, patch.kind].yields == MINERALS
                    and patch.amount
                    and patch.busy_until <= free_by
                ):
                    distance = length(patch.x - unit.x, patch.y - unit.y)
                    if distance < best_distance and patch.seen_by >> unit.owner & 1:
                        best, best_distance = patch.id, distance
    return best


@helper
def _nearest_depot(unit: Record, units: Array, stats: Array, cells: Array) -> int:
    """The id of the nearest depot. The search widens by stages, and ties go to the lower slot."""
    reach = PATCH_SEARCH_RANGE
    while True:
        left, right, top, bottom = cells_around(cells, unit, reach)
        best, best_rank = NOBODY, 1 << 60
        for row in range(top, bottom):
            for column in range(left, right):
                slot = cells[unit.owner, row, column]
                while slot != NOBODY:
                    other = units[slot]
                    if stats[other.owner, other.kind].depot and other.complete:
                        rank = length(other.x - unit.x, other.y - unit.y) * SLOTS + slot
                        if rank < best_rank:
                            best, best_rank = other.id, rank
                    slot = other.next_in_cell
        everywhere = right - left == cells.shape[2] and bottom - top == cells.shape[1]
        if everywhere or best_rank < reach * SLOTS:
            return best
        reach *= 2


@helper
def _take_load(game: Record, unit: Record, source: Record, yields: int) -> None:
    taken = min(game.load, source.amount)
    source.amount -= taken
    if yields == GAS:
        unit.load = max(taken, game.depleted_gas_load)
        unit.ready_at += game.gas_turn_frames
    else:
        unit.load = taken
        unit.ready_at += _mining_pause(game)
    unit.cargo, unit.phase, unit.depot, unit.inside = yields, RETURNING, NOBODY, 0


@helper
def _unload(game: Record, unit: Record, bank: Record) -> None:
    if unit.cargo == GAS:
        bank.gas = min(bank.gas + unit.load, SATURATED)
        bank.gas_gathered = min(bank.gas_gathered + unit.load, SATURATED)
        unit.ready_at = game.frame + game.gas_turn_frames
    else:
        bank.minerals = min(bank.minerals + unit.load, SATURATED)
        bank.minerals_gathered = min(bank.minerals_gathered + unit.load, SATURATED)
        unit.ready_at = game.frame + _mining_pause(game)
    unit.cargo, unit.load, unit.phase, unit.wandered = NOTHING, 0, GOING, 0


@kernel
def harvest(games: Games, units: Units, stats: Stats, cells: Cells, banks: Banks, events: Events) -> None:
    """Takes each gathering worker a step further through its trip."""
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        gathering = (unit.id != NOBODY) & (unit.order == GATHER)
        unit.intent = STAY if gathering else unit.intent
        if not (gathering & (game.frame >= unit.ready_at)):
            continue

        if unit.phase == RETURNING:
            depot = slot_of(units, unit.depot)
            if depot == NOBODY or not stats[unit.owner, units[depot].kind].depot:  # it may have lifted off
                unit.depot = _nearest_depot(unit, units, stats, cells)
            if unit.depot == NOBODY:
                unit.ready_at = game.frame + 8 * STEP_FRAMES  # waits, with its load, for a depot
            elif approach(unit, units, stats, slot_of(units, unit.depot), TOUCHING):
                _unload(game, unit, banks[unit.owner])
            continue

        found = slot_of(units, unit.target)
        source = units[found]
        yields = NOTHING if found == NOBODY else stats[source.owner, source.kind].yields
        if yields == NOTHING or (yields == MINERALS and source.amount == 0):
            unit.target = _nearest_patch(unit, units, stats, cells, game.frame + FOREVER)
            unit.phase, unit.inside = GOING, 0
            if unit.target == NOBODY:
                unit.order = IDLE
        elif unit.phase == WORKING:
            _take_load(game, unit, source, yields)
            if yields == MINERALS and source.amount == 0:
                push_event(game, events, EXHAUSTED, found, NEUTRAL)
        elif unit.phase == WAITING:
            unit.phase, unit.inside = WORKING, yields == GAS
            unit.ready_at += _work_frames(game, yields)
        elif approach(unit, units, stats, found, TOUCHING):
            spare = NOBODY
            if yields == MINERALS and source.busy_until > game.frame and unit.wandered < game.max_wanders:
                spare = _nearest_patch(unit, units, stats, cells, game.frame)
            if spare != NOBODY:
                unit.target, unit.ready_at = spare, game.frame + _mining_pause(game)
                unit.wandered += 1
            else:
                # Booking the next turn is fair, and keeps a busy source at its exact rate.
                unit.phase, unit.ready_at = WAITING, max(source.busy_until, game.frame)
                source.busy_until = unit.ready_at + _work_frames(game, yields)
