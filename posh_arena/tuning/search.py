"""CMA-ES in the unit cube, with random samples for plateaus. The same seed gives the same points."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from posh_arena.tuning.space import Point

with warnings.catch_warnings(action="ignore"):  # it warns if it cannot plot
    import cma  # type: ignore[import-untyped]

_FULL_COVARIANCE_UP_TO = 100  # with more numbers, it could not be learnt from the matches that we can afford
_MAX_DEVIATION = 0.5
_MIN_DEVIATION_IN_STEPS = 0.3  # keeps a whole number trying its neighbours


class CmaSearch:
    """A CMA-ES search, driven by `ask` and `tell`.

    `steps` is how far apart the values of each axis are, or 0 where they are continuous.
    """

    def __init__(
        self, start: Point, steps: Sequence[float], population: int, spread: float, seed: int
    ) -> None:
        self._size, self._population, self._spread = len(start), population, spread
        self._min_deviations = [min(_MIN_DEVIATION_IN_STEPS * step, _MAX_DEVIATION / 2) for step in steps]
        self._random = np.random.default_rng(seed)
        self._asked: list[Any] = []
        self.restart(start)

    def restart(self, start: Point) -> None:
        """Forget what has been learnt, and search around `start`."""
        spare = [0.5] if self._size == 1 else []  # the package needs two dimensions
        options = {
            "popsize": self._population,
            "minstd": self._min_deviations + [0.0] * len(spare),
            "maxstd": [_MAX_DEVIATION] * (self._size + len(spare)),
            "CMA_diagonal": self._size > _FULL_COVARIANCE_UP_TO,
            # These three would draw from numpy's shared generator, or assume that there is no noise.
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
        """The mean of the present distribution."""
        return self._reflect(self._strategy.mean)

    def ask(self) -> list[Point]:
        """Return the next generation's points."""
        with warnings.catch_warnings(action="ignore"):
            self._asked = self._strategy.ask()
        return [self._reflect(one) for one in self._asked]

    def tell(self, fitnesses: Sequence[tuple[float, ...]]) -> None:
        """Learn from the fitness of the points last asked for. Higher is better, and only order counts."""
        order = sorted(set(fitnesses), reverse=True)
        if len(order) > 1:
            with warnings.catch_warnings(action="ignore"):
                self._strategy.tell(self._asked, [float(order.index(fitness)) for fitness in fitnesses])

    def random_samples(self) -> list[Point]:
        """Return copies of the centre, with from one to all of its numbers drawn from their whole range."""
        count, size = self._population, self._size
        # Each sample has its own slice of each range, so that no stretch is missed by chance.
        slices = np.stack([self._random.permutation(count) for _ in range(size)], axis=1)
        found = []
        for far in (slices + self._random.random((count, size))) / count:
            point = np.array(self.centre)
            moved = self._random.permutation(size)[: round(size ** self._random.random())]
            point[moved] = far[moved]
            found.append(self._reflect(point))
        return found

    def _reflect(self, vector: Any) -> Point:
        """Return the point in the unit cube, whose walls act as mirrors."""
        return tuple((1 - np.abs(1 - np.mod(vector[: self._size], 2))).tolist())
