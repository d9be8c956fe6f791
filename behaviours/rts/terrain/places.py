"""The named places of a map, such as `natural` and `enemy_ramp`."""

from __future__ import annotations

from math import dist
from typing import TYPE_CHECKING, Literal, get_args

from behaviours.rts.base import RtsBehaviour
from sim.rts.geometry import Point

if TYPE_CHECKING:
    from sim.rts.maps.model import Base

Place = Literal[
    "main", "ramp", "natural", "choke", "third", "centre",
    "enemy_main", "enemy_ramp", "enemy_natural", "enemy_third", "enemy_front",
]  # fmt: skip
PLACES: tuple[Place, ...] = get_args(Place)

_MAX_CHOKE_TILES = 45  # on foot from a base; a choke point further off is not that base's
_BEHIND_CHOKE_TILES = 3
_OUTSIDE_TILES = 18  # from the enemy's choke, where a lookout is clear of its guards
_IN_FRONT_TILES = 8  # where a base with no choke point is defended


class Places(RtsBehaviour):
    """Finds the named places from the terrain alone. Each can be reached on foot from its side's start.

    The `enemy` of each method is the enemy's start, or the caller's best guess at it.
    """

    def start(self) -> None:
        self._points: dict[Point, dict[str, Point]] = {}  # both by the centre of a start
        self._bases: dict[Point, dict[str, Base]] = {}

    def point(self, place: Place, enemy: Base) -> Point:
        """Return a place, in pixels. That of a base is the middle of its depot's site."""
        points = self._points[self._survey(place, enemy)]
        if place == "enemy_front" and "front" not in points:
            way_home = self.player.distance_field(self.point("choke", enemy))
            points["front"] = way_home.follow(points["choke"], _OUTSIDE_TILES)
        return points[place.removeprefix("enemy_")]

    def base(self, place: Place, enemy: Base) -> Base | None:
        """Return the base that a place names, or None if it is no base, or the map has too few."""
        return self._bases[self._survey(place, enemy)].get(place.removeprefix("enemy_"))

    def _survey(self, place: Place, enemy: Base) -> Point:
        """Find the places of the side that `place` belongs to, and return their key."""
        start = enemy if place.startswith("enemy_") else self.player.start
        if start.centre not in self._points:
            game_map, home = self.player.map, self.player.distance_field(start.centre)
            centre = home.nearest_reached(game_map.centre)
            others = [base for base in game_map.bases if not base.start and home.reaches(base.centre)]
            others.sort(key=lambda base: (home.tiles_from(base.centre), dist(base.centre, centre)))
            bases = dict(zip(("main", "natural", "third"), (start, *others), strict=False))
            ramp = self._way_out(start, centre)
            choke = self._way_out(others[0], centre) if others else ramp
            points = {"ramp": ramp, "natural": ramp, "choke": choke, "third": choke, "centre": centre}
            self._bases[start.centre] = bases
            self._points[start.centre] = points | {name: base.centre for name, base in bases.items()}
        return start.centre

    def _way_out(self, base: Base, centre: Point) -> Point:
        """Return the inner side of the choke point that leads out of a base, or else a place in front."""
        from sim.rts.maps.regions import regions_of  # loads numpy, which checking a plan must not

        home = self.player.distance_field(base.centre)
        for choke in regions_of(self.player.map).chokes_between(base.centre, centre)[:1]:
            point = home.nearest_reached(choke.centre)
            if home.tiles_from(point) <= _MAX_CHOKE_TILES:
                return home.follow(point, _BEHIND_CHOKE_TILES)
        x, y = base.centre  # on a line between tiles, of which the inner is the same choice at every start
        return self.player.distance_field(centre).follow((x - (x > centre[0]), y), _IN_FRONT_TILES)
