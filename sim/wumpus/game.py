"""The Wumpus game: its rules, and the adventurer's view of it."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from sim.wumpus.cave import EAST, ENTRANCE, Cave, ahead, in_line, left_of, neighbours, right_of

Move = Literal["forward", "turn_left", "turn_right", "grab", "shoot", "climb"]
Fate = Literal["climbed out", "fell", "eaten"]

GOLD_POINTS, DEATH_POINTS, ARROW_POINTS, MOVE_POINTS = 1000, -1000, -10, -1


class Percept(NamedTuple):
    """What the adventurer perceives in a square. `bump` and `scream` last until the next move."""

    stench: bool
    breeze: bool
    glitter: bool
    bump: bool
    scream: bool


class Turn(NamedTuple):
    """A move, whether it worked, and what was perceived after it. The first of a visit has no move."""

    move: Move | None
    worked: bool
    percept: Percept


class Adventurer:
    """The adventurer's view and moves. It is not told where it is, or how large the cave is."""

    def __init__(self, history: Sequence[Turn], do: Callable[[Move], bool]) -> None:
        self.history = history
        self.do = do

    @property
    def percept(self) -> Percept:
        return self.history[-1].percept


class WumpusGame:
    """One visit to a cave."""

    def __init__(self, cave: Cave) -> None:
        self.cave = cave
        self.square, self.heading = ENTRANCE, EAST
        self.has_gold, self.has_arrow, self.wumpus_alive = False, True, True
        self.fate: Fate | None = None
        self.moves = 0
        self.visited = {ENTRANCE}
        self._history = [Turn(None, True, self._perceive())]

    @property
    def adventurer(self) -> Adventurer:
        """A view for the behaviours. The game does not keep it, since it refers back to the game."""
        return Adventurer(self._history, self.do)

    @property
    def won(self) -> bool:
        return self.has_gold and self.fate == "climbed out"

    @property
    def died(self) -> bool:
        return self.fate in ("fell", "eaten")

    @property
    def score(self) -> int:
        outcome = GOLD_POINTS * self.won + DEATH_POINTS * self.died
        return outcome + ARROW_POINTS * (not self.has_arrow) + MOVE_POINTS * self.moves

    def do(self, move: Move) -> bool:
        """Makes a move, and returns whether it worked. Raises ValueError if it is not one of the six.

        A move that fails still costs a point.
        """
        if self.fate:
            return False
        worked, bump, scream = True, False, False
        match move:
            case "forward":
                worked = self._walk()
                bump = not worked
            case "turn_left":
                self.heading = left_of(self.heading)
            case "turn_right":
                self.heading = right_of(self.heading)
            case "grab":
                worked = self._perceive().glitter
                self.has_gold |= worked
            case "shoot":
                worked, self.has_arrow = self.has_arrow, False
                scream = worked and in_line(self.square, self.heading, self.cave.wumpus)
                self.wumpus_alive &= not scream
            case "climb":
                worked = self.square == ENTRANCE
                self.fate = "climbed out" if worked else None
            case _:
                raise ValueError(f"{move!r} is not one of the six moves")
        self.moves += 1
        self._history.append(Turn(move, worked, self._perceive(bump, scream)))
        return worked

    def _walk(self) -> bool:
        square = ahead(self.square, self.heading)
        if square not in self.cave:
            return False
        self.square = square
        self.visited.add(square)
        if square in self.cave.pits:
            self.fate = "fell"
        elif square == self.cave.wumpus and self.wumpus_alive:
            self.fate = "eaten"
        return True

    def _perceive(self, bump: bool = False, scream: bool = False) -> Percept:
        cave, near = self.cave, neighbours(self.square)
        stench = cave.wumpus in near or cave.wumpus == self.square  # a dead one still smells
        glitter = self.square == cave.gold and not self.has_gold
        return Percept(stench, not cave.pits.isdisjoint(near), glitter, bump, scream)
