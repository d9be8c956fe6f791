"""The opening of the player's wall for its own units."""

from math import dist, inf

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.macro.building.builders import Builders
from behaviours.rts.macro.building.clearing import Clearing
from behaviours.rts.macro.building.wall import Wall
from behaviours.rts.terrain.map_analysis import MapAnalysis
from sim.rts.geometry import TILE_PX, Point, Tile
from sim.rts.unit import Unit

_BEYOND_PX = 9 * TILE_PX  # a soldier who is sent no further than this is only after what is at the wall
_DANGER_PX = 12 * TILE_PX
_ODDS = 1.5  # in supply, at which soldiers go out although enemies are at the wall
_CHASE_SECONDS = 15  # for which defenders may want to go out, before the wall is opened for them
_QUEUE_SECONDS = 20  # for which a building may finish its work, before that is cancelled so that it can lift
_SCOUT_SECONDS = 90  # for which a scout is kept in, before a wall that cannot lift is broken for it
_OPEN_SECONDS = 3  # after the last unit has passed
_MAX_OPEN_SECONDS = 30
_REQUEST_SECONDS = 3


class Gate(RtsBehaviour):
    """Lets the player's units through a closed wall, by lifting a building or else by destroying one.

    A building that lifts for a worker lands again. One that lifts for soldiers, or once there is a base
    outside, moves away for good.
    """

    update_steps = 8

    def start(self) -> None:
        self.about_to_lift: int | None = None
        """The id of a building that is to be given no more work."""
        self._wall, self._builders = self.peer(Wall), self.peer(Builders)
        self._requests: dict[int, tuple[Point, float]] = {}  # each unit's goal, and until when
        self._waiting_since = inf
        self._lifted: tuple[int, Tile, bool] | None = None  # its id, its site, and whether it goes back there
        self._lifted_at = self._used_at = 0.0

    def holds_up(self, units: list[Unit], goal: Point) -> bool:
        """Return whether the wall is between any of some units and their goal. If so, it will be opened."""
        if not self._wall.pieces():
            return False
        held = [one for one in units if self._wall.separates(one.position, goal)]
        self._requests.update({one.id: (goal, self._counters.seconds + _REQUEST_SECONDS) for one in held})
        return bool(held)

    def update(self) -> None:
        if self._lifted:
            self._land(*self._lifted)
        elif (pieces := self._wall.pieces()) and (waiting := self._crossing(pieces[0].position)):
            now, kinds = self._counters.seconds, self.player.rules.units
            soldiers = [one for one in waiting if kinds[one.kind].role == "unit"]
            marching = [one for one in soldiers if self._requests.get(one.id, (None, 0))[1] > now]
            if sum(kinds[one.kind].supply for one in marching) < _ODDS * self._enemy_supply(
                pieces[0].position
            ):
                self._waiting_since, self.about_to_lift = inf, None
                return
            self._waiting_since = min(self._waiting_since, now)
            if marching or not soldiers or now > self._waiting_since + _CHASE_SECONDS:
                self._open(waiting, soldiers)
        else:
            self._waiting_since, self.about_to_lift = inf, None

    def _crossing(self, wall: Point) -> list[Unit]:
        """Return the units that want to be on the wall's other side."""
        kinds, is_inside, crossing = self.player.rules.units, self._wall.is_inside, []
        for unit in self.player.units():
            kind = kinds[unit.kind]
            if kind.role in ("unit", "worker") and not kind.flies and (goal := self._goal_of(unit)):
                is_far = kind.role == "worker" or dist(goal, wall) > _BEYOND_PX
                crossing += [unit] * (is_far and is_inside(unit.position) != is_inside(goal))
        return crossing

    def _goal_of(self, unit: Unit) -> Point | None:
        goal, until = self._requests.get(unit.id, (None, 0))
        if until > self._counters.seconds:
            return goal
        if job := next((job for job in self._builders.jobs if job.worker == unit.id), None):
            return self._builders.centre(job)
        if unit.order == "gather":
            source = None if unit.target is None else self.player.unit(unit.target)
            return source.position if source else None
        return self.player.destination(unit) if unit.order in ("idle", "move", "attack_move") else None

    def _enemy_supply(self, place: Point) -> float:
        kinds, visible = self.player.rules.units, self.peer(OpponentModel).visible
        near = (kinds[one.kind] for one in visible if dist(one.position, place) < _DANGER_PX)
        return sum(kind.supply for kind in near if kind.role == "unit" and not kind.flies)

    def _open(self, waiting: list[Unit], soldiers: list[Unit]) -> None:
        player, kinds, now = self.player, self.player.rules.units, self._counters.seconds
        doors, waited = self._wall.doors(), now - self._waiting_since
        for_good = bool(soldiers) or len(self.peer(MapAnalysis).own_bases(finished=False)) > 1
        if door := next((one for one in doors if kinds[one.kind].lifts), None):
            self.about_to_lift = door.id
            if waited > _QUEUE_SECONDS and door.completed:
                player.cancel(door)
            if player.lift(door):
                self._lifted, self.about_to_lift = (door.id, player.tile_under(door), not for_good), None
                self._lifted_at, self._used_at, self._waiting_since = now, now, inf
            return
        builders = {job.worker for job in self._builders.jobs}
        shut_in = waited > _SCOUT_SECONDS and any(self._wall.is_inside(one.position) for one in waiting)
        if for_good or shut_in or any(one.id in builders for one in waiting):
            door = min(doors, key=self._loss_with)
            able = [one for one in soldiers if kinds[one.kind].ground_weapon and not one.deployed]
            self.peer(Clearing).demolish(door, able)

    def _loss_with(self, building: Unit) -> int:
        """Return the minerals that go with a building. The last of its kind counts twice, for its tech."""
        player, kinds = self.player, self.player.rules.units
        unpowered = (
            self._builders.placement.powered_only_by(building) if kinds[building.kind].gives_power else []
        )
        lost = (building, *unpowered)
        return sum(kinds[one.kind].minerals * (1 + (player.finished(one.kind) == 1)) for one in lost)

    def _land(self, door_id: int, site: Tile, goes_back: bool) -> None:
        player, now = self.player, self._counters.seconds
        door = player.unit(door_id)
        if door is None or not door.lifted:
            self._lifted = None
        elif door.order == "idle" and goes_back and player.can_place(door.kind, site):
            self._used_at = now if self._crossing(door.position) else self._used_at
            is_time = now > min(self._used_at + _OPEN_SECONDS, self._lifted_at + _MAX_OPEN_SECONDS)
            if is_time or self._enemy_supply(door.position):
                player.land(door, site)
        elif door.order == "idle" and (other := self._builders.placement.site_for(door.kind, door.position)):
            player.land(door, other)
