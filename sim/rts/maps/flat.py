"""The map `flat`: open ground for fights, with its few bases out of the way."""

from functools import cache

from sim.rts.geometry import Tile
from sim.rts.maps.model import DEPOT_TILES, GEYSER_TILES, LOW, PATCH_TILES, WALL, Base, GameMap

NAME = "flat"
_SIDE = 128
_WESTERN_SITES = (8, 62), (24, 38), (24, 96)  # the start, its natural and its third
_PATCHES = 8


@cache
def flat_map() -> GameMap:
    """The map. Its first start is in the west, and the east is its mirror image."""
    edge, row = WALL * _SIDE, WALL + LOW * (_SIDE - 2) + WALL
    bases = tuple(_base(site, east=east) for east in (False, True) for site in _WESTERN_SITES)
    return GameMap(1, NAME, (edge, *[row] * (_SIDE - 2), edge), bases)


def _base(site: Tile, *, east: bool) -> Base:
    def tile(right: int, down: int, size: tuple[int, int]) -> Tile:
        x = site[0] + right
        return _SIDE - x - size[0] if east else x, site[1] + down

    patches = tuple(tile(-5 - number % 2, number - 2, PATCH_TILES) for number in range(_PATCHES))
    return Base(tile(0, 0, DEPOT_TILES), patches, (tile(0, -5, GEYSER_TILES),), site == _WESTERN_SITES[0])
