"""The generator of seeded maps of 128×128 tiles.

One quarter (for four starts) or one half (for two) is carved out of solid rock, and then reflected or turned,
so every start has exactly the same ground. Reflections and half turns are used, not quarter turns, because
buildings and mineral patches are not square. All arithmetic is on integers, so a seed gives the same map on
any machine.
"""

from random import Random

import numpy as np

from sim.rts.geometry import Tile, area_of
from sim.rts.maps.masks import connected, grown
from sim.rts.maps.model import (
    DEPOT_TILES,
    GEYSER_TILES,
    HIGH,
    HIGH_RAMP,
    LOW,
    LOW_RAMP,
    PATCH_TILES,
    WALL,
    Base,
    GameMap,
    Mask,
)

SIZE = 128
CLIFF = 2
RAMP_WIDTH = 3
MAIN_PATCHES, NATURAL_PATCHES, FURTHER_PATCHES = 9, 7, 8

Flip = tuple[bool, bool]  # left to right, top to bottom
_AS_IS: Flip = (False, False)
_SYMMETRIES: dict[int, tuple[Flip, ...]] = {
    2: (_AS_IS, (True, True)),
    4: (_AS_IS, (True, False), (True, True), (False, True)),
}
_ROWS, _COLUMNS = np.mgrid[:SIZE, :SIZE]


def generate(starts: int, seed: int, name: str | None = None) -> GameMap:
    """A map with two or four starts, each on high ground with one ramp and a natural expansion."""
    carver = _MapCarver(Random(f"map {starts} {seed}"), _SYMMETRIES[starts])
    carver.carve_field()
    carver.carve_home()
    if starts == 2:
        carver.carve_far_corner()
    carver.scatter_boulders()
    return GameMap(1, name or f"random{starts}:{seed}", carver.terrain(), tuple(carver.bases))


def _flipped(tile: Tile, size: tuple[int, int], flip: Flip) -> Tile:
    return (
        SIZE - size[0] - tile[0] if flip[0] else tile[0],
        SIZE - size[1] - tile[1] if flip[1] else tile[1],
    )


def _disc(x: int, y: int, radius: int) -> Mask:
    inside: Mask = (x - _COLUMNS) ** 2 + (y - _ROWS) ** 2 <= radius * (radius + 1)
    return inside


def _box(tile: Tile, size: tuple[int, int], margin: int = 0) -> Mask:
    mask = np.zeros((SIZE, SIZE), bool)
    mask[area_of(tile, size, margin)] = True
    return mask


