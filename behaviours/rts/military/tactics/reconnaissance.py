"""`Scout`: looking at a place without fighting."""

from cmath import rect
from math import dist

from behaviours.rts.military.tactics.base import Tactic, without
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit

_CIRCLE_PX = 6 * TILE_PX
_REST_SECONDS = 2.5  # between orders, while it is on its way or keeps watch
_TURN_RADIANS = 0.9  # between one stop on the circle and the next


class Scout(Tactic):
    """Runs past any enemies to a place. It goes round and round a base, and elsewhere keeps watch."""

    def start(self) -> None:
        self._angle = 0.0

    def command(self, units: list[Unit]) -> None:
        centre = self.point_of(self.place or "enemy_main")
        is_base = any(base.centre == centre for base in self.player.map.bases)
        there = [unit for unit in units if is_base and dist(unit.position, centre) < 2 * _CIRCLE_PX]
        self.army.send(without(units, there), centre, fighting=False)
        self.rest(0 if there else _REST_SECONDS, centre, 0)
        if there:
            self.army.send(there, self._next_stop(centre), fighting=False)

    def _next_stop(self, centre: Point) -> Point:
        self._angle += _TURN_RADIANS
        stop, game_map = complex(*centre) + rect(_CIRCLE_PX, self._angle), self.player.map
        right, bottom = (game_map.width - 1) * TILE_PX, (game_map.height - 1) * TILE_PX
        return min(max(round(stop.real), TILE_PX), right), min(max(round(stop.imag), TILE_PX), bottom)
