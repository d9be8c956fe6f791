"""The map: its terrain, bases and blockers. Both players know all of it from the start."""

from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr
from numpy.typing import NDArray

from sim.rts.geometry import TILE_PX, Position, Tile, TilePosition, area_of, centre_of

Mask = NDArray[np.bool_]

BlockerKind = Literal["mineral_field", "rocks", "critter"]

# Each of these has a letter for each level, from the lowest. Rough ground can be walked on but not built on.
GROUND, RAMP, ROUGH = ".^@", "-=+", "012"
WALL, LOW, HIGH, LOW_RAMP, HIGH_RAMP = "#", GROUND[0], GROUND[1], RAMP[0], RAMP[1]
LETTERS = WALL + GROUND + RAMP + ROUGH
DEPOT_TILES, PATCH_TILES, GEYSER_TILES = (4, 3), (2, 1), (4, 2)
BLOCKER_TILES: dict[BlockerKind, tuple[int, int]] = {
    "mineral_field": PATCH_TILES,
    "rocks": (2, 2),
    "critter": (1, 1),
}


class Blocker(Struct, frozen=True):
    """A neutral thing that is in the way until it is mined out or destroyed. `tile` is its top left."""

    kind: BlockerKind
    tile: Tile
    amount: int = 0  # of minerals

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height, in tiles."""
        return BLOCKER_TILES[self.kind]


class Base(Struct, frozen=True, dict=True):
    """A place to mine: a depot's site and its resources. Each is given by its top left tile."""

    site: Tile
    minerals: tuple[Tile, ...]
    geysers: tuple[Tile, ...] = ()
    start: bool = False
    mineral_amount: int = 1500
    gas_amount: int = 5000
    island: bool = False  # there need be no way to it on foot
    amounts: tuple[tuple[Tile, int], ...] = ()  # of the patches and geysers that have their own

    def __post_init__(self) -> None:
        force_setattr(self, "site", TilePosition(*self.site))
        for name in ("minerals", "geysers"):
            force_setattr(self, name, tuple(TilePosition(*tile) for tile in getattr(self, name)))

    def amount_at(self, tile: Tile) -> int:
        """What one of the base's patches or geysers holds at first."""
        return dict(self.amounts).get(tile, self.gas_amount if tile in self.geysers else self.mineral_amount)

    @cached_property
    def centre(self) -> Position:
        """The middle of a depot built here, in pixels."""
        return Position(*centre_of(self.site, DEPOT_TILES))

    @cached_property
    def mineral_line(self) -> Position:
        """Where its workers are: between the depot and the middle of the patches, in pixels."""
        patches = [centre_of(tile, PATCH_TILES) for tile in self.minerals] or [self.centre]
        middle = sum(x for x, _ in patches) // len(patches), sum(y for _, y in patches) // len(patches)
        return self.centre.towards(middle, 0.7 * self.centre.distance_to(middle))


class GameMap(Struct, frozen=True, dict=True):
    """A map. Its masks are indexed [row, column], and cannot be changed."""

    version: int  # of the file's format
    name: str
    terrain: tuple[str, ...]  # a row of tiles to a string; in a game, the outermost tiles are walls
    bases: tuple[Base, ...]
    blockers: tuple[Blocker, ...] = ()

    @cached_property
    def width(self) -> int:
        return len(self.terrain[0])

    @cached_property
    def height(self) -> int:
        return len(self.terrain)

    @cached_property
    def centre(self) -> Position:
        """The middle of the map, in pixels."""
        return Position(self.width * TILE_PX // 2, self.height * TILE_PX // 2)

    @cached_property
    def starts(self) -> tuple[Base, ...]:
        """The bases at which a player can start."""
        return tuple(base for base in self.bases if base.start)

    @property
    def has_open_edge(self) -> bool:
        """Whether any of the outermost tiles is not a wall."""
        rows = self.terrain
        return bool("".join([rows[0], rows[-1], *(row[:1] + row[-1:] for row in rows)]).strip(WALL))

    @cached_property
    def walkable(self) -> Mask:
        """The tiles that are not walls."""
        return self._where(GROUND + RAMP + ROUGH)

    @cached_property
    def passable(self) -> Mask:
        """The tiles that are neither walls nor under a blocker at the start."""
        mask = self.walkable.copy()
        for blocker in self.blockers:
            mask[area_of(blocker.tile, blocker.size)] = False
        mask.flags.writeable = False
        return mask

    @cached_property
    def buildable(self) -> Mask:
        """The tiles that are not walls, ramps or rough."""
        return self._where(GROUND)

    @cached_property
    def high(self) -> Mask:
        """The tiles that are above the lowest level."""
        return self._where(GROUND[1:] + RAMP[1:] + ROUGH[1:])

    @cached_property
    def levels(self) -> NDArray[np.int32]:
        """Each tile's level: 0, 1 or 2. A wall's is 0."""
        levels = self.high.astype(np.int32) + self._where(GROUND[2] + RAMP[2] + ROUGH[2])
        levels.flags.writeable = False
        return levels

    @cached_property
    def ramps(self) -> Mask:
        """The tiles of ramps."""
        return self._where(RAMP)

    def _where(self, letters: str) -> Mask:
        tiles = np.frombuffer("".join(self.terrain).encode(), np.uint8).reshape(self.height, self.width)
        mask = np.isin(tiles, list(letters.encode()))
        mask.flags.writeable = False  # maps are shared between players and matches
        return mask
