"""The axes of a review's curves."""

from math import ceil, floor, log10

from posh.timefmt import format_time
from posh.world.review import Curve

AxisTicks = list[tuple[float, str]]  # each one's value and label

_VALUE_STEPS = 4  # at most, before the ends are rounded outwards
_TIME_STEPS = 1, 2, 5, 10, 15, 30, 60, 120, 180, 300, 600, 900, 1800, 3600
_LARGEST = 1e300


def value_ticks(curve: Curve) -> AxisTicks:
    """Return round values, from the lowest, that span 0 and every player's values and limits."""
    rows = [(0.0,), *filter(None, (*curve.values, *curve.limits))]
    low, high = max(min(map(min, rows)), -_LARGEST), min(max(map(max, rows)), _LARGEST)
    if high - low < 1 / _LARGEST:
        low, high = 0.0, 1.0
    least = (high - low) / _VALUE_STEPS
    if all(float(value).is_integer() for row in rows for value in row):
        least = max(least, 1)
    power = 10.0 ** floor(log10(least))
    step = next(one * power for one in (1, 2, 5, 10, 20) if one * power >= least)
    return [(at * step, number_text(at * step)) for at in range(floor(low / step), ceil(high / step) + 1)]


def time_ticks(start: float, end: float, most: int) -> AxisTicks:
    """Return the round times between two, with at most so many steps between them."""
    least = (end - start) / max(most, 1)
    step = next((one for one in _TIME_STEPS if one >= least), None) or 3600 * ceil(least / 3600)
    return [(at * step, format_time(at * step)) for at in range(ceil(start / step), floor(end / step) + 1)]


def number_text(value: float) -> str:
    """Return a curve's value in a few digits."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"


def reading_text(curve: Curve, player: int, place: int) -> str:
    """Return a player's value at a place in the review's times, with its limit if it has one."""
    rows = curve.values, *([curve.limits] if curve.limits else [])
    return "/".join(number_text(row[player][place]) for row in rows)
