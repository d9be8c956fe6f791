"""A level: rectangular rooms, the straight hallways between them, and the ways and sight lines through it."""

from collections.abc import Sequence
from math import dist, inf
from typing import NamedTuple

from sim.duel.geometry import Point, along, tile_centre, towards
from sim.duel.rules import ItemKind

WALL, FLOOR, HALLWAY, SPAWN = "#", ".", ",", "S"


class Room(NamedTuple):
    """A rectangular room, in tiles. `right` and `bottom` are just past its last tiles."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def nearest(self, at: Point) -> Point:
        """The nearest place to stand in the room."""
        x, y = at
        return min(max(x, self.left + 0.5), self.right - 0.5), min(max(y, self.top + 0.5), self.bottom - 0.5)


class Door(NamedTuple):
    """The tile of a room that a hallway opens on to."""

    at: Point
    room: Room
    inward: Point
    beyond: Room  # at the hallway's other end


class Pickup(NamedTuple):
    """An item, and the place where it appears."""

    kind: ItemKind
    at: Point
    room: Room


class Level:
    """A level's rooms, doors, items and spawn sites. Both fighters know all of it, as the Quakebot does."""

    def __init__(
        self,
        size: tuple[int, int],
        rooms: Sequence[Room],
        hallways: Sequence[tuple[Door, Door]],
        items: Sequence[Pickup],
        spawns: Sequence[Point],
    ) -> None:
        self.width, self.height = size
        self.rooms, self.items, self.spawns = tuple(rooms), tuple(items), tuple(spawns)
        self._doors = [door for hallway in hallways for door in hallway]
        self.doors = {room: tuple(door for door in self._doors if door.room == room) for room in rooms}
        self.item_in = {item.room: item for item in items}
        # For each tile: its room, and the doors that can be walked to in a straight line. A wall has none.
        self._room: list[list[Room | None]] = [[None] * self.width for _ in range(self.height)]
        self._exits: list[list[tuple[int, ...]]] = [[()] * self.width for _ in range(self.height)]
        self._lay_tiles()
        self._length, self._next = self._link_doors()
        self._fields: dict[Point, list[tuple[float, int]]] = {}
        self._to_items: dict[Point, list[float]] = {}
        self.terrain = tuple(
            "".join(self._letter((x + 0.5, y + 0.5)) for x in range(self.width)) for y in range(self.height)
        )

    def is_open(self, at: Point) -> bool:
        """Whether a place is in a room or a hallway."""
        x, y = at
        return 0 <= x < self.width and 0 <= y < self.height and bool(self._exits[int(y)][int(x)])

    def room_at(self, at: Point) -> Room | None:
        """The room that holds a place, or None in a hallway or a wall."""
        x, y = at
        return self._room[int(y)][int(x)] if 0 <= x < self.width and 0 <= y < self.height else None

    def distance(self, start: Point, goal: Point) -> float:
        """The length of the shortest walk, to within a tile. Raises ValueError for a place in a wall."""
        return self._first_leg(start, goal)[0]

    def distances_to_items(self, start: Point) -> list[float]:
        """The walk from a tile's middle to each of `items`. It is cached, as plans ask in every step."""
        tile = tile_centre(start)
        if tile not in self._to_items:
            self._to_items[tile] = [self.distance(tile, item.at) for item in self.items]
        return self._to_items[tile]

    def route(self, start: Point, goal: Point) -> list[Point]:
        """The corners of the shortest walk, and then the goal. Raises ValueError for a place in a wall."""
        _, door = self._first_leg(start, goal)
        if door < 0:
            return [goal]
        last = self._fields[tile_centre(goal)][door][1]
        corners = [self._doors[door].at]
        while door != last:
            door = self._next[door][last]
            corners.append(self._doors[door].at)
        return [*corners, goal]

    def clear(self, start: Point, end: Point) -> bool:
        """Whether no wall stands between two open places."""
        room = self._room[int(start[1])][int(start[0])]
        if room and room is self._room[int(end[1])][int(end[0])]:
            return True
        length = dist(start, end)
        return self.reach(start, towards(start, end), length) >= length

    def reach(self, start: Point, direction: Point, limit: float) -> float:
        """How far a line goes before it meets a wall, up to `limit`."""
        (x, y), (dx, dy), exits = start, direction, self._exits
        column, row = int(x), int(y)
        across, down = (1 if dx > 0 else -1), (1 if dy > 0 else -1)
        next_x = (column + (dx > 0) - x) / dx if dx else inf
        next_y = (row + (dy > 0) - y) / dy if dy else inf
        while True:
            if next_x < next_y:
                gone, column, next_x = next_x, column + across, next_x + across / dx
            elif dy:
                gone, row, next_y = next_y, row + down, next_y + down / dy
            else:
                return limit
            if gone >= limit:
                return limit
            if not exits[row][column]:
                return gone

    def _first_leg(self, start: Point, goal: Point) -> tuple[float, int]:
        """The length of the walk, and its first door, or -1 if it is straight."""
        x, y, gx, gy = int(start[0]), int(start[1]), int(goal[0]), int(goal[1])
        exits, ends, room = self._exits[y][x], self._exits[gy][gx], self._room[y][x]
        if not (exits and ends):
            raise ValueError(f"there is no way from {start} to {goal}, as one is in a wall")
        if exits is ends or (room and room is self._room[gy][gx]):
            return dist(start, goal), -1
        centre, doors = (gx + 0.5, gy + 0.5), self._doors
        field = self._fields.get(centre)
        if field is None:
            lasts = [(dist(doors[end].at, centre), end) for end in ends]
            field = [min((row[end] + rest, end) for rest, end in lasts) for row in self._length]
            self._fields[centre] = field
        best, first = inf, -1
        for door in exits:
            if (length := dist(start, doors[door].at) + field[door][0]) < best:
                best, first = length, door
        # Between a hallway and its own door the way is straight, and must not go back to the door's middle.
        if (not room and self._room[gy][gx] and all(door in ends for door in exits)) or (
            room and not self._room[gy][gx] and all(door in exits for door in ends)
        ):
            return dist(start, goal), -1
        return best, first

    def _lay_tiles(self) -> None:
        for room in self.rooms:
            exits = tuple(number for number, door in enumerate(self._doors) if door.room == room)
            for y in range(room.top, room.bottom):
                self._room[y][room.left : room.right] = [room] * (room.right - room.left)
                self._exits[y][room.left : room.right] = [exits] * (room.right - room.left)
        for number in range(0, len(self._doors), 2):
            ends, near, far = (number, number + 1), self._doors[number], self._doors[number + 1]
            for tiles in range(1, round(dist(near.at, far.at))):
                at = along(near.at, far.inward, tiles)
                self._exits[int(at[1])][int(at[0])] = ends
            for at, other in (near.at, number + 1), (far.at, number):
                self._exits[int(at[1])][int(at[0])] += (other,)

    def _link_doors(self) -> tuple[list[list[float]], list[list[int]]]:
        """Floyd and Warshall's tables: the walk between each two doors, and the next door on it."""
        doors, numbers = self._doors, range(len(self._doors))
        length = [[inf] * len(doors) for _ in doors]
        following = [list(numbers) for _ in doors]
        for number, door in enumerate(doors):
            for other in self._exits[int(door.at[1])][int(door.at[0])]:
                length[number][other] = dist(door.at, doors[other].at)
        for via in numbers:
            for row, steps in zip(length, following, strict=True):
                for end, rest in enumerate(length[via]):
                    if row[via] + rest < row[end] - 1e-9:
                        row[end], steps[end] = row[via] + rest, steps[via]
        return length, following

    def _letter(self, at: Point) -> str:
        if at in self.spawns:
            return SPAWN
        return FLOOR if self.room_at(at) else HALLWAY if self.is_open(at) else WALL
