"""95% confidence intervals. Matches on one seed share their luck, so values come in groups, by seed.

A run of like results says little about the next seed, though it has no spread. So every interval here allows
for one more seed that is as bad, or as good, as a seed can be: that is Gaffke's bound, which for wins and
losses alone is Clopper and Pearson's. scipy is imported late, since the editor starts without it.
"""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

Interval = tuple[float, float]
Groups = Sequence[Sequence[float]]
Pairs = Sequence[Sequence[tuple[float, float]]]  # two plans' values in the same matches, by seed
_TAIL = 0.025
_GUARD_TAIL = 0.05  # an approximate 95% interval is never narrower than the safe 90% one
_Z = NormalDist().inv_cdf(1 - _TAIL)
_MAX_FREEDOM = 2000  # past this, t changes by no more than 0.001
MIN_SEEDS_FOR_VERDICT = math.ceil(-math.log2(_TAIL))  # that differ; fewer may all lean one way by chance


def rate_interval(groups: Groups) -> Interval | None:
    """Return Wilson's interval for a share of ones, widened as far as the values of a group agree."""
    if not groups:
        return None
    # Groups that are all ones or all zeros are added, since a sweep cannot show that its matches are
    # independent. It then counts as one match a group.
    size = max(map(len, groups))
    count, rate, spread = _moments([*groups, *[[0.0] * size, [1.0] * size] * 2])
    repeats = max(1.0, spread / (count * rate * (1 - rate)))
    count, rate, _ = _moments(groups)
    count /= repeats
    shrink = 1 + _Z**2 / count
    middle = (rate + _Z**2 / (2 * count)) / shrink
    half = _Z * math.sqrt(rate * (1 - rate) / count + (_Z / (2 * count)) ** 2) / shrink
    low, high = _wider((middle - half, middle + half), _bounded_interval(groups, (0.0, 1.0), _GUARD_TAIL))
    return max(0.0, low), min(1.0, high)


def mean_interval(groups: Groups) -> Interval | None:
    """Return Student's interval for the mean, widened if the values are lopsided; None for one group."""
    return _mean_interval(groups) if len(groups) > 1 else None


def difference_interval(pairs: Pairs, *, of_rates: bool) -> Interval | None:
    """Return the interval for the mean of each pair's first value less its second.

    Rates may differ by up to 1. Scores have no known limits, so they are taken to differ, either way, by up
    to the most that they did, and the interval is at least that of a mean; it is None for one seed.
    """
    groups = [[first - second for first, second in seed] for seed in pairs]
    if len(groups) < (1 if of_rates else 2):
        return None
    if of_rates:
        return _bounded_interval(groups, (-1.0, 1.0), _TAIL)
    most = max(abs(math.fsum(group)) / len(group) for group in groups)
    if not most:
        most = _scale([value for seed in pairs for pair in seed for value in pair])
        return _bounded_interval(groups, (-most, most), _TAIL)
    return _wider(_mean_interval(groups), _bounded_interval(groups, (-most, most), _TAIL))


@cache
def student_t(freedom: int) -> float:
    """Return the t that 95% of Student's distribution lies within."""
    from scipy.special import stdtrit

    return float(stdtrit(min(freedom, _MAX_FREEDOM), 1 - _TAIL))


def _mean_interval(groups: Groups) -> Interval:
    values = [value for group in groups for value in group]
    low, high = min(values), max(values)
    if low == high:
        return _bounded_interval(groups, (low - _scale(values), high + _scale(values)), _TAIL)
    gap = (high - low) / (len(groups) - 1)  # the next value may lie a usual gap past those so far
    return _wider(_student_interval(groups), _bounded_interval(groups, (low - gap, high + gap), _GUARD_TAIL))


def _wider(one: Interval, other: Interval) -> Interval:
    return min(one[0], other[0]), max(one[1], other[1])


def _student_interval(groups: Groups) -> Interval:
    count, mean, spread = _moments(groups)
    freedom = len(groups) - 1
    half = student_t(freedom) * math.sqrt(spread * len(groups) / freedom) / count
    return mean - half, mean + half


def _bounded_interval(groups: Groups, limits: Interval, tail: float) -> Interval:
    """Return Gaffke's bounds on the mean of groups whose own means lie within `limits`."""
    size = max(map(len, groups))
    low, high = ([*groups, [limit] * size] for limit in limits)
    return _weighted_mean_quantile(low, tail), _weighted_mean_quantile(high, 1 - tail)


def _weighted_mean_quantile(groups: Groups, level: float) -> float:
    """Return a quantile of the groups' mean under random (Dirichlet) weights.

    It is that of the beta distribution with the same range, mean and variance: exact for two kinds of group.
    """
    from scipy.special import betaincinv

    means = [math.fsum(group) / len(group) for group in groups]
    low, width = min(means), max(means) - min(means)
    if not width:
        return low
    count, mean, spread = _moments([[(value - low) / width for value in group] for group in groups])
    variance = spread / count**2 * len(groups) / (len(groups) + 1)
    shape = mean * (1 - mean) / variance - 1
    return low + width * float(betaincinv(shape * mean, shape * (1 - mean), level))


def _scale(scores: Sequence[float]) -> float:
    """Return how far an unseen seed is taken to differ if none has: by the scores' range, or their size."""
    return max(scores) - min(scores) or abs(scores[0]) or 1.0


def _moments(groups: Groups) -> tuple[float, float, float]:
    """Return the count, the mean, and the sum of squares of each group's total less its expected one."""
    count = sum(map(len, groups))
    mean = math.fsum(value for group in groups for value in group) / count
    return count, mean, math.fsum((math.fsum(group) - mean * len(group)) ** 2 for group in groups)
