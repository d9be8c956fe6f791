"""The game's units of space and time, and conversions between pixels and tiles."""

from __future__ import annotations

from math import dist
from typing import NamedTuple

TILE_PX = 32
FRAME_MS = 42
STEP_FRAMES = 3
STEP_MS = FRAME_MS * STEP_FRAMES

Tile = tuple[int, int]  # column and row
Point = tuple[int, int]  # pixels from the map's top left corner
Circles = tuple[tuple[int, int, int], ...]  # the x and y of each centre, and the radius, in pixels
Slices = tuple[slice, slice]  # the rows and columns of an area, for indexing an array of tiles


class Position(NamedTuple):
    """A place in pixels. It is a tuple that an order will not take for a tile."""

    x: int
    y: int

    def __str__(self) -> str:
        return str(tuple(self))

    @property
    def tile(self) -> TilePosition:
        """The tile that holds it."""
        return TilePosition(*tile_of(self))

    def distance_to(self, other: Point) -> float:
        """Return the straight distance to another place, in pixels."""
        return dist(self, in_pixels(other))

    def towards(self, other: Point, pixels: float) -> Position:
        """Return the place so many pixels along the line to another, or away from it if they are negative."""
        share = pixels / (self.distance_to(other) or 1)
        (x, y), (far_x, far_y) = self, other
        return Position(round(x + (far_x - x) * share), round(y + (far_y - y) * share))


class TilePosition(NamedTuple):
    """A tile. It is a tuple that an order will not take for a place in pixels."""

    column: int
    row: int

    def __str__(self) -> str:
        return str(tuple(self))

    @property
    def centre(self) -> Position:
        """Its middle, in pixels."""
        return Position(*centre_of(self))


NOT_PIXELS = "{} is a tile, and a place in pixels is needed; use its .centre"
NOT_A_TILE = "{} is a place in pixels, and a tile is needed; use its .tile"


def in_pixels(point: Point) -> Point:
    """Return a place that a user gave. Raises TypeError if it is a `TilePosition`."""
    if type(point) is TilePosition:
        raise TypeError(NOT_PIXELS.format(point))
    return point


def in_tiles(tile: Tile) -> Tile:
    """Return a tile that a user gave. Raises TypeError if it is a `Position`."""
    if type(tile) is Position:
        raise TypeError(NOT_A_TILE.format(tile))
    return tile


def centre_of(tile: Tile, size: tuple[int, int] = (1, 1)) -> Point:
    """The middle of an area of `size` tiles whose top left is `tile`."""
    return (2 * tile[0] + size[0]) * TILE_PX // 2, (2 * tile[1] + size[1]) * TILE_PX // 2


def top_left_of(centre: Point, size: tuple[int, int]) -> Tile:
    """The top left tile of an area of `size` tiles whose middle is `centre`."""
    return (centre[0] - size[0] * TILE_PX // 2) // TILE_PX, (centre[1] - size[1] * TILE_PX // 2) // TILE_PX


def tile_of(point: Point) -> Tile:
    """The tile that holds a point."""
    return point[0] // TILE_PX, point[1] // TILE_PX


def area_of(tile: Tile, size: tuple[int, int], margin: int = 0) -> Slices:
    """The rows and columns of an area of `size` tiles whose top left is `tile`, with a margin."""
    x, y = tile
    return (
        slice(max(y - margin, 0), max(y + size[1] + margin, 0)),
        slice(max(x - margin, 0), max(x + size[0] + margin, 0)),
    )
