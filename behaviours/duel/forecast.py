"""A fighter's forecast of what the enemy will do."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.duel.geometry import Point, along
from sim.duel.level import Door, Pickup


class RoomEntry(NamedTuple):
    """A predicted entry of the enemy to a room, after which it makes for `onward`."""

    ms: int
    door: Door
    onward: Point


@dataclass(slots=True)
class Forecast:
    """The enemy's predicted path, room entries and pick-ups, from when it was last seen or heard.

    `places` has where it will be at each of `times`.
    """

    made_ms: int
    times: list[int]
    places: list[Point]
    entries: list[RoomEntry] = field(default_factory=list)
    pickups: list[tuple[int, Pickup]] = field(default_factory=list)

    def place_at(self, ms: int) -> Point | None:
        """Return where the enemy will be at a time, or None if the forecast does not reach that far."""
        after = bisect_left(self.times, ms)
        if after == len(self.times):
            return None
        if after == 0:
            return self.places[0]
        start, end = self.places[after - 1], self.places[after]
        share = (ms - self.times[after - 1]) / (self.times[after] - self.times[after - 1])
        return along(start, (end[0] - start[0], end[1] - start[1]), share)
