"""Primitives that predict the enemy with the fighter's own plan, and that use the prediction."""

from math import dist
from typing import NamedTuple

from behaviours.duel.anticipation.imagined_enemy import STRIDE_MS, ImaginedEnemy
from behaviours.duel.base import DuelBehaviour
from behaviours.duel.forecast import RoomEntry
from posh import action, sense
from posh.anticipation import Imagination
from sim.duel.geometry import Point, dot, towards
from sim.duel.level import Pickup
from sim.duel.rules import BLAST, ROCKET_SPEED, SPEED

_HORIZON_MS = 12_000  # from the last contact
_MAX_ERROR_TILES = (
    3.5  # tiles between where the enemy is met and where it was expected, which refute a forecast
)
_PATIENCE_MS = 1200  # how long it waits for an enemy that is late
_MARGIN_MS = 300  # by which it must be first
_QUIET_MS = 1000  # by which it must be early for a new ambush, or the enemy would hear it arrive


class Ambush(NamedTuple):
    """A place to wait for the enemy's predicted entry to a room."""

    entry: RoomEntry
    place: Point


class Anticipation(DuelBehaviour):
    """Prediction of the enemy, which is taken to have the same plan and behaviours as this fighter."""

    def start(self) -> None:
        self._imagination = Imagination()
        self._ambushes: list[Ambush] = []
        self._current_ambush: Ambush | None = None
        self._ambush_set_ms = 0

    @sense
    def needs_prediction(self) -> bool:
        """It has met the enemy since it last predicted, and not where it expected. False when imagined."""
        contact, forecast = self.memory.contact, self.memory.forecast
        if not contact or not self._imagination.available:
            return False
        if not forecast:
            return self.player.now_ms - contact.ms < _HORIZON_MS
        if contact.ms <= forecast.times[0]:
            return False
        expected = forecast.place_at(contact.ms)
        stale = contact.ms - forecast.times[0] > _HORIZON_MS / 2 and not self._current_ambush
        return stale or expected is None or dist(expected, contact.at) > _MAX_ERROR_TILES

    @action
    def predict_enemy(self) -> bool:
        """Run its own plan on what it believes the enemy has and knows, until that comes to a guess."""
        if not (contact := self.memory.contact):
            return self.refuse("it knows of no enemy")
        if not self._imagination.available:
            return self.refuse("an imagined fighter does not predict")
        enemy = ImaginedEnemy(self.player, self.memory, contact)
        self._imagination.project(
            enemy.behaviours(), enemy.step, ticks=_HORIZON_MS // STRIDE_MS, step_ms=STRIDE_MS, strict=False
        )
        self.memory.forecast = enemy.forecast
        self._ambushes = [Ambush(entry, self._behind(entry)) for entry in enemy.forecast.entries]
        return True

    @sense
    def seconds_to_ambush(self) -> float | None:
        """Until the enemy should come through a door that it can hide by first. None if there is none."""
        ambush = self._ambush()
        return max(0, ambush.entry.ms - self.player.now_ms) / 1000 if ambush else None

    @action
    def set_ambush(self) -> bool:
        """Wait by the door that the enemy should come through, on the side that it will turn from."""
        if not (ambush := self._ambush()):
            return self.refuse("it can reach no room before the enemy")
        self._current_ambush, self._ambush_set_ms = ambush, self.player.now_ms
        return self._wait_at(ambush.place, ambush.entry.door)

    @sense
    def enemy_at_door(self) -> bool:
        """It hears the enemy about to come through the door of its ambush, as a rocket would get there."""
        player, steps, ambush = self.player, self.memory.steps, self._ambush()
        if not (steps and ambush) or dist(player.at, ambush.place) > 0.5:
            return False
        door, heard = ambush.entry.door.at, steps[1]
        flight_ms = 100 + dist(player.at, door) * 1000 / ROCKET_SPEED
        short = player.level.distance(heard.at, door) - (player.now_ms + flight_ms - heard.ms) * SPEED / 1000
        return abs(short) < BLAST / 5

    @sense
    def has_rockets(self) -> bool:
        """It has a rocket launcher, with a rocket for it."""
        return "rocket_launcher" in self.player.kit.ammo

    @action
    def rocket_the_door(self) -> bool:
        """Fire a rocket at the door of its ambush, before the enemy can be seen."""
        if not (ambush := self._ambush()):
            return self.refuse("it has set no ambush")
        return self.player.wield("rocket_launcher") and self.player.fire(ambush.entry.door.at)

    @sense
    def seconds_to_steal(self) -> float | None:
        """To an item that the enemy is going for, and that it can take first. None if there is none."""
        item = self._item_to_steal()
        return round(self.ms_to(item.at) / 1000, 1) if item else None

    @action
    def steal_item(self) -> bool:
        """Take the item that the enemy is going for."""
        item = self._item_to_steal()
        return self.player.go_to(item.at) if item else self.refuse("it can reach no item before the enemy")

    def _behind(self, entry: RoomEntry) -> Point:
        door, course = entry.door, towards(entry.door.at, entry.onward)
        return min(self._hiding_places(door), key=lambda place: dot(course, towards(door.at, place)))

    def _ambush(self) -> Ambush | None:
        """Return the first ambush that it can reach before the enemy does. Only rooms have cover."""
        if not self.memory.forecast:
            return None
        now = self.player.now_ms
        if now - self._ambush_set_ms > _PATIENCE_MS:
            self._current_ambush = None
        for ambush in self._ambushes:
            spare = ambush.entry.ms - now
            if self._current_ambush and self._current_ambush.entry.door == ambush.entry.door:
                if spare > -_PATIENCE_MS and self.ms_to(self._current_ambush.place) <= max(spare, _MARGIN_MS):
                    return ambush._replace(place=self._current_ambush.place)
            elif spare >= _QUIET_MS and self.ms_to(ambush.place) + _QUIET_MS <= spare:
                return ambush
        return None

    def _item_to_steal(self) -> Pickup | None:
        forecast, now = self.memory.forecast, self.player.now_ms
        for ms, item in forecast.pickups if forecast else ():
            if ms > now and max(now + self.ms_to(item.at), self.memory.due_ms[item]) + _MARGIN_MS <= ms:
                return item
        return None
