"""The opponent model: the enemy's race, buildings and army, and where it threatens the player."""

from collections.abc import Iterable
from itertools import repeat
from math import dist, fsum

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.strength import StrengthModel
from behaviours.rts.primitives.names import UnitKind
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.places import Place
from posh import sense
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit, Units

_MEMORY_SECONDS = 240  # a unit not seen for this long may well be dead, or have morphed
_INTRUSION_PX = 7 * TILE_PX
_PLACE_PX = 12 * TILE_PX
_UNGUARDED_PX = 4 * TILE_PX  # added when there are no defences to wait beside
_AIR_SIGNS = ("spire", "greater_spire", "starport", "stargate")
_CLOAK_SIGNS = ("templar_archives", "dark_templar", "lurker", "lurker_egg", "control_tower", "spider_mine")
_DETECTION_SIGNS = (
    *("comsat_station", "missile_turret", "science_facility", "science_vessel"),
    *("photon_cannon", "observatory", "observer"),
)


class OpponentModel(RtsBehaviour):
    """What has been seen of the enemy. It is brought up to date about once a second."""

    def start(self) -> None:
        self.strengths = StrengthModel(self.player.rules)
        self.visible: list[Unit] = []
        """The enemies in sight, less larvae and eggs."""
        self.fighters: list[Unit] = []
        """Those of them that can do harm: soldiers, workers and finished defences."""
        self.buildings: list[Unit] = []
        self.defences: list[Unit] = []
        self.soldiers: dict[int, tuple[Unit, float]] = {}
        """Each enemy soldier thought to be alive, as and when it was last seen."""
        self.intruders: list[Unit] = []
        """The enemies near the player's buildings: fighters first, and of those the nearest."""
        self.own_defences: list[Unit] = []
        self._sightings: dict[str, dict[int, float]] = {}  # by kind, when each unit was last seen, in order
        self._kind_seen_as: dict[int, str] = {}
        self._race: str | None = None
        self._deaths_read = 0
        self._oldest_sighting = 0.0  # no soldier was last seen before this
        self._force = self._air_force = self._threat = 0.0
        self._intruders_at: dict[Point, list[Unit]] = {}  # those that can do harm, by the nearest base held
        kinds, strength = self.player.rules.units, self.strengths.of_kind
        self._counts_as = {name: {name, *kind.stands_in_for} for name, kind in kinds.items()}
        self._building_kinds: list[str] = []  # of `buildings`, and those that they stand in for
        self._depots = [name for name, kind in kinds.items() if kind.depot and not kind.stands_in_for]
        self._fighter_kinds = {name for name in kinds if strength[name] and kinds[name].role != "munition"}
        self._soldier_kinds = {name for name in kinds if kinds[name].role == "unit" and strength[name] > 0}
        self._intrusion_px = {
            name: max(_INTRUSION_PX, pixels + 2 * TILE_PX) for name, pixels in self.strengths.range_px.items()
        }
        self._furthest_px = max(self._intrusion_px.values())
        self.armed_buildings = [name for name in kinds if kinds[name].role == "building" and strength[name]]

    def update(self) -> None:
        player, kinds, now = self.player, self.player.rules.units, self._counters.seconds
        everything = player.enemies()
        self.visible = [one for one in everything if kinds[one.kind].priority is not None]
        strength, soldiers = self.strengths.of_kind, self.soldiers
        self.fighters = [one for one in self.visible if one.kind in self._fighter_kinds and one.completed]
        self.buildings, counts_as = player.enemy_buildings(), self._counts_as
        self._building_kinds = [name for one in self.buildings for name in counts_as[one.making or one.kind]]
        self.defences = [one for one in self.buildings if strength[one.kind] and one.completed]
        counted = len(soldiers)
        if everything:
            self._race = kinds[everything[0].kind].race
            self._note_sightings(everything, now)
            self.strengths.is_unseen &= not self.enemy_has_detection()
            for one in self.visible:
                if one.kind in self._soldier_kinds:
                    soldiers[one.id] = one, now
        dead = player.seen_to_die(self._deaths_read)
        if dead or len(soldiers) != counted or now - self._oldest_sighting > _MEMORY_SECONDS:
            self._deaths_read += len(dead)
            for unit_id in dead:
                soldiers.pop(unit_id, None)
                if kind := self._kind_seen_as.pop(unit_id, None):
                    self._sightings[kind].pop(unit_id, None)
            self._count_soldiers(now)
        self._find_intruders()

    @sense
    def enemy_count(self, kind: UnitKind) -> int:
        """Known enemy buildings of a kind, or units seen in the last four minutes and not seen to die."""
        if self.player.rules.units[kind].role == "building":
            return self._building_kinds.count(kind)
        sightings, since = self._sightings.get(kind, {}), self._counters.seconds - _MEMORY_SECONDS
        while sightings and sightings[oldest := next(iter(sightings))] < since:
            del sightings[oldest]
        return len(sightings)

    @sense
    def is_enemy_zerg(self) -> bool:
        """Something of the enemy's has been seen, and it is Zerg."""
        return self._race == "zerg"

    @sense
    def is_enemy_terran(self) -> bool:
        """Something of the enemy's has been seen, and it is Terran."""
        return self._race == "terran"

    @sense
    def is_enemy_protoss(self) -> bool:
        """Something of the enemy's has been seen, and it is Protoss."""
        return self._race == "protoss"

    @sense
    def shown_enemy_force_size(self) -> float:
        """The shown supply of the enemy soldiers seen in the last four minutes, and not seen to die."""
        return self._force

    @sense
    def shown_enemy_air_size(self) -> float:
        """The part of `shown_enemy_force_size` that flies."""
        return self._air_force

    @sense
    def enemy_has_air(self) -> bool:
        """An enemy that fights from the air has been seen, or a building that makes one."""
        return self._air_force > 0 or self.has_seen(_AIR_SIGNS)

    @sense
    def enemy_has_cloak(self) -> bool:
        """Something undetected has attacked, or a unit or building that leads to it has been seen."""
        return self.has_seen(_CLOAK_SIGNS) or self.player.last_ambush() is not None

    @sense
    def enemy_has_detection(self) -> bool:
        """A detector has been seen, or a building that scans or makes detectors. Every Zerg has overlords."""
        return self._race == "zerg" or self.has_seen(_DETECTION_SIGNS)

    @sense
    def enemy_base_count(self) -> int:
        """The enemy's hatcheries, command centres or nexuses that have been seen and not seen to fall."""
        return sum(map(self._building_kinds.count, self._depots))

    @sense
    def enemy_defence_count(self) -> int:
        """The enemy's known bunkers, turrets, cannons and armed colonies."""
        return len(self.defences)

    @sense
    def threat_at_main(self) -> float:
        """The supply, as on screen, of the enemy fighters and workers in sight by the main's buildings."""
        return self._threat_at_bases(0, 1)

    @sense
    def threat_at_natural(self) -> float:
        """The same as `threat_at_main`, for the natural expansion."""
        return self._threat_at_bases(1, 2)

    @sense
    def threat_at_outposts(self) -> float:
        """The same as `threat_at_main`, for all further bases together."""
        return self._threat_at_bases(2)

    @sense
    def threat_at_bases(self) -> float:
        """The same as `threat_at_main`, for all bases together."""
        return self._threat

    @sense
    def threat_at(self, place: Place) -> float:
        """The supply of the enemies in sight within 12 tiles of a place, or by the buildings of a base there.

        At the enemy's own places, its workers do not count.
        """
        if not self.fighters:
            return 0.0
        kinds, point = self.player.rules.units, self.peer(EnemyStart).point_of(place)
        near = {one.id: one for one in Units(self.fighters).within(_PLACE_PX, point)}
        near |= {one.id: one for one in self._intruders_at.get(point, ())}
        ignored = "worker" if place.startswith("enemy_") else None
        return fsum(kinds[one.kind].supply for one in near.values() if kinds[one.kind].role != ignored)

    def has_seen(self, kinds: Iterable[str]) -> bool:
        """Return whether the enemy has ever been seen to have any of some kinds."""
        return not self._sightings.keys().isdisjoint(kinds)

    def seen_within(self, seconds: float) -> list[Unit]:
        """Return the enemy soldiers who were seen in the last so many seconds, as they were then."""
        since = self._counters.seconds - seconds
        return [one for one, seen in self.soldiers.values() if seen >= since]

    def _threat_at_bases(self, first: int, end: int | None = None) -> float:
        """Return the supply of the intruders at some of the bases, which are numbered from the main."""
        if not self._intruders_at:
            return 0.0
        kinds, bases = self.player.rules.units, self.peer(MapAnalysis).bases[first:end]
        return fsum(kinds[one.kind].supply for at in bases for one in self._intruders_at.get(at.centre, ()))

    def _note_sightings(self, units: list[Unit], now: float) -> None:
        sightings, seen_as = self._sightings, self._kind_seen_as
        for one in units:
            if one.id in seen_as:  # which may be as something that it has morphed from
                sightings[seen_as[one.id]].pop(one.id, None)
            if (kind := one.kind) not in sightings:
                sightings[kind] = {}
            seen_as[one.id], sightings[kind][one.id] = kind, now

    def _count_soldiers(self, now: float) -> None:
        kinds, force, air_force = self.player.rules.units, 0.0, 0.0
        oldest = now
        for one, seen in list(self.soldiers.values()):
            if now - seen > _MEMORY_SECONDS:
                del self.soldiers[one.id]
                continue
            if seen < oldest:
                oldest = seen
            kind = kinds[one.kind]
            force += kind.supply
            if kind.flies:
                air_force += kind.supply
        self._force, self._air_force, self._oldest_sighting = force, air_force, oldest

    def _find_intruders(self) -> None:
        self.intruders, self._intruders_at, self._threat = [], {}, 0.0
        kinds_held = list(filter(self.player.finished, self.armed_buildings))
        self.own_defences = (
            [one for one in self.player.units(*kinds_held) if one.completed] if kinds_held else []
        )
        if not self.visible:
            return
        strengths, kinds = self.strengths, self.player.rules.units
        extra, reach = 0 if self.own_defences else _UNGUARDED_PX, self._intrusion_px
        gaps = self.player.enemies_near_buildings(self._furthest_px + extra)
        near = gaps and [
            (not strengths.of_kind[one.kind], gaps[one.id], one.id, one)
            for one in self.visible
            if one.id in gaps and gaps[one.id] < reach[one.kind] + extra
        ]
        if not near:
            return
        self.intruders = [entry[-1] for entry in sorted(near)]
        terrain = self.peer(MapAnalysis)
        centres = [base.centre for base in terrain.own_bases(finished=False) or terrain.bases[:1]]
        for one in self.intruders:
            if strengths.of_kind[one.kind]:
                distances = list(map(dist, centres, repeat((one.x, one.y))))
                self._intruders_at.setdefault(centres[distances.index(min(distances))], []).append(one)
                self._threat += kinds[one.kind].supply
