"""Puts a search's numbers into a plan that may have been edited since the search began."""

from collections.abc import Iterable
from typing import NamedTuple

from posh import Plan
from posh.library import Catalogue
from posh.plan.diff import diff_plans
from posh_arena.tuning.result import TunedValue
from posh_arena.tuning.space import SearchSpace, Values
from posh_arena.tuning.tunables import Tunable, find_tunables


class Merged(NamedTuple):
    """A plan's text with tuned numbers in it, the names of those, and of any that had no place."""

    text: str
    applied: list[str]
    skipped: list[str]


def merge_tuned(changes: Iterable[TunedValue], original: Plan, plan: Plan, catalogue: Catalogue) -> Merged:
    """Return `plan` with each change to `original`, unless that number has been edited or removed since.

    A number is found by its name, even if its drive, element or definition has been moved or renamed.
    """
    renamed = {one.old: one.new for one in diff_plans(original, plan) if one.field in ("label", "name")}
    tunables, new, skipped = find_tunables(plan, catalogue), dict[Tunable, Values](), []
    for change in changes:
        free = [one for one in tunables if one not in new]
        if found := _counterpart(change, free, {}) or _counterpart(change, free, renamed):
            new[found] = tuple(change.after) if isinstance(change.after, list) else (change.after,)
        else:
            skipped.append(change.name)
    text = SearchSpace(plan, list(new)).text(tuple(value for own in new.values() for value in own))
    return Merged(text, [one.name for one in new], skipped)


def _counterpart(change: TunedValue, tunables: list[Tunable], renamed: dict[str, str]) -> Tunable | None:
    """Numbers that would share a name end in .1, .2 and so on, which an edit may have shifted."""
    name = ".".join(renamed.get(part, part) for part in change.name.split("."))
    unchanged = [one for one in tunables if one.as_value(one.values) == change.before]
    alike = [one for one in unchanged if _stem(one.name) == _stem(name)]
    return alike[0] if len(alike) == 1 else next((one for one in alike if one.name == name), None)


def _stem(name: str) -> str:
    stem, _, last = name.rpartition(".")
    return stem if last.isdigit() else name
