"""`Stage`, which puts units and buildings into a game at no cost."""

from __future__ import annotations

from math import dist
from random import Random
from typing import TYPE_CHECKING, cast

from behaviours.rts.scenario.format import Group, Where
from behaviours.rts.scenario.scatter import scatter
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.places import Place, Places
from posh.world.behaviour import BehaviourSet
from sim.rts.geometry import TILE_PX, Point, Tile, area_of, centre_of

if TYPE_CHECKING:
    from sim.rts.game import RtsGame
    from sim.rts.maps.model import Base

_SPAWN_TILES = 5  # in front of a base
_MAX_SHIFT_PX = 24 * TILE_PX  # from where a building is asked for
_MAX_PREFERRED_PX = 12 * TILE_PX  # from a named place, for the sake of creep or power


class Stage:
    """Sets up one player's side of a scenario or a `Situation`. Its methods raise ValueError if they fail."""

    def __init__(self, game: RtsGame, number: int, behaviours: BehaviourSet, seed: int) -> None:
        self.game, self.number, self.behaviours = game, number, behaviours
        self.player = game.players[number]
        self._random = Random(f"scenario {number} {seed}")

    def point(self, at: Where) -> Point:
        """Return a named place, or one that is given in tiles, in pixels."""
        if isinstance(at, str):
            return self.behaviours.get(Places).point(cast(Place, at), self._enemy_start)
        game_map = self.player.map
        if not (0 <= at[0] < game_map.width and 0 <= at[1] < game_map.height):
            size = f"{game_map.width} by {game_map.height} tiles"
            raise ValueError(f"[{at[0]:g}, {at[1]:g}] is off the map, which is {size}")
        return int(at[0] * TILE_PX), int(at[1] * TILE_PX)

    def set_money(self, minerals: int | None, gas: int | None) -> None:
        """Set the player's minerals and gas. None leaves one as it is."""
        for bank, amount in (self.game.state.bank.minerals, minerals), (self.game.state.bank.gas, gas):
            if amount is not None:
                bank[self.number] = amount

    def add_group(self, group: Group) -> list[int]:
        """Add a group, and return its ids. Buildings take the nearest sites, and units are scattered."""
        kind, point = self.player.rules.units[group.kind], self.point(group.at)
        if kind.role == "building":
            added = [self._add_near(group.kind, group.at) for _ in range(group.count)]
        else:
            added = [self.game.spawn(self.number, group.kind, place) for place in self._places(group, point)]
        for unit_id in added:
            self.set_health(unit_id, group)
        return added

    def _places(self, group: Group, point: Point) -> list[Point]:
        kind = self.player.rules.units[group.kind]
        if not (kind.flies or self.player.map.walkable[point[1] // TILE_PX, point[0] // TILE_PX]):
            raise ValueError("the place is in a wall")
        if (base := self._base(group.at)) and kind.role != "worker":
            point = self._post_at(base)
        return scatter(self.game, kind, group.count, point, group.scatter, self._random)

    def add_building(self, name: str, tile: Tile | None) -> int:
        """Add a finished building with its top left on a tile, and return its id."""
        if tile is None or not self.game.has_room(name, tile):
            raise ValueError(f"there is no room for the {name}")
        if not self.player.map.buildable[area_of(tile, self.player.rules.units[name].tiles)].all():
            raise ValueError(f"the {name} cannot stand on a ramp or on rough ground")
        unit_id = self.game.place(self.number, name, tile)
        self.game.refresh_vision()
        return unit_id

    def set_health(self, unit_id: int, group: Group) -> None:
        """Give a unit the hit points, shields and energy that a group asks for."""
        from sim.rts.kernel.layout import HP, SLOT_MASK

        for key in "hp", "shields", "energy":
            if (value := getattr(group, key)) is not None:
                getattr(self.game.state.units, key)[unit_id & SLOT_MASK] = value * HP

    def in_front_of(self, base: Base, tiles: int = _SPAWN_TILES) -> Point:
        """Return a place on the way from a base to the middle of the map."""
        return self.behaviours.get(MapAnalysis).in_front_of(base, tiles)

    def addon_site(self, name: str, near: Point) -> Tile | None:
        """Return the site for an add-on, at the nearest building that has room for one."""
        player = self.player
        parents = list(player.units(player.rules.units[name].made_by or ""))
        parents.sort(key=lambda one: dist(one.position, near))
        free = (one for one in parents if not player.addon_of(one))
        sites = (player.addon_site(one.kind, player.tile_under(one), name) for one in free)
        return next((site for site in sites if self.game.has_room(name, site)), None)

    def site_near(self, name: str, at: Where) -> Tile | None:
        """Return the top left tile of the site for a building that is nearest to a place, or None.

        At a named place it leaves the ways clear as the library does, and is on creep or has power if it can.
        """
        import numpy as np  # which checking a plan must not load

        from behaviours.rts.macro.building.placement import Placement
        from sim.rts.kernel.layout import FREE
        from sim.rts.maps.masks import fitting

        player, kind, point = self.player, self.player.rules.units[name], self.point(at)
        base, placement = self._base(at), self.behaviours.get(Placement)
        if kind.how == "addon":
            return self.addon_site(name, point)
        if kind.refinery:
            geysers = [tile for one in player.map.bases for tile in one.geysers]
            geysers = [tile for tile in geysers if self.game.has_room(name, tile)]
            nearest = min(geysers, key=lambda tile: dist(centre_of(tile, kind.tiles), point), default=None)
            return nearest if nearest and dist(centre_of(nearest), point) < _MAX_SHIFT_PX else None
        if base and kind.depot and self.game.has_room(name, base.site):
            return base.site
        if base and (kind.ground_weapon or kind.holds):
            point = self._post_at(base)
        free = fitting(player.map.buildable & (self.game.state.tiles.ground == FREE), kind.tiles)
        free &= player.walking_tiles(point) * TILE_PX <= _MAX_SHIFT_PX
        choices = [(free, _MAX_SHIFT_PX)]
        if isinstance(at, str):
            tidy = placement.tidy_sites(name, free)
            choices[:0] = [(tidy & player.sites_for(name), _MAX_PREFERRED_PX), (tidy, _MAX_SHIFT_PX)]
        for sites, most in choices:
            rows, columns = np.nonzero(sites)
            centres = (columns + kind.tiles[0] / 2 + 1j * (rows + kind.tiles[1] / 2)) * TILE_PX
            distances = [np.abs(centres - complex(*place)) for place in (player.map.centre, point)]
            if len(rows) and distances[1][best := np.lexsort(distances)[0]] <= most:
                return int(columns[best]), int(rows[best])
        return None

    @property
    def _enemy_start(self) -> Base:
        return self.game.players[1 - self.number].start

    def _base(self, at: Where) -> Base | None:
        places = self.behaviours.get(Places)
        return places.base(cast(Place, at), self._enemy_start) if isinstance(at, str) else None

    def _post_at(self, base: Base) -> Point:
        """Return where soldiers and defences stand at a base."""
        terrain = self.behaviours.get(MapAnalysis)
        return terrain.approach_to(base) if terrain.own_bases(finished=False) else self.in_front_of(base)

    def _add_near(self, name: str, at: Where) -> int:
        """Add a building, with power of its own if no pylon gives it any. A lair replaces a hatchery."""
        from sim.rts.kernel.layout import SLOT_MASK
        from sim.rts.systems.power import is_powered

        player, state, base = self.player, self.game.state, self._base(at)
        kind = player.rules.units[name]
        if base and kind.depot:
            for depot in player.units(*kind.stands_in_for) if kind.stands_in_for else ():
                if depot.position == base.centre:
                    state.change_kind(depot.id & SLOT_MASK, name)
                    return depot.id
        if kind.how == "addon" and not self.addon_site(name, self.point(at)):
            raise ValueError(f"the {name} needs a {kind.made_by} with room for an add-on")
        tile = self.site_near(name, at)
        if tile and kind.needs_power and not is_powered(state, self.number, tile, kind.tiles):
            state.tiles.power[self.number][area_of(tile, kind.tiles)] += 1
        return self.add_building(name, tile)
