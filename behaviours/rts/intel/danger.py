"""The map of danger: where a worker is likely to be killed, as far as the player remembers."""

from __future__ import annotations

from collections.abc import Iterable
from math import dist, inf

from msgspec import Struct

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.ambushes import is_burrowed
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit

GUARD_PX = 8 * TILE_PX  # a soldier or a defence this near to an enemy is taken to be fighting it
_FIXED_MARGIN_PX = 2 * TILE_PX  # on top of a weapon's range, which is measured between edges
_MOBILE_MARGIN_PX = 4 * TILE_PX
_MOBILE_SQUARE_PX = 3 * TILE_PX
_UNSEEN_REACH_PX = 8 * TILE_PX  # of an attacker that was not seen
_DEATH_REACH_PX = 4 * TILE_PX
_SAME_PLACE_PX = 3 * TILE_PX
_MOBILE_SECONDS, _DUG_IN_SECONDS, _DEATH_SECONDS = 30, 150, 45
_WALK_PX_A_SECOND = 4 * TILE_PX
_MAX_SECONDS = 600
_SETTLE_SECONDS = 4  # for which the place of a death is feared even though it is in sight


class Threat(Struct, frozen=True, gc=False):
    """A circle in which workers are in danger. `unit` is its cause, if that was seen."""

    place: Point
    reach: int
    mobile: bool = False
    unit: Unit | None = None


class _Memory(Struct, gc=False):
    """A threat, when it was last met, and for how long that is remembered."""

    threat: Threat
    met: float
    seconds: float
    hidden: bool = False  # only a detector can tell that it has gone


