"""`Advance`: taking a squad to a place as one group, and destroying what is there."""

from math import dist, inf, sqrt

from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.macro.building.gate import Gate
from behaviours.rts.military.tactics.base import Tactic, nearest_first, without
from behaviours.rts.military.tactics.column import Column
from behaviours.rts.military.tactics.defence import Hold
from behaviours.rts.military.tactics.siege import Siege
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit, Units

_LEAD_TILES = 12  # how far ahead of its rear the squad aims
_LEAD_FRAMES = 120  # but no further than the slowest go in this time, or they would miss the fight
_ASSAULT_PX = 12 * TILE_PX
_AT_HOME_PX = 45 * TILE_PX
_CONTACT_PX = 9 * TILE_PX
_SUPPORT_PX = 24 * TILE_PX  # units this near to a fight join it
_WORTH_A_FIGHT = 0.15  # of the body's strength; anything less is dealt with in passing
_STAGING_PX = 17 * TILE_PX  # from a known enemy, where the squad gathers
_GATHER_SECONDS, _REGATHER_SECONDS = 8, 25
_STALE_SECONDS = 45  # after which a soldier's last place says little
_REINFORCEMENT_SHARE, _REINFORCEMENT_SECONDS = 0.25, 20
_REST_SECONDS = 1.5  # so that it gets orders every other second, while no enemy is near
_BLOCKED_SECONDS = 4
_BLOCKER_PX = 7 * TILE_PX


