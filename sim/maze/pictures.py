"""Reads a maze from a picture: finds its start and exit, and scales it to suit the vehicle."""

from functools import lru_cache
from math import ceil, dist

import numpy as np

from sim.maze.layout import FLOOR, PASSAGE, WALL, Layout, MazeError, Point
from sim.maze.masks import Mask, regions, room_for, shrunk
from sim.maze.segmentation import Pixel, segment

MAX_TILES = 1000  # to a side
_MIN_PASSAGES = 5  # across the picture, which sets the scale of one that is mostly open floor
_MARK_BOTH = "mark the start with a green spot and the exit with a red one"
_ENCLOSED = 0.7  # of the ink, at the least, is within an outer wall; the rest may be a caption


@lru_cache(maxsize=8)
def read_picture(data: bytes) -> Layout:
    """The maze in an image file's contents. Raises MazeError if it shows none, or has no way out."""
    walls, green, red = segment(data)
    top = left = 0
    if box := _outer_wall(walls):
        top, left, walls = box[0].start, box[1].start, walls[box]
    elif not (green and red):
        raise MazeError(f"it has no dark, upright rectangle as an outer wall; draw one, or {_MARK_BOTH}")
    if walls.all():
        raise MazeError("it has no floor; draw dark walls on a light ground")
    marks = (one and _nearest_floor(walls, (one[0] - top, one[1] - left)) for one in (green, red))
    ends = _start_and_exit(walls, *marks)
    found = _widest_path(~walls, *ends)
    if found is None:
        start, out = (f"({column + left}, {row + top})" for row, column in ends)
        raise MazeError(
            f"there is no way out: walls separate the start, at pixel {start}, from the exit, at {out}"
        )
    return _to_layout(walls, *found)


def _outer_wall(walls: Mask) -> tuple[slice, slice] | None:
    """The box from the first to the last row and column that are mostly ink, without margins or captions."""
    spans = []
    for lines in (walls, walls.T):
        ink = lines.sum(axis=1)
        full = np.flatnonzero(ink * 2 >= ink.max())
        spans.append(slice(int(full[0]), int(full[-1]) + 1))
    inside = walls[spans[0], spans[1]]
    sides = inside[0], inside[-1], inside[:, 0], inside[:, -1]
    closed = min(inside.shape) > 2 and all(side.mean() >= 0.5 for side in sides)
    return (spans[0], spans[1]) if closed and inside.sum() >= _ENCLOSED * walls.sum() else None


def _gaps(walls: Mask) -> list[Pixel]:
    """The middle of each gap in the outer wall, from the top. A nick in its outer edge does not count."""
    rim = ~walls
    rim[1:-1, 1:-1] = False
    floor = regions(~walls)
    sizes = np.bincount(floor.ravel())
    pixels, patches = np.argwhere(rim), regions(rim)[rim]
    gaps = [pixels[patches == patch] for patch in np.unique(patches)]
    gaps = [gap for gap in gaps if sizes[floor[tuple(gap[0])]] > 2 * len(gap)] or gaps
    widest = max(map(len, gaps), default=0)
    middles = (gap[len(gap) // 2].tolist() for gap in gaps if len(gap) * 4 > widest)
    return sorted((row, column) for row, column in middles)


def _start_and_exit(walls: Mask, start: Pixel | None, out: Pixel | None) -> tuple[Pixel, Pixel]:
    if start and out:
        return start, out
    gaps = _gaps(walls)
    if len(gaps) > 2:
        raise MazeError(f"its outer wall has {len(gaps)} gaps; leave one or two, or {_MARK_BOTH}")
    if not gaps:
        lacking = "no start" if out else "no way out"
        raise MazeError(f"there is {lacking}: its dark outer wall has no gap; make one, or {_MARK_BOTH}")
    if mark := start or out:
        gap = max(gaps, key=lambda one: dist(one, mark))
        return start or gap, out or gap
    middle = walls.shape[0] // 2, walls.shape[1] // 2
    return gaps[0] if len(gaps) == 2 else _nearest_floor(walls, middle), gaps[-1]


def _nearest_floor(walls: Mask, pixel: Pixel) -> Pixel:
    row, column = (min(max(at, 0), size - 1) for at, size in zip(pixel, walls.shape, strict=True))
    reach = 1
    while True:
        top, left = max(row - reach, 0), max(column - reach, 0)
        near = np.argwhere(~walls[top : row + reach + 1, left : column + reach + 1]) + np.array([top, left])
        if len(near):
            row, column = near[np.square(near - (row, column)).sum(axis=1).argmin()].tolist()
            return row, column
        reach *= 2


def _widest_path(floor: Mask, start: Pixel, out: Pixel) -> tuple[int, Point, Point] | None:
    """The side of the largest square that can slide from one pixel to the other, and its two centres."""
    best, fits, too_wide = None, 0, max(min(floor.shape) // _MIN_PASSAGES, 1) + 1
    while too_wide - fits > 1:
        side = (fits + too_wide) // 2
        if centres := _slide(floor, side, start, out):
            best, fits = (side, *centres), side
        else:
            too_wide = side
    return best


def _slide(floor: Mask, side: int, start: Pixel, out: Pixel) -> tuple[Point, Point] | None:
    room, covering = room_for(floor, side), []
    for row, column in (start, out):
        top, left = max(row - side + 1, 0), max(column - side + 1, 0)
        corners = np.argwhere(room[top : row + 1, left : column + 1]) + np.array([top, left])
        if not len(corners):
            return None
        covering.append(
            corners[np.abs(corners + side // 2 - (row, column)).sum(axis=1).argsort(kind="stable")]
        )
    patches = regions(room)
    first, second = (patches[corners[:, 0], corners[:, 1]] for corners in covering)
    if not (shared := np.isin(first, second)).any():
        return None
    (y1, x1), (y2, x2) = covering[0][shared][0].tolist(), covering[1][second == first[shared][0]][0].tolist()
    return (x1 + side / 2, y1 + side / 2), (x2 + side / 2, y2 + side / 2)


def _to_layout(walls: Mask, side: int, start: Point, out: Point) -> Layout:
    """Scales the walls to tiles, so that the narrowest place on the way out is at least PASSAGE wide."""
    pixels = side / (PASSAGE + 1) if side > PASSAGE else 1 / ceil(PASSAGE / side)  # to a tile
    if max(walls.shape) / pixels > MAX_TILES:
        raise MazeError(
            f"it is too intricate: the way out narrows to {side} of its {max(walls.shape)} pixels, "
            f"and the limit is 1 in {MAX_TILES // (PASSAGE + 1)}"
        )
    if pixels < 1:
        tiles = walls.repeat(round(1 / pixels), axis=0).repeat(round(1 / pixels), axis=1)
    else:
        tiles = shrunk(walls, pixels)
    letters = np.where(np.pad(tiles, 1, constant_values=True), ord(WALL), ord(FLOOR)).astype(np.uint8)
    places = ((x / pixels + 1, y / pixels + 1) for x, y in (start, out))
    layout = Layout(tuple(row.tobytes().decode() for row in letters), *places)
    if dist(layout.start, layout.exit) < PASSAGE:
        raise MazeError(f"it starts at its exit; {_MARK_BOTH}, further apart")
    return layout
