"""The search for the next piece of a wall across a choke point.

A wall is a chain of blocked tiles from the cliff on one side to the cliff on the other. Its buildings are
ordered one at a time, so each goes where the most choices of later ones could still complete a short chain.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import dist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.rts.geometry import Tile, area_of
from sim.rts.maps.masks import connected, fitting
from sim.rts.maps.model import Mask

Size = tuple[int, int]
Costs = NDArray[np.float64]

_REACH = 11  # in tiles from the choke point, of the ground that is searched
_SHORTER = 8.0  # how many ways to finish are worth one that takes a building fewer
_MAX_PIECES = 4  # in a chain that is looked for; across a wider gap, each piece just narrows it most


class _Piece(NamedTuple):
    """A place for a building. Sets of tiles are the bits of an int, which makes the search quick."""

    tile: Tile
    size: Size
    gap: float  # the fewest open tiles that a chain through it must cross
    body: int
    touched: int  # its neighbours, and those of anything blocked that it touches


class WallSearch:
    """The ground round a choke point. `usable` has the tiles on its inner side that can be built on."""

    def __init__(self, choke: Tile, cliffs: Mask, blocked: Mask, usable: Mask) -> None:
        self._window = rows, columns = area_of(choke, (1, 1), _REACH)
        self._corner, self._choke = (columns.start, rows.start), choke
        self._blocked = blocked[self._window]
        self._costs = np.where(self._blocked, 0, np.where(usable[self._window], 1, np.inf))
        sides = _two_nearest(cliffs[self._window], (choke[0] - columns.start, choke[1] - rows.start))
        self._reaches = [_costs_from(side, self._costs) for side in sides]

    def best_site(
        self, size: Size, suits: Callable[[Tile], bool], later: Sequence[Size], door: Size | None = None
    ) -> Tile | None:
        """Return the site that does most for the wall, or None if it is closed or no site helps.

        `later` has the sizes that may follow. If there is to be a `door`, room is left for one of that size.
        """
        if len(self._reaches) < 2:
            return None
        pieces = [piece for one in dict.fromkeys((size, *later)) for piece in self._pieces(one)]
        # The sizes of the other pieces in each chain that a site is part of.
        endings: dict[_Piece, set[tuple[Size, ...]]] = defaultdict(set)
        for chain in self._chains(pieces):
            for piece in chain:
                endings[piece].add(tuple(sorted(other.size for other in chain if other is not piece)))

        def rank(piece: _Piece) -> tuple[bool, float, float, float]:
            has_door = any(door in ending and len(ending) < _MAX_PIECES - 1 for ending in endings[piece])
            chances = sum(_SHORTER ** -len(ending) for ending in sorted(endings[piece]))
            middle = piece.tile[0] + size[0] / 2, piece.tile[1] + size[1] / 2
            return not has_door, -chances, piece.gap, dist(middle, self._choke)

        ours = [piece for piece in pieces if piece.size == size and suits(piece.tile)]
        return min(ours, key=rank).tile if ours else None

    def _pieces(self, size: Size) -> Iterator[_Piece]:
        """Yield the places at which a building would narrow the gap."""
        first, second = self._reaches
        gap_now = (first + second - np.minimum(self._costs, 1)).min()
        for row, column in np.argwhere(fitting(self._costs == 1, size)).tolist():
            area = area_of((column, row), size)
            gap = float(first[area].min() + second[area].min()) - 2  # its own tile is in each cost
            if gap < gap_now < np.inf:
                body = np.zeros_like(self._blocked)
                body[area] = True
                joined = connected(self._blocked | body, row, column, diagonals=False)
                tile = column + self._corner[0], row + self._corner[1]
                yield _Piece(tile, size, gap, _bits(body), _bits(_with_neighbours(joined)))

    def _chains(self, pieces: list[_Piece]) -> Iterator[tuple[_Piece, ...]]:
        """Yield each short chain of pieces from one side to the other."""
        first, second = (_bits(_with_neighbours(reach == 0)) for reach in self._reaches)
        inner = [piece for piece in pieces if not piece.body & first]
        beside = {one.body: [other for other in inner if one.touched & other.body] for one in pieces}
        waiting: list[tuple[tuple[_Piece, ...], int]] = [
            ((one,), one.body) for one in pieces if one.body & first
        ]
        while waiting:
            chain, taken = waiting.pop()
            if chain[-1].body & second:
                yield chain
            elif len(chain) < _MAX_PIECES:
                following = (one for one in beside[chain[-1].body] if not one.body & taken)
                waiting += (((*chain, one), taken | one.body) for one in following)


def _bits(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask).tobytes())


def _with_neighbours(mask: Mask) -> Mask:
    wider = mask.copy()
    for lines, before in ((wider, mask), (wider.T, mask.T)):
        lines[1:] |= before[:-1]
        lines[:-1] |= before[1:]
    return wider


def _costs_from(side: Mask, costs: Costs) -> Costs:
    """Return the least sum of costs from a side to each tile. No step is diagonal, or units would slip by."""
    total = np.where(side, 0, np.inf)
    while True:
        best = total.copy()
        for ours, theirs, cost in ((best, total, costs), (best.T, total.T, costs.T)):
            np.minimum(ours[1:], theirs[:-1] + cost[1:], out=ours[1:])
            np.minimum(ours[:-1], theirs[1:] + cost[:-1], out=ours[:-1])
        if np.array_equal(best, total):
            return total
        total = best


def _two_nearest(cliffs: Mask, choke: Tile) -> list[Mask]:
    """Return the two separate stretches of cliff that are nearest to a tile."""
    rows, columns = np.indices(cliffs.shape)
    distances, left = np.hypot(columns - choke[0], rows - choke[1]), cliffs.copy()
    found: list[Mask] = []
    while left.any() and len(found) < 2:
        row, column = np.unravel_index(np.where(left, distances, np.inf).argmin(), cliffs.shape)
        found.append(connected(left, int(row), int(column)))
        left &= ~found[-1]
    return found
