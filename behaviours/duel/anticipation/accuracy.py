"""Measures a fighter's forecasts against what the enemy really does. The fighter is never told."""

from collections import deque
from math import dist

from behaviours.duel.forecast import Forecast
from sim.duel.body import Fighter
from sim.duel.geometry import Point

AHEAD_MS = 3000
WITHIN = 4.0  # tiles, which is about half a room


class ForecastAccuracy:
    """Counts the forecasts that were made, judged and true.

    One is judged by where it puts the enemy 3 s after it is made, unless someone dies first.
    """

    def __init__(self, enemy: Fighter) -> None:
        self.made = self.judged = self.true = 0
        self._enemy = enemy
        self._last: Forecast | None = None
        self._pending: deque[tuple[int, Point, int]] = deque()

    def note(self, forecast: Forecast | None) -> None:
        """Take the fighter's present forecast, and judge the earlier ones that are now due."""
        enemy = self._enemy
        if forecast and forecast is not self._last:
            self._last, self.made = forecast, self.made + 1
            if place := forecast.place_at(due_ms := forecast.made_ms + AHEAD_MS):
                self._pending.append((due_ms, place, enemy.kills + enemy.deaths))
        while self._pending and self._pending[0][0] <= enemy.now_ms:
            _, place, deaths = self._pending.popleft()
            if deaths == enemy.kills + enemy.deaths:
                self.judged += 1
                self.true += dist(place, enemy.at) <= WITHIN
