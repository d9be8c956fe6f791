"""Analysis of the map: the order of bases, choke points, and the way out of each base."""

from __future__ import annotations

from functools import cached_property
from math import dist
from typing import TYPE_CHECKING

from behaviours.rts.base import RtsBehaviour
from sim.rts.geometry import TILE_PX, Point, area_of, tile_of

if TYPE_CHECKING:
    from sim.rts.maps.model import Base
    from sim.rts.maps.regions import Choke, Regions

_APPROACH_TILES = 4
_ROOM_TILES = 5
_GATE_PX = 12 * TILE_PX  # from the natural towards the way past it


class MapAnalysis(RtsBehaviour):
    """What a player works out from the map and its own bases."""

    def start(self) -> None:
        player = self.player
        self._to_home = player.distance_field(player.start.centre)
        self._middle = self._to_home.nearest_reached(player.map.centre)
        self._to_middle = player.distance_field(self._middle)
        self.bases = sorted(player.map.bases, key=lambda base: self._to_home.tiles_from(base.centre))
        """All the bases, nearest first: the main, then its natural."""
        self.bases_on_foot = [base for base in self.bases if self.can_walk_to(base.centre)]
        """The same, less islands and those behind blockers."""
        self.camp: Point | None = None
        """Where a scenario put a side with no start. It is what the side defends while it has no base."""
        self._depot_kinds = [name for name, kind in player.rules.units.items() if kind.depot]
        self._held: dict[bool, list[Base]] = {False: [], True: []}
        self._bases_at: dict[Point, int | None] = {}
        self._held_layout = -1
        self._room: tuple[object, Point] = None, (0, 0)  # the last question to standing_room, and its answer
        self._natural_gate: Point | None = None
        self._fronts: dict[tuple[Point, int], Point] = {}

    def can_walk_to(self, point: Point) -> bool:
        """Return whether there is a way on foot from home to a point, at the start of the match."""
        return self._to_home.reaches(point)

    def own_bases(self, *, finished: bool) -> list[Base]:
        """Return the bases with one of the player's depots on them, nearest to home first."""
        if self._held_layout != self._counters.layout:
            self._held_layout = self._counters.layout
            found = self.player.units(*self._depot_kinds)
            depots = {self._base_at(one.position): one.completed for one in found}
            self._held[False] = [base for number, base in enumerate(self.bases) if number in depots]
            self._held[True] = [base for number, base in enumerate(self.bases) if depots.get(number)]
        return list(self._held[finished])

    def _base_at(self, point: Point) -> int | None:
        if point not in self._bases_at:
            near = (n for n, base in enumerate(self.bases) if dist(base.centre, point) < 3 * TILE_PX)
            self._bases_at[point] = next(near, None)
        return self._bases_at[point]

    def front(self, *, finished: bool) -> Base:
        """Return the base that an enemy on foot reaches first: the natural, if that is held."""
        held = self.own_bases(finished=finished)
        natural = [base for base in self.bases[1:2] if base in held]
        return (natural or held or self.bases)[0]

    def in_front_of(self, base: Base, tiles: int) -> Point:
        """Return the place so many tiles along the way from a base to the middle of the map."""
        (x, y), key = base.centre, (base.centre, tiles)
        if key not in self._fronts:
            # A depot's centre is on a line between tiles; the inner one is the same choice at every start.
            inner = x - (x > self.player.map.centre[0]), y
            self._fronts[key] = self._to_middle.follow(inner, tiles)
        return self._fronts[key]

    def approach_to(self, base: Base) -> Point:
        """Return where a base is best defended. At the natural, that also covers the way to the main."""
        if self.camp and not self.own_bases(finished=False):
            return self.camp
        if base not in self.bases[1:2]:
            return self.in_front_of(base, _APPROACH_TILES)
        if self._natural_gate is None:
            natural = complex(*base.centre)
            way = (complex(*self.behind_choke(0, 0)) + complex(*self.behind_choke(1, 0))) / 2 - natural
            # A natural that is far from the way past it cannot cover that too.
            share = min(_GATE_PX / abs(way), 1) if 0 < abs(way) < 3 * _GATE_PX else 0
            gate = round((natural + way * share).real), round((natural + way * share).imag)
            self._natural_gate = gate if share else self.in_front_of(base, _APPROACH_TILES)
        return self._natural_gate

    def standing_room(self, point: Point, behind: Point) -> Point:
        """Return open ground by a point, on the side of `behind`. A crowd would line a building there."""
        key = point, behind, self._counters.layout
        if self._room[0] != key:
            self._room = key, self._find_room(point, behind)
        return self._room[1]

    def _find_room(self, point: Point, behind: Point) -> Point:
        from sim.rts.maps.masks import fitting  # loads numpy, which checking a plan must not

        tile, open_ground = tile_of(point), self.player.open_ground()
        if open_ground[area_of(tile, (1, 1), 1)].all():
            return point
        rows, columns = window = area_of(tile, (1, 1), _ROOM_TILES + 1)
        xs, ys = fitting(open_ground[window], (3, 3)).T.nonzero()
        middles = (xs + columns.start + 1.5 + 1j * (ys + rows.start + 1.5)) * TILE_PX
        costs = abs(middles - complex(*point)) + abs(middles - complex(*behind)) / 2
        best = middles[costs.argmin()] if len(middles) else complex(*point)
        return int(best.real), int(best.imag)

    def behind_choke(self, number: int, tiles: int) -> Point:
        """Return a place on the home side of a choke point: 0 is the main's, and 1 the natural's."""
        player, chokes = self.player, self._chokes
        if not chokes:
            return self.in_front_of(player.start, 6)
        choke = chokes[min(number, len(chokes) - 1)]
        return self._to_home.follow(choke.centre, tiles)

    def in_main(self, point: Point) -> bool:
        """Return whether a point is in the same region as the player's start."""
        return self._regions.region_at(point) == self._regions.region_at(self.player.start.centre)

    @cached_property
    def _regions(self) -> Regions:
        from sim.rts.maps.regions import regions_of  # loads numpy, which checking a plan must not

        return regions_of(self.player.map)

    @cached_property
    def _chokes(self) -> list[Choke]:
        return self._regions.chokes_between(self.player.start.centre, self._middle)
