"""The generator of seeded levels. Each is the same when turned half way round, so the starts are fair."""

from itertools import cycle
from random import Random

from sim.duel.geometry import Point
from sim.duel.level import Door, Level, Pickup, Room
from sim.duel.rules import ItemKind

LEAST_SIDE, MOST_SIDE = 2, 6  # in rooms
_CELL = 13
_LOOP_CHANCE = 0.4  # of a hallway that is not needed to join the rooms
_PAIRS: tuple[ItemKind, ...] = ("rocket_launcher", "shotgun", "armour", "health", "railgun", "health")

Cell = tuple[int, int]


def generate_level(across: int, down: int, seed: int) -> Level:
    """A random level of `across` by `down` rooms."""
    return _LevelBuilder(across, down, Random(f"level {seed}")).level()


class _LevelBuilder:
    """Lays out a room in each cell of a grid, and then the hallways, items and spawn sites."""

    def __init__(self, across: int, down: int, random: Random) -> None:
        self._across, self._down, self._random = across, down, random
        self._width, self._height = across * _CELL, down * _CELL
        cells = [(x, y) for y in range(down) for x in range(across)]
        self._half = cells[: len(cells) // 2]
        self._middle = cells[len(cells) // 2] if len(cells) % 2 else None
        self._rooms = {cell: self._room(cell) for cell in cells}
        for cell in self._half:
            left, top, right, bottom = self._rooms[cell]
            self._rooms[self._opposite_cell(cell)] = Room(
                self._width - right, self._height - bottom, self._width - left, self._height - top
            )

    def level(self) -> Level:
        size, rooms = (self._width, self._height), list(self._rooms.values())
        return Level(size, rooms, self._hallways(), self._items(), self._spawns())

    def _opposite_cell(self, cell: Cell) -> Cell:
        return self._across - 1 - cell[0], self._down - 1 - cell[1]

    def _opposite(self, at: Point) -> Point:
        return self._width - at[0], self._height - at[1]

    def _room(self, cell: Cell) -> Room:
        left, top, right, bottom = (2 if cell == self._middle else self._random.randint(2, 3) for _ in "ltrb")
        x, y = cell[0] * _CELL, cell[1] * _CELL
        return Room(x + left, y + top, x + _CELL - right, y + _CELL - bottom)

    def _hallways(self) -> list[tuple[Door, Door]]:
        """Enough hallways to join all the rooms, and a few more that make loops."""
        pairs = [
            ((x, y), other)
            for x, y in self._rooms
            for other in ((x + 1, y), (x, y + 1))
            if other in self._rooms and (x, y) <= self._opposite_cell(other)
        ]
        self._random.shuffle(pairs)
        groups = {cell: cell for cell in self._rooms}
        hallways = []
        for a, b in pairs:
            if groups[a] == groups[b] and self._random.random() >= _LOOP_CHANCE:
                continue
            near, far = self._doors(a, b)
            hallways.append((near, far))
            if self._opposite_cell(b) != a:
                here, there = self._rooms[self._opposite_cell(a)], self._rooms[self._opposite_cell(b)]
                opposite = Door(self._opposite(near.at), here, far.inward, there)
                hallways.append((opposite, Door(self._opposite(far.at), there, near.inward, here)))
            for one, other in (a, b), (self._opposite_cell(a), self._opposite_cell(b)):
                groups = {cell: groups[one] if now == groups[other] else now for cell, now in groups.items()}
        return hallways

    def _doors(self, a: Cell, b: Cell) -> tuple[Door, Door]:
        """The doors of a hallway that runs right or down from `a` to `b`."""
        first, second = self._rooms[a], self._rooms[b]
        offset = _CELL / 2 + (0 if self._opposite_cell(b) == a else self._random.randint(-2, 2))
        if a[1] == b[1]:
            y = a[1] * _CELL + offset
            near, far = (first.right - 0.5, y), (second.left + 0.5, y)
            return Door(near, first, (-1, 0), second), Door(far, second, (1, 0), first)
        x = a[0] * _CELL + offset
        near, far = (x, first.bottom - 0.5), (x, second.top + 0.5)
        return Door(near, first, (0, -1), second), Door(far, second, (0, 1), first)

    def _items(self) -> list[Pickup]:
        """One item for each room. If there is a middle room, it has a railgun."""
        items = []
        if self._middle:
            items.append(Pickup("railgun", self._rooms[self._middle].centre, self._rooms[self._middle]))
        for cell, kind in zip(self._random.sample(self._half, len(self._half)), cycle(_PAIRS)):
            room = self._rooms[cell]
            x = self._random.randrange(room.left + 1, room.right - 1)
            at = x + 0.5, self._random.randrange(room.top + 1, room.bottom - 1) + 0.5
            items += (
                Pickup(kind, at, room),
                Pickup(kind, self._opposite(at), self._rooms[self._opposite_cell(cell)]),
            )
        return items

    def _spawns(self) -> list[Point]:
        """The outer corners of the four corner rooms. Each is next to its opposite in the list."""
        first, second = self._rooms[0, 0], self._rooms[self._across - 1, 0]
        corners = (first.left + 0.5, first.top + 0.5), (second.right - 0.5, second.top + 0.5)
        return [at for corner in corners for at in (corner, self._opposite(corner))]