class Advance(Tactic):
    """Leads a squad to a place. From the enemy's main, it goes on until no enemy building is left.

    All aim at a point a little ahead of the main body's rear, so the quick wait there for the slow.
    """

    def start(self) -> None:
        self.centre: Point | None = None
        """A point in the main body, while there is one."""
        self.home = Hold(self.army, None)
        """What reinforcements do until there are enough of them to set out."""
        self._siege = Siege(self.army, self.place)
        self._objective: Point = self.player.start.centre
        self._distances = self.player.distance_field(self._objective)
        self._seen_enemy_start = False
        self._marching: set[int] = set()
        self._body_strength = 0.0
        self._waiting_since = inf
        self._gathering: tuple[float, Point] = -inf, self._objective  # since when, and where
        self._progress = -inf, inf  # when the rear last gained ground, and the tiles that it had left
        self._kinds = kinds = self.player.rules.units
        hits_ground, hits_air = self.strengths.hits_ground, self.strengths.hits_air
        self._followers = {name for name in kinds if not (hits_ground[name] or hits_air[name])}
        self._followers |= {name for name, kind in kinds.items() if kind.energy and not kind.armed}
        self._followers -= {name for name, kind in kinds.items() if "heal" in kind.abilities}

    def command(self, units: list[Unit]) -> None:
        units = self._less_defenders(self._less_reinforcements(units))
        if not units:
            return
        if not self._choose_objective(units):
            from behaviours.rts.military.tactics.search import (
                MapSearch,
            )  # loads numpy, unlike checking a plan

            self._body_strength = 0
            for group, place in self.peer(MapSearch).assign(units):
                self.army.send(group, place)
            self.rest(_REST_SECONDS, self._objective, inf)
            return
        kinds = self._kinds
        soldiers = [unit for unit in units if unit.kind not in self._followers] or units
        walkers = [unit for unit in soldiers if not kinds[unit.kind].flies]
        column = Column(walkers, self._distances.of(walkers), self.strengths.of_kind)
        if not column.body:
            flyers = without(soldiers, walkers)
            column = Column(flyers, list(map(self._tiles_left, flyers)), self.strengths.of_kind)
        if not column.body:
            self.army.send(units, self._objective)
            return
        self.centre, self._body_strength = column.rear.position, column.strength
        self.rest(_REST_SECONDS, column.front.position, _SUPPORT_PX)
        followers = without(units, soldiers) if len(soldiers) < len(units) else []
        self.army.send(followers, column.rear.position)
        if len(free := self._siege.less_besiegers(column, soldiers)) < len(soldiers):
            self._progress = self.player.seconds, self._progress[1]  # a siege is not a blocked way
        self._march(self._less_fighters(free, column), column)

    def _less_reinforcements(self, units: list[Unit]) -> list[Unit]:
        """Keep newcomers at home until they make a group, and return the rest."""
        marching, now = self._marching, self.player.seconds
        waiting = [unit for unit in units if unit.id not in marching]
        if not waiting:
            self._waiting_since = inf
            return units
        self._waiting_since = min(self._waiting_since, now)
        is_near = not self.centre or dist(self.centre, self.home.post()) < _SUPPORT_PX
        is_group = sum(map(self.strengths.of, waiting)) >= _REINFORCEMENT_SHARE * self._body_strength
        overdue = now - self._waiting_since >= _REINFORCEMENT_SECONDS
        if is_near or is_group or overdue or len(waiting) == len(units):
            marching.update(unit.id for unit in waiting)
            self._waiting_since = inf
            return units
        self.home.command(waiting)
        return without(units, waiting)

    def _less_defenders(self, units: list[Unit]) -> list[Unit]:
        """Send the army's units that are still near home against any intruders, and return the rest."""
        strength, kinds = self.strengths.of_kind, self._kinds
        intruders = [one for one in self.opponent.intruders if strength[one.kind]]
        soldiers = [one for one in intruders if kinds[one.kind].role == "unit"]
        if not (soldiers and self.home.guards_all_bases):
            return units
        near = within(units, soldiers, _AT_HOME_PX)
        return without(units, without(near, self.home.answer(near, intruders)))

    def _less_fighters(self, units: list[Unit], column: Column) -> list[Unit]:
        """Throw everyone at hand into a fight that the main body has met, and return the rest."""
        fighters = [one for one in self.opponent.fighters if self._kinds[one.kind].role != "worker"]
        met = within(fighters, column.body, _CONTACT_PX)
        if not met or not any(unit.target for unit in column.body):
            return units
        force = within(fighters, met, _CONTACT_PX / 2)
        if sum(map(self.strengths.of, force)) < _WORTH_A_FIGHT * column.strength:
            return units
        at_hand = within(units, met, _SUPPORT_PX)
        self._gathering = self.player.seconds - _GATHER_SECONDS, self._gathering[1]
        middle = column.body[len(column.body) // 2].position
        return without(units, without(at_hand, self.engage(at_hand, nearest_first(met, middle))))

    def _march(self, units: list[Unit], column: Column) -> None:
        army, objective = self.army, self._objective
        is_walled_in = self.peer(Gate).holds_up(units, objective)
        if not self._is_attack_on_base() and dist(column.rear.position, objective) < _ASSAULT_PX:
            army.send(units, objective)
            army.posts.update(dict.fromkeys([unit.id for unit in units], objective))
        elif place := self._gathering_place(column):
            army.send(units, place)
        elif not is_walled_in and self._is_blocked(column) and self._clear_the_way(units, column):
            return
        else:
            there = [unit for unit in units if dist((unit.x, unit.y), objective) < _ASSAULT_PX]
            there = [unit for unit in there if not self._kinds[unit.kind].flies]
            army.send(there, objective)
            slowest = self._pace_setter(column)
            lead = min(_LEAD_TILES, round(_LEAD_FRAMES * self._kinds[slowest.kind].speed / TILE_PX))
            army.send(without(units, there), self._ahead_of(slowest, lead))

    def _pace_setter(self, column: Column) -> Unit:
        """Return the body's rear, or the middle one of its slowest kind if that is further back."""
        speeds = {kind: self._kinds[kind].speed for kind in {unit.kind for unit in column.body}}
        least = min(speeds.values())
        slowest = [unit for unit in column.body if speeds[unit.kind] == least]
        slow = slowest[len(slowest) // 2]
        return max(column.rear, slow, key=self._tiles_left) if slow.order != "idle" else column.rear

    def _gathering_place(self, column: Column) -> Point | None:
        """Return where the front waits for the rear, if they are far apart and a fight lies just ahead."""
        (since, place), now = self._gathering, self.player.seconds
        length = self._tiles_left(column.rear) - self._tiles_left(column.front)
        if length < 3 + 0.6 * sqrt(len(column.body)):
            return None
        if now < since + _REGATHER_SECONDS:
            return place if now < since + _GATHER_SECONDS else None
        recent = self.opponent.seen_within(_STALE_SECONDS)
        ahead = Units([*recent, *self.opponent.defences]).within(_STAGING_PX, column.front)
        strong = sum(map(self.strengths.of, ahead)) >= _WORTH_A_FIGHT * column.strength
        if strong or 0 <= self._tiles_left(column.front) - _STAGING_PX / TILE_PX < 8:
            self._gathering = now, column.front.position
            return column.front.position
        return None

    def _is_blocked(self, column: Column) -> bool:
        """Return whether the body has neither gained ground nor had a soldier to fight for some time."""
        now, left = self.player.seconds, self._tiles_left(column.front)
        targets = {unit.target for unit in column.body}
        is_fighting = any(one.id in targets for one in self.opponent.fighters)
        if is_fighting or abs(left - self._progress[1]) > 5 or now < self._gathering[0] + _GATHER_SECONDS:
            self._progress = now, left
        return now - self._progress[0] > _BLOCKED_SECONDS

    def _clear_the_way(self, units: list[Unit], column: Column) -> bool:
        """Attack the building or obstacle nearest to the way ahead, or close in until one is seen."""
        if any(unit.target for unit in column.body if unit.order != "attack"):
            return False
        front = column.front
        if self._kinds[front.kind].flies:
            return False
        ahead = self._ahead_of(front, 2)
        things = Units([*self.opponent.buildings, *self.player.obstacles()]).within(_BLOCKER_PX, ahead)
        seen = set(self.player.in_sight([one.id for one in things]))
        blocker = Units(one for one in things if one.id in seen).nearest(ahead)
        if blocker is None:
            self.army.send(without(units, [front]), front.position)
            self.army.forget_orders([front])
            return self.player.move(front, ahead)  # alone, since a crowd counts as there while it is far off
        able = Units(unit for unit in units if self._kinds[unit.kind].ground_weapon).within(
            _SUPPORT_PX, front
        )
        self.army.focus([unit for unit in able if not unit.deployed], blocker)
        self.army.send(without(units, able), front.position)
        return True

    def _tiles_left(self, unit: Unit) -> float:
        if self._kinds[unit.kind].flies:
            return dist((unit.x, unit.y), self._objective) / TILE_PX
        return self._distances.tiles_from((unit.x, unit.y))

    def _ahead_of(self, unit: Unit, tiles: int) -> Point:
        if self._kinds[unit.kind].flies:
            return unit.position.towards(self._objective, min(tiles, self._tiles_left(unit)) * TILE_PX)
        return self._distances.follow(unit.position, tiles)

    def _is_attack_on_base(self) -> bool:
        return self.place == "enemy_main" or self._objective != self.point_of(self.place or "main")

    def _choose_objective(self, units: list[Unit]) -> bool:
        """Aim at the nearest enemy building that counts, or else at the place. Return False with neither."""
        point, buildings = self.point_of(self.place or "main"), Units(self.opponent.buildings)
        if self.place == "enemy_main":
            self._seen_enemy_start |= self.peer(EnemyStart).base is not None and self.player.sees(point)
            aimed_at = [one for one in buildings if (one.x, one.y) == self._objective]
            if aimed_at and self.peer(MapAnalysis).can_walk_to(self._objective):
                return True
            places: list[Point] = [one.position for one in self._in_reach(buildings, units)]
            if not (places or self._seen_enemy_start):
                places = [point]
        else:
            places = [one.position for one in buildings.within(_ASSAULT_PX, point)] or [point]
        if places and self._objective not in places:
            self._objective = min(places, key=lambda at: dist(at, self.centre or units[0].position))
            self._distances = self.player.distance_field(self._objective)
        return bool(places)

    def _in_reach(self, buildings: list[Unit], units: list[Unit]) -> list[Unit]:
        """Return the buildings that can be walked to. With none, or a squad that flies, return them all."""
        on_foot = self.peer(MapAnalysis).can_walk_to
        if all(self._kinds[unit.kind].flies for unit in units):
            return buildings
        return [one for one in buildings if on_foot(one.position)] or buildings
