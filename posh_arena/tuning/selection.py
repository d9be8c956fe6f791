"""Picks the knobs that a user names, and gives them the user's bounds."""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace

from posh.diagnostics import did_you_mean
from posh.world import SetupError
from posh_arena.tuning.tunables import Knob

Bounds = Mapping[str, tuple[float, float]]
_LARGEST = 1e15  # whole numbers are exact up to here


def choose(knobs: list[Knob], only: Iterable[str], bounds: Bounds) -> list[Knob]:
    """Those named by `only`, or else the usual ones and those that are given bounds."""
    names = list(only)
    picked = {knob.name for name in names or bounds for knob in _named(name, knobs)}
    chosen = {knob.name: knob for knob in knobs if knob.name in picked or (knob.usual and not names)}
    # A knob's own name outweighs its family's, whichever is given first.
    for name, ends in sorted(bounds.items(), key=lambda given: given[0] in chosen):
        meant = [knob for knob in _named(name, knobs) if knob.name in chosen]
        if not meant:
            raise SetupError(f"'{name}' is given bounds, but is not among those to tune")
        chosen |= {knob.name: _bounded(knob, *ends) for knob in meant}
    for knob in chosen.values():
        if max(-knob.low, knob.high) > _LARGEST:
            raise SetupError(f"the range of '{knob.name}' is too wide; give it bounds within ±{_LARGEST:g}")
    return list(chosen.values())


def _named(name: str, knobs: list[Knob]) -> list[Knob]:
    name = unicodedata.normalize("NFC", name)
    found = [knob for knob in knobs if name == knob.name or name in knob.families]
    if name == "thresholds":
        found = [knob for knob in found if knob.usual]
    if not found:
        hint = did_you_mean(name, {other for knob in knobs for other in (knob.name, *knob.families)})
        raise SetupError(f"'{name}' names nothing that can be tuned; {hint or '--list shows what can be'}")
    return found


def _bounded(knob: Knob, low: float, high: float) -> Knob:
    given = f"the bounds of '{knob.name}', {low:g} to {high:g},"
    if not (math.isfinite(low) and math.isfinite(high) and low < high):
        raise SetupError(f"{given} must be two numbers, the lower first")
    least, most = knob.allowed
    if low < least:
        raise SetupError(
            f"{given} go too low: it must be "
            + ("above 0" if least == math.ulp(0) else f"at least {least:g}")
        )
    if high > most:
        raise SetupError(f"{given} go too high: it must be at most {most:g}")
    if knob.whole:
        low, high = math.ceil(low), math.floor(high)
        if low >= high:
            advice = (
                "" if knob.kind == "parameter" else f"; for fractions, write {knob.values[0]}.0 in the plan"
            )
            raise SetupError(f"{given} hold fewer than two whole numbers{advice}")
    return replace(knob, low=low, high=high)
