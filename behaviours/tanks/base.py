"""The base class of a tank's behaviours, and the geometry that they share."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot
from typing import TYPE_CHECKING

from behaviours.minigames.base import UnitBehaviour

if TYPE_CHECKING:
    from sim.rts.minigames.base import SeenUnit
    from sim.rts.minigames.tanks import Tank  # noqa: F401

Place = tuple[float, float]

FAR = 999.0  # the distance, in tiles, that a sense gives when there is nothing to measure to


class TankBehaviour(UnitBehaviour["Tank"]):
    """The base class of a tank's primitives. `self.player` is the tank, and `self.radio` its radio."""

    world_name = "tanks"


def nearest(units: Sequence[SeenUnit], place: Place) -> SeenUnit | None:
    """Return the unit that is nearest to a place, or None if there are none."""
    x, y = place
    return min(units, key=lambda one: hypot(one.x - x, one.y - y), default=None)


def middle_of(units: Sequence[SeenUnit]) -> Place:
    """Return the mean of the units' places."""
    return sum(one.x for one in units) / len(units), sum(one.y for one in units) / len(units)
