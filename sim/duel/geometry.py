"""Points and directions. Trigonometry is rounded, since its last digit differs between machines."""

from math import cos, dist, radians, sin

Point = tuple[float, float]


def unit(degrees: float) -> Point:
    """The unit vector at an angle."""
    return round(cos(radians(degrees)), 9), round(sin(radians(degrees)), 9)


def towards(start: Point, end: Point) -> Point:
    """The unit vector from one place to another, or (0, 0) if they are the same."""
    length = dist(start, end)
    return ((end[0] - start[0]) / length, (end[1] - start[1]) / length) if length else (0.0, 0.0)


def along(start: Point, direction: Point, length: float) -> Point:
    """The place that is `length` from `start` in a direction."""
    return start[0] + direction[0] * length, start[1] + direction[1] * length


def dot(a: Point, b: Point) -> float:
    """The dot product of two vectors."""
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Point, b: Point) -> float:
    """The cross product of two vectors in the plane."""
    return a[0] * b[1] - a[1] * b[0]


def turned(facing: Point, wanted: Point, max_turn: Point) -> Point:
    """`facing` turned towards `wanted`, by no more than the angle of `max_turn`."""
    if dot(facing, wanted) >= max_turn[0]:
        return wanted
    c, s = max_turn[0], max_turn[1] if cross(facing, wanted) >= 0 else -max_turn[1]
    return facing[0] * c - facing[1] * s, facing[0] * s + facing[1] * c


def tile_centre(at: Point) -> Point:
    """The centre of the tile that a point is in."""
    return int(at[0]) + 0.5, int(at[1]) + 0.5
