"""Selects the tunables that a user names, and gives them the user's bounds."""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace

from posh.diagnostics import did_you_mean
from posh.world import SetupError
from posh_arena.tuning.tunables import Tunable

Bounds = Mapping[str, tuple[float, float]]
_MAX_BOUND = 1e15  # whole numbers are exact up to here


def select_tunables(tunables: list[Tunable], only: Iterable[str], bounds: Bounds) -> list[Tunable]:
    """Return those that `only` names, or else the default ones and those with bounds. Raises SetupError."""
    names = list(only)
    picked = {one.name for name in names or bounds for one in _matching(name, tunables)}
    selected = {one.name: one for one in tunables if one.name in picked or (one.by_default and not names)}
    # A tunable's own name outweighs its group's, whichever is given first.
    for name, ends in sorted(
        bounds.items(), key=lambda given: given[0] in selected or f"${given[0]}" in selected
    ):
        matching = [tunable for tunable in _matching(name, tunables) if tunable.name in selected]
        if not matching:
            raise SetupError(f"'{name}' is given bounds, but is not among those to tune")
        selected |= {tunable.name: _with_bounds(tunable, *ends) for tunable in matching}
    for tunable in selected.values():
        if max(-tunable.low, tunable.high) > _MAX_BOUND:
            raise SetupError(
                f"the range of '{tunable.name}' is too wide", hint=f"give it bounds within ±{_MAX_BOUND:g}"
            )
    return list(selected.values())


def _matching(name: str, tunables: list[Tunable]) -> list[Tunable]:
    name = unicodedata.normalize("NFC", name)
    found = [tunable for tunable in tunables if name == tunable.name or name in tunable.groups]
    if name in ("thresholds", "arguments", "constants", "defaults"):
        found = [tunable for tunable in found if tunable.by_default]
    if not name:
        raise SetupError(
            "a name to tune is empty", hint="in a shell, write a constant as drones or as '$drones'"
        )
    if not found:
        hint = did_you_mean(name, {other for one in tunables for other in (one.name, *one.groups)})
        raise SetupError(f"'{name}' names nothing that can be tuned", hint=hint or "--list shows what can be")
    return found


def _with_bounds(tunable: Tunable, low: float, high: float) -> Tunable:
    given = f"the bounds of '{tunable.name}', {low:g} to {high:g},"
    if not (math.isfinite(low) and math.isfinite(high) and low < high):
        raise SetupError(f"{given} must be two numbers, the lower first")
    minimum, maximum = tunable.allowed
    if low < minimum:
        limit = "above 0" if minimum == math.ulp(0) else f"at least {minimum:g}"
        raise SetupError(f"{given} go too low: it must be {limit}")
    if high > maximum:
        raise SetupError(f"{given} go too high: it must be at most {maximum:g}")
    if tunable.whole:
        low, high = math.ceil(low), math.floor(high)
        if low >= high:
            hint = f"for fractions, write {tunable.values[0]}.0 in the plan"
            problem = f"{given} hold fewer than two whole numbers"
            raise SetupError(problem, hint=hint if tunable.may_be_fraction else None)
    return replace(tunable, low=low, high=high)
