"""A maze's layout, and the generator of random ones. Places are in tiles from the top left."""

from dataclasses import dataclass
from functools import cached_property
from random import Random

WALL, FLOOR = "#", "."
PASSAGE = 3  # tiles across
LOOP_CHANCE = 0.1  # that a wall which a perfect maze would keep is left out
_PITCH = PASSAGE + 1

Point = tuple[float, float]


class MazeError(ValueError):
    """A maze cannot be made from a name or a picture. The message says why."""


@dataclass(frozen=True)
class Layout:
    """A maze's walls, start and exit. Every edge tile is a wall, so walks need no bounds checks."""

    rows: tuple[str, ...]
    start: Point
    exit: Point

    @cached_property
    def width(self) -> int:
        return len(self.rows[0])

    @cached_property
    def solid(self) -> list[bool]:
        """Whether each tile is a wall, row after row."""
        return [letter == WALL for letter in "".join(self.rows)]

    @cached_property
    def steps_out(self) -> list[int]:
        """For each tile, how many steps along rows and columns lead to the exit, or -1 if none do."""
        solid, width = self.solid, self.width
        steps, queue = [-1] * len(solid), [self.tile_at(*self.exit)]
        steps[queue[0]] = 0
        for tile in queue:
            for near in (tile - 1, tile + 1, tile - width, tile + width):
                if steps[near] < 0 and not solid[near]:
                    steps[near] = steps[tile] + 1
                    queue.append(near)
        return steps

    def tile_at(self, x: float, y: float) -> int:
        """The index, in `solid` and `steps_out`, of the tile that holds a place."""
        return int(y) * self.width + int(x)


def generate_maze(columns: int, rows: int, seed: int) -> Layout:
    """A random maze. It starts in the middle and has loops, so following one wall may not lead out."""
    random = Random(f"maze {seed}")
    tiles = [[WALL] * (columns * _PITCH + 3) for _ in range(rows * _PITCH + 3)]

    def clear(left: int, top: int, right: int, bottom: int) -> None:
        for row in tiles[max(top, 1) : min(bottom, len(tiles) - 1)]:
            for x in range(max(left, 1), min(right, len(row) - 1)):
                row[x] = FLOOR

    def join(one: tuple[int, int], other: tuple[int, int]) -> None:
        (left, top), (right, bottom) = ((2 + x * _PITCH, 2 + y * _PITCH) for x, y in sorted((one, other)))
        clear(left, top, right + PASSAGE, bottom + PASSAGE)

    def neighbours(x: int, y: int) -> list[tuple[int, int]]:
        return [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]

    cells = [(x, y) for y in range(rows) for x in range(columns)]
    inside, start = set(cells), (columns // 2, rows // 2)
    trail, unvisited = [start], inside - {start}
    while trail:
        if fresh := [cell for cell in neighbours(*trail[-1]) if cell in unvisited]:
            trail.append(random.choice(fresh))
            unvisited.remove(trail[-1])
            join(*trail[-2:])
        else:
            trail.pop()
    for cell in cells:
        for other in neighbours(*cell)[:2]:
            if other in inside and random.random() < LOOP_CHANCE:
                join(cell, other)
    doors = [(cell, out) for cell in cells if cell != start for out in neighbours(*cell) if out not in inside]
    last, outside = random.choice(doors)
    join(last, outside)
    return Layout(tuple(map("".join, tiles)), _between(start, start), _between(last, outside))


def _between(one: tuple[int, int], other: tuple[int, int]) -> Point:
    x, y = (2 + PASSAGE / 2 + (a + b) * _PITCH / 2 for a, b in zip(one, other, strict=True))
    return x, y
