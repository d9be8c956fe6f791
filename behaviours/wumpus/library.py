"""The Wumpus world's base behaviour, senses and actions."""

from collections.abc import Callable

from behaviours.wumpus.knowledge import CaveChart, Pose
from posh import action, sense
from posh.world.behaviour import WorldBehaviour
from sim.wumpus.cave import ENTRANCE, ahead
from sim.wumpus.game import Adventurer, Move

FAILURE_REASONS: dict[Move, str] = {
    "forward": "there is a wall ahead",
    "grab": "there is no gold here",
    "shoot": "the arrow is spent",
    "climb": "this is not the entrance",
}


class WumpusBehaviour(WorldBehaviour):
    """The base class of the Wumpus world's primitives.

    The world makes each one, with the adventurer as `player`, which perceives and moves, and the `chart`
    that all its behaviours share.
    """

    world_name = "wumpus"
    player: Adventurer

    def __init__(self, player: Adventurer, chart: CaveChart) -> None:
        self._chart = chart
        super().__init__(player)

    @property
    def chart(self) -> CaveChart:
        """What the adventurer can infer from its moves and percepts so far."""
        self._chart.catch_up(self.player.history)
        return self._chart

    def _move(self, move: Move) -> bool:
        return self.player.do(move) or self.refuse(FAILURE_REASONS[move])


class PerceptsAndMoves(WumpusBehaviour):
    """The five percepts and the six moves."""

    @sense
    def stench(self) -> bool:
        """The Wumpus, alive or dead, is in this square or one beside it."""
        return self.player.percept.stench

    @sense
    def breeze(self) -> bool:
        """There is a pit in a square beside this one."""
        return self.player.percept.breeze

    @sense
    def glitter(self) -> bool:
        """The gold lies in this square."""
        return self.player.percept.glitter

    @sense
    def bump(self) -> bool:
        """The last move walked into a wall."""
        return self.player.percept.bump

    @sense
    def scream(self) -> bool:
        """The last move killed the Wumpus."""
        return self.player.percept.scream

    @action
    def forward(self) -> bool:
        """Walk one square ahead, safe or not. Fails at a wall."""
        return self._move("forward")

    @action
    def turn_left(self) -> bool:
        """Turn a quarter to the left."""
        return self.player.do("turn_left")

    @action
    def turn_right(self) -> bool:
        """Turn a quarter to the right."""
        return self.player.do("turn_right")

    @action
    def grab(self) -> bool:
        """Pick up the gold. Fails if it is not here."""
        return self._move("grab")

    @action
    def shoot(self) -> bool:
        """Shoot the one arrow straight ahead. Fails if it is spent."""
        return self._move("shoot")

    @action
    def climb(self) -> bool:
        """Leave the cave, which ends the match. Fails anywhere but at the entrance."""
        return self._move("climb")


class Exploration(WumpusBehaviour):
    """What the chart knows, and moves that keep to its safe squares."""

    def start(self) -> None:
        self._route: list[Move] = []
        self._route_for: tuple[str, int] | None = None

    @sense
    def has_gold(self) -> bool:
        """The gold has been picked up."""
        return self.chart.has_gold

    @sense
    def has_arrow(self) -> bool:
        """The arrow is not yet spent."""
        return self.chart.has_arrow

    @sense
    def wumpus_alive(self) -> bool:
        """No scream has been heard."""
        return self.chart.wumpus_alive

    @sense
    def at_entrance(self) -> bool:
        """This is the square that can be climbed out of."""
        return self.chart.square == ENTRANCE

    @sense
    def safe_ahead(self) -> bool:
        """The square ahead is provably safe. It may still be a wall that has not been met."""
        return self.chart.is_safe(ahead(self.chart.square, self.chart.heading))

    @sense
    def unexplored_count(self) -> int:
        """How many provably safe squares are not yet visited."""
        return self.chart.unexplored_count

    @sense
    def visited_count(self) -> int:
        """How many squares have been visited."""
        return len(self.chart.visited)

    @sense
    def has_target(self) -> bool:
        """The arrow can open a square that only the Wumpus could make unsafe."""
        return self.chart.has_target

    @sense
    def facing_target(self) -> bool:
        """Such a square is just ahead."""
        return self.chart.is_target(ahead(self.chart.square, self.chart.heading))

    @action
    def explore(self) -> bool:
        """Make one move towards the nearest safe square not yet visited. Fails if there is none."""
        chart = self.chart
        if not chart.unexplored_count:
            return self.refuse("no safe square is left to visit")
        return self._go("explore", lambda pose: chart.is_unexplored(pose[0]))

    @action
    def take_aim(self) -> bool:
        """Make one move towards facing a target. Fails if there is none, or one is already ahead."""
        chart = self.chart
        if not chart.has_target:
            return self.refuse("there is nothing to aim at")
        return self._go("aim", lambda pose: chart.is_target(ahead(*pose)))

    @action
    def go_home(self) -> bool:
        """Make one move towards the entrance, over safe squares. Fails once there."""
        return self._go("home", lambda pose: pose[0] == ENTRANCE)

    def _go(self, purpose: str, arrived: Callable[[Pose], bool]) -> bool:
        # A route crosses known squares, so it holds until some other move is made.
        if not self._route or self._route_for != (purpose, len(self.player.history)):
            self._route = self.chart.route(arrived)
        if not self._route:
            return self.refuse("it is already there, or knows no safe way")
        self.player.do(self._route.pop())
        self._route_for = purpose, len(self.player.history)
        return True
