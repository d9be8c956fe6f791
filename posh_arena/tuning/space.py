"""`SearchSpace`: turns a point of the unit cube into numbers, and those into a plan's text."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from decimal import Decimal

from posh import Plan, parse_plan
from posh.plan.edits import set_constant
from posh.plan.format.pretty_printer import WIDTH
from posh_arena.tuning.tunables import Tunable

Point = tuple[float, ...]
Values = tuple[float, ...]  # a number for each axis
_SIGNIFICANT_DIGITS = 4  # of the range; more would only make the plan harder to read


class _SearchAxis:
    """The mapping between one number and a position from 0 to 1.

    Any but a parameter goes by ratios, since 2 is as far from 4 as 50 is from 100.
    """

    def __init__(self, tunable: Tunable, value: float) -> None:
        self._tunable, self._value = tunable, value
        margin = 0.5 if tunable.whole else 0  # gives the first and last whole numbers their full share
        self._unit = (
            None if tunable.kind == "parameter" else 1 if tunable.whole else (tunable.high - tunable.low) / 40
        )
        self._low, self._high = self._warped(tunable.low - margin), self._warped(tunable.high + margin)
        self.start = min(max(self._position(value), 0), 1)
        nearest = self.value(self.start)
        self.step = self._position(nearest + margin) - self._position(nearest - margin)

    def value(self, position: float) -> float:
        """Return the number at a position, rounded as a plan would have it."""
        tunable, warped = self._tunable, self._low + position * (self._high - self._low)
        if position == self._position(self._value):
            return self._value
        exact = warped if self._unit is None else self._unit * math.sinh(warped)
        if tunable.whole:
            return int(min(max(round(exact), tunable.low), tunable.high))
        decimals = _SIGNIFICANT_DIGITS - math.ceil(math.log10(tunable.high - tunable.low))
        return float(min(max(round(exact, decimals), tunable.low), tunable.high)) + 0.0  # never -0.0

    def _position(self, value: float) -> float:
        return (self._warped(value) - self._low) / (self._high - self._low)

    def _warped(self, value: float) -> float:
        return value if self._unit is None else math.asinh(value / self._unit)


class SearchSpace:
    """A plan's selected tunables as a unit cube, with an axis for each number."""

    def __init__(self, plan: Plan, tunables: Sequence[Tunable]) -> None:
        self.plan, self.tunables = plan, tunables
        self._axes = [_SearchAxis(tunable, value) for tunable in tunables for value in tunable.values]
        self.original: Values = tuple(value for tunable in tunables for value in tunable.values)
        self.start: Point = tuple(axis.start for axis in self._axes)
        self.steps = [axis.step for axis in self._axes]  # from one whole number to the next, or else 0

    def values(self, point: Point) -> Values:
        """Return the numbers at a point."""
        return tuple(axis.value(position) for axis, position in zip(self._axes, point, strict=True))

    def changes(self, values: Values) -> Iterator[tuple[Tunable, Values]]:
        """Yield each tunable that differs from the plan, with its part of `values`."""
        at = 0
        for tunable in self.tunables:
            own, at = values[at : at + len(tunable.values)], at + len(tunable.values)
            if own != tunable.values:
                yield tunable, own

    def text(self, values: Values) -> str:
        """Return the plan's text with these numbers. One that has not changed keeps its spelling."""
        changes = list(self.changes(values))
        text = self._patched(changes)
        for tunable, (value, *_) in changes:
            if tunable.kind == "constant" and not tunable.spans:
                plan = parse_plan(text, self.plan.file, self.plan.used_texts)
                text = set_constant(plan, tunable.name, plan_number(value)).plan.text
        return text

    def _patched(self, changes: list[tuple[Tunable, Values]]) -> str:
        """Return the text with the numbers that it has changed, and a header line for each new parameter."""
        text, patches, added = self.plan.text, [], []
        for tunable, own in changes:
            if tunable.spans:
                places = zip(tunable.spans, tunable.values, own, strict=True)
                patches += [
                    (span.start, span.end, plan_number(new)) for span, old, new in places if new != old
                ]
            elif tunable.kind == "parameter":
                line = f"; parameter: {tunable.name} = {' '.join(map(plan_number, own))}"
                added += textwrap.wrap(
                    line, WIDTH, subsequent_indent=";   ", break_on_hyphens=False, break_long_words=False
                )
        if added:
            newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
            at = len(text[: self.plan.span.start].rstrip(" \t"))
            patches.append((at, at, newline.join([*added, ""])))
        pieces, done = [], 0
        for start, end, new in sorted(patches):
            pieces += [text[done:start], new]
            done = end
        return "".join(pieces) + text[done:]


def plan_number(value: float) -> str:
    """Format a number for a plan: with no exponent, and with a point unless it is an int."""
    plain = format(Decimal(repr(value)), "f")
    return plain if isinstance(value, int) or "." in plain else f"{plain}.0"
