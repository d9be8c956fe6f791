"""Where a building may stand. An order is checked against the player's knowledge alone."""

import numpy as np

from sim.rts.geometry import Slices, Tile, area_of, centre_of, top_left_of
from sim.rts.kernel.layout import FREE
from sim.rts.maps.masks import fitting
from sim.rts.maps.model import Mask
from sim.rts.rules.model import Kind
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState
from sim.rts.systems.power import is_powered, powered_sites


def known_sites(state: GameState, player: PlayerState, kind: Kind) -> Mask:
    """The top left tiles of the sites that the player knows to be legal."""
    if kind.refinery:
        geysers = np.zeros_like(player.memory.known_occupied)
        for thing in player.memory.remembered.values():
            if state.rules.units[thing.kind].role == "geyser":
                geysers[top_left_of(thing.position, kind.tiles)[::-1]] = True
        return geysers
    usable = state.map.buildable & ~player.memory.known_occupied
    if kind.needs_creep or _needs_bare_ground(state, kind):
        usable &= _known_creep(state, player, np.s_[:, :]) == kind.needs_creep
    if kind.depot:
        usable &= ~_near_resources(state, player)
    sites = fitting(usable, kind.tiles)
    return sites & powered_sites(state, player.number, kind.tiles) if kind.needs_power else sites


def known_problem(state: GameState, player: PlayerState, kind: Kind, tile: Tile) -> str | None:
    """Why a site is illegal as far as the player knows, or None."""
    (x, y), (width, height) = tile, kind.tiles
    if not (0 <= x <= state.map.width - width and 0 <= y <= state.map.height - height):
        return "the site is off the map"
    if kind.refinery:
        x, y = centre_of(tile, kind.tiles)
        for thing in player.memory.remembered.values():
            if thing.x == x and thing.y == y and state.rules.units[thing.kind].role == "geyser":
                return None
        return "there is no free geyser at the site"
    area = area_of(tile, kind.tiles)
    if not _everywhere(state.map.buildable[area]):
        level = _everywhere(state.map.walkable[area] & ~state.map.ramps[area])
        return "the site is on rough ground" if level else "the site is on a wall or a ramp"
    if _anywhere(player.memory.known_occupied[area]):
        return "the site is taken"
    if kind.depot and _anywhere(_near_resources(state, player)[area]):
        return "the site is too near to minerals or gas"
    creep = state.tiles.creep[area]
    if _anywhere(creep):
        creep = _known_creep(state, player, area)
    return _ground_problem(state, player, kind, tile, creep)


def has_room(state: GameState, kind: Kind, tile: Tile) -> bool:
    """Whether a site is really empty or, for a refinery, is exactly a geyser."""
    ground = state.tiles.ground[area_of(tile, kind.tiles)]
    if ground.shape != kind.tiles[::-1] or (ground != ground[0, 0]).any():
        return False
    occupant = int(ground[0, 0])
    return (
        occupant >= 0 and state.units.kind_of(occupant).role == "geyser"
        if kind.refinery
        else occupant == FREE
    )


def is_free(state: GameState, player: PlayerState, kind: Kind, tile: Tile) -> bool:
    """Whether work can start now on a site that was legal when it was ordered."""
    return (
        has_room(state, kind, tile)
        and not _ground_problem(state, player, kind, tile, state.tiles.creep[area_of(tile, kind.tiles)])
        and all(
            state.units.owner[slot] == player.number for slot in state.units.standing_on(tile, kind.tiles)
        )
    )


def addon_site(state: GameState, parent: Kind, tile: Tile, addon: Kind) -> Tile:
    """The top left tile of an add-on. It goes towards the map's centre, and so never in a mineral line."""
    right, down = state.tiles.towards_centre(centre_of(tile, parent.tiles))
    return (
        tile[0] + (parent.tiles[0] if right > 0 else -addon.tiles[0]),
        tile[1] + (parent.tiles[1] - addon.tiles[1] if down > 0 else 0),
    )


def _near_resources(state: GameState, player: PlayerState) -> Mask:
    """The tiles too near a resource for a depot. A blocking patch counts until it is seen to be gone."""
    near = state.tiles.near_resources
    if patches := {centre_of(one.tile, one.size): one for one in state.map.blockers if one.amount}:
        near = near.copy()
        for thing in player.memory.remembered.values():
            if thing.owner is None and (patch := patches.get(thing.position)):
                near[area_of(patch.tile, patch.size, state.rules.economy.depot_gap_tiles)] = True
    return near


def _ground_problem(state: GameState, player: PlayerState, kind: Kind, tile: Tile, creep: Mask) -> str | None:
    if kind.needs_creep and not _everywhere(creep):
        return "the site needs creep"
    if _anywhere(creep) and _needs_bare_ground(state, kind):
        return "the site is on creep"
    if kind.needs_power and not is_powered(state, player.number, tile, kind.tiles):
        return "the site needs power from a pylon"
    return None


def _needs_bare_ground(state: GameState, kind: Kind) -> bool:
    depot = state.rules.units[state.rules.races[kind.race or ""].depot]
    return not (kind.refinery or kind.needs_creep or depot.spreads_creep)


def _known_creep(state: GameState, player: PlayerState, area: Slices) -> Mask:
    creep: Mask = state.tiles.creep[area] & (state.tiles.sight[player.number][area] > state.frame)
    return creep


def _anywhere(mask: Mask) -> bool:
    """`mask.any()`, but several times as fast for a few tiles."""
    return 1 in mask.tobytes()


def _everywhere(mask: Mask) -> bool:
    return 0 not in mask.tobytes()
