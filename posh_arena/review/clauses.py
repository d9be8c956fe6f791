"""Describes the clauses that a finding is about: what they read, their numbers, and how to change them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from posh.plan.model import Condition, Name, Node
from posh_arena.explain.guards import Branch, Clause
from posh_arena.explain.paths import TickPath
from posh_arena.explain.values import constant_text, value_text
from posh_arena.review.conduct import Tick
from posh_arena.review.numbers import number_names

_ORDERINGS = "<", "<=", ">", ">="
_PRESENCE = (">", 0), (">=", 1)  # these only ask whether there is any
_names = lru_cache(maxsize=8)(number_names)


def clauses_text(clauses: Sequence[Clause], ticks: list[Tick]) -> str:
    """Return clauses in backticks, each with what its sense read in some ticks if that is an amount."""
    parts = []
    for clause in clauses:
        readings = _amounts(clause.branches[0], ticks)
        ends = " to ".join(
            dict.fromkeys(value_text(end(readings), digits=4) for end in (min, max) if readings)
        )
        subject = "it" if len(clause.branches) == 1 else f"`{clause.value.sense}`"
        parts.append(f"`{clause.text}`" + (f" ({subject} read {ends})" if ends else ""))
    return " and ".join(parts)


def numbers_in(clauses: Iterable[Clause], ticks: list[Tick]) -> tuple[str, ...]:
    """Return the names of the amounts that some clauses were compared with."""
    return _named(ticks[0][1], (node.value for _, node in _thresholds(clauses, ticks)))


def arguments_of(calls: Iterable[Name], path: TickPath) -> tuple[str, ...]:
    """Return the names of the numbers that some calls are given."""
    return _named(path, (one.value for call in calls for one in call.arguments))


def change_to(clauses: Iterable[Clause], ticks: list[Tick], owner: str, *, hold: bool) -> str:
    """Return how to make a clause of `owner` hold more often, or less, if one has a threshold."""
    for branch, node in _thresholds(clauses, ticks):
        if (needs := branch.value.needs) is not None:
            verb = "Raise" if (node.symbol.startswith("<") != branch.value.negated) == hold else "Lower"
            name = "".join(_named(ticks[0][1], [node.value]))
            number = f"`{name}`, which is the" if name.startswith("$") else "the"
            return f"{verb} {number} {constant_text(needs)} of `{branch.value.text}` in `{owner}`."
    return ""


def _thresholds(clauses: Iterable[Clause], ticks: list[Tick]) -> Iterator[tuple[Branch, Condition]]:
    for branch in (branch for clause in clauses for branch in clause.branches):
        if isinstance(branch.node, Condition) and _amounts(branch, ticks):
            yield branch, branch.node


def _amounts(branch: Branch, ticks: list[Tick]) -> list[float]:
    """Return the numbers that a branch read, if it compares them by size."""
    test = branch.value.predicate, branch.value.needs
    if test[0] not in _ORDERINGS or test in _PRESENCE:
        return []
    paths = {tick[1] for tick in ticks}
    places = {path: [at for at, read in path.reads.items() if read.branch is branch] for path in paths}
    readings = (values[place] for _, path, values in ticks for place in places[path])
    return [one for one in readings if type(one) in (int, float)]


def _named(path: TickPath, nodes: Iterable[Node | None]) -> tuple[str, ...]:
    names = _names(path.outline.plan)
    return tuple(names[node] for node in nodes if node in names)
