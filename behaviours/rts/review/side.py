"""`Side`: one player's figures and possessions through a match, as arrays with a value for each frame."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from behaviours.rts.review.items import Item
from behaviours.rts.review.timeline import Timeline
from posh.world.review import Interval

FIGURES = (
    *("minerals", "gas", "supply_used", "supply_total", "workers", "army_supply"),
    *("minerals_gathered", "gas_gathered", "lost"),
)
_INCOME_SECONDS = 20  # over which income is averaged
_WINNER_ALLOWANCE = 1.5  # a winner's symptom must last this much longer to be reported

Series = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Side:
    """`actions` are those that the player's plan can call. `matters` is false once the match is decided."""

    def __init__(
        self, timeline: Timeline, player: int, figures: Series, supply_cap: float, actions: frozenset[str]
    ) -> None:
        self.timeline, self.player, self.actions = timeline, player, actions
        self.times, self.items = timeline.times, timeline.items
        self.steps = np.diff(self.times, append=self.times[-1])
        self.minerals, self.gas, self.used, self.total, self.workers, self.army, *gathered, _ = figures.T
        self.mineral_income, self.gas_income = map(self._rate, gathered)
        self.income = self.mineral_income + self.gas_income  # a second
        self.blocked: Mask = (self.total - self.used <= 1) & (self.total > 0) & (self.total < supply_cap)
        self.full: Mask = self.used >= supply_cap - 10
        self.matters: Mask = np.ones(len(self.times), np.bool_)
        self.won = False
        self.starts = [one for one in timeline.starts if one.player == player]
        self.losses = [one for one in timeline.losses if one.player == player]
        owned = np.flatnonzero(timeline.finished[:, player].any(axis=0)).tolist()
        self.race = next((self.items[timeline.names[number]].race for number in owned), None)

    @property
    def decided(self) -> float:
        """When the match was decided, or else its end."""
        return float(self.times[self.matters][-1])

    @cached_property
    def own_items(self) -> dict[str, Item]:
        """The items that its race can make."""
        return {name: one for name, one in self.items.items() if one.race == self.race and one.made_by}

    def kinds(self, test: Callable[[Item], object]) -> list[str]:
        """Return the names of its race's items that pass a test."""
        return [name for name, item in self.own_items.items() if test(item)]

    def planned(self, names: Iterable[str]) -> list[str]:
        """Return those of some items that the plan can make, or made, with the most often made first."""
        made = [one.item for one in self.starts]
        known = (one for one in names if one in made or not self.actions.isdisjoint(self.items[one].actions))
        return sorted(known, key=lambda one: -made.count(one))

    def actions_for(self, names: Iterable[str]) -> tuple[str, ...]:
        """Return the actions that make some items."""
        return tuple(dict.fromkeys(action for name in names for action in self.items[name].actions))

    def production_for(self, names: Iterable[str]) -> list[str]:
        """Return the buildings of which more would make more of some units."""
        makers = [self.items[one].made_by or one for one in names if self.items[one].role == "unit"]
        if any(self.items[one].role == "interim" for one in makers):
            return self.kinds(lambda one: one.makes_larvae and not one.stands_in_for)
        return [one for one in dict.fromkeys(makers) if self.items[one].role == "building"]

    def finished(self, *names: str) -> Series:
        """Return how many of some kinds are finished."""
        return self._sum(self.timeline.finished, names)

    def underway(self, *names: str) -> Series:
        """Return how many of some items are being made."""
        return self._sum(self.timeline.underway, names)

    def idle(self, *names: str) -> Series:
        """Return how many of some kinds are finished and are making nothing."""
        return self._sum(self.timeline.idle, names)

    def worth(self, test: Callable[[Item], object]) -> Series:
        """Return the value of all that is finished and passes a test."""
        values = np.array([float(one.value if test(one) else 0) for one in self.items.values()])
        return np.asarray(self.timeline.finished[:, self.player] @ values)

    def value(self, kinds: Mapping[str, int], test: Callable[[Item], object] = bool) -> int:
        """Return the value of so many of some kinds, or of those that pass a test."""
        return sum(count * self.items[kind].value for kind, count in kinds.items() if test(self.items[kind]))

    def has(self, name: str) -> Mask:
        """Return when it has a finished upgrade, or a kind or something that stands in for that."""
        if self.items[name].role == "upgrade":
            return np.asarray(self.times >= self.first_start(name) + self.items[name].seconds)
        return self.finished(name, *self.kinds(lambda one: name in one.stands_in_for)) > 0

    def first_start(self, name: str) -> float:
        """Return when it first began an item, or infinity."""
        return next((one.seconds for one in self.starts if one.item == name), np.inf)

    def prerequisites(self, name: str) -> list[str]:
        """Return what an item directly needs, with its maker unless that is a worker or a larva."""
        maker = self.items[name].made_by
        is_built = maker and self.items[maker].role in ("building", "unit")
        return [*self.items[name].requires, *([maker] if maker and is_built else [])]

    def can_make(self, name: str) -> Mask:
        """Return when it has the buildings and upgrades that an item needs."""
        return np.asarray(
            np.all([self.times == self.times, *map(self.has, self.prerequisites(name))], axis=0)
        )

    def missing(self, names: Iterable[str], seconds: float) -> list[str]:
        """Return all that some items need and that it lacked at a time, with the earliest first."""
        found: dict[str, None] = {}
        waiting, frame = [*names], self.frame(seconds)
        while waiting:
            fresh = [one for one in self.prerequisites(waiting.pop()) if one not in found]
            fresh = [one for one in fresh if not self.has(one)[frame]]
            found |= dict.fromkeys(fresh)
            waiting += fresh
        return [*reversed(found)]

    def frame(self, seconds: float) -> int:
        """Return the number of the last frame at or before a time, or else of the first."""
        return max(int(np.searchsorted(self.times, seconds, "right")) - 1, 0)

    def seconds(self, mask: Mask) -> float:
        """Return how long something was so."""
        return float(self.steps[mask].sum())

    def lasts(self, mask: Mask, seconds: float, share: float) -> bool:
        """Return whether something was so for long enough to report, in seconds and as a share of all."""
        least = max(seconds, share * self.seconds(self.matters))
        return self.seconds(mask) >= least * (_WINNER_ALLOWANCE if self.won else 1)

    def integral(self, rate: Series, mask: Mask) -> float:
        """Return the sum over time of a rate, while something was so."""
        return float((rate * self.steps)[mask].sum())

    def intervals(self, mask: Mask, gap: float = 0) -> tuple[Interval, ...]:
        """Return when something was so. A break of no more than `gap` seconds is ignored."""
        edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
        found: list[Interval] = []
        for start, end in self.times[np.minimum(edges, len(mask) - 1)].reshape(-1, 2).tolist():
            found.append((found.pop()[0] if found and start - found[-1][1] <= gap else start, end))
        return tuple(found)

    def longest(self, mask: Mask, gap: float = 0) -> Interval:
        """Return the longest of the `intervals`, of which there must be one."""
        return max(self.intervals(mask, gap), key=lambda one: one[1] - one[0])

    def _sum(self, counts: NDArray[np.int16], names: Iterable[str]) -> Series:
        columns = [self.timeline.number[name] for name in names]
        return np.asarray(counts[:, self.player, columns].sum(axis=1, dtype=np.float64))

    def _rate(self, total: Series) -> Series:
        earlier = np.maximum(self.times - _INCOME_SECONDS, self.times[0])
        return np.asarray(
            (total - np.interp(earlier, self.times, total)) / np.maximum(self.times - earlier, 1)
        )
