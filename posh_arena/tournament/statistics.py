"""95% intervals. Matches on one seed share their luck, so values come in groups, by seed."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

Interval = tuple[float, float]
Groups = Sequence[Sequence[float]]
_LEVEL = 0.95
_Z = NormalDist().inv_cdf((1 + _LEVEL) / 2)
_MANY = 2000  # degrees of freedom, past which t no longer changes in its third decimal


def rate_interval(groups: Groups) -> Interval | None:
    """Wilson's interval for a share of ones, widened as far as the values of a group agree."""
    if not groups:
        return None
    count, rate, spread = _moments(groups)
    if 0 < rate < 1:
        count /= max(1.0, spread / (count * rate * (1 - rate)))
    shrink = 1 + _Z**2 / count
    middle = (rate + _Z**2 / (2 * count)) / shrink
    half = _Z * math.sqrt(rate * (1 - rate) / count + (_Z / (2 * count)) ** 2) / shrink
    return 0.0 if rate == 0 else middle - half, 1.0 if rate == 1 else middle + half


def mean_interval(groups: Groups, doubt: float = 0.0) -> Interval | None:
    """Student's interval for the mean, with `doubt` added to the sum of squares. One group gives none."""
    if len(groups) < 2:
        return None
    count, mean, spread = _moments(groups)
    freedom = len(groups) - 1
    half = student_t(freedom) * math.sqrt((spread + doubt) * len(groups) / freedom) / count
    return mean - half, mean + half


def difference_interval(groups: Groups, least_step: float = 0.0) -> Interval | None:
    """For paired differences, of which most may be 0 and the rest alike.

    A few that happen to agree would look certain, so the spread counts one more group of the usual size
    among those that differ, or of `least_step` if none does.
    """
    squares = [total**2 for group in groups if (total := math.fsum(group))]
    return mean_interval(groups, math.fsum(squares) / len(squares) if squares else least_step**2)


@cache
def student_t(freedom: int) -> float:
    """The t that 95% of Student's distribution lies within."""
    freedom = min(freedom, _MANY)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < _LEVEL else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _share_within(angle: float, freedom: int) -> float:
    """The finite series for whole degrees of freedom, where tan(angle) is t / sqrt(freedom)."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if odd else total


def _moments(groups: Groups) -> tuple[float, float, float]:
    """The count, the mean, and the sum of squares of how far each group's total is from what is expected."""
    count = sum(map(len, groups))
    mean = math.fsum(value for group in groups for value in group) / count
    return count, mean, math.fsum((math.fsum(group) - mean * len(group)) ** 2 for group in groups)
