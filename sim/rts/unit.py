"""The `Unit` values that a player is given, and lists of them."""

from __future__ import annotations

from collections.abc import Iterable
from math import dist

from msgspec import Struct

from sim.rts.geometry import Point, Position, in_pixels

_new_tuple = tuple.__new__  # twice as fast as calling a NamedTuple


class Unit(Struct, frozen=True, gc=False):
    """A snapshot of a unit, a building or a resource. It does not change as the game goes on."""

    id: int
    kind: str
    owner: int | None  # None for a resource or an obstacle
    x: int  # of its centre, in pixels
    y: int
    hp: int
    completed: bool
    shields: int = 0
    deployed: bool = False  # sieged or burrowed
    amount: int = 0  # left in a resource, or under one of the player's own refineries
    # The rest is filled in only for the player's own units.
    order: str | None = None  # such as idle, move, attack_move, attack, build, gather, repair, enter or ride
    target: int | None = None  # the id of what it is fighting, gathering or repairing
    carrying: str | None = None  # minerals or gas
    making: str | None = None  # the kind or upgrade that it works on; of an enemy, only a building's morph
    energy: int = 0
    stimmed: bool = False
    cloaked: bool = False  # by its ability
    powered: bool = True
    shelter: int | None = None  # the id of the bunker or the transport that it is in
    effects: tuple[str, ...] = ()  # the abilities that it is under, which are also told of an enemy
    ammo: int = 0  # its scarabs, interceptors or mines
    lifted: bool = False  # a building that is in the air, which is also told of an enemy

    @property
    def position(self) -> Position:
        """Its centre, in pixels."""
        return _new_tuple(Position, (self.x, self.y))


class AreaEffect(Struct, frozen=True):
    """An ability that lingers on the ground. It covers a square, to `radius_px` from its centre."""

    name: str
    owner: int
    at: Position
    radius_px: int


class UnitQueries:
    """Spatial queries on a sequence of units. A place is a point in pixels, or a unit."""

    __slots__ = ()

    def nearest(self: Iterable[Unit], place: Point | Unit) -> Unit | None:
        """Return the unit nearest to a place, or None if there are none."""
        point = _point_of(place)
        units = list(self)
        lengths = [dist((unit.x, unit.y), point) for unit in units]
        return units[lengths.index(min(lengths))] if units else None

    def within(self: Iterable[Unit], pixels: float, place: Point | Unit) -> Units:
        """Return the units whose centres are no further than `pixels` from a place."""
        point = _point_of(place)
        return Units([unit for unit in self if dist((unit.x, unit.y), point) <= pixels])

    def of_kind(self: Iterable[Unit], *kinds: str) -> Units:
        """Return the units of some kinds."""
        return Units([unit for unit in self if unit.kind in kinds])

    @property
    def centre(self: Iterable[Unit]) -> Position | None:
        """The mean of the units' positions, or None if there are none."""
        xs, ys = [unit.x for unit in self], [unit.y for unit in self]
        return Position(sum(xs) // len(xs), sum(ys) // len(ys)) if xs else None


class Units(list[Unit], UnitQueries):
    """A list of units, with spatial queries."""

    __slots__ = ()


class UnitTuple(tuple[Unit, ...], UnitQueries):
    """A tuple of units, with spatial queries."""

    __slots__ = ()


def _point_of(place: Point | Unit) -> Point:
    return (place.x, place.y) if isinstance(place, Unit) else in_pixels(place)
