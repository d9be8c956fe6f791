"""Routes for flyers that keep away from what could shoot them."""

from math import dist

from sim.rts.geometry import TILE_PX, Point, Position

_DANGER_PX = 10 * TILE_PX
_DETOUR_TILES = (12, 24, 40)
_DETOUR_PER_DANGER_PX = 40 * TILE_PX  # how much further it is worth flying to miss one danger


def next_waypoint(start: Position, goal: Point, dangers: list[Point], map_px: tuple[int, int]) -> Point:
    """Return the goal, or a point to one side from which it can be reached past fewer of the dangers."""
    dangers = [one for one in dangers if min(dist(one, start), dist(one, goal)) > _DANGER_PX]
    first, last = complex(*start), complex(*goal)
    if not _passed(dangers, first, last):
        return goal
    side = (last - first) / abs(last - first) * 1j
    corners = [
        first + (last - first) * share + side * sign * tiles * TILE_PX
        for tiles in _DETOUR_TILES
        for share in (0.5, 1)
        for sign in (1, -1)
    ]
    width, height = map_px[0] - 2 * TILE_PX, map_px[1] - 2 * TILE_PX
    corners = [
        complex(min(max(one.real, 2 * TILE_PX), width), min(max(one.imag, 2 * TILE_PX), height))
        for one in corners
    ]

    def cost(corner: complex) -> float:
        passed = _passed(dangers, first, corner) + _passed(dangers, corner, last)
        return abs(corner - first) + abs(last - corner) + _DETOUR_PER_DANGER_PX * min(passed, 3)

    best = min([last, *corners], key=cost)
    return round(best.real), round(best.imag)


def _passed(dangers: list[Point], first: complex, last: complex) -> int:
    """Return how many dangers a straight flight comes near."""
    way, count = last - first, 0
    for danger in dangers:
        offset = complex(*danger) - first
        share = min(max((offset / way).real, 0), 1) if way else 0
        count += abs(offset - way * share) < _DANGER_PX
    return count
