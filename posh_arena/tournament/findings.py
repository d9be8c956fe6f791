"""Counts the findings of the losses in a tournament."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from posh_arena.review.counting import BriefFinding
from posh_arena.tournament.rows import Row


class FindingCount(Struct, frozen=True):
    """A finding that came in `count` of a plan's reviewed `losses`, and was the most costly in `first`.

    `element` is the one that was most often to blame, and `example` the number of a match that shows it.
    """

    plan: str
    code: str
    title: str
    count: int
    losses: int
    first: int
    element: str | None
    example: int


def count_findings(rows: Iterable[Row]) -> tuple[FindingCount, ...]:
    """Return the counts for each plan that lost, with its commonest finding first."""
    losses: Counter[str] = Counter()
    found: defaultdict[tuple[str, str, str], dict[int, tuple[int, BriefFinding]]] = defaultdict(dict)
    for row in rows:
        if row.findings is not None:
            losses[loser := row.plan if row.outcome == "lost" else row.opponent or ""] += 1
            for place, one in enumerate(row.findings):
                found[loser, one.code, one.title].setdefault(row.number, (place, one))
    counts = []
    for (plan, code, title), matches in found.items():
        elements = Counter(one.element for _, one in matches.values() if one.element)
        first = sum(place == 0 for place, _ in matches.values())
        example = min(matches, key=lambda number: matches[number][0])
        element = max(elements, key=elements.__getitem__, default=None)
        counts.append(FindingCount(plan, code, title, len(matches), losses[plan], first, element, example))
    return tuple(sorted(counts, key=lambda one: (one.plan, -one.count, -one.first, one.code)))
