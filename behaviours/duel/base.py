"""The base class of the duel's behaviours."""

from math import dist

from behaviours.duel.memory import FighterMemory
from posh.world.behaviour import WorldBehaviour
from sim.duel.geometry import Point
from sim.duel.level import Door
from sim.duel.player import DuelPlayer
from sim.duel.rules import SPEED

_WALL_OFFSET = 2.5  # how far along the wall from a door an ambush is set


class DuelBehaviour(WorldBehaviour):
    """The base class of the duel's primitives.

    The world makes each one, with the fighter as `player`, which perceives and acts, and the `memory` that
    all its behaviours share. A fighter that anticipates makes each again for the enemy that it imagines.
    """

    world_name = "duel"
    player: DuelPlayer

    def __init__(self, player: DuelPlayer, memory: FighterMemory) -> None:
        self.memory = memory
        super().__init__(player)

    def ms_to(self, place: Point) -> float:
        """Return the milliseconds that it would take to run to a place."""
        return self.player.level.distance(self.player.at, place) * 1000 / SPEED

    def _hiding_places(self, door: Door) -> list[Point]:
        """Return the places against a door's own wall, which nobody in the hallway can see."""
        (x, y), (dx, dy) = door.at, door.inward
        places = [door.room.nearest((x + dy * side, y + dx * side)) for side in (_WALL_OFFSET, -_WALL_OFFSET)]
        return [place for place in places if dist(place, door.at) >= 1]

    def _wait_at(self, place: Point, door: Door) -> bool:
        """Go to a place and face the door. A fighter that keeps still is silent."""
        if dist(self.player.at, place) < 1.5:
            self.player.look_at(door.at)
        return self.player.go_to(place)
