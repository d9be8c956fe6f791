"""Where a building may stand. An order is judged on what the player knows, and the work on the truth."""

from sim.rts.kernel.layout import FREE
from sim.rts.maps.model import Mask
from sim.rts.measures import Tile, area_of, centre_of
from sim.rts.rules.model import Kind
from sim.rts.side import Side
from sim.rts.state import State


def known_ground(state: State, side: Side, kind: Kind) -> Mask:
    """The tiles that a building could cover, as far as the player knows."""
    usable = state.map.buildable & ~side.known_occupied
    if kind.needs_creep:
        usable &= state.creep & (state.sight[side.number] > state.frame)
    if kind.depot:
        usable &= ~state.near_resources
    return usable


def known_problem(state: State, side: Side, kind: Kind, tile: Tile) -> str | None:
    (x, y), (width, height) = tile, kind.tiles
    if not (0 <= x <= state.map.width - width and 0 <= y <= state.map.height - height):
        return "the site is off the map"
    if kind.refinery:
        centre = centre_of(tile, kind.tiles)
        for thing in side.remembered.values():
            if thing.position == centre and state.rules.units[thing.kind].role == "geyser":
                return None
        return "there is no free geyser at the site"
    area = area_of(tile, kind.tiles)
    if not state.map.buildable[area].all():
        return "the site is on a wall or a ramp"
    if side.known_occupied[area].any():
        return "the site is taken"
    if kind.depot and state.near_resources[area].any():
        return "the site is too near to minerals or gas"
    if not known_ground(state, side, kind)[area].all():
        return "the site needs creep"
    return None


def has_room(state: State, kind: Kind, tile: Tile) -> bool:
    ground = state.ground[area_of(tile, kind.tiles)]
    if ground.shape != kind.tiles[::-1] or (ground != ground[0, 0]).any():
        return False
    occupant = int(ground[0, 0])
    return occupant >= 0 and state.kind_of(occupant).role == "geyser" if kind.refinery else occupant == FREE


def is_free(state: State, side: Side, kind: Kind, tile: Tile) -> bool:
    """Whether work can start now on a site that was legal when it was ordered."""
    return bool(
        has_room(state, kind, tile)
        and (not kind.needs_creep or state.creep[area_of(tile, kind.tiles)].all())
        and all(state.unit.owner[slot] == side.number for slot in state.standing_on(tile, kind.tiles))
    )
