"""The army. The plan sets its stance; this sends it where that calls for, and units pick their targets."""

from math import dist, sqrt
from typing import Literal

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.geography import Geography
from behaviours.rts.hunt import Hunt
from behaviours.rts.intelligence import Intelligence
from posh import action, sense
from sim.rts.measures import TILE_PX, Point
from sim.rts.unit import Unit

_RALLY_TILES = 6  # in front of the base
_THREAT_PX = 14 * TILE_PX  # an enemy this near to one of the player's buildings is answered
_RETREAT_SECONDS = 12.6
_SAME_GOAL_PX = 3 * TILE_PX


class Combat(RtsBehaviour):
    def start(self) -> None:
        kinds = self.player.rules.units
        self._stance: Literal["defending", "attacking", "retreating"] = "defending"
        self._retreat_ends = 0.0
        self._soldiers = [name for name, kind in kinds.items() if kind.role == "unit" and kind.armed]
        self._buildings = [name for name, kind in kinds.items() if kind.role == "building"]
        self._goals: dict[int, Point] = {}  # where each soldier was last sent
        self._objective = self.player.start.centre
        self._seen_enemy_start = False

    @sense
    def force_size(self) -> int:
        """The doubled supply of the army: a zergling is 1, a hydralisk 2, a mutalisk 4. Eggs do not count."""
        return int(2 * self.player.army_supply)

    @sense
    def shown_force_size(self) -> float:
        """The supply of the army, as on screen: a zergling is 0.5, a hydralisk 1, a mutalisk 2."""
        return self.player.army_supply

    @sense
    def is_attacking(self) -> bool:
        """The army has been told to attack. Only `defend` ends that: losses and time do not."""
        return self._stance == "attacking"

    @action
    def attack(self) -> bool:
        """Send the army, and all who join it, to raze the enemy. Fails if the enemy's start is not known."""
        if self._stance == "attacking":
            return self.refuse("the army is already attacking")
        if self.peer(Intelligence).enemy_start is None:
            return self.refuse("the enemy's base has not been found")
        self._take_stance("attacking")
        return True

    @action
    def defend(self) -> bool:
        """Guard the player's bases. An attacking army first runs for home, without stopping to fight."""
        if self._stance == "attacking":
            self._retreat_ends = self.player.seconds + _RETREAT_SECONDS
            self._take_stance("retreating")
        return True

    def update(self) -> None:
        if self._stance == "retreating" and self.player.seconds >= self._retreat_ends:
            self._take_stance("defending")
            return
        army = self.player.units(*self._soldiers) if self.player.army_supply else []
        if not army:
            return
        if self._stance == "defending":
            self._defend(army)
        elif self._stance == "retreating":
            self._send(army, self._rally_point(), fighting=False)
        elif (objective := self._next_objective()) is not None:
            self._send(army, objective)
        else:
            for party, place in self.peer(Hunt).parties(army):
                self._send(party, place)

    def _take_stance(self, stance: Literal["defending", "attacking", "retreating"]) -> None:
        self._stance = stance
        self._goals.clear()
        self._objective = self.player.start.centre
        self.update()

    def _rally_point(self) -> Point:
        geography = self.peer(Geography)
        return geography.in_front_of(geography.front(finished=False), _RALLY_TILES)

    def _defend(self, army: list[Unit]) -> None:
        """Those who can hit an intruder go to the deepest one; the rest wait in front of the base."""
        kinds = self.player.rules.units
        intruders = self._intruders()
        orders: dict[Point, list[Unit]] = {}
        rally = self._rally_point()
        for name in self._soldiers:
            can_hit = {False: kinds[name].ground_weapon, True: kinds[name].air_weapon}
            goal = next((one.position for one in intruders if can_hit[kinds[one.kind].flies]), rally)
            orders.setdefault(goal, []).extend(unit for unit in army if unit.kind == name)
        for goal, units in orders.items():
            self._send(units, goal)

    def _intruders(self) -> list[Unit]:
        """Enemies near the player's buildings: armed ones first, and of those the nearest."""
        kinds = self.player.rules.units
        enemies = [one for one in self.player.enemies() if kinds[one.kind].priority is not None]
        homes = [one.position for one in self.player.units(*self._buildings)] if enemies else []
        depth = {
            one.id: min((dist(one.position, home) for home in homes), default=_THREAT_PX) for one in enemies
        }
        near = [one for one in enemies if depth[one.id] < _THREAT_PX]
        return sorted(near, key=lambda one: (not kinds[one.kind].armed, depth[one.id]))

    def _next_objective(self) -> Point | None:
        """The known enemy building nearest to the last, else the enemy's start, else None for a hunt."""
        if buildings := self.player.enemy_buildings():
            self._objective = min(
                (one.position for one in buildings), key=lambda at: dist(at, self._objective)
            )
            return self._objective
        start = self.peer(Intelligence).enemy_start
        self._seen_enemy_start |= start is None or self.player.sees(start.centre)
        return None if start is None or self._seen_enemy_start else start.centre

    def _send(self, units: list[Unit], goal: Point, *, fighting: bool = True) -> None:
        """Order only those who are bound elsewhere, or have strayed."""
        spread = _SAME_GOAL_PX + 16 * sqrt(len(units))
        wanted = [
            unit
            for unit in units
            if unit.id not in self._goals
            or dist(self._goals[unit.id], goal) > _SAME_GOAL_PX
            or (unit.order == "idle" and dist(unit.position, goal) > spread)
        ]
        if wanted and (self.player.attack_move if fighting else self.player.move)(wanted, goal):
            self._goals.update((unit.id, goal) for unit in wanted)
