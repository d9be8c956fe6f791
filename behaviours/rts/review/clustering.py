"""Groups deaths into fights, by their times and places. A match's events and its review both use it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import dist
from typing import Generic, Protocol, TypeVar

from behaviours.rts.primitives.factories import in_words

LULL_SECONDS = 12  # with no death, after which a fight is over
LEAST_VALUE = 100  # that a fight costs both sides together, so that a lost scout is none
_REACH_TILES = 20
RECENT_DEATHS = 4  # a fight moves, so a death must be near one of its latest
_MAX_KINDS_LISTED = 4


class Death(Protocol):
    """When and where something died, in seconds and tiles."""

    @property
    def seconds(self) -> float: ...
    @property
    def at(self) -> tuple[float, float]: ...


OneDeath = TypeVar("OneDeath", bound=Death)


class FightFinder(Generic[OneDeath]):
    """Takes deaths in order of time, and gives back those of each fight once it is over."""

    def __init__(self) -> None:
        self._fights: list[list[OneDeath]] = []

    def add(self, death: OneDeath) -> None:
        """Add a death to the fight that is going on near it, or start one."""
        for fight in self._fights:
            going_on = death.seconds - fight[-1].seconds < LULL_SECONDS
            if going_on and any(dist(death.at, one.at) <= _REACH_TILES for one in fight[-RECENT_DEATHS:]):
                fight.append(death)
                return
        self._fights.append([death])

    def take(self, seconds: float) -> list[list[OneDeath]]:
        """Return the fights that are over by a time, and forget them."""
        over = [one for one in self._fights if seconds - one[-1].seconds >= LULL_SECONDS]
        self._fights = [one for one in self._fights if seconds - one[-1].seconds < LULL_SECONDS]
        return over


def plural(kind: str) -> str:
    """Return a kind's name in the plural, such as `sunken colonies`."""
    noun = in_words(kind)
    if noun.endswith(("templar", "barracks", "scourge", "ops", "archives")):
        return noun
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun + {"larva": "e"}.get(noun, "es" if noun.endswith("s") else "s")


def counted(count: int, kind: str) -> str:
    """Return a number of a kind in words, such as `3 sunken colonies`."""
    return f"{count} {in_words(kind) if count == 1 else plural(kind)}"


def listed(words: Iterable[str], last: str = "and") -> str:
    """Return words as a list in a sentence, such as `a, b and c`."""
    *most, final = [*words] or ["nothing"]
    return f"{', '.join(most)} {last} {final}" if most else final


def force_text(kinds: Mapping[str, int]) -> str:
    """Return a force in words, such as `12 marines and 2 medics`. Only its first few kinds are named."""
    parts = [counted(count, kind) for kind, count in kinds.items()]
    if len(parts) > _MAX_KINDS_LISTED + 1:
        parts[_MAX_KINDS_LISTED:] = [f"{sum([*kinds.values()][_MAX_KINDS_LISTED:])} others"]
    return listed(parts)


def by_value(kinds: Iterable[str], values: Mapping[str, int]) -> dict[str, int]:
    """Return how many there are of each kind, with the kind that is worth most in all first."""
    return dict(sorted(Counter(kinds).items(), key=lambda pair: (-pair[1] * values[pair[0]], pair[0])))
