"""Distances between two groups of units, all at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.rts.unit import Unit


def distances(rows: Sequence[Unit], columns: Sequence[Unit]) -> NDArray[np.float64]:
    """In pixels, between centres."""
    return np.abs(_places(rows)[:, None] - _places(columns)[None, :])


def nearest(units: Sequence[Unit], others: Sequence[Unit]) -> list[float]:
    """For each unit, its distance from the nearest of the others: infinite if there are none."""
    if not (units and others):
        return [float("inf")] * len(units)
    found: list[float] = distances(units, others).min(axis=1).tolist()
    return found


def within(units: Sequence[Unit], others: Sequence[Unit], pixels: float) -> list[Unit]:
    return [unit for unit, away in zip(units, nearest(units, others), strict=True) if away <= pixels]


def _places(units: Sequence[Unit]) -> NDArray[np.complex128]:
    return np.array([complex(unit.x, unit.y) for unit in units], np.complex128)
