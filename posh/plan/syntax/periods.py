"""Reads periods and time-outs."""

from fractions import Fraction

from posh.diagnostics import nearest_name, quoted, suggest
from posh.plan.model import Name, Period
from posh.plan.syntax.forms import FormReader
from posh.plan.syntax.literals import read_number
from posh.plan.syntax.sexpr import span_of

_LENGTHS = {
    **dict.fromkeys(["hours", "hour"], 3_600_000),
    **dict.fromkeys(["minutes", "minute", "min"], 60_000),
    **dict.fromkeys(["seconds", "second", "sec"], 1000),
    **dict.fromkeys(["ticks", "none"], 1),
}
_RATES = {"hz": 1000, "hertz": 1000, "pm": 60_000, "per-minute": 60_000}
UNITS = (*_LENGTHS, *_RATES)


def is_rate(period: Period) -> bool:
    """Whether a period is given as a frequency, such as `(hz 10)`."""
    return period.unit.text in _RATES


def read_period(items: FormReader, *, of_drive: bool) -> Period:
    """Read a drive's period or a time-out. A time-out has no effect, so its mistakes are only warnings."""
    report, word = items.report, items.token("WORD") or items.fail("a unit")
    number = items.token("NUMBER") or items.fail("a number")
    items.finish()
    unit = Name(span_of(report.source, word), word.lower())
    amount = read_number(number, report)
    add = report.error if of_drive else report.warning
    what = "period" if of_drive else "time-out"
    # As written, not as a float: 1.001 seconds is 1001 units, where 1.001 * 1000 falls just short.
    exact, length = Fraction(repr(amount.value)), 0
    if unit.text not in UNITS:
        fix = suggest(nearest_name(unit.text, UNITS)) or "use hours, minutes, seconds, ticks, hz or pm"
        add(unit.span, "unknown-unit", f"unknown unit {quoted(word)} in a {what}", fix)
    elif exact < 0:
        add(amount.span, "bad-period", f"a {what} cannot be negative", "remove the minus sign")
    elif unit.text in _LENGTHS:
        length = int(_LENGTHS[unit.text] * exact)
    elif exact == 0:
        add(amount.span, "bad-period", f"a rate of 0 gives no {what}", "give a rate above 0, or none")
    else:
        length = int(_RATES[unit.text] / exact)
    return Period(items.span, unit, amount, length)
