"""Manual orders in the maze."""

from collections.abc import Mapping
from math import dist
from typing import Any

from posh.world import SetupError
from sim.maze.game import ACCELERATION, BRAKING, STEP_MS, TOP_SPEED, TURN, MazeGame

HOLD_SECONDS = 5  # after an order is done, until the plan drives again
_SPEEDS = {"speed_up": 1.0, "slow_down": -1.0, "stop": -TOP_SPEED}
_TURNS = {"turn_left": -45, "turn_right": 45}
_SIMPLE_ORDERS = (*_SPEEDS, *_TURNS, "release")
_ARRIVED = 0.3
_AIMED = 30  # degrees


class ManualControl:
    """Drives the vehicle for a person, who cannot give ten orders a second, so each order lasts."""

    def __init__(self) -> None:
        self.reason = ""  # why the last order failed
        self.held_steps = 0
        self._speed = 0.0
        self._turn = 0
        self._goal: tuple[float, float] | None = None

    def order(self, game: MazeGame, order: Mapping[str, Any]) -> bool:
        """Take a manual order, and return whether it was accepted. Raise SetupError if it is malformed."""
        do = order.get("do")
        goal = _place(order.get("at")) if do == "move" and order.keys() == {"do", "at"} else None
        if not (goal or (order.keys() == {"do"} and do in _SIMPLE_ORDERS)):
            simple = ", ".join(_SIMPLE_ORDERS)
            raise SetupError(f"an order is {{'do': 'move', 'at': [X, Y]}}, or {{'do': WHAT}} with {simple}")
        if do == "release":
            held, self.held_steps = self.held_steps, 0
            self.reason = "" if held else "the plan is already driving"
            return held > 0
        if not self.held_steps or self._goal:
            self._speed, self._turn = game.speed, 0
        self.held_steps, self._goal = HOLD_SECONDS * 1000 // STEP_MS, goal
        self._speed = min(max(self._speed + _SPEEDS.get(order["do"], 0), 0), TOP_SPEED)
        self._turn += _TURNS.get(order["do"], 0)
        return True

    def drive(self, game: MazeGame) -> None:
        """Work the controls for one step, as the person asked."""
        if self._goal:
            left = dist(self._goal, (game.x, game.y))
            self._turn = round(game.bearing_of(*self._goal))
            self._speed = min(2 * left, TOP_SPEED) if abs(self._turn) < _AIMED else 0.0
            blocked = game.vehicle.readings.bumped and abs(self._turn) < _AIMED and game.speed < 1
            if left < _ARRIVED or blocked:
                self._goal, self._speed, self._turn = None, 0.0, 0
        else:
            self.held_steps -= 1
        turn, change = min(max(self._turn, -TURN), TURN), self._speed - game.speed
        self._turn -= turn
        game.vehicle.steering = turn / TURN
        game.vehicle.throttle = change / (ACCELERATION if change > 0 else BRAKING)


def _place(at: object) -> tuple[float, float] | None:
    match at:
        case [int() | float() as x, int() | float() as y] if abs(x) + abs(y) < 1e9:
            return x, y
    return None