class DangerMap(RtsBehaviour):
    """Remembers the enemies, defences, hidden attackers and unexplained deaths that workers should avoid.

    A memory ends when its place is seen to be clear, or else fades. One that proves true again lasts longer.
    """

    def start(self) -> None:
        self.threats: list[Threat] = []
        self.fought: set[int] = set()
        """The enemies that workers are fighting, and so do not flee from."""
        kinds, strengths = self.player.rules.units, self.peer(OpponentModel).strengths
        armed = [name for name, kind in kinds.items() if strengths.of_kind[name] and kind.role != "munition"]
        self._guard_kinds = [
            name for name in armed if kinds[name].role != "worker" and not kinds[name].mode_of
        ]
        self._feared = {
            name for name in armed if kinds[name].role != "worker" and strengths.hits_ground[name]
        }
        self._feared_units = {name for name in self._feared if kinds[name].role == "unit"}
        self._fixed_reach = {name: strengths.range_px[name] + _FIXED_MARGIN_PX for name in armed}
        self._mobile_reach = {
            name: self._mobile_range(name) + _MOBILE_MARGIN_PX for name in self._feared_units
        }
        self._detectors = [name for name, kind in kinds.items() if kind.detects and not kind.mode_of]
        self._enemies: dict[int, _Memory] = {}
        self._marks: list[_Memory] = []  # of attacks and deaths whose cause was not seen
        self._ambushed_at = self._stormed_at = -inf
        self._deaths_read = self._losses_read = 0

    def update(self) -> None:
        opponent, player, now = self.peer(OpponentModel), self.player, self._counters.seconds
        for one in opponent.visible:
            if one.kind in self._feared_units:
                self._note_enemy(one, now)
        if (ambush := player.last_ambush()) and ambush[0] > self._ambushed_at:
            self._note_ambush(ambush[1], now)
            self._ambushed_at = ambush[0]
        if len(deaths := self._counters.worker_deaths) > self._losses_read:
            for place in deaths[self._losses_read :]:
                self._note_death(place, now)
            self._losses_read = len(deaths)
        if self._enemies or self._marks or opponent.defences or self.threats:
            self._forget(now)
            self._list_threats(now)

    def at(self, point: Point) -> list[Threat]:
        """Return the threats that cover a point."""
        return [threat for threat in self.threats if dist(threat.place, point) < threat.reach]

    def near(self, point: Point, pixels: float) -> list[Threat]:
        """Return the threats that cover anything within so many pixels of a point."""
        return [threat for threat in self.threats if dist(threat.place, point) < threat.reach + pixels]

    def dug_in(self) -> list[Threat]:
        """Return the threats that are static defences, sieged tanks, or burrowed and perhaps never seen."""
        return [one for one in self.threats if not one.mobile and (one.unit or one.reach == _UNSEEN_REACH_PX)]

    def guards(self) -> list[Unit]:
        """Return the player's finished soldiers and defences."""
        return [one for one in self.player.units(*self._guard_kinds) if one.completed]

    def detector_posts(self) -> list[Point]:
        """Return the places of the player's working buildings that detect."""
        kinds, detectors = self.player.rules.units, self.player.units(*self._detectors)
        return [
            one.position for one in detectors if one.completed and one.powered and not kinds[one.kind].speed
        ]

    def note_storm(self) -> None:
        """Record that a storm is raging, which explains the deaths of the moment and will pass."""
        self._stormed_at = self._counters.seconds

    def note_fight(self, enemies: Iterable[Unit]) -> None:
        """Record which enemies the workers are now fighting."""
        self.fought = {one.id for one in enemies}
        if self.fought:
            self.threats = [one for one in self.threats if not (one.unit and one.unit.id in self.fought)]

    def _mobile_range(self, name: str) -> int:
        """Return the range of a kind that is on the move, which may be less than when it is deployed."""
        rules = self.player.rules
        if rules.units[name].deploys_as and (weapon := rules.units[name].ground_weapon):
            return rules.weapons[weapon].range_px
        return self.peer(OpponentModel).strengths.range_px[name]

    def _threat_of(self, unit: Unit) -> Threat:
        mobile = unit.kind in self._mobile_reach and not unit.deployed
        reach = (self._mobile_reach if mobile else self._fixed_reach)[unit.kind]
        return Threat((unit.x, unit.y), reach, mobile, unit)

    def _note_enemy(self, unit: Unit, now: float) -> None:
        seconds: float = _DUG_IN_SECONDS if unit.deployed else _MOBILE_SECONDS
        threat, old = self._threat_of(unit), self._enemies.get(unit.id)
        if old and dist(old.threat.place, threat.place) < _SAME_PLACE_PX:
            seconds = max(seconds, _renewed(old, now))
        burrowed = unit.deployed and is_burrowed(unit, self.player.rules)
        self._enemies[unit.id] = _Memory(threat, now, seconds, burrowed)

    def _note_ambush(self, place: Point, now: float) -> None:
        """Mark a hidden attacker. It is taken to be burrowed, unless it is known to be a kind that walks."""
        opponent = self.peer(OpponentModel)
        walks = opponent.is_enemy_protoss() or opponent.is_enemy_terran()
        seconds: float = _DUG_IN_SECONDS
        for old in [one for one in self._marks if one.hidden]:
            apart = dist(old.threat.place, place)
            could_walk = _WALK_PX_A_SECOND * (now - old.met) if old.threat.mobile else 0
            if apart < _SAME_PLACE_PX + could_walk:  # it may be the same attacker
                self._marks.remove(old)
                if apart == 0:
                    seconds = max(seconds, _renewed(old, now))
                walks |= not opponent.is_enemy_zerg() and (apart > 0 or old.threat.mobile)
        threat = Threat(place, _UNSEEN_REACH_PX, mobile=walks)
        self._marks.append(_Memory(threat, now, _MOBILE_SECONDS if walks else seconds, hidden=True))

    def _note_death(self, place: Point, now: float) -> None:
        opponent = self.peer(OpponentModel)
        ranges, kinds = opponent.strengths.range_px, self.player.rules.units
        armed = [one for one in (*opponent.visible, *opponent.defences) if kinds[one.kind].armed]
        seen = any(dist(one.position, place) < ranges[one.kind] + _MOBILE_MARGIN_PX for one in armed)
        if not (seen or self.at(place) or now - max(self._ambushed_at, self._stormed_at) < _SETTLE_SECONDS):
            before = [one for one in self._marks if dist(one.threat.place, place) < _SAME_PLACE_PX]
            seconds = max([_DEATH_SECONDS, *(_renewed(old, now) for old in before)])
            self._marks.append(_Memory(Threat(place, _DEATH_REACH_PX), now, seconds))

    def _forget(self, now: float) -> None:
        """Drop what is known to be gone. What has only faded is kept, in case it proves true again."""
        player = self.player
        dead = player.seen_to_die(self._deaths_read)
        self._deaths_read += len(dead)
        for unit_id in dead:
            self._enemies.pop(unit_id, None)
        for unit_id in [
            key for key, one in self._enemies.items() if one.met < now and self._is_over(one, now)
        ]:
            del self._enemies[unit_id]
        self._marks = [
            one for one in self._marks if now - one.met < _SETTLE_SECONDS or not self._is_over(one, now)
        ]

    def _is_over(self, memory: _Memory, now: float) -> bool:
        place, player = memory.threat.place, self.player
        if now - memory.met > 3 * memory.seconds:
            return True
        if now - memory.met > memory.seconds or not player.sees(place):
            return False
        kinds = player.rules.units
        return not memory.hidden or any(
            one.completed and one.powered and dist(one.position, place) < kinds[one.kind].sight_px - TILE_PX
            for one in player.units(*self._detectors)
        )

    def _list_threats(self, now: float) -> None:
        opponent = self.peer(OpponentModel)
        harmless = self.fought | self._held_off(opponent)
        squares = {}  # soldiers who stand in one square are one threat, which keeps the list short
        for unit_id, one in self._enemies.items():
            if now - one.met < one.seconds and unit_id not in harmless:
                (x, y), side = one.threat.place, _MOBILE_SQUARE_PX if one.threat.mobile else _FIXED_MARGIN_PX
                squares[x // side, y // side, one.threat.reach] = one.threat
        self.threats = [
            *squares.values(),
            *(one.threat for one in self._marks if now - one.met < one.seconds),
            *(self._threat_of(one) for one in opponent.defences if one.kind in self._feared),
        ]

    def _held_off(self, opponent: OpponentModel) -> set[int]:
        """Return the intruders that the guards by them outmatch, and a lone flyer that kills too slowly."""
        enemies = [one for one in opponent.intruders if one.id in self._enemies and not one.deployed]
        if not enemies:
            return set()
        guards, strengths = within(self.guards(), enemies, GUARD_PX), opponent.strengths
        held: set[int] = set()
        for group in groups_of(enemies):
            lone_flyer = len(group) == 1 and self._is_slow_flyer(group[0])
            there = within(guards, group, GUARD_PX)
            if lone_flyer or (there and strengths.odds(there, group) >= 100):
                held.update(one.id for one in group)
        return held

    def _is_slow_flyer(self, unit: Unit) -> bool:
        rules = self.player.rules
        kind = rules.units[unit.kind]
        weapon = rules.weapons[kind.ground_weapon] if kind.flies and kind.ground_weapon else None
        return bool(weapon and 3 * weapon.damage * weapon.hits < weapon.cooldown_frames)


def groups_of(units: list[Unit]) -> list[list[Unit]]:
    """Split units into groups, each of those that are near its first."""
    groups = []
    while units:
        first = units[0].position
        near = [dist((one.x, one.y), first) < 1.5 * GUARD_PX for one in units]
        groups.append([one for one, is_near in zip(units, near, strict=True) if is_near])
        units = [one for one, is_near in zip(units, near, strict=True) if not is_near]
    return groups


def _renewed(old: _Memory, now: float) -> float:
    """Return how long to remember a threat that is met again: longer, if it had faded."""
    return min(old.seconds * (3 if now - old.met >= old.seconds else 1), _MAX_SECONDS)
