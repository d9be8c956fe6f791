"""The base class of a tank's behaviours."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot
from typing import TYPE_CHECKING

from behaviours.scenario.base import UnitBehaviour

if TYPE_CHECKING:
    from sim.rts.scenarios.base import SeenUnit
    from sim.rts.scenarios.tanks import Tank  # noqa: F401

Place = tuple[float, float]

FAR = 999.0  # tiles, to what there is none of


class TankBehaviour(UnitBehaviour["Tank"]):
    """Primitives for one tank. `self.player` is its view and orders, and `self.radio` reaches its side."""


def nearest(units: Sequence[SeenUnit], place: Place) -> SeenUnit | None:
    x, y = place
    return min(units, key=lambda one: hypot(one.x - x, one.y - y), default=None)


def middle_of(units: Sequence[SeenUnit]) -> Place:
    return sum(one.x for one in units) / len(units), sum(one.y for one in units) / len(units)
