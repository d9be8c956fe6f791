"""Parses and formats game times, such as 4:30."""

import re

_TIME = re.compile(r"(?:(?:([0-9]{1,3}):)?([0-9]{1,5}):([0-5][0-9])|([0-9]{1,7}))")


def format_time(seconds: float) -> str:
    """Return a time as minutes and whole seconds, such as `4:30`."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"


def parse_time(text: str) -> int:
    """Return the seconds in `30:00`, `1:30:00` or `90`. Raises ValueError for anything else."""
    match = _TIME.fullmatch(text.strip())
    if not match:
        raise ValueError(f"'{text}' is not a time. Write minutes and seconds, as in 30:00, or just seconds.")
    hours, minutes, seconds, only_seconds = (int(part or 0) for part in match.groups())
    return (hours * 60 + minutes) * 60 + seconds + only_seconds


def parse_limit(text: str) -> int:
    """Return the seconds in a match's time limit. Raises ValueError if it is not a time above 0."""
    if not (seconds := parse_time(text)):
        raise ValueError("a match needs more time than that.")
    return seconds


def format_moment(seconds: float) -> str:
    """Return a time to the millisecond, which tells one tick from the next."""
    whole, part = divmod(round(seconds * 1000), 1000)
    return format_time(whole) + f".{part:03}".rstrip("0").removesuffix(".")


def parse_moment(text: str) -> float:
    """Return the seconds in a time that may have a fraction, as in `4:30.5`. Raises ValueError."""
    parts = re.fullmatch(r"(.*)\.([0-9]{1,9})", text.strip())
    return float(f"{parse_time(parts[1])}.{parts[2]}") if parts else parse_time(text)