class _MapCarver:
    """Carves a map out of rock, as masks that only grow. Each shape is added at every start."""

    def __init__(self, random: Random, symmetry: tuple[Flip, ...]) -> None:
        self._randint = random.randint
        self._symmetry = symmetry
        self._low, self._high, self._rock, self._low_ramp, self._high_ramp, self._keep_clear = (
            np.zeros((SIZE, SIZE), bool) for _ in range(6)
        )
        self.bases: list[Base] = []

    def carve_field(self) -> None:
        """Carves the open middle of the map."""
        self._add(self._low, self._blob(64, 64, self._randint(23, 26)))
        self._road((46, 46), (63, 63), 3)

    def carve_home(self) -> None:
        """Carves the main in the top left corner, its natural below it, and a third base to its right."""
        randint = self._randint
        right, bottom = randint(31, 35), randint(26, 29)
        self._plateau(right, bottom, _AS_IS)
        self._base((randint(9, 10), randint(10, 12)), MAIN_PATCHES, start=True)

        ramp_x = randint(20, 23)
        self._ramp(ramp_x, bottom, _AS_IS)
        natural_y = bottom + randint(13, 14)
        self._add(self._low, self._blob(15, natural_y, 10) | _disc(ramp_x + 1, bottom + 8, 5))
        self._base((9, natural_y), NATURAL_PATCHES)
        gate = (randint(33, 36), natural_y + randint(0, 3))
        self._road((21, natural_y), gate, randint(3, 4))
        self._add(self._low, self._blob(gate[0] + 7, gate[1] + 2, 7))
        self._road(gate, (46, 46), 3)

        third = (right + randint(13, 15), randint(9, 13))
        self._add(self._low, self._blob(third[0] + 2, third[1] + 3, 8))
        self._base(third, FURTHER_PATCHES)
        self._road((third[0] + 5, third[1] + 6), (randint(48, 56), 46), randint(3, 4))

    def carve_far_corner(self) -> None:
        """Carves, in each corner that has no start, a base on high ground and one below it."""
        randint = self._randint
        across: Flip = (True, False)
        right, bottom = randint(24, 28), randint(21, 23)
        self._plateau(right, bottom, across)
        self._base((9, randint(9, 10)), FURTHER_PATCHES, flip=across)
        ramp_x = randint(14, 16)
        self._ramp(ramp_x, bottom, across)
        foot = (SIZE - 2 - ramp_x, bottom + 9)
        self._add(self._low, self._blob(foot[0] - 3, foot[1] + 2, 6))
        self._road(foot, (randint(78, 82), randint(46, 50)), randint(3, 4))

        side_y = randint(48, 52)
        self._add(self._low, self._blob(SIZE - 14, side_y + 1, 8))
        self._base((9, side_y), NATURAL_PATCHES, flip=across)
        self._road((SIZE - 18, side_y + 1), (82, randint(58, 64)), randint(3, 4))
        bend = (randint(78, 84), randint(14, 20))
        self._road((52, 16), bend, 3)
        self._add(self._low, self._blob(*bend, 6))
        self._road(bend, (randint(74, 78), 48), 3)

    def scatter_boulders(self) -> None:
        """Puts boulders in the open, clear of roads and bases, so that they never cut anything off."""
        open_ground = self._low & ~grown(self._keep_clear | self._high)
        placed = 0
        for _ in range(60):
            boulder = self._blob(self._randint(36, 91), self._randint(36, 63), self._randint(2, 3))
            if placed * len(self._symmetry) < 8 and not (grown(boulder, 2) & ~open_ground).any():
                self._add(self._rock, boulder)
                open_ground &= ~grown(self._rock)
                placed += 1

    def terrain(self) -> tuple[str, ...]:
        """The rows of letters for all that has been carved."""
        tiles = np.full((SIZE, SIZE), WALL)
        without_thin_walls = ~grown(~grown(self._low))
        tiles[without_thin_walls & ~self._rock & ~grown(self._high, CLIFF)] = LOW
        tiles[self._high] = HIGH
        tiles[self._low_ramp] = LOW_RAMP
        tiles[self._high_ramp] = HIGH_RAMP
        tiles[~_box((1, 1), (SIZE - 2, SIZE - 2))] = WALL
        # Slivers under three tiles wide would be ugly, and traps for a crowd.
        roomy = grown(~grown(tiles == WALL))
        column, row = self.bases[0].site
        tiles[~connected(roomy, row, column)] = WALL
        return tuple("".join(line) for line in tiles)

    def _add(self, layer: Mask, shape: Mask, flip: Flip = _AS_IS) -> None:
        for across, down in self._symmetry:
            layer |= shape[:: -1 if down != flip[1] else 1, :: -1 if across != flip[0] else 1]

    def _blob(self, x: int, y: int, radius: int) -> Mask:
        shape = _disc(x, y, radius)
        wander = (radius + 1) // 2
        for _ in range(5):
            dx, dy = self._randint(-wander, wander), self._randint(-wander, wander)
            shape |= _disc(x + dx, y + dy, radius * 2 // 3)
        return shape

    def _road(self, start: Tile, end: Tile, radius: int) -> None:
        shape = np.zeros((SIZE, SIZE), bool)
        length = max(abs(end[0] - start[0]), abs(end[1] - start[1]), 1)
        for along in range(length + 1):
            x, y = (a + (b - a) * along // length for a, b in zip(start, end, strict=True))
            shape |= _disc(x, y, radius)
        self._add(self._low, shape)
        self._add(self._keep_clear, shape)

    def _plateau(self, right: int, bottom: int, flip: Flip) -> None:
        """High ground that fills a corner, as far as a column and a row."""
        corner = self._randint(6, 8)
        shape = _box((2, 2), (right - corner - 1, bottom - 1)) | _box(
            (2, 2), (right - 1, bottom - corner - 1)
        )
        shape |= _disc(right - corner, bottom - corner, corner)
        shape |= _disc(right - 5, self._randint(9, 14), 7)
        self._add(self._high, shape, flip)

    def _ramp(self, x: int, plateau_bottom: int, flip: Flip) -> None:
        self._add(self._high, _box((x - 1, plateau_bottom - 2), (RAMP_WIDTH + 2, 3)), flip)
        self._add(self._high_ramp, _box((x, plateau_bottom), (RAMP_WIDTH, 2)), flip)
        self._add(self._low_ramp, _box((x, plateau_bottom + 2), (RAMP_WIDTH, 3)), flip)
        self._add(self._low, _box((x - 1, plateau_bottom + 5), (RAMP_WIDTH + 2, 4)), flip)

    def _base(self, site: Tile, patches: int, *, start: bool = False, flip: Flip = _AS_IS) -> None:
        """Minerals in a staggered line to the left of the site, and a geyser above it."""
        x, y = site
        top = y + 1 - patches // 2
        minerals = [(x - 5 - row % 2, top + row) for row in range(patches)]
        geyser = (x + 1, y - 5)
        clearing = _box((x - 6, y - 5), (12, 11), margin=2)
        self._add(self._keep_clear, clearing, flip)
        self._add(self._low, clearing, flip)
        for across, down in self._symmetry:
            both = (across != flip[0], down != flip[1])
            self.bases.append(
                Base(
                    site=_flipped(site, DEPOT_TILES, both),
                    minerals=tuple(_flipped(patch, PATCH_TILES, both) for patch in minerals),
                    geysers=(_flipped(geyser, GEYSER_TILES, both),),
                    start=start,
                )
            )
