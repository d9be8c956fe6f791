"""CMA-ES in the unit cube, and scouts for when it finds no slope. The same seed gives the same points."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from posh_arena.tuning.space import Point

with warnings.catch_warnings(action="ignore"):  # it says so if it cannot plot
    import cma  # type: ignore[import-untyped]

_FULL_COVARIANCE_UP_TO = 100  # with more numbers, it could not be learnt from the matches that we can afford
_WIDEST = 0.5
_LEAST_SHARE_OF_A_STEP = 0.3  # keeps a whole number trying its neighbours


class CmaSearch:
    """`steps` is how far apart the values of each axis are, or 0 where they run on."""

    def __init__(
        self, start: Point, steps: Sequence[float], population: int, spread: float, seed: int
    ) -> None:
        self._size, self._population, self._spread = len(start), population, spread
        self._least = [min(_LEAST_SHARE_OF_A_STEP * step, _WIDEST / 2) for step in steps]
        self._random = np.random.default_rng(seed)
        self._asked: list[Any] = []
        self.restart(start)

    def restart(self, start: Point) -> None:
        spare = [0.5] * (self._size == 1)  # the package needs two dimensions
        options = {
            "popsize": self._population,
            "minstd": self._least + [0.0] * len(spare),
            "maxstd": [_WIDEST] * (self._size + len(spare)),
            "CMA_diagonal": self._size > _FULL_COVARIANCE_UP_TO,
            # These three would take chance from numpy's shared generator, or assume that there is no noise.
            "seed": np.nan,
            "CMA_mirrors": 0,
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
            "randn": lambda *shape: self._random.standard_normal(shape),
            "verbose": -9,
            "verb_log": 0,
            "signals_filename": "",
        }
        with warnings.catch_warnings(action="ignore"):
            self._strategy = cma.CMAEvolutionStrategy([*start, *spare], self._spread, options)

    @property
    def centre(self) -> Point:
        return self._folded(self._strategy.mean)

    def ask(self) -> list[Point]:
        with warnings.catch_warnings(action="ignore"):
            self._asked = self._strategy.ask()
        return [self._folded(one) for one in self._asked]

    def tell(self, merits: Sequence[tuple[float, ...]]) -> None:
        """Higher is better, and only the order counts. If all are equal, there is nothing to learn."""
        order = sorted(set(merits), reverse=True)
        if len(order) > 1:
            with warnings.catch_warnings(action="ignore"):
                self._strategy.tell(self._asked, [float(order.index(merit)) for merit in merits])

    def scouts(self) -> list[Point]:
        """Copies of the centre, with from one to all of its numbers drawn afresh from their whole range."""
        count, size = self._population, self._size
        # Each scout has its own slice of each range, so that no stretch is missed by chance.
        slices = np.stack([self._random.permutation(count) for _ in range(size)], axis=1)
        found = []
        for far in (slices + self._random.random((count, size))) / count:
            point = np.array(self.centre)
            moved = self._random.permutation(size)[: round(size ** self._random.random())]
            point[moved] = far[moved]
            found.append(self._folded(point))
        return found

    def _folded(self, vector: Any) -> Point:
        """The cube's walls are mirrors."""
        return tuple((1 - np.abs(1 - np.mod(vector[: self._size], 2))).tolist())
