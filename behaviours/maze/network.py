"""A small neural network that drives. `posh tune` evolves its weights."""

from behaviours.maze.library import MazeBehaviour
from posh import action
from posh.parameters import parameter
from sim.maze.game import SENSORS, TOP_SPEED

_INPUT_SENSORS = tuple(map(SENSORS.index, ("left", "ahead_left", "ahead", "ahead_right", "right")))
_FAR = 3.0  # a wall further off than this does not bear on steering
_INPUTS, _HIDDEN, _OUTPUTS = len(_INPUT_SENSORS) + 2, 3, 2
_FIRST = (_INPUTS + 1) * _HIDDEN  # each unit has a bias, after its weights
WEIGHTS = _FIRST + (_HIDDEN + 1) * _OUTPUTS


class Driver(MazeBehaviour):
    """A neural network that drives: five ranges, the speed and the radar's bearing feed three tanh units."""

    weights = parameter([0.0] * WEIGHTS, low=-3, high=3)

    def start(self) -> None:
        self._weights: tuple[float, ...] = ()

    @action
    def drive_by_network(self) -> bool:
        """Let the network work the throttle and the steering for this step."""
        import numpy as np  # checking a plan must not load it

        if self.weights is not self._weights:
            self._weights, flat = self.weights, np.array(self.weights)
            self._layers = flat[:_FIRST].reshape(_HIDDEN, -1), flat[_FIRST:].reshape(_OUTPUTS, -1)
        readings, (first, second) = self.player.readings, self._layers
        walls = [2 * min(readings.ranges[sensor] / _FAR, 1) - 1 for sensor in _INPUT_SENSORS]
        hidden = np.tanh(first @ [*walls, 2 * readings.speed / TOP_SPEED - 1, readings.exit_bearing / 180, 1])
        throttle, steering = np.tanh(second @ [*hidden.tolist(), 1]).tolist()
        # The last digits differ between processors, and must not change a match.
        return self.drive(throttle=round(throttle, 3), steering=round(steering, 3))
