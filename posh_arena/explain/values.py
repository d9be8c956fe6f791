"""Writes readings and the values that they are compared with."""

from posh_arena.recording.values import Described, Reading

_MAX_DIGITS = 17  # which tell any two floats apart


def constant_text(value: object) -> str:
    """Return a value exactly, as a plan would write it."""
    if value is None or isinstance(value, bool):
        return {None: "nil", True: "true", False: "false"}[value]
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return f'"{value}"' if isinstance(value, str) else str(value)


def value_text(value: Reading, against: Reading = None, digits: int = 12) -> str:
    """Return a reading. A float has so many `digits`, or enough to tell it from `against`."""
    if not isinstance(value, float):
        return value.text if isinstance(value, Described) else constant_text(value)
    if not isinstance(against, int | float):
        return f"{value:.{digits}g}"
    if value == against:
        return constant_text(value)
    # The other may be a reading too, which is then rounded in the same way.
    other = against if isinstance(against, float) else float(max(min(against, 2**1000), -(2**1000)))
    enough = (one for one in range(digits, _MAX_DIGITS) if f"{value:.{one}g}" != f"{other:.{one}g}")
    return f"{value:.{count}g}" if (count := next(enough, 0)) else constant_text(value)
