"""`Harass`: raids on the enemy's workers."""

from __future__ import annotations

from math import dist, inf
from typing import TYPE_CHECKING

from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.military.tactics.base import Tactic, without
from behaviours.rts.military.tactics.flight import next_waypoint
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit, Units

if TYPE_CHECKING:
    from sim.rts.maps.model import Base

_DANGER_PX = 9 * TILE_PX
_BASE_PX = 12 * TILE_PX
_MIN_ODDS = 110
_FLIGHT_SECONDS = 6
_FRESH_SECONDS = 5
_PACK_PX = 8 * TILE_PX
_WORKERS_RETURN_SECONDS = 20  # after this, a mineral line that was empty is worth another look


class Harass(Tactic):
    """Hunts the workers at a place or, with none, at each enemy base in turn. It flees from defenders."""

    def start(self) -> None:
        self.can_flee = True
        """It has a way out, as soldiers who were dropped have not."""
        self._fleeing_until = 0.0
        self._left_at: dict[Point, float] = {}  # when each target was last fled from, or found empty
        self._emptied_at = -inf

    def known_bases(self) -> list[Base]:
        """Return the bases where an enemy depot has been seen, and the enemy's start until that is seen."""
        player, kinds = self.player, self.player.rules.units
        depots = Units(one for one in self.opponent.buildings if kinds[one.kind].depot)
        start = self.peer(EnemyStart).likeliest
        unseen = start if player.last_seen_at(start.centre) < 0 else None
        return [one for one in player.map.bases if one == unseen or depots.within(_BASE_PX, one.centre)]

    def bases(self) -> list[Base]:
        """Return the known bases or, with none, the likeliest of those that have not been seen lately."""
        if known := self.known_bases():
            return known
        start, ours = self.peer(EnemyStart).likeliest, self.peer(MapAnalysis).own_bases(finished=False)
        stale = [one for one in self.player.map.bases if one not in ours and not self._was_seen_lately(one)]
        return sorted(stale, key=lambda one: dist(one.centre, start.centre))[:1]

    def command(self, units: list[Unit]) -> None:
        army, now, (centre, line) = self.army, self.player.seconds, self.target()
        leader = min(units, key=lambda unit: dist(unit.position, line))
        pack = Units(units).within(_PACK_PX, leader)
        if self.can_flee and now >= self._fleeing_until and self._is_outmatched(pack):
            self._fleeing_until, self._left_at[centre] = now + _FLIGHT_SECONDS, now
        if now < self._fleeing_until:
            army.send(units, self.point_of("ramp"), fighting=False)
        elif dist(leader.position, line) < 3 * TILE_PX and not self._sees_workers(line):
            self._left_at[centre] = self._emptied_at = now
            army.send(units, centre)  # with no workers to hunt, buildings will do
        elif dist(leader.position, line) < _BASE_PX:
            is_empty = now - self._emptied_at < _WORKERS_RETURN_SECONDS and not self._sees_workers(line)
            army.send(units, centre if is_empty else line, raid=not is_empty)
        else:
            self._approach(units, leader, line)

    def route(self, flyer: Unit, goal: Point) -> Point:
        """Return where a flyer should head, to reach a goal round the enemy's bases and anti-air."""
        opponent, kinds, hits_air = self.opponent, self.player.rules.units, self.strengths.hits_air
        known = [*opponent.buildings, *opponent.seen_within(6 * _FRESH_SECONDS)]
        dangers: list[Point] = [one.position for one in known if hits_air[one.kind] or kinds[one.kind].depot]
        size = self.player.map.width * TILE_PX, self.player.map.height * TILE_PX
        return next_waypoint(flyer.position, goal, dangers, size)

    def _approach(self, units: list[Unit], leader: Unit, line: Point) -> None:
        kinds = self.player.rules.units
        flyers = [unit for unit in units if kinds[unit.kind].flies]
        if flyers:
            self.army.send(flyers, self.route(Units(flyers).nearest(leader) or leader, line), raid=True)
        self.army.send(without(units, flyers), line, raid=True)

    def target(self) -> tuple[Point, Point]:
        """Return the middle of what is to be raided, and where its workers are."""
        if self.place is None and (bases := self.bases()):
            base = min(bases, key=lambda base: (self._left_at.get(base.centre, -1), not base.start))
            return base.centre, base.mineral_line
        point = self.point_of(self.place or "enemy_main")
        return point, next((one.mineral_line for one in self.player.map.bases if one.centre == point), point)

    def _is_outmatched(self, pack: Units) -> bool:
        opponent, kinds = self.opponent, self.player.rules.units
        known = [*opponent.seen_within(_FRESH_SECONDS), *opponent.defences]
        detectors = [one for one in (*opponent.visible, *opponent.defences) if kinds[one.kind].detects]
        hidden = all(kinds[unit.kind].cloaked or unit.cloaked for unit in pack)
        if hidden and not within(detectors, pack, _DANGER_PX):
            return False
        return self.strengths.odds(pack, within(known, pack, _DANGER_PX)) < _MIN_ODDS

    def _sees_workers(self, line: Point) -> bool:
        kinds, near = self.player.rules.units, Units(self.opponent.fighters).within(_PACK_PX, line)
        return any(kinds[one.kind].role == "worker" for one in near)

    def _was_seen_lately(self, base: Base) -> bool:
        seen = self.player.last_seen_at(base.centre)
        return seen >= 0 and self.player.seconds - seen < 120
