"""One side's knowledge of the ground: its places, and the ways between squares."""

from collections import deque
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from random import Random
from typing import Literal

from sim.microrts.maps import Square
from sim.microrts.player import MicroRtsPlayer, steps, within
from sim.microrts.rules import BASE
from sim.microrts.state import DIRECTIONS, Doing, Unit

Place = Literal["main", "front", "centre", "enemy_front", "enemy_main"]

_WAY_ALONG = {"main": 0, "front": 0.25, "centre": 0.5, "enemy_front": 0.75, "enemy_main": 1}
# The moves that it is worth adding to a way, in order to go round a unit.
_ROUND_MOVER, _ROUND_STANDER = 2, 6
_CROWD_STEPS = 5  # units that are further off will have moved by the time that they are reached
_KEPT_STEPS = 12  # so much of a long way is walked before it is worked out again


class Terrain:
    """Finds ways round walls, buildings, resources and other units. The seed chooses among equal ones."""

    def __init__(self, player: MicroRtsPlayer, random: Random) -> None:
        self._player, self._random = player, random
        self._fixed: set[Square] | None = None  # the squares of what cannot move
        self._regions: dict[Square, Square] = {}  # each open square's, by its first square
        self._routes: dict[int, list[Square]] = {}  # the next squares of those who go far, last first
        self.update()
        self.main, self.enemy_main = _home(list(player.units.values())), _home(player.enemies)
        self.way = self._way_between(self.main, self.enemy_main)
        """The squares from our main to the enemy's, through any resources that lie between."""

    def update(self) -> None:
        """Take in buildings that have come or gone, and resources that have run out."""
        fixed = {square for square, unit in self._player.at.items() if not unit.kind.move_cycles}
        if fixed != self._fixed:
            self._fixed, self._regions, self._routes = fixed, {}, {}

    def place(self, name: Place) -> Square:
        """Return the square of a place."""
        return self.way[round(_WAY_ALONG[name] * (len(self.way) - 1))]

    def beside(self, square: Square) -> list[Square]:
        """Return the squares next to one that can be walked on, whether or not a unit is there now."""
        (x, y), fixed, is_ground = square, self._fixed or (), self._player.is_ground
        return [one for dx, dy in DIRECTIONS if (one := (x + dx, y + dy)) not in fixed and is_ground(one)]

    def distances(self, starts: Iterable[Square], most: int | None = None) -> dict[Square, int]:
        """Return the moves from the nearest start to each square that can be reached, nearest first."""
        found = dict.fromkeys(starts, 0)
        queue = deque(found)
        while queue and found[square := queue.popleft()] != most:
            for one in self.beside(square):
                if one not in found:
                    found[one] = found[square] + 1
                    queue.append(one)
        return found

    def can_reach(self, start: Square, goal: Square, reach: int) -> bool:
        """Return whether a unit on `start` can walk to within `reach` of a goal."""
        if start not in self._regions:
            self._regions |= dict.fromkeys(self.distances([start]), start)
        region, (x, y), span = self._regions[start], goal, range(-reach, reach + 1)
        if self._regions.get(goal) == region:
            return True
        around = ((x + dx, y + dy) for dx in span for dy in span)
        return any(self._regions.get(one) == region and within(reach, one, goal) for one in around)

    def step_towards(self, unit: Unit, goals: Sequence[Square], reach: int = 0) -> Square | None:
        """Return the next square on the best way to within `reach` of any goal. It may not be open yet."""
        goals = [one for one in goals if self.can_reach(unit.square, one, reach)]
        if not goals or any(within(reach, unit.square, one) for one in goals):
            return None
        route = self._routes.get(unit.id)
        if route and route[-1] == unit.square:
            route.pop()
        is_far = min(steps(unit.square, one) for one in goals) > 2 * _KEPT_STEPS
        if not (is_far and route and steps(route[-1], unit.square) == 1 and self._player.is_open(route[-1])):
            route = self._routes[unit.id] = self._search(unit.square, goals, reach)[-_KEPT_STEPS:]
        return route[-1] if route else None

    def _search(self, start: Square, goals: Sequence[Square], reach: int) -> list[Square]:
        """Return the cheapest way by A*, last square first."""
        at, reserved, chance = self._player.at, self._player.reserved, self._random.random
        costs, before = {start: 0}, dict[Square, Square]()
        heap = [(0, 0, 0.0, start)]
        while heap:
            _, cost, _, square = heappop(heap)
            if -cost > costs[square]:
                continue
            if any(within(reach, square, goal) for goal in goals):
                way = []
                while square != start:
                    way.append(square)
                    square = before[square]
                return way
            for one in self.beside(square):
                total = 1 - cost
                if (other := at.get(one) or reserved.get(one)) and steps(one, start) <= _CROWD_STEPS:
                    total += _ROUND_MOVER if other.doing in _BRIEF else _ROUND_STANDER
                if total < costs.get(one, total + 1):
                    costs[one], before[one] = total, square
                    heappush(heap, (total + min([steps(one, goal) for goal in goals]), -total, chance(), one))
        return []

    def _way_between(self, start: Square, end: Square) -> list[Square]:
        """Return the straightest of the shortest ways. Where walls leave none, it is a straight line."""
        fixed, self._fixed = self._fixed, set()
        left = self.distances([end])
        way = [start]
        while (square := way[-1]) != end:
            if start in left:
                nearer = [one for one in self.beside(square) if left[one] < left[square]]
            else:
                nearer = [(square[0] + dx, square[1] + dy) for dx, dy in DIRECTIONS]
            way.append(min(nearer, key=lambda one: (one[0] - end[0]) ** 2 + (one[1] - end[1]) ** 2))
        self._fixed = fixed
        return way


_BRIEF = Doing.MOVING, Doing.HARVESTING, Doing.RETURNING


def _home(units: Sequence[Unit]) -> Square:
    """Return the square of a side's first base, or else of its first unit."""
    return next((one for one in units if one.kind is BASE), units[0]).square
