"""Support: healing, repair, and construction by a worker."""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.arrays import Banks, Cells, Events, Games, Ground, Stats, Units
from sim.rts.kernel.common import TOUCHING, approach, cells_around, length, line_is_clear, push_event, slot_of
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import (
    ATTACK_MOVE,
    BUILT,
    DISABLED,
    HP,
    IDLE,
    NOBODY,
    REPAIR,
    RIDE,
    STAY,
    TILE,
)

MEDIC_RANGE = 7 * TILE  # how far a medic looks for work
PRICE_SCALE = 1 << 16  # the prices of repairs are in parts of this


@helper
def _find_patient(game: Record, unit: Record, units: Array, stats: Array, cells: Array, ground: Array) -> int:
    """The id of the nearest wounded friend, or else of one in a fight, which the medic then stays by."""
    left, right, top, bottom = cells_around(cells, unit, MEDIC_RANGE)
    best, best_cost = NOBODY, 1 << 40
    for row in range(top, bottom):
        for column in range(left, right):
            slot = cells[unit.owner, row, column]
            while slot != NOBODY:
                other = units[slot]
                slot = other.next_in_cell
                theirs = stats[other.owner, other.kind]
                wounded = other.hp < theirs.hp and unit.energy >= HP
                fighting = other.target != NOBODY and not theirs.worker
                if not theirs.healable or other.id == unit.id or not (wounded or fighting):
                    continue
                taken = other.tended_at >= game.frame - STEP_FRAMES and other.id != unit.patient
                cost = length(other.x - unit.x, other.y - unit.y) + (
                    0 if wounded and not taken else MEDIC_RANGE
                )
                if cost < best_cost and line_is_clear(ground, unit, other.x, other.y, NOBODY, 1):
                    best, best_cost = other.id, cost
    return best


@helper
def _heal(game: Record, unit: Record, patient: Record, max_hp: int) -> None:
    if patient.tended_at != game.frame and 0 < patient.hp < max_hp:
        healed = min(game.heal_rate * STEP_FRAMES, max_hp - patient.hp, unit.energy * game.heal_per_energy)
        patient.hp += healed
        patient.tended_at = game.frame
        unit.energy -= healed // game.heal_per_energy


@helper
def _repair(unit: Record, other: Record, theirs: Record, bank: Record) -> bool:
    """Does and pays for a step of repair. Returns False if there is no damage left, or no money."""
    minerals = unit.owed_minerals + theirs.repair_minerals * STEP_FRAMES
    gas = unit.owed_gas + theirs.repair_gas * STEP_FRAMES
    if not 0 < other.hp < theirs.hp or bank.minerals * PRICE_SCALE < minerals or bank.gas * PRICE_SCALE < gas:
        return False
    bank.minerals -= minerals // PRICE_SCALE
    bank.minerals_on_repairs += minerals // PRICE_SCALE
    bank.gas -= gas // PRICE_SCALE
    bank.gas_on_repairs += gas // PRICE_SCALE
    unit.owed_minerals, unit.owed_gas = minerals % PRICE_SCALE, gas % PRICE_SCALE
    other.hp = min(other.hp + theirs.repair_rate * STEP_FRAMES, theirs.hp)
    return True


@helper
def _construct(game: Record, other: Record, theirs: Record) -> bool:
    """Does a step of building, and returns whether that finished it. A second worker adds nothing."""
    if other.tended_at == game.frame or other.work_left <= 0:
        return False
    other.tended_at = game.frame
    other.hp = min(other.hp + other.growth * STEP_FRAMES, theirs.hp)
    other.work_left -= STEP_FRAMES
    return bool(other.work_left <= 0)


@kernel
def support(
    games: Games, units: Units, stats: Stats, cells: Cells, ground: Ground, banks: Banks, events: Events
) -> None:
    """Carries out a step of each order to repair, and of each medic's healing."""
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        if not ((unit.order == REPAIR) | stats[unit.owner, unit.kind].heals) or unit.id == NOBODY:
            continue
        if unit.order == REPAIR:
            found = slot_of(units, unit.target)
            other = units[found]
            theirs = stats[other.owner, other.kind]
            unit.intent, done = STAY, found == NOBODY or other.order == RIDE
            unit.engaged = not done and approach(unit, units, stats, found, 4 * TOUCHING)
            if unit.engaged and other.complete:
                done = not _repair(unit, other, theirs, banks[unit.owner])
            elif unit.engaged and _construct(game, other, theirs):
                push_event(game, events, BUILT, found, unit.owner)
                done = True
            if done:
                unit.order, unit.target = IDLE, NOBODY
        else:
            if unit.inside or unit.status & DISABLED or not (unit.order == IDLE or unit.order == ATTACK_MOVE):
                unit.patient = NOBODY
            elif (game.frame // STEP_FRAMES + slot) % 4 == 0:
                unit.patient = _find_patient(game, unit, units, stats, cells, ground)
            found = slot_of(units, unit.patient)
            if found != NOBODY and not units[found].inside:
                unit.intent = STAY
                if approach(unit, units, stats, found, game.heal_range):
                    _heal(game, unit, units[found], stats[unit.owner, units[found].kind].hp)
