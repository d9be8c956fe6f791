"""Primitives for carrying minerals to the base."""

from math import dist, hypot

from behaviours.gather.base import WorkerBehaviour
from behaviours.gather.claims import Claims
from posh import action, sense
from sim.rts.geometry import STEP_MS

_BLOCKED_SPEED_SHARE = 0.5  # of its stride: a worker that makes less is blocked
_SIDESTEP_TILES = 1.5


class Hauling(WorkerBehaviour):
    """A worker's trips between its patch and the base, and its way round obstacles."""

    def start(self) -> None:
        self._claims = self.peer(Claims)
        self._blocked_steps = 0

    def update(self) -> None:
        self._blocked_steps = self._blocked_steps + 1 if self.player.speed_share < _BLOCKED_SPEED_SHARE else 0

    @sense
    def carrying(self) -> bool:
        """It has a load of minerals."""
        return self.player.load > 0

    @sense
    def base_tiles(self) -> float:
        """How far it is from the middle of the base. It unloads within 3."""
        return dist(self.player.place, self.player.base.place)

    @sense
    def working_claim(self) -> bool:
        """It is going to and fro between the base and the patch that it has claimed."""
        own = self._claims.own
        return own is not None and self.player.target == own.patch

    @sense
    def blocked_seconds(self) -> float:
        """For how long something in its way has kept it to under half its speed."""
        return self._blocked_steps * STEP_MS / 1000

    @sense
    def sidestepping(self) -> bool:
        """It is walking to a place, and not gathering."""
        return self.player.order == "move"

    @action
    def work_claim(self) -> bool:
        """Take any load to the base, and then go to and fro between it and the patch that it has claimed."""
        own = self._claims.own
        return self.player.gather(own.patch) if own else self.refuse("it has claimed no patch")

    @action
    def deliver(self) -> bool:
        """Take its load to the base."""
        return self.player.deliver()

    @action
    def sidestep(self) -> bool:
        """Break off, and walk a little way to one side of the nearest unit."""
        player, (x, y) = self.player, self.player.place
        others = [one for one in (*player.wanderers(), *player.workers()) if one.id != player.id]
        if not others:
            return self.refuse("there is nobody to step round")
        nearest = min(others, key=lambda one: hypot(one.x - x, one.y - y))
        dx, dy = (x - nearest.x, y - nearest.y) if nearest.place != (x, y) else (1, 0)
        scale, side = _SIDESTEP_TILES / hypot(dx, dy), player.random.choice((-1, 1))
        self._blocked_steps = 0
        return player.move((x + (dx / 2 - side * dy) * scale, y + (dy / 2 + side * dx) * scale))
