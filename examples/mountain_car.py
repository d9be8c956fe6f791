"""A plan drives Gymnasium's mountain car from its own loop, and is recorded.

python examples/mountain_car.py            then: posh why mountain_car.replay
python examples/mountain_car.py --watch    in real time, for ever; meanwhile: abode mountain_car.replay
"""

import math
import sys
import time
from pathlib import Path
from typing import Literal

import gymnasium

from posh import Agent, Behaviour, Outcome, action, draw_line, load_plan, note, sense
from posh_arena import Entity, Frame, record

STEP_MS = 50


def place(position):
    """Return the point on the map, in tiles, of a position on the road."""
    return (position + 1.2) * 40, 20 - 14 * math.sin(3 * position)


HILL = tuple("".join("#" if y > place(x / 40 - 1.2)[1] else " " for x in range(73)) for y in range(38))


class Car(Behaviour):
    """The latest observation, and the push that the plan has chosen: 0 is left, 1 none and 2 right."""

    observation, push = (0.0, 0.0), 1

    @sense
    def position(self):
        return self.observation[0]

    @sense
    def speed(self):
        return self.observation[1]

    @sense
    def at_flag(self):
        return self.position() >= 0.5

    @action
    def climb(self, way: Literal["left", "right"]):
        """Push one way, until the car stops moving that way."""
        sign = 1 if way == "right" else -1
        self.push = 1 + sign
        try:
            yield "the car to turn"
            while sign * self.speed() > 0:
                draw_line(place(self.position()), place(self.position() + 5 * self.speed()), "speed", "gold")
                yield "the top of the swing"
        finally:  # also when it is halted
            self.push = 1
            note("stopped pushing", way, "at", round(self.position(), 2))
        return True


def main(watch):
    """Play three episodes or, if they are being watched, as many as it takes to press Ctrl-C."""
    env, car, now = gymnasium.make("MountainCar-v0"), Car(), 0
    agent = Agent(load_plan(Path(__file__).with_suffix(".lap")), car)
    colours = {"#": "#55703f", " ": "#1b2838"}
    with record(agent, "mountain_car.replay", reload=True, keep_seconds=300, colours=colours) as recorder:
        for episode in range(sys.maxsize if watch else 3):
            car.observation, out_of_time = env.reset(seed=episode)[0].tolist(), False
            while agent.tick(now) != Outcome.WON and not out_of_time:
                recorder.frame(
                    Frame(now / 1000, HILL, (Entity(0, "car", 0, *place(car.position()), 3, 3),), ())
                )
                observation, _, _, out_of_time, _ = env.step(car.push)
                car.observation, now = observation.tolist(), now + STEP_MS
                time.sleep(STEP_MS / 1000 * watch)
            outcome = f"episode {episode}: {'reached the flag' if car.at_flag() else 'ran out of time'}"
            recorder.event(outcome)
            print(outcome)
            agent.close()


if __name__ == "__main__":
    main("--watch" in sys.argv)
