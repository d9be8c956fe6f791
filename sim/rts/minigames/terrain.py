"""The generator of the minigames' rocky fields, and searches of their tiles."""

from collections.abc import Sequence
from random import Random

import numpy as np

from sim.rts.geometry import Tile, area_of
from sim.rts.maps.masks import connected, fitting, grown
from sim.rts.maps.model import DEPOT_TILES, LOW, WALL, Base, GameMap, Mask
from sim.rts.minigames.settings import MinigameSettings

CLEARING = 3  # tiles of open ground round a base
_ROCK_RADII = 1.2, 3.6
_LANE = 3


def open_ground(
    settings: MinigameSettings, random: Random, sites: Sequence[Tile], *, mirrored: bool = False
) -> Mask:
    """Random ground between rocks, all joined to the bases at `sites`. `mirrored` makes it symmetric."""
    height, width = settings.height_tiles, settings.width_tiles
    rows, columns = np.ogrid[:height, :width]
    rock = np.zeros((height, width), bool)

    def symmetric(mask: Mask) -> Mask:
        return mask | mask[::-1, ::-1] if mirrored else mask

    while rock.mean() * 100 < settings.rock_percent:
        x, y = random.uniform(0, width), random.uniform(0, height)
        across, down = random.uniform(*_ROCK_RADII), random.uniform(*_ROCK_RADII)
        rock = symmetric(rock | (((columns - x) / across) ** 2 + ((rows - y) / down) ** 2 <= 1))
    cleared = np.zeros_like(rock)
    for site in sites:
        cleared[area_of(site, DEPOT_TILES, CLEARING)] = True
    middle = width // 2 - 1, height // 2 - 1
    cleared[area_of(middle, (2, 2), 1)] = True
    while True:
        ground = _without_cracks(~rock | symmetric(cleared))
        reached = connected(ground, middle[1], middle[0], diagonals=False)
        cut_off = next(((x, y) for x, y in sites if not reached[y, x]), None)
        if cut_off is None:
            return reached
        (left, right), (top, bottom) = (sorted(ends) for ends in zip(cut_off, middle, strict=True))
        cleared[cut_off[1] : cut_off[1] + _LANE, left : right + _LANE] = True
        cleared[top : bottom + _LANE, middle[0] : middle[0] + _LANE] = True


def _without_cracks(ground: Mask) -> Mask:
    """The ground walled all round, and with no gap so narrow that one unit would block it."""
    walled = np.pad(ground[1:-1, 1:-1], 1)
    return grown(np.roll(fitting(walled, (3, 3)), (1, 1), (0, 1)))


def nearest_tiles(mask: Mask, x: float, y: float, count: int) -> list[Tile]:
    """Up to `count` tiles of a mask, nearest to a place first."""
    rows, columns = np.nonzero(mask)
    order = np.argsort((columns + 0.5 - x) ** 2 + (rows + 0.5 - y) ** 2, kind="stable")[:count]
    return list(zip(columns[order].tolist(), rows[order].tolist(), strict=True))


def random_tile(mask: Mask, random: Random) -> Tile | None:
    """A random tile of a mask, or None if it is empty."""
    rows, columns = np.nonzero(mask)
    if not len(rows):
        return None
    number = random.randrange(len(rows))
    return int(columns[number]), int(rows[number])


def map_of(ground: Mask, bases: Sequence[Base]) -> GameMap:
    """A map of low ground wherever `ground` is true, and of walls elsewhere."""
    rows = tuple("".join(LOW if tile else WALL for tile in row) for row in ground.tolist())
    return GameMap(1, f"{len(rows[0])}x{len(rows)}", rows, tuple(bases))
