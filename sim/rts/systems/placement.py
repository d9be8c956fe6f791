"""Where a building may stand. An order is judged on what the player knows, and the work on the truth."""

import numpy as np

from sim.rts.geometry import Tile, area_of, centre_of
from sim.rts.kernel.layout import FREE
from sim.rts.maps.masks import fitting
from sim.rts.maps.model import Mask
from sim.rts.rules.model import Kind
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState
from sim.rts.systems.power import is_powered, powered_sites


def known_sites(state: GameState, side: PlayerState, kind: Kind) -> Mask:
    """The top left tiles of the sites that the player knows to be legal."""
    if kind.refinery:
        geysers = np.zeros_like(side.known_occupied)
        for thing in side.remembered.values():
            if state.rules.units[thing.kind].role == "geyser":
                geysers[state.tile_under(kind, thing.position)[::-1]] = True
        return geysers
    usable = state.map.buildable & ~side.known_occupied
    if kind.needs_creep or _shuns_creep(state, kind):
        usable &= _known_creep(state, side, np.s_[:, :]) == kind.needs_creep
    if kind.depot:
        usable &= ~state.near_resources
    sites = fitting(usable, kind.tiles)
    return sites & powered_sites(state, side.number, kind.tiles) if kind.needs_power else sites


def known_problem(state: GameState, side: PlayerState, kind: Kind, tile: Tile) -> str | None:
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
    if not _everywhere(state.map.buildable[area]):
        return "the site is on a wall or a ramp"
    if _anywhere(side.known_occupied[area]):
        return "the site is taken"
    if kind.depot and _anywhere(state.near_resources[area]):
        return "the site is too near to minerals or gas"
    creep = state.creep[area]
    if _anywhere(creep):
        creep = _known_creep(state, side, area)
    return _footing_problem(state, side, kind, tile, creep)


def has_room(state: GameState, kind: Kind, tile: Tile) -> bool:
    ground = state.ground[area_of(tile, kind.tiles)]
    if ground.shape != kind.tiles[::-1] or (ground != ground[0, 0]).any():
        return False
    occupant = int(ground[0, 0])
    return occupant >= 0 and state.kind_of(occupant).role == "geyser" if kind.refinery else occupant == FREE


def is_free(state: GameState, side: PlayerState, kind: Kind, tile: Tile) -> bool:
    """Whether work can start now on a site that was legal when it was ordered."""
    return (
        has_room(state, kind, tile)
        and not _footing_problem(state, side, kind, tile, state.creep[area_of(tile, kind.tiles)])
        and all(state.unit.owner[slot] == side.number for slot in state.standing_on(tile, kind.tiles))
    )


def addon_site(state: GameState, parent: Kind, tile: Tile, addon: Kind) -> Tile:
    """Beside its parent, on the side towards the map's middle, so that it is never in a mineral line."""
    right, down = state.inwards(centre_of(tile, parent.tiles))
    return (
        tile[0] + (parent.tiles[0] if right > 0 else -addon.tiles[0]),
        tile[1] + (parent.tiles[1] - addon.tiles[1] if down > 0 else 0),
    )


def _footing_problem(state: GameState, side: PlayerState, kind: Kind, tile: Tile, creep: Mask) -> str | None:
    if kind.needs_creep and not _everywhere(creep):
        return "the site needs creep"
    if _anywhere(creep) and _shuns_creep(state, kind):
        return "the site is on creep"
    if kind.needs_power and not is_powered(state, side.number, tile, kind.tiles):
        return "the site needs power from a pylon"
    return None


def _shuns_creep(state: GameState, kind: Kind) -> bool:
    depot = state.rules.units[state.rules.races[kind.race or ""].depot]
    return not (kind.refinery or kind.needs_creep or depot.spreads_creep)


def _known_creep(state: GameState, side: PlayerState, area: tuple[slice, slice]) -> Mask:
    creep: Mask = state.creep[area] & (state.sight[side.number][area] > state.frame)
    return creep


def _anywhere(mask: Mask) -> bool:
    """For a few tiles, this is several times as fast as `any`."""
    return 1 in mask.tobytes()


def _everywhere(mask: Mask) -> bool:
    return 0 not in mask.tobytes()
