"""A cave's layout. Squares count from (1, 1), the entrance, with x to the east and y to the north."""

from dataclasses import dataclass
from random import Random

Square = tuple[int, int]

ENTRANCE: Square = (1, 1)
EAST: Square = (1, 0)
HEADINGS: tuple[Square, ...] = (EAST, (0, 1), (-1, 0), (0, -1))
PIT_CHANCE = 0.2


def ahead(square: Square, heading: Square) -> Square:
    """The next square along a heading."""
    return square[0] + heading[0], square[1] + heading[1]


def neighbours(square: Square) -> list[Square]:
    """The four squares that share a side with this one, whether or not they are in the cave."""
    x, y = square
    return [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]


def left_of(heading: Square) -> Square:
    """The heading after a quarter turn to the left."""
    return -heading[1], heading[0]


def right_of(heading: Square) -> Square:
    """The heading after a quarter turn to the right."""
    return heading[1], -heading[0]


def in_line(origin: Square, heading: Square, square: Square) -> bool:
    """Whether an arrow shot from `origin` would pass through the square."""
    dx, dy = square[0] - origin[0], square[1] - origin[1]
    return dx * heading[1] == dy * heading[0] and dx * heading[0] + dy * heading[1] > 0


@dataclass(frozen=True, slots=True)
class Cave:
    """A cave's size, and the squares of its pits, wumpus and gold."""

    width: int
    height: int
    pits: frozenset[Square]
    wumpus: Square
    gold: Square

    def __contains__(self, square: Square) -> bool:
        return 1 <= square[0] <= self.width and 1 <= square[1] <= self.height


def generate_cave(width: int, height: int, seed: int, pit_chance: float = PIT_CHANCE) -> Cave:
    """A random cave. Any square but the entrance may hold anything, so the gold may be out of reach."""
    chance = Random(seed).random  # the one method whose sequence Python promises to keep
    others = [(x, y) for y in range(1, height + 1) for x in range(1, width + 1)][1:]
    wumpus, gold = (others[int(chance() * len(others))] for _ in range(2))
    return Cave(width, height, frozenset(square for square in others if chance() < pit_chance), wumpus, gold)
