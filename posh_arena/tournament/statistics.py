"""95% confidence intervals. Matches on one seed share their luck, so values come in groups, by seed."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

Interval = tuple[float, float]
Groups = Sequence[Sequence[float]]
_LEVEL = 0.95
_Z = NormalDist().inv_cdf((1 + _LEVEL) / 2)
_MAX_FREEDOM = 2000  # past this, t changes by no more than 0.001


def rate_interval(groups: Groups) -> Interval | None:
    """Return Wilson's interval for a share of ones, widened as far as the values of a group agree."""
    if not groups:
        return None
    count, rate, spread = _moments(groups)
    if 0 < rate < 1:
        count /= max(1.0, spread / (count * rate * (1 - rate)))
    shrink = 1 + _Z**2 / count
    middle = (rate + _Z**2 / (2 * count)) / shrink
    half = _Z * math.sqrt(rate * (1 - rate) / count + (_Z / (2 * count)) ** 2) / shrink
    return 0.0 if rate == 0 else middle - half, 1.0 if rate == 1 else middle + half


def mean_interval(groups: Groups, extra_spread: float = 0.0) -> Interval | None:
    """Return Student's interval for the mean, or None for one group. `extra_spread` widens it."""
    if len(groups) < 2:
        return None
    count, mean, spread = _moments(groups)
    freedom = len(groups) - 1
    half = student_t(freedom) * math.sqrt((spread + extra_spread) * len(groups) / freedom) / count
    return mean - half, mean + half


def difference_interval(groups: Groups, *, of_rates: bool) -> Interval | None:
    """Return the interval for the mean of paired differences, which is within ±1 if they are `of_rates`.

    A few that happen to agree would look certain, so the spread counts one more group of the usual size
    among those that differ, or of one win if no rates do.
    """
    squares = [total**2 for group in groups if (total := math.fsum(group))]
    interval = mean_interval(groups, math.fsum(squares) / len(squares) if squares else float(of_rates))
    if groups and of_rates:
        low, high = interval or (-1.0, 1.0)
        return max(low, -1.0), min(high, 1.0)
    return interval


@cache
def student_t(freedom: int) -> float:
    """Return the t that 95% of Student's distribution lies within."""
    from scipy.special import stdtrit  # slow to import, and the editor starts without it

    return float(stdtrit(min(freedom, _MAX_FREEDOM), (1 + _LEVEL) / 2))


def _moments(groups: Groups) -> tuple[float, float, float]:
    """Return the count, the mean, and the sum of squares of each group's total less its expected one."""
    count = sum(map(len, groups))
    mean = math.fsum(value for group in groups for value in group) / count
    return count, mean, math.fsum((math.fsum(group) - mean * len(group)) ** 2 for group in groups)
