"""Game times as people write them."""

import re

_TIME = re.compile(r"(?:(?:([0-9]{1,3}):)?([0-9]{1,5}):([0-5][0-9])|([0-9]{1,7}))")


def format_time(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"


def parse_time(text: str) -> int:
    """The seconds in `30:00`, `1:30:00` or `90`. Raises ValueError for anything else."""
    match = _TIME.fullmatch(text.strip())
    if not match:
        raise ValueError(f"'{text}' is not a time. Write minutes and seconds, as in 30:00, or just seconds.")
    hours, minutes, seconds, only_seconds = (int(part or 0) for part in match.groups())
    return (hours * 60 + minutes) * 60 + seconds + only_seconds
