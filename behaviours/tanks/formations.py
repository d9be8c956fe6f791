"""A squad's formations, and each tank's place in them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import ceil, sqrt
from typing import TYPE_CHECKING

from behaviours.tanks.base import Place

if TYPE_CHECKING:
    from sim.rts.minigames.base import SeenUnit

Formation = Callable[[int], list[int]]  # from the number of tanks to that in each rank, front first

_MAX_WIDTH = 17  # tanks: the ends of a longer line would be out of the fight
_GAP = 1.25  # from one tank to the next, in tanks


def column(tanks: int) -> list[int]:
    """Return the ranks of a formation that is about twice as long as it is wide."""
    return _ranks(tanks, ceil(sqrt(tanks / 2)))


def line(tanks: int) -> list[int]:
    """Return as few ranks as will hold the tanks."""
    return _ranks(tanks, ceil(tanks / ceil(tanks / _MAX_WIDTH)))


def wedge(tanks: int) -> list[int]:
    """Return ranks of 1, 3, 5 and so on."""
    ranks: list[int] = []
    while left := tanks - sum(ranks):
        ranks.append(min(2 * len(ranks) + 1, left))
    return ranks


def _ranks(tanks: int, abreast: int) -> list[int]:
    return [min(abreast, tanks - before) for before in range(0, tanks, abreast)]


def posts(
    tanks: Sequence[SeenUnit], formation: Formation, middle: Place, facing: Place, tank_tiles: float
) -> dict[int, Place]:
    """Return a place for each tank's id. The foremost make the front rank, so that few paths cross."""
    (ahead_x, ahead_y), ranks, gap = facing, formation(len(tanks)), _GAP * tank_tiles
    waiting = sorted(tanks, key=lambda one: -(one.x * ahead_x + one.y * ahead_y))
    mean_rank = sum(number * count for number, count in enumerate(ranks)) / len(tanks)
    places = {}
    for number, count in enumerate(ranks):
        rank, waiting = waiting[:count], waiting[count:]
        forward = (mean_rank - number) * gap
        for file, tank in enumerate(sorted(rank, key=lambda one: one.y * ahead_x - one.x * ahead_y)):
            across = (file - (count - 1) / 2) * gap
            places[tank.id] = (
                middle[0] + forward * ahead_x - across * ahead_y,
                middle[1] + forward * ahead_y + across * ahead_x,
            )
    return places
