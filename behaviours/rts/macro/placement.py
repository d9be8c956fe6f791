"""Building placement."""

from math import dist

import numpy as np

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.terrain.map_analysis import MapAnalysis
from sim.rts.geometry import TILE_PX, Point, Tile, area_of
from sim.rts.maps.masks import fitting, grown
from sim.rts.maps.model import DEPOT_TILES, GEYSER_TILES, PATCH_TILES, Base, Mask

_RAMP_CLEARANCE = 3
_BASE_TILES = 26  # how far from a base, on foot, its buildings may be
_PYLON_SPACING = 5
_RETRY_SECONDS = 2  # after finding no site; a plan may ask at every tick, and a search is slow


class Placement(RtsBehaviour):
    """Chooses sites that leave mineral lines, ramps and a way round every building clear."""

    def start(self) -> None:
        player = self.player
        kinds = player.rules.units
        self._addons = {kind.made_by: name for name, kind in kinds.items() if kind.how == "addon"}
        self._keep_clear = grown(player.map.ramps, _RAMP_CLEARANCE)
        for base in player.map.bases:
            self._keep_clear[area_of(base.site, DEPOT_TILES, 1)] = True
            for size, tiles in ((PATCH_TILES, base.minerals), (GEYSER_TILES, base.geysers)):
                for tile in tiles:
                    self._keep_clear[_bounding_area(base.site, DEPOT_TILES, tile, size)] = True
        self._base_areas: dict[Tile, Mask] = {}
        self._base_sites: dict[tuple[Tile, tuple[int, int]], Mask] = {}
        self._no_site_until: dict[str, float] = {}

    def site_for(self, kind: str) -> Tile | None:
        """Return the top left tile of a site that suits the building's purpose, or None if there is none."""
        if self.player.seconds < self._no_site_until.get(kind, 0):
            return None
        refinery = self.player.rules.units[kind].refinery
        site = self._geyser_site(kind) if refinery else self._first_site(kind, self._choices(kind))
        if site is None:
            self._no_site_until[kind] = self.player.seconds + _RETRY_SECONDS
        return site

    def _choices(self, name: str) -> list[tuple[Base, Point]]:
        """Return the bases to try, best first, each with the place to be near."""
        player, terrain = self.player, self.peer(MapAnalysis)
        kind = player.rules.units[name]
        # With no depot left there may still be money and a worker, and so a way back.
        bases = terrain.own_bases(finished=kind.needs_creep) or [player.start]
        front = terrain.front(finished=kind.needs_creep)
        in_front = [(base, terrain.approach_to(base)) for base in (front, *bases)]
        if kind.ground_weapon or kind.holds or name == "creep_colony":
            return in_front
        others = [one.position for one in player.units(name)]

        def number_at(base: Base) -> int:
            return sum(dist(other, base.centre) < 12 * TILE_PX for other in others)

        if kind.air_weapon:
            bases.sort(key=number_at)
        elif kind.gives_power and others and not number_at(front):
            return in_front
        return [(base, base.centre) for base in bases]

    def _geyser_site(self, kind: str) -> Tile | None:
        bases = self.peer(MapAnalysis).own_bases(finished=False)
        geysers = (tile for base in bases for tile in base.geysers)
        return next((tile for tile in geysers if self.player.can_place(kind, tile)), None)

    def _first_site(self, name: str, choices: list[tuple[Base, Point]]) -> Tile | None:
        player = self.player
        kind = player.rules.units[name]
        clear = self._clear()
        legal = player.sites_for(name) & fitting(clear, kind.tiles)
        if not legal.any():
            return None
        preferences = [legal]
        if kind.gives_power:
            preferences.insert(0, legal & ~grown(self._covered_by(name), _PYLON_SPACING))
        for base, anchor in choices:
            for sites in preferences:
                at_base = sites & self._sites_at(base, kind.tiles)
                rows, columns = np.divmod(np.flatnonzero(at_base), sites.shape[1])
                if not len(rows):
                    continue
                centres = (columns + kind.tiles[0] / 2 + 1j * (rows + kind.tiles[1] / 2)) * TILE_PX
                distances = [np.abs(centres - complex(*at)) for at in (player.map.centre, anchor)]
                for best in np.lexsort(distances):
                    tile = int(columns[best]), int(rows[best])
                    if name not in self._addons or clear[self._addon_area(name, tile)].all():
                        return tile
        return None

    def tidy_sites(self, name: str, among: Mask) -> Mask:
        """Return those of some sites, by their top left tiles, that are in nobody's way."""
        clear = self._clear()
        sites = among & fitting(clear, self.player.rules.units[name].tiles)
        for row, column in np.argwhere(sites).tolist() if name in self._addons else ():
            sites[row, column] = clear[self._addon_area(name, (column, row))].all()
        return sites

    def _clear(self) -> Mask:
        # With a free tile all round every building, no set of them can ever close a way.
        return ~grown(self._taken()) & ~self._keep_clear

    def _taken(self) -> Mask:
        """Return the tiles that are blocked, or soon will be by ordered buildings and add-ons."""
        player = self.player
        taken = ~player.open_ground()
        placed = [(one.kind, player.tile_under(one)) for one in player.units(*filter(None, self._addons))]
        for name, tile in [*placed, *((pending.kind, pending.tile) for pending in player.errands().values())]:
            taken[area_of(tile, player.rules.units[name].tiles)] = True
            if name in self._addons:
                taken[self._addon_area(name, tile)] = True
        return taken

    def _addon_area(self, parent: str, tile: Tile) -> tuple[slice, slice]:
        addon = self._addons[parent]
        return area_of(self.player.addon_site(parent, tile, addon), self.player.rules.units[addon].tiles)

    def _covered_by(self, kind: str) -> Mask:
        """Return a mask of the top left tiles of the player's buildings of a kind."""
        mask = np.zeros_like(self._keep_clear)
        for building in self.player.units(kind):
            mask[self.player.tile_under(building)[::-1]] = True
        return mask

    def _sites_at(self, base: Base, size: tuple[int, int]) -> Mask:
        if base.site not in self._base_areas:
            levels = self.player.map.levels
            level = levels == levels[base.site[1], base.site[0]]
            self._base_areas[base.site] = level & (self.player.walking_tiles(base.centre) <= _BASE_TILES)
        if (base.site, size) not in self._base_sites:
            self._base_sites[base.site, size] = fitting(self._base_areas[base.site], size)
        return self._base_sites[base.site, size]


def _bounding_area(a: Tile, a_size: tuple[int, int], b: Tile, b_size: tuple[int, int]) -> tuple[slice, slice]:
    """Return the smallest area that holds two others."""
    return (
        slice(min(a[1], b[1]), max(a[1] + a_size[1], b[1] + b_size[1])),
        slice(min(a[0], b[0]), max(a[0] + a_size[0], b[0] + b_size[0])),
    )
