"""Choosing sites that leave mineral lines, ramps and a way round every building clear."""

from math import dist

import numpy as np

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.geography import Geography
from sim.rts.maps.masks import fitting, grown
from sim.rts.maps.model import DEPOT_TILES, Base, Mask
from sim.rts.measures import TILE_PX, Point, Tile, area_of, centre_of

_RAMP_CLEARANCE = 4
_BASE_TILES = 20  # how far from a base, on foot, its buildings may be
_DEFENCE_TILES = 4  # how far in front of a base its defences gather


class Placement(RtsBehaviour):
    def start(self) -> None:
        game_map, units = self.player.map, self.player.rules.units
        self._keep_clear = grown(game_map.ramps, _RAMP_CLEARANCE)
        for base in game_map.bases:
            self._keep_clear[area_of(base.site, DEPOT_TILES, 1)] = True
            for kind, tiles in (("mineral_field", base.minerals), ("vespene_geyser", base.geysers)):
                for tile in tiles:
                    self._keep_clear[_span(base.site, DEPOT_TILES, tile, units[kind].tiles)] = True
        self._yards: dict[Tile, Mask] = {}

    def site_for(self, kind: str) -> Tile | None:
        """A site in the main, or failing that in another of the player's bases."""
        bases = self.peer(Geography).own_bases(finished=True)
        return self._first_site(kind, [(base, base.centre) for base in bases])

    def defence_site_for(self, kind: str) -> Tile | None:
        """A site in front of the base that is most exposed."""
        geography = self.peer(Geography)
        bases = [geography.front(finished=True), *geography.own_bases(finished=True)]
        return self._first_site(kind, [(base, geography.in_front_of(base, _DEFENCE_TILES)) for base in bases])

    def geyser_site(self) -> Tile | None:
        """The free geyser of the oldest base that has one."""
        refinery = self.player.race.refinery
        for base in self.peer(Geography).own_bases(finished=False):
            for tile in base.geysers:
                if self.player.can_place(refinery, tile):
                    return tile
        return None

    def _first_site(self, kind: str, choices: list[tuple[Base, Point]]) -> Tile | None:
        player = self.player
        size = player.rules.units[kind].tiles
        taken = ~player.open_ground()
        for errand in player.errands().values():
            taken[area_of(errand.tile, player.rules.units[errand.kind].tiles)] = True
        # With a free tile all round every building, no set of them can ever close a way.
        usable = player.ground_for(kind) & ~grown(taken) & ~self._keep_clear
        for base, anchor in choices:
            rows, columns = np.nonzero(fitting(usable & self._yard(base), size))
            if len(rows):
                xs, ys = (2 * columns + size[0]) * TILE_PX // 2, (2 * rows + size[1]) * TILE_PX // 2
                away = (xs - anchor[0]) ** 2 + (ys - anchor[1]) ** 2
                nearest = [(int(columns[n]), int(rows[n])) for n in np.flatnonzero(away == away.min())]
                return min(nearest, key=lambda tile: dist(centre_of(tile, size), player.map.centre))
        return None

    def _yard(self, base: Base) -> Mask:
        if base.site not in self._yards:
            high = self.player.map.high
            level = high == high[base.site[1], base.site[0]]
            self._yards[base.site] = level & (self.player.walking_tiles(base.centre) <= _BASE_TILES)
        return self._yards[base.site]


def _span(a: Tile, a_size: tuple[int, int], b: Tile, b_size: tuple[int, int]) -> tuple[slice, slice]:
    """The smallest area that holds two others."""
    return (
        slice(min(a[1], b[1]), max(a[1] + a_size[1], b[1] + b_size[1])),
        slice(min(a[0], b[0]), max(a[0] + a_size[0], b[0] + b_size[0])),
    )
