"""Primitives for collecting weapons, health and armour."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from behaviours.duel.base import DuelBehaviour
from posh import action, sense
from sim.duel.body import Equipment
from sim.duel.level import Pickup
from sim.duel.rules import FULL, REFILL, SPEED, WEAPONS

_WAIT_MS = 1500  # the longest that it will stand by a place for its item to come back
_MIN_VALUE = 0.2

_Want = Literal["weapon", "health", "armour", "any"]
_ItemValue = tuple[int, Pickup, float, tuple[_Want, ...]]


class _ItemChoice(NamedTuple):
    """An item to go for, with its score and the time to reach it."""

    score: float
    walk_ms: float
    item: Pickup


class Collecting(DuelBehaviour):
    """Item collection. It takes the shortest way, and remembers when missing items will be back."""

    def start(self) -> None:
        self._kit: Equipment | None = None
        self._item_values: list[_ItemValue] = []
        self._chosen: dict[_Want, _ItemChoice] = {}
        self._chosen_ms = -1

    @sense
    def seconds_to_weapon(self) -> float | None:
        """To a better weapon than any that it has. None if it expects to find none."""
        return self._seconds("weapon")

    @sense
    def seconds_to_health(self) -> float | None:
        """To the nearest health. None if it needs none, or expects to find none."""
        return self._seconds("health")

    @sense
    def seconds_to_armour(self) -> float | None:
        """To the nearest armour. None if it needs none, or expects to find none."""
        return self._seconds("armour")

    @sense
    def seconds_to_item(self) -> float | None:
        """To the item that is of most use for the walk, counting ammunition. None if none is of use."""
        return self._seconds("any")

    @sense
    def item_here(self) -> bool:
        """There is an item in this room."""
        return self.player.item_here

    @action
    def get_weapon(self) -> bool:
        """Go for a better weapon, weighing its quality against the walk."""
        return self._get("weapon", "better weapon")

    @action
    def get_health(self) -> bool:
        """Go for the nearest health."""
        return self._get("health", "health that it needs")

    @action
    def get_armour(self) -> bool:
        """Go for the nearest armour."""
        return self._get("armour", "armour that it needs")

    @action
    def get_item(self) -> bool:
        """Go for the item that is of most use for the walk."""
        return self._get("any", "item of use")

    @action
    def take_item_here(self) -> bool:
        """Go for the item in this room, whatever it is."""
        room = self.player.level.room_at(self.player.at)
        if not (room and self.player.item_here):
            return self.refuse("there is no item here")
        return self.player.go_to(self.player.level.item_in[room].at)

    def _seconds(self, want: _Want) -> float | None:
        choice = self._choices().get(want)
        return round(choice.walk_ms / 1000, 1) if choice else None

    def _get(self, want: _Want, what: str) -> bool:
        choice = self._choices().get(want)
        return self.player.go_to(choice.item.at) if choice else self.refuse(f"it expects to find no {what}")

    def _choices(self) -> dict[_Want, _ItemChoice]:
        """Return the best item for each want, worked out once in a step."""
        player, now = self.player, self.player.now_ms
        if now == self._chosen_ms:
            return self._chosen
        if (kit := player.kit) != self._kit:
            self._kit, self._item_values = kit, list(_item_values(kit, player.level.items))
        self._chosen_ms, self._chosen = now, {}
        chosen, distances = self._chosen, player.level.distances_to_items(player.at)
        for number, item, value, wants in self._item_values:
            walk_ms = distances[number] * 1000 / SPEED
            if self.memory.due_ms[item] <= now + walk_ms + _WAIT_MS:
                score = value / (walk_ms + 1000)
                for want in wants:
                    if want not in chosen or score > chosen[want].score:
                        chosen[want] = _ItemChoice(score, walk_ms, item)
        return chosen


def _item_values(kit: Equipment, items: Iterable[Pickup]) -> Iterator[_ItemValue]:
    """Yield the items that are worth a walk. A whole refill has the value 1, and a better weapon more."""
    quality = WEAPONS[kit.best_weapon].quality
    for number, item in enumerate(items):
        wants: tuple[_Want, ...]
        if item.kind == "health" or item.kind == "armour":
            lack = FULL - (kit.health if item.kind == "health" else kit.armour)
            value, wants = min(1, lack / REFILL), (item.kind, "any")
        elif (weapon := WEAPONS[item.kind]).quality > quality:
            value, wants = 1 + weapon.quality - quality, ("weapon", "any")
        else:
            value, wants = (1 - kit.ammo.get(item.kind, 0) / weapon.ammo) / 2, ("any",)
        if value >= _MIN_VALUE:
            yield number, item, value, wants
