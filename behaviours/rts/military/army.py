"""The player's soldiers, and the move orders that they have been given."""

from math import dist, inf, sqrt
from typing import Literal

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit

_Mode = Literal["move", "attack_move", "raid", "hold_position"]
_MoveOrder = tuple[Point, _Mode]

_SAME_GOAL_PX = 2 * TILE_PX
_NEAR_POST_PX = 12 * TILE_PX


class Army(RtsBehaviour):
    """The list of the player's soldiers, through which other behaviours move them."""

    def start(self) -> None:
        rules = self.player.rules
        race = rules.race_of(self.player.race.worker)
        own = {name: kind for name, kind in rules.units.items() if kind.race == race}
        supplier = self.player.race.supplier
        self._kinds = [name for name, kind in own.items() if kind.role == "unit" and name != supplier]
        self._allocator = self.peer(Allocator)
        self.auto_deploy: set[int] = set()
        """Those of `detached` that still siege and burrow by themselves."""
        self.posts: dict[int, Point | None] = {}
        """Where each soldier is to wait, or None if it is on the move. Tanks and lurkers dig in at a post."""
        self._sent: dict[int, _MoveOrder] = {}
        self._soldiers: list[Unit] = []
        self._listed_at = -1.0

    @property
    def detached(self) -> set[int]:
        """The ids of soldiers that another behaviour commands. No squad moves them."""
        return self._allocator.claimed_soldiers

    @detached.setter
    def detached(self, ids: set[int]) -> None:
        self._allocator.claimed_soldiers = ids

    def soldiers(self) -> list[Unit]:
        """Return all the soldiers, as they were when first asked for in this step."""
        if self._listed_at != self._counters.seconds:
            self._listed_at = self._counters.seconds
            self._soldiers = self.player.units(*self._kinds) if self._kinds else []
        return self._soldiers

    @property
    def last_listed(self) -> list[Unit]:
        """The soldiers as the squads last saw them. While they rest, that may be a few seconds ago."""
        return self._soldiers or self.soldiers()

    def size_without(self, ids: set[int]) -> int:
        """Return how many soldiers there are, less any with these ids. It lists none of the rest."""
        left_out = [unit for unit in map(self.player.unit, ids) if unit and unit.kind in self._kinds]
        return sum(map(self.player.finished, self._kinds)) - len(left_out)

    def not_detached(self, units: list[Unit]) -> list[Unit]:
        """Return those of the units that no other behaviour has detached."""
        detached = self.detached
        return [unit for unit in units if unit.id not in detached] if detached else list(units)

    def invalidate_soldiers(self) -> None:
        """Have `soldiers` list them again, after orders have changed some."""
        self._listed_at = -1.0

    def send(self, units: list[Unit], goal: Point, *, fighting: bool = True, raid: bool = False) -> None:
        """Send units to a goal, in pixels. Those that are deployed, or already on their way, get no order.

        With `fighting` they attack on the way. A `raid` prefers workers, and passes buildings by.
        """
        self._order(units, goal, "move" if not fighting else "raid" if raid else "attack_move")

    def station(self, units: list[Unit], post: Point) -> None:
        """Send units to wait at a post. They fight on the way, but once there they do not give chase."""
        near: list[Unit] = []
        far: list[Unit] = []
        for unit in units:
            (near if dist((unit.x, unit.y), post) < _NEAR_POST_PX else far).append(unit)
        self._order(far, post, "attack_move")
        self._order(near, post, "hold_position")
        self.posts.update(dict.fromkeys([unit.id for unit in units], post))

    def focus(self, units: list[Unit], target: Unit) -> None:
        """Have units attack one target."""
        fresh = [unit for unit in units if unit.order != "attack" or unit.target != target.id]
        if fresh and self.player.attack(fresh, target):
            self.forget_orders(fresh)

    def forget_orders(self, units: list[Unit]) -> None:
        """Forget where these were sent, since they may have been given other orders."""
        for unit in units:
            self._sent.pop(unit.id, None)

    def _order(self, units: list[Unit], goal: Point, mode: _Mode) -> None:
        if not units:
            return
        spread = _SAME_GOAL_PX + TILE_PX + 16 * sqrt(len(units))
        wanted, order, posts, sent_to = [], (goal, mode), self.posts, self._sent
        last_sent: _MoveOrder | None = order
        reorder_px = 0.0
        for unit in units:
            posts[unit.id] = None
            if unit.deployed:
                sent_to.pop(unit.id, None)
                continue
            if (sent := sent_to.get(unit.id)) is not last_sent:  # most were sent together
                last_sent, reorder_px = sent, _reorder_within_px(sent, order)
            if (
                (reorder_px and dist((unit.x, unit.y), goal) < reorder_px)
                or (unit.order == "idle" and dist((unit.x, unit.y), goal) > spread)
                or unit.shelter is not None
            ):
                wanted.append(unit)
        if wanted and self._give(wanted, goal, mode):
            sent_to.update(dict.fromkeys([unit.id for unit in wanted], order))

    def _give(self, units: list[Unit], goal: Point, mode: _Mode) -> bool:
        if mode == "move":
            return self.player.move(units, goal)
        if mode == "hold_position":
            return self.player.hold_position(units, goal, skirmish=True)
        return self.player.attack_move(units, goal, skirmish=True, raid=mode == "raid")


def _reorder_within_px(sent: _MoveOrder | None, wanted: _MoveOrder) -> float:
    """Return how near its goal a unit must be for a change of order to be worth a new route."""
    if sent is None or sent[1] != wanted[1]:
        return inf
    moved = dist(sent[0], wanted[0])
    return 0 if moved <= _SAME_GOAL_PX else 4 * moved
