"""The game's units of space and time, and conversions between pixels and tiles."""

TILE_PX = 32
FRAME_MS = 42
STEP_FRAMES = 3
STEP_MS = FRAME_MS * STEP_FRAMES

Tile = tuple[int, int]  # column and row
Point = tuple[int, int]  # pixels from the map's top left corner
Slices = tuple[slice, slice]  # the rows and columns of an area, for indexing an array of tiles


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
