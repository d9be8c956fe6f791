"""Cargo: units in bunkers and transports, and the munitions of reavers, carriers and vultures.

Whatever is inside another unit has that one's id as its `shelter`. In a bunker it stays idle, and so fires.
Anywhere else its order is RIDE, which no other order replaces.
"""

from math import dist

from sim.rts.geometry import TILE_PX, Point
from sim.rts.kernel.cargo import MINE_ARMING_FRAMES
from sim.rts.kernel.layout import DISABLED, IDLE, NOBODY, RIDE, UNLOAD
from sim.rts.rules.model import Kind
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState

_ARRIVED_PX = 3 * TILE_PX  # a unit that stopped further from its goal found no way there
_LAYING_FRAMES = 6


def capacity(player: PlayerState, kind: Kind) -> int:
    """The places in one of a player's bunkers or transports."""
    if kind.carries_requires and not player.counters.finished[kind.carries_requires]:
        return kind.holds
    return kind.holds or kind.carries


def places_for(holder: Kind, kind: Kind) -> int | None:
    """The places that a kind takes in a bunker or a transport, or None if it cannot go in."""
    if holder.holds:
        return 1 if kind.infantry and kind.speed else None
    return kind.places or None


def passengers(state: GameState, holder: int) -> list[int]:
    """The slots of the units in a bunker or a transport."""
    units, kind = state.units, state.units.kind_of(holder)
    inside = units.referring_to(holder, "shelter") if kind.holds or kind.carries else []
    return [slot for slot in inside if units.parent[slot] == NOBODY]


def room_in(state: GameState, holder: int) -> int:
    """The free places in a bunker or a transport."""
    units, kind = state.units, state.units.kind_of(holder)
    if not units.complete[holder]:
        return 0
    taken = sum(places_for(kind, units.kind_of(slot)) or 0 for slot in passengers(state, holder))
    return capacity(state.owner_of(holder), kind) - taken


def board(state: GameState, slot: int) -> None:
    """Puts a unit in the bunker or the transport that it has reached, if there is still room."""
    units = state.units
    holder = units.slot_of(units.target[slot])
    state.set_order(slot)
    if holder is None or units.order[holder] == RIDE or units.status[holder] & DISABLED:
        return
    places = places_for(units.kind_of(holder), units.kind_of(slot))
    if places and places <= room_in(state, holder):
        _stow(state, slot, holder)


def unload_next(state: GameState, transport: int) -> None:
    """Puts down one passenger, if it is time to. The order goes on while there are more."""
    units, rules = state.units, state.rules.transports
    goal, aboard = units.goal_of(transport), passengers(state, transport)
    if dist(units.position_of(transport), goal) > _ARRIVED_PX:
        return
    if aboard and state.frame >= units.ready_at[transport]:
        slot = aboard.pop(0)
        units.order[slot] = IDLE
        units.set_position(slot, goal)
        state.set_order(slot)
        units.cooldown[slot] = max(units.cooldown[slot], rules.ready_frames)
        units.ready_at[transport] = state.frame + rules.unload_frames
    if aboard:
        state.send_to_act(transport, UNLOAD, goal)


def most_ammo(state: GameState, slot: int) -> int:
    """How many munitions a unit can have, with its owner's upgrades."""
    return int(state.stats["ammo"][state.units.owner[slot], state.units.kind[slot]])


def add_munition(state: GameState, parent: int, name: str) -> None:
    """Gives a reaver a scarab, or a carrier an interceptor."""
    units = state.units
    slot = state.add_unit(name, units.owner[parent], units.position_of(parent))
    units.parent[slot] = units.id[parent]
    units.ammo[parent] += 1
    _stow(state, slot, parent)


def arm(state: GameState, slot: int, ordered: int = 0) -> None:
    """Gives a unit the munitions that it could build, less those `ordered`, as the limit on units allows."""
    name = state.units.kind_of(slot).munition
    if name and state.rules.units[name].made_by:
        lacking = most_ammo(state, slot) - state.units.ammo[slot] - ordered
        for _ in range(min(lacking, state.owner_of(slot).room)):
            add_munition(state, slot, name)


def lay_mine(state: GameState, layer: int, goal: Point) -> None:
    """Lays a mine at a place, if a unit is there and has one."""
    units, player = state.units, state.owner_of(layer)
    name = units.kind_of(layer).munition
    if name and units.ammo[layer] and player.room > 0 and dist(units.position_of(layer), goal) <= _ARRIVED_PX:
        units.ammo[layer] -= 1
        units.rooted[layer] = max(units.rooted[layer], _LAYING_FRAMES)
        units.ready_at[state.add_unit(name, player.number, goal)] = state.frame + MINE_ARMING_FRAMES
        state.record_completion(player, name, state.frame)


def release(state: GameState, slot: int) -> tuple[list[int], list[int]]:
    """Unties a unit that is about to be removed. Returns those who die with it, and those who come out.

    Only a bunker's occupants come out. A scarab that is already on its way goes on.
    """
    units, kind = state.units, state.units.kind_of(slot)
    if (parent := units.slot_of(units.parent[slot])) is not None:
        units.ammo[parent] -= 1
    inside = passengers(state, slot)
    munitions = [
        one
        for one in (units.referring_to(slot, "parent") if kind.munition else ())
        if units.inside[one] or units.kind_of(one).flies
    ]
    return (munitions, inside) if kind.holds else (munitions + inside, [])


def _stow(state: GameState, slot: int, holder: int) -> None:
    units = state.units
    units.set_position(slot, units.position_of(holder))
    units.shelter[slot], units.inside[slot], units.windup[slot] = units.id[holder], 1, 0
    if units.parent[slot] != NOBODY or not units.kind_of(holder).holds:
        units.order[slot], units.seen_by[slot] = RIDE, 1 << units.owner[slot]
