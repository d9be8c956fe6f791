"""Tells which clauses only test for a price, and which drives spent or kept a resource."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from posh.world.review import Interval, Purchase
from posh_arena.explain.guards import Clause
from posh_arena.explain.paths import TickPath
from posh_arena.review.conduct import Conduct, Tick

_PRICE_MARGIN = 1.5  # a trigger that asks for more than this many prices waits for what is left over
_MAX_SPENDERS = 2
_KEPT_SECONDS, _BREAK_SECONDS = 45, 10


def price_tested(clause: Clause, purchase: Purchase) -> str | None:
    """Return the resource of which a clause asks for about a purchase's price, if it does."""
    test = clause.value
    if test.predicate in (None, ">", ">=") and not test.negated:
        for resource, price in purchase.price.items():
            is_price = not isinstance(test.needs, int | float) or test.needs <= _PRICE_MARGIN * price
            if price and is_price and test.sense.partition("(")[0] in purchase.senses[resource]:
                return resource
    return None


def spenders_of(
    conduct: Conduct, resource: str, during: Sequence[Interval], but: Purchase, own: Sequence[str]
) -> list[tuple[str, float]]:
    """Return the drives that spent most of a resource in some intervals, and how much, on other things.

    The drives in `own` are left out.
    """
    sample, spent = conduct.sample(during), defaultdict[str, float](float)
    for purchase in conduct.purchases:
        count = sum(start <= seconds <= end for seconds in purchase.bought for start, end in during)
        if purchase is but or not count or not purchase.price.get(resource):
            continue
        buyers: Counter[str] = Counter()
        for path, ticks in sample.items():
            if path.result != "failed" and not conduct.called(path).keys().isdisjoint(purchase.actions):
                buyers[path.fired[0].name] += len(ticks)
        for drive, firings in buyers.items():
            spent[drive] += purchase.price[resource] * count * firings / buyers.total()
    return sorted((pair for pair in spent.items() if pair[0] not in own), key=lambda pair: -pair[1])[
        :_MAX_SPENDERS
    ]


class Keeper(NamedTuple):
    """A drive whose action waited for a purchase, and kept its price from the drives below."""

    seconds: float
    drive: str
    purchase: Purchase
    ticks: list[Tick]


def keepers_above(
    conduct: Conduct, path: TickPath, chain: Sequence[str], during: Sequence[Interval]
) -> list[Keeper]:
    """Return the drives above those of `chain` that kept a price for long, with the longest first."""
    drives, waits = _drives(path), defaultdict[tuple[str, int], list[Tick]](list)
    above = drives[: _place_of(chain, drives)]
    for other, ticks in conduct.sample(during).items():
        if other.result == "running" and other.fired[0].name in above:
            for number, purchase in enumerate(conduct.purchases):
                if purchase.ready and not conduct.called(other).keys().isdisjoint(purchase.actions):
                    waits[other.fired[0].name, number] += ticks
    found = []
    for (drive, number), ticks in waits.items():
        purchase, start, longest = conduct.purchases[number], 0, list[Tick]()
        ticks.sort(key=lambda tick: tick[0])
        for place in range(1, len(ticks)):
            before, now = ticks[place - 1][0], ticks[place][0]
            if now - before > _BREAK_SECONDS or any(before <= one <= now for one in purchase.bought):
                start = place
            elif place - start >= len(longest):
                longest = ticks[start : place + 1]
        if longest and (seconds := longest[-1][0] - longest[0][0]) >= _KEPT_SECONDS:
            found.append(Keeper(seconds, drive, purchase, longest))
    return sorted(found, key=lambda one: -one.seconds)[:_MAX_SPENDERS]


def _drives(path: TickPath) -> list[str]:
    return [one.name for one in path.outline.collection.members.values()]


def _place_of(chain: Sequence[str], drives: list[str]) -> int:
    return min((drives.index(one) for one in chain if one in drives), default=len(drives))


def spending_text(spenders: list[tuple[str, float]]) -> str:
    """Return a clause such as `, while eco spent 900`, or nothing if there are no spenders."""
    parts = " and ".join(f"`{drive}` spent {amount:,.0f}" for drive, amount in spenders)
    return f", while {parts}" if parts else ""


def sharing_advice(
    path: TickPath, chain: Sequence[str], spenders: list[tuple[str, float]], resource: str, wanted: Purchase
) -> str:
    """Return how to get a resource for the first of `chain`, to which the others lead, from its spenders."""
    drives = _drives(path)
    place = _place_of(chain, drives)
    if lower := [name for name, _ in spenders if name in drives[place + 1 :]]:
        return (
            f"`{lower[0]}` is lower but takes {resource} first, so hold it back while `{chain[0]}` waits: "
            f"let its trigger ask for `{wanted.senses[resource][0]}` above {wanted.price[resource]}. "
            + wanted.saving
        ).rstrip()
    if higher := [name for name, _ in spenders if name in drives[:place]]:
        return f"If `{chain[0]}` matters more than `{higher[0]}`, put it first."
    return ""
