"""A squad on the march, seen as a column along its way."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from math import inf
from operator import sub

from sim.rts.unit import Unit

_BODY_TILES = 22  # the length of the main body
_FRONT_SHARE = 0.8  # of the strongest stretch, that makes one nearer the front the main body
_REAR_SHARE = 0.85  # of the body's strength, that is ahead of its rear


class Column:
    """Units in the order of how far they have left to go. Its main body is its strongest stretch.

    `body` is empty if none of the units has a way to the goal.
    """

    def __init__(self, units: list[Unit], tiles_left: list[float], strength: Mapping[str, float]) -> None:
        ranked = sorted(
            [(tiles, one.id, one) for one, tiles in zip(units, tiles_left, strict=True) if tiles < inf]
        )
        self.body: list[Unit] = []
        if not ranked:
            return
        left = [entry[0] for entry in ranked]
        before = [0.0, *accumulate([strength[entry[2].kind] or 1 for entry in ranked])]
        # The front is favoured, or an army would turn back for each fresh batch of reinforcements.
        first, end = 0, bisect_right(left, left[0] + _BODY_TILES)
        if before[end] < _FRONT_SHARE * before[-1]:
            ends = [bisect_right(left, tiles + _BODY_TILES) for tiles in left]
            bodies = list(map(sub, map(before.__getitem__, ends), before))
            enough = _FRONT_SHARE * max(bodies)
            while bodies[first] < enough:
                first += 1
            end = ends[first]
        self.body = [entry[2] for entry in ranked[first:end]]
        self.strength = before[end] - before[first]
        self.front = self.body[0]
        self.rear = ranked[min(bisect_right(before, before[first] + _REAR_SHARE * self.strength), end) - 1][2]
        """The unit that has most of the body's strength ahead of it."""
