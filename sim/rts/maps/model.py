"""The map: its terrain and its bases. Both players know all of it from the start."""

from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from sim.rts.geometry import TILE_PX, Point, Tile, centre_of

Mask = NDArray[np.bool_]

WALL, LOW, HIGH, LOW_RAMP, HIGH_RAMP = "#", ".", "^", "-", "="
LETTERS = WALL + LOW + HIGH + LOW_RAMP + HIGH_RAMP
DEPOT_TILES, PATCH_TILES, GEYSER_TILES = (4, 3), (2, 1), (4, 2)


class Base(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """A place to mine: a depot's site and its resources. Each is given by its top left tile."""

    site: Tile
    minerals: tuple[Tile, ...]
    geysers: tuple[Tile, ...] = ()
    start: bool = False
    mineral_amount: Annotated[int, Meta(gt=0, le=1_000_000)] = 1500
    gas_amount: Annotated[int, Meta(ge=0, le=1_000_000)] = 5000

    @cached_property
    def centre(self) -> Point:
        """The middle of a depot built here, in pixels."""
        return centre_of(self.site, DEPOT_TILES)


class GameMap(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """A map, as in its TOML file. Its masks are indexed [row, column], and cannot be changed."""

    version: Literal[1]
    name: str
    terrain: tuple[str, ...]  # a row of tiles to a string; the outermost tiles are walls
    bases: tuple[Base, ...]

    @cached_property
    def width(self) -> int:
        return len(self.terrain[0])

    @cached_property
    def height(self) -> int:
        return len(self.terrain)

    @cached_property
    def centre(self) -> Point:
        """The middle of the map, in pixels."""
        return self.width * TILE_PX // 2, self.height * TILE_PX // 2

    @cached_property
    def starts(self) -> tuple[Base, ...]:
        """The bases at which a player can start."""
        return tuple(base for base in self.bases if base.start)

    @cached_property
    def walkable(self) -> Mask:
        """The tiles that are not walls."""
        return self._where(LOW + HIGH + LOW_RAMP + HIGH_RAMP)

    @cached_property
    def buildable(self) -> Mask:
        """The tiles that are neither walls nor ramps."""
        return self._where(LOW + HIGH)

    @cached_property
    def high(self) -> Mask:
        """The high ground, and the high halves of ramps."""
        return self._where(HIGH + HIGH_RAMP)

    @cached_property
    def ramps(self) -> Mask:
        return self._where(LOW_RAMP + HIGH_RAMP)

    def _where(self, letters: str) -> Mask:
        tiles = np.frombuffer("".join(self.terrain).encode(), np.uint8).reshape(self.height, self.width)
        mask = np.isin(tiles, list(letters.encode()))
        mask.flags.writeable = False  # maps are shared between players and matches
        return mask
