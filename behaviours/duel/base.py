"""What every behaviour of the duel has."""

from math import dist

from behaviours.duel.memory import FighterMemory
from posh import Behaviour
from sim.duel.geometry import Point
from sim.duel.level import Door
from sim.duel.player import DuelPlayer
from sim.duel.rules import SPEED

_AMBUSH_OFFSET = 2.5  # how far along the wall from a door an ambush is set


class DuelBehaviour(Behaviour):
    """`self.player` perceives and acts. `self.memory` is what follows from that, shared by all.

    A fighter that anticipates makes each behaviour again for the enemy that it imagines.
    """

    def __init__(self, player: DuelPlayer, memory: FighterMemory) -> None:
        self.player = player
        self.memory = memory
        self.start()

    def start(self) -> None:
        """Set up the behaviour's own state, before the first tick."""

    def refuse(self, reason: str) -> bool:
        """Note why an action did nothing, and return False for it to return."""
        return self.player.refuse(reason)

    def ms_to(self, place: Point) -> float:
        """How long it would take to run there."""
        return self.player.level.distance(self.player.at, place) * 1000 / SPEED

    def _hiding_places(self, door: Door) -> list[Point]:
        """Against the door's own wall, where nobody in the hallway can see."""
        (x, y), (dx, dy) = door.at, door.inward
        places = [
            door.room.nearest((x + dy * side, y + dx * side)) for side in (_AMBUSH_OFFSET, -_AMBUSH_OFFSET)
        ]
        return [place for place in places if dist(place, door.at) >= 1]

    def _wait_at(self, place: Point, door: Door) -> bool:
        """Go there, and keep still and so silent, facing the door."""
        if dist(self.player.at, place) < 1.5:
            self.player.look_at(door.at)
        return self.player.go_to(place)
