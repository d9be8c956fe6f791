"""A cache of parsed plans, since every match of a tournament checks and compiles the same few."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from posh import Plan, parse_plan
from posh.plan.reader import read_file

parse_cached = lru_cache(maxsize=32)(parse_plan)


def load_cached(path: Path) -> Plan:
    """Return what `load_plan` would. The file is read each time, so an edit is never missed."""
    text, encoding = read_file(path)
    return replace(parse_cached(text, str(path)), path=path, encoding=encoding)
