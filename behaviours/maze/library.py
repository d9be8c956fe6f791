"""The maze's base behaviour, and the primitives for its sensors and controls."""

from collections.abc import Callable
from math import isnan

from behaviours.maze.manual_orders import ManualControl
from posh import action, sense
from posh.world.behaviour import WorldBehaviour
from sim.maze.game import RANGE, SENSORS, Vehicle

_MANUAL_REASON = "a person has the wheel"


class MazeBehaviour(WorldBehaviour):
    """The base class of the maze's primitives.

    `self.player.readings` is all that the vehicle senses, and `self.drive` works its controls. The world
    makes each one, with the vehicle as `player`, and the `wheel` that says when a person is driving.
    """

    world_name = "maze"
    player: Vehicle

    def __init__(self, player: Vehicle, wheel: ManualControl) -> None:
        self._wheel = wheel
        super().__init__(player)

    def upkeep(self) -> None:
        """Take note of the new readings. It is called before each tick."""

    def drive(self, *, throttle: float | None = None, steering: float | None = None) -> bool:
        """Set either control for this step, from -1 to 1: braking to speeding up, and left to right.

        Returns False while a person is driving, and otherwise True. Raises ValueError for nan.
        """
        if self._wheel.held_steps:
            return self.refuse(_MANUAL_REASON)
        if isnan(throttle or 0) or isnan(steering or 0):
            raise ValueError("the throttle and the steering must be numbers, not nan")
        if throttle is not None:
            self.player.throttle = float(throttle)
        if steering is not None:
            self.player.steering = float(steering)
        return True


class Sensors(MazeBehaviour):
    """The eight range sensors, the radar, the speedometer and the bumper."""

    @sense
    def exit_distance(self) -> float:
        """Tiles to the exit by radar, straight through any walls."""
        return self.player.readings.exit_distance

    @sense
    def exit_bearing(self) -> float:
        """Degrees from straight ahead to the exit, by radar: from -180, on the left, to 180."""
        return self.player.readings.exit_bearing

    @sense
    def speed(self) -> float:
        """Tiles a second, from 0 to 4."""
        return self.player.readings.speed

    @sense
    def bumped(self) -> bool:
        """The last step ran into a wall."""
        return self.player.readings.bumped


def _range_sense(number: int, way: str) -> Callable[[Sensors], float]:
    def reach(self: Sensors) -> float:
        return self.player.readings.ranges[number]

    where = way.replace("_", " and to the ") if way not in ("left", "right") else f"to the {way}"
    reach.__doc__ = f"Tiles from the vehicle's centre to the wall {where}, up to {RANGE:g}."
    return reach


for _number, _way in enumerate(SENSORS):
    setattr(Sensors, f"range_{_way}", sense(_range_sense(_number, _way)))


class Controls(MazeBehaviour):
    """The pedals and the steering. Each lasts one step; with neither pedal, the vehicle keeps its speed."""

    @action
    def speed_up(self) -> bool:
        """Go faster by half a tile a second, up to the top speed."""
        return self.drive(throttle=1)

    @action
    def slow_down(self) -> bool:
        """Go slower by a tile a second. Fails at rest."""
        return self.drive(throttle=-1) if self.player.readings.speed else self.refuse("it is at rest")

    @action
    def turn_left(self) -> bool:
        """Turn 20 degrees to the left, even at rest."""
        return self.drive(steering=-1)

    @action
    def turn_right(self) -> bool:
        """Turn 20 degrees to the right, even at rest."""
        return self.drive(steering=1)
