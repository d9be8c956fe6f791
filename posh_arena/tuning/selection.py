"""Picks the tunables that a user names, and gives them the user's bounds."""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace

from posh.diagnostics import did_you_mean
from posh.world import SetupError
from posh_arena.tuning.tunables import Tunable

Bounds = Mapping[str, tuple[float, float]]
_LARGEST = 1e15  # whole numbers are exact up to here


def select_tunables(tunables: list[Tunable], only: Iterable[str], bounds: Bounds) -> list[Tunable]:
    """Those named by `only`, or else the usual ones and those that are given bounds."""
    names = list(only)
    picked = {tunable.name for name in names or bounds for tunable in _named(name, tunables)}
    chosen = {
        tunable.name: tunable
        for tunable in tunables
        if tunable.name in picked or (tunable.usual and not names)
    }
    # A tunable's own name outweighs its family's, whichever is given first.
    for name, ends in sorted(bounds.items(), key=lambda given: given[0] in chosen):
        meant = [tunable for tunable in _named(name, tunables) if tunable.name in chosen]
        if not meant:
            raise SetupError(f"'{name}' is given bounds, but is not among those to tune")
        chosen |= {tunable.name: _bounded(tunable, *ends) for tunable in meant}
    for tunable in chosen.values():
        if max(-tunable.low, tunable.high) > _LARGEST:
            raise SetupError(
                f"the range of '{tunable.name}' is too wide; give it bounds within ±{_LARGEST:g}"
            )
    return list(chosen.values())


def _named(name: str, tunables: list[Tunable]) -> list[Tunable]:
    name = unicodedata.normalize("NFC", name)
    found = [tunable for tunable in tunables if name == tunable.name or name in tunable.families]
    if name == "thresholds":
        found = [tunable for tunable in found if tunable.usual]
    if not found:
        hint = did_you_mean(
            name, {other for tunable in tunables for other in (tunable.name, *tunable.families)}
        )
        raise SetupError(f"'{name}' names nothing that can be tuned; {hint or '--list shows what can be'}")
    return found


def _bounded(tunable: Tunable, low: float, high: float) -> Tunable:
    given = f"the bounds of '{tunable.name}', {low:g} to {high:g},"
    if not (math.isfinite(low) and math.isfinite(high) and low < high):
        raise SetupError(f"{given} must be two numbers, the lower first")
    least, most = tunable.allowed
    if low < least:
        raise SetupError(
            f"{given} go too low: it must be "
            + ("above 0" if least == math.ulp(0) else f"at least {least:g}")
        )
    if high > most:
        raise SetupError(f"{given} go too high: it must be at most {most:g}")
    if tunable.whole:
        low, high = math.ceil(low), math.floor(high)
        if low >= high:
            advice = (
                ""
                if tunable.kind == "parameter"
                else f"; for fractions, write {tunable.values[0]}.0 in the plan"
            )
            raise SetupError(f"{given} hold fewer than two whole numbers{advice}")
    return replace(tunable, low=low, high=high)
