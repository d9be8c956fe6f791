"""Spatial queries between two groups of units. Distances are in pixels, between centres."""

from __future__ import annotations

from collections.abc import Sequence
from math import dist
from typing import TYPE_CHECKING

from sim.rts.unit import Unit

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def distances(rows: Sequence[Unit], columns: Sequence[Unit]) -> NDArray[np.float64]:
    """Return the matrix of distances from each unit of `rows` to each of `columns`."""
    import numpy as np

    places = np.array([complex(unit.x, unit.y) for unit in (*rows, *columns)], np.complex128)
    return np.abs(places[: len(rows), None] - places[len(rows) :])


def within(units: Sequence[Unit], others: Sequence[Unit], pixels: float) -> list[Unit]:
    """Return the units that are within `pixels` of any of the others."""
    if not (units and others):
        return []
    # Groups are mostly far apart, or else thoroughly mixed. Either way, few pairs need measuring.
    if len(others) < len(units):  # finding a bounding box costs more than testing against one
        units = _in_bounding_box(units, others, pixels)
        others = units and _in_bounding_box(others, units, pixels)
    else:
        others = _in_bounding_box(others, units, pixels)
        units = others and _in_bounding_box(units, others, pixels)
    if not (units and others):
        return []
    places = [(other.x, other.y) for other in others]
    found, last = [], places[0]
    for unit in units:
        here = unit.x, unit.y
        if dist(here, last) <= pixels:
            found.append(unit)
            continue
        for place in places:
            if dist(here, place) <= pixels:
                found.append(unit)
                last = place
                break
    return found


def _in_bounding_box(units: Sequence[Unit], others: Sequence[Unit], margin: float) -> list[Unit]:
    left = right = others[0].x
    top = bottom = others[0].y
    for other in others:  # twice as fast as `min` and `max`
        x, y = other.x, other.y
        if x < left:
            left = x
        elif x > right:
            right = x
        if y < top:
            top = y
        elif y > bottom:
            bottom = y
    reach = int(margin)
    left, right, top, bottom = left - reach, right + reach, top - reach, bottom + reach
    return [unit for unit in units if left <= unit.x <= right and top <= unit.y <= bottom]
