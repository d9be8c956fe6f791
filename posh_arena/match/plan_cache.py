"""A cache of parsed plans, since every match of a tournament checks and compiles the same few."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from posh import Plan, PlanError, parse_plan
from posh.plan.reader import Folder, read_file
from posh.plan.used_files import Files


def parse_cached(text: str, file: str, files: Files | None = None) -> Plan:
    """Return what `parse_plan` would. Used files are read each time, so an edit is never missed."""
    files = Folder(file) if files is None else files
    latest = _latest_reading(text, file)
    if (plan := latest[0]) is None or not _is_current(plan, files):
        latest[0] = plan = parse_plan(text, file, files)
    return plan


def load_cached(path: Path) -> Plan:
    """Return what `load_plan` would. The file is read each time, so an edit is never missed."""
    text, encoding = read_file(path)
    return replace(parse_cached(text, str(path)), path=path, encoding=encoding)


@lru_cache(maxsize=32)
def _latest_reading(text: str, file: str) -> list[Plan | None]:
    """Return the cell that holds a text's plan. Which files it depends on is known only once it is read."""
    return [None]


def _is_current(plan: Plan, files: Files) -> bool:
    try:
        return all(files[source.key] == source.text for source in plan.used)
    except (KeyError, PlanError):
        return False
