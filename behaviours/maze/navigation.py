"""Primitives for a bug algorithm: head for the exit by radar, and follow any wall that is in the way."""

from behaviours.maze.library import MazeBehaviour
from posh import action, sense
from sim.maze.game import SENSORS, SPREAD, STEP_MS, TURN

_AHEAD, _AHEAD_RIGHT, _RIGHT = map(SENSORS.index, ("ahead", "ahead_right", "right"))
_STANDOFF = 1.0  # how near to a wall the vehicle means to come
_WALL_RANGE = 1.3  # the range ahead and to the right, when it runs along a wall
_WALL_RANGE_GAIN = 1.2
_SIDE_RANGE, _SIDE_RANGE_GAIN = 0.75, 2.0
_MAX_STEERING = 0.8
_PATIENCE = 2000.0


class Navigation(MazeBehaviour):
    """Wall following. It remembers only whether it is on a wall, its best radar reading, and its turns."""

    def start(self) -> None:
        readings = self.player.readings
        self._on_wall = False
        self._record, self._bearing = readings.exit_distance, readings.exit_bearing
        self._turned = self._along = self._since_record = 0.0
        self._patience = _PATIENCE

    def upkeep(self) -> None:
        readings = self.player.readings
        self._turned += (self._bearing - readings.exit_bearing + 180) % 360 - 180
        self._bearing = readings.exit_bearing
        driven = readings.speed * STEP_MS / 1000
        self._along, self._since_record = self._along + driven, self._since_record + driven
        if readings.exit_distance < self._record - 0.01:
            self._record, self._turned, self._since_record = readings.exit_distance, 0.0, 0.0

    @sense
    def on_wall(self) -> bool:
        """It has taken to a wall, and has not left it."""
        return self._on_wall

    @sense
    def tiles_along_wall(self) -> float:
        """How far it has driven since it took to this wall, or 0 if it is on none."""
        return round(self._along, 2) if self._on_wall else 0.0

    @sense
    def room_ahead(self) -> float:
        """Tiles to the wall ahead, or less if one is close by either front corner."""
        ranges = self.player.readings.ranges
        corner = min(ranges[_AHEAD_RIGHT], ranges[-1])
        return min(ranges[_AHEAD], corner) if corner < 0.7 else ranges[_AHEAD]

    @sense
    def exit_angle(self) -> float:
        """Degrees that it must turn, either way, to face the exit."""
        return abs(self.player.readings.exit_bearing)

    @sense
    def shortcut_gain(self) -> float:
        """Tiles by which driving straight for the exit would beat the nearest that it has ever been."""
        readings = self.player.readings
        before = int(readings.exit_bearing // SPREAD)
        room = min(readings.ranges[before], readings.ranges[before + 1]) - _STANDOFF
        return round(self._record - readings.exit_distance + room, 2)

    @sense
    def circles(self) -> float:
        """Whole turns to the right, against the radar's blip, since it was last nearer than ever."""
        return round(self._turned / 360, 2)

    @sense
    def out_of_patience(self) -> bool:
        """It has driven 2,000 tiles with no new record. Each time that it gives in, that doubles."""
        return self._since_record > self._patience

    @action
    def take_wall(self) -> bool:
        """Note that it now follows a wall."""
        self._on_wall, self._along = True, 0.0
        return True

    @action
    def leave_wall(self) -> bool:
        """Stop following the wall. The shortcut's promise counts as a record, so a false one tempts once."""
        self._on_wall = False
        self._record -= max(self.shortcut_gain(), 0)
        return True

    @action
    def forget_record(self) -> bool:
        """Count this as the nearest that it has been to the exit, so that any shortcut will do."""
        if self.out_of_patience():
            self._patience *= 2
        self._record, self._turned, self._since_record = self.player.readings.exit_distance, 0.0, 0.0
        return True

    @action
    def steer_to_exit(self) -> bool:
        """Turn towards the radar's blip."""
        return self.drive(steering=self.player.readings.exit_bearing / TURN)

    @action
    def steer_along_wall(self) -> bool:
        """Keep the wall on the right about a tile away, and turn round its end."""
        ranges = self.player.readings.ranges
        by_corner = (ranges[_AHEAD_RIGHT] - _WALL_RANGE) * _WALL_RANGE_GAIN
        by_side = (ranges[_RIGHT] - _SIDE_RANGE) * _SIDE_RANGE_GAIN
        return self.drive(steering=min(by_corner, by_side, _MAX_STEERING))
