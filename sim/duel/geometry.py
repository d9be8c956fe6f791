"""Points and directions. Trigonometry is rounded, since its last digit differs between machines."""

from math import cos, dist, radians, sin

Point = tuple[float, float]


def unit(degrees: float) -> Point:
    return round(cos(radians(degrees)), 9), round(sin(radians(degrees)), 9)


def towards(start: Point, end: Point) -> Point:
    """A direction, or (0, 0) if the two are one place."""
    length = dist(start, end)
    return ((end[0] - start[0]) / length, (end[1] - start[1]) / length) if length else (0.0, 0.0)


def along(start: Point, direction: Point, length: float) -> Point:
    return start[0] + direction[0] * length, start[1] + direction[1] * length


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Point, b: Point) -> float:
    return a[0] * b[1] - a[1] * b[0]


def turned(facing: Point, wanted: Point, most: Point) -> Point:
    """Turn towards a direction, by no more than the angle of `most`."""
    if dot(facing, wanted) >= most[0]:
        return wanted
    c, s = most[0], most[1] if cross(facing, wanted) >= 0 else -most[1]
    return facing[0] * c - facing[1] * s, facing[0] * s + facing[1] * c


def tile_centre(at: Point) -> Point:
    return int(at[0]) + 0.5, int(at[1]) + 0.5
