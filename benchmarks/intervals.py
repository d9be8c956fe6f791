"""Measures how often the intervals of tournaments and comparisons hold the truth.

Rates and verdicts are exact sums over every result that so many seeds can have. Scores are simulated.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from random import Random

import numpy as np
from numpy.typing import NDArray

from posh_arena.tournament.statistics import Interval, difference_interval, mean_interval, rate_interval

Array = NDArray[np.float64]
Seed = Sequence[float]
RATES = np.linspace(0.001, 0.999, 999)
AGREEMENTS = -1, -0.5, 0, 0.25, 0.5, 0.75, 1  # -1: the sides differ whenever they can. 0: independent
TRIALS = 4000
SCORES: dict[str, Callable[[Random], float]] = {
    "normal": lambda chance: chance.gauss(0, 1),
    "exponential": lambda chance: chance.expovariate(1) - 1,
    "1,000 one time in three": lambda chance: (
        1000 * (chance.random() < 1 / 3) - 1000 / 3 + chance.gauss(0, 9)
    ),
}


class Outcomes:
    """Every result that `seeds` seeds can have, if each is one of `kinds`, with its interval."""

    def __init__(self, kinds: Sequence[Seed], seeds: int, interval: Callable[[list[Seed]], Interval | None]):
        picks = list(combinations_with_replacement(range(len(kinds)), seeds))
        self._counts = np.array([[Counter(pick)[kind] for kind in range(len(kinds))] for pick in picks])
        self._log_ways = np.array(
            [math.lgamma(seeds + 1) - sum(math.lgamma(count + 1) for count in row) for row in self._counts]
        )
        self.low, self.high = np.array([interval([kinds[kind] for kind in pick]) for pick in picks]).T

    def coverage(self, chances: Array, truth: float) -> float:
        """Return the probability that the interval holds `truth`, if each kind of seed has this chance."""
        weights = np.exp(self._log_ways + self._counts @ np.log(np.maximum(chances, 1e-300)))
        return float(weights[(self.low <= truth) & (truth <= self.high)].sum())


def seed_chances(rate: float, agreement: float) -> Array:
    """Return the chances that a plan wins neither side of a seed, one, or both."""
    limit = rate if agreement > 0 else max(0.0, 2 * rate - 1)
    both = rate**2 + abs(agreement) * (limit - rate**2)
    return np.array([1 - 2 * rate + both, 2 * (rate - both), both])


def rate_coverage(seeds: int, step: int = 1) -> float:
    """Return the lowest coverage of a win rate's interval, over all true rates and agreements."""
    outcomes = Outcomes([[0, 0], [0, 1], [1, 1]], seeds, rate_interval)
    return min(
        outcomes.coverage(seed_chances(rate, agreement), rate)
        for rate in RATES[::step]
        for agreement in AGREEMENTS
    )


def difference_coverage(seeds: int, steps: int = 12) -> tuple[float, float]:
    """Return the lowest coverage of a difference of win rates, and the most that equal plans get a verdict.

    A seed gives A from two wins fewer than B to two more, with all chances that are whole in `steps`.
    """
    kinds = [[-1, -1], [-1, 0], [0, 0], [0, 1], [1, 1]]
    outcomes = Outcomes(
        kinds, seeds, lambda groups: difference_interval([[(d, 0) for d in g] for g in groups], of_rates=True)
    )
    found = []
    for pick in combinations_with_replacement(range(len(kinds)), steps):
        truth = sum(sum(kinds[kind]) for kind in pick) / (2 * steps)
        found.append((truth, outcomes.coverage(np.bincount(pick, minlength=len(kinds)) / steps, truth)))
    return min(held for _, held in found), max(1 - held for truth, held in found if not truth)


def score_coverage(draw: Callable[[Random], float], seeds: int, trials: int = TRIALS) -> tuple[float, float]:
    """Return how often a mean score's interval holds the true 0, and how often equals get a verdict."""
    chance, held, verdicts = Random(1), 0, 0
    for _ in range(trials):
        pairs = [[(draw(chance), draw(chance))] for _ in range(seeds)]
        mean = mean_interval([[seed[0][0]] for seed in pairs])
        difference = difference_interval(pairs, of_rates=False)
        assert mean and difference
        held += mean[0] <= 0 <= mean[1]
        verdicts += not difference[0] <= 0 <= difference[1]
    return held / trials, verdicts / trials


def main() -> None:
    for seeds in *range(1, 13), 16, 25, 50, 100:
        line = f"{seeds:3} seeds: win rate {rate_coverage(seeds):.1%}"
        if seeds <= 25:
            line += "; difference {:.1%}, false verdicts {:.1%}".format(*difference_coverage(seeds))
        print(line, flush=True)
    for name, draw in SCORES.items():
        for seeds in 2, 4, 8, 25, 50:
            held, verdicts = score_coverage(draw, seeds)
            print(f"{name}, {seeds} seeds: mean score {held:.1%}, false verdicts {verdicts:.1%}", flush=True)


if __name__ == "__main__":
    main()
