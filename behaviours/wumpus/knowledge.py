"""The adventurer's knowledge of the cave, inferred from its own moves and percepts."""

from collections import deque
from collections.abc import Callable, Sequence
from math import inf

from sim.wumpus.cave import EAST, ENTRANCE, Square, ahead, in_line, left_of, neighbours, right_of
from sim.wumpus.game import Move, Percept, Turn

Pose = tuple[Square, Square]  # a square and a heading


class CaveChart:
    """The adventurer's place, the squares that it has visited, and those that it can prove safe.

    A square is safe when no cave that agrees with the percepts so far has a danger in it. Pits are
    independent of each other, so only a neighbour with no breeze rules one out. There is one Wumpus, so it is
    beside every stench and beside no square without one.
    """

    def __init__(self) -> None:
        self.square, self.heading = ENTRANCE, EAST
        self.has_gold, self.has_arrow, self.wumpus_alive = False, True, True
        self.visited: set[Square] = set()
        self.suspects: set[Square] = set()
        """Where the Wumpus may be, once it has been smelt."""
        self._frontier: set[Square] = set()  # not yet visited, and known to have no pit
        self._no_wumpus: set[Square] = set()
        self._smelt = False
        self._arrow: Pose | None = None  # where it was shot from
        self._width = self._height = inf  # until a bump tells
        self._turns = 0

    def catch_up(self, history: Sequence[Turn]) -> None:
        """Take in the turns since the last call, whoever made them."""
        for move, worked, percept in history[self._turns :]:
            if move == "forward" and not worked:
                self._bumped()
            elif move == "grab":
                self.has_gold |= worked
            elif move == "shoot" and worked:
                self._shot(percept.scream)
            elif move:
                self.square, self.heading = _after((self.square, self.heading), move)
            if self.square not in self.visited:
                self._arrived(percept)
        self._turns = len(history)

    def is_safe(self, square: Square) -> bool:
        """Return whether a square provably has neither a pit nor a living Wumpus."""
        return square in self.visited or self.is_unexplored(square)

    def is_unexplored(self, square: Square) -> bool:
        """Return whether a square is safe and not yet visited. It may turn out to be a wall."""
        return square in self._frontier and square not in self.suspects

    def is_target(self, square: Square) -> bool:
        """Return whether only the Wumpus could make a square unsafe, so that a shot at it makes it safe."""
        return self.has_arrow and square in self._frontier and square in self.suspects

    @property
    def unexplored_count(self) -> int:
        """How many safe squares are not yet visited."""
        return len(self._frontier) - len(self._frontier & self.suspects)

    @property
    def has_target(self) -> bool:
        """Whether there is a square that a shot would make safe."""
        return any(map(self.is_target, self.suspects))

    def route(self, arrived: Callable[[Pose], bool]) -> list[Move]:
        """Return the fewest moves over safe squares to a pose that `arrived` accepts, last move first."""
        start = self.square, self.heading
        came: dict[Pose, tuple[Pose, Move] | None] = {start: None}
        waiting = deque([start])
        while waiting:
            pose = waiting.popleft()
            if arrived(pose):
                moves: list[Move] = []
                while step := came[pose]:
                    pose, move = step
                    moves.append(move)
                return moves
            if pose[0] in self.visited:
                for move in _STEERING:
                    if (then := _after(pose, move)) not in came and self.is_safe(then[0]):
                        came[then] = pose, move
                        waiting.append(then)
        return []

    def _inside(self, square: Square) -> bool:
        return 1 <= square[0] <= self._width and 1 <= square[1] <= self._height

    def _arrived(self, percept: Percept) -> None:
        here = self.square
        near = set(filter(self._inside, neighbours(here)))
        self.visited.add(here)
        self._frontier.discard(here)
        if not percept.breeze:
            self._frontier |= {square for square in near if square not in self.visited}
        if not self.wumpus_alive:
            return
        self._no_wumpus |= {here} if percept.stench else {here, *near}
        if percept.stench:
            self.suspects = self.suspects & near if self._smelt else near
            self._smelt = True
        self._rule_out()

    def _bumped(self) -> None:
        if self.heading == EAST:
            self._width = self.square[0]
        elif self.heading == left_of(EAST):
            self._height = self.square[1]
        self._frontier = set(filter(self._inside, self._frontier))
        self.suspects = set(filter(self._inside, self.suspects))

    def _shot(self, hit: bool) -> None:
        self.has_arrow, self.wumpus_alive = False, not hit
        self._arrow = self.square, self.heading
        self._rule_out()

    def _rule_out(self) -> None:
        self.suspects = {
            square
            for square in self.suspects
            if self.wumpus_alive and square not in self._no_wumpus
            if not (self._arrow and in_line(*self._arrow, square))
        }


_STEERING: tuple[Move, ...] = ("forward", "turn_left", "turn_right")


def _after(pose: Pose, move: Move) -> Pose:
    square, heading = pose
    if move == "forward":
        return ahead(square, heading), heading
    if move in _STEERING:
        return square, left_of(heading) if move == "turn_left" else right_of(heading)
    return pose
