"""The maze game: how the vehicle moves, and what it senses. Angles are degrees, clockwise on the screen."""

from math import atan2, cos, degrees, inf, radians, sin, sqrt
from typing import NamedTuple

from sim.maze.layout import Layout

STEP_MS = 100
RADIUS = 0.4
TOP_SPEED = 4.0  # tiles a second
ACCELERATION, BRAKING = 0.5, 1.0  # the most that one step changes the speed
TURN = 20  # the most in one step
RANGE = 8.0
SENSORS = ("ahead", "ahead_right", "right", "behind_right", "behind", "behind_left", "left", "ahead_left")
SPREAD = 360 // len(SENSORS)
EXIT_RADIUS = 1.2
_WALL_FRICTION = 0.5  # the share of its speed that is left after a step against a wall
# Whole degrees and a rounded table give the same match with any maths library.
_DIRECTIONS = [(round(cos(radians(angle)), 9), round(sin(radians(angle)), 9)) for angle in range(360)]


class SensorReadings(NamedTuple):
    """All that the vehicle senses."""

    ranges: tuple[float, ...]  # from its centre to a wall, or RANGE, in the order of SENSORS
    exit_distance: float  # by radar, through walls
    exit_bearing: float  # from -180 to 180, and above 0 to the right
    speed: float
    bumped: bool


class Vehicle:
    """The driver's view of the vehicle: its readings, and two controls that return to 0 after each step."""

    def __init__(self, readings: SensorReadings) -> None:
        self.readings = readings
        self.throttle = 0.0  # from -1, full braking, to 1
        self.steering = 0.0  # from -1, hard left, to 1


class MazeGame:
    """One drive through a maze."""

    def __init__(self, layout: Layout, heading: int) -> None:
        self.layout, self.heading = layout, heading
        self.x, self.y = layout.start
        self.speed = self.driven = 0.0
        self.steps = self.bumps = 0
        self.shortest = self._fewest_steps_left = layout.steps_out[layout.tile_at(self.x, self.y)]
        self.vehicle = Vehicle(self._read(False))

    @property
    def is_out(self) -> bool:
        """Whether the vehicle has reached the exit."""
        return self.vehicle.readings.exit_distance < EXIT_RADIUS

    @property
    def progress(self) -> float:
        """The largest share of the shortest way out that the vehicle has covered, from 0 to 1."""
        return 1.0 if self.is_out else 1 - self._fewest_steps_left / max(self.shortest, 1)

    def step(self) -> None:
        """Applies the controls for one step, and takes new readings."""
        vehicle, layout = self.vehicle, self.layout
        throttle, steering = (min(max(one, -1.0), 1.0) for one in (vehicle.throttle, vehicle.steering))
        vehicle.throttle = vehicle.steering = 0.0
        self.steps += 1
        self.heading = (self.heading + round(steering * TURN)) % 360
        speed = self.speed + throttle * (ACCELERATION if throttle > 0 else BRAKING)
        self.speed = min(max(speed, 0.0), TOP_SPEED)
        bumped = self.speed > 0 and self._move(self.speed * STEP_MS / 1000)
        if bumped:
            self.speed *= _WALL_FRICTION
            self.bumps += not vehicle.readings.bumped
        self._fewest_steps_left = min(
            self._fewest_steps_left, layout.steps_out[layout.tile_at(self.x, self.y)]
        )
        vehicle.readings = self._read(bumped)

    def sensor_ends(self) -> list[tuple[float, float]]:
        """The point at which each range sensor's ray ends."""
        ways = (_DIRECTIONS[(self.heading + angle) % 360] for angle in range(0, 360, SPREAD))
        reaches = zip(ways, self.vehicle.readings.ranges, strict=True)
        return [(self.x + across * reach, self.y + down * reach) for (across, down), reach in reaches]

    def bearing_of(self, x: float, y: float) -> float:
        """The angle from the vehicle's heading to a place, from -180 to 180."""
        return round((degrees(atan2(y - self.y, x - self.x)) - self.heading + 180) % 360 - 180, 1)

    def _move(self, distance: float) -> bool:
        """Moves, sliding along any wall, and returns whether it met one. Its body is an upright square."""
        (across, down), x, y = _DIRECTIONS[self.heading], self.x, self.y
        to_x, to_y = x + across * distance, y + down * distance
        self.x = _stop_at_wall(to_x, across) if self._touches(to_x, y) else to_x
        self.y = _stop_at_wall(to_y, down) if self._touches(self.x, to_y) else to_y
        self.driven += _length(self.x - x, self.y - y)
        return self.x != to_x or self.y != to_y

    def _touches(self, x: float, y: float) -> bool:
        solid, width = self.layout.solid, self.layout.width
        left, right = int(x - RADIUS), int(x + RADIUS)
        top, bottom = int(y - RADIUS) * width, int(y + RADIUS) * width
        return solid[top + left] or solid[top + right] or solid[bottom + left] or solid[bottom + right]

    def _read(self, bumped: bool) -> SensorReadings:
        x, y = self.layout.exit
        distance = round(_length(x - self.x, y - self.y), 2)
        return SensorReadings(self._ranges(), distance, self.bearing_of(x, y), round(self.speed, 2), bumped)

    def _ranges(self) -> tuple[float, ...]:
        """Casts each sensor's ray from one tile's edge to the next. Most of a match's time is spent here."""
        solid, width, heading = self.layout.solid, self.layout.width, self.heading
        home, in_x, in_y = self.layout.tile_at(self.x, self.y), self.x % 1, self.y % 1
        ranges = []
        for angle in range(heading, heading + 360, SPREAD):
            across, down = _DIRECTIONS[angle % 360]
            each_x, each_y = abs(1 / across) if across else inf, abs(1 / down) if down else inf
            next_x, step_x = (in_x * each_x, -1) if across < 0 else ((1 - in_x) * each_x, 1)
            next_y, step_y = (in_y * each_y, -width) if down < 0 else ((1 - in_y) * each_y, width)
            tile, reach = home, 0.0
            while reach < RANGE and not solid[tile]:
                if next_x < next_y:
                    reach, next_x, tile = next_x, next_x + each_x, tile + step_x
                else:
                    reach, next_y, tile = next_y, next_y + each_y, tile + step_y
            ranges.append(int(reach * 100 + 0.5) / 100 if reach < RANGE else RANGE)
        return tuple(ranges)


def _stop_at_wall(blocked: float, way: float) -> float:
    """The place just short of the wall that the body's leading side has entered."""
    gap = RADIUS + 1e-6
    return int(blocked + RADIUS) - gap if way > 0 else int(blocked - RADIUS) + 1 + gap


def _length(across: float, down: float) -> float:
    return sqrt(across * across + down * down)
