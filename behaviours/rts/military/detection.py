"""An army's answer to cloak: detectors go where they are needed, and soldiers back off until one comes."""

from math import dist

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.ambushes import REACH_PX, Ambushes, is_burrowed
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.military.scouting import OVERLORD_SCOUTS
from behaviours.rts.military.tactics.attack import Advance
from behaviours.rts.military.tactics.base import Tactic, without
from behaviours.rts.military.tactics.defence import Hold
from behaviours.rts.terrain.places import Place
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point, Position
from sim.rts.unit import Unit, Units

_STAND_OFF_PX = 5 * TILE_PX  # between a detector and what it is to reveal
_OURS_PX = 14 * TILE_PX  # an enemy this near to the player's soldiers or buildings is worth revealing
_CLEAR_PX = REACH_PX + 3 * TILE_PX
_OVERLORD_GUARD_FROM_SECONDS = 240  # it is too slow to come only when it is needed
_OVERLORDS_AGAINST_CLOAK = 3
_REFUGES: tuple[Place, ...] = ("main", "ramp", "natural", "choke", "centre")


class Detection(RtsBehaviour):
    """Leads the army's detectors and spare overlords, and takes squads away from what they cannot see."""

    def start(self) -> None:
        self._army, self._ambushes = self.peer(Army), self.peer(Ambushes)
        self._opponent, self._kinds = self.peer(OpponentModel), self.player.rules.units
        self._detectors = {name for name, kind in self._kinds.items() if kind.detects and kind.role == "unit"}

    def less_detectors(self, units: list[Unit], tactic: Tactic) -> list[Unit]:
        """Give the army's detectors their orders, and return the rest of its units."""
        detectors = [unit for unit in units if unit.kind in self._detectors]
        overlords = self._spare_overlords()
        if not (detectors or overlords):
            return units
        soldiers = without(units, detectors)
        home = tactic.home if isinstance(tactic, Advance) else tactic
        post = home.post() if isinstance(home, Hold) else tactic.point_of("ramp")
        front = self._front(soldiers, tactic) or post
        free = Units([*detectors, *overlords])
        places = [post, front] if overlords else [front, post] if self._opponent.enemy_has_cloak() else []
        enemies = self._to_reveal(soldiers)
        for place in (*enemies, *places):
            if nearest := free.nearest(place):
                free.remove(nearest)
                stand_off = _STAND_OFF_PX if place in enemies else 0
                self._send([nearest], Position(*place).towards(nearest.position, stand_off))
        if free:
            self._send(free, front)
        return soldiers

    def less_ambushed(self, units: list[Unit], tactic: Tactic) -> list[Unit]:
        """Have those back off who can only be killed by an enemy that they cannot see, and return the rest.

        A squad that is attacking, or has enemies in sight to fight, stays if it is the stronger.
        """
        if not self._ambushes.places or not isinstance(tactic, Hold | Advance):
            return units
        exposed, strengths = self._ambushes.near(units, _CLEAR_PX), self._opponent.strengths
        if not exposed:
            return units
        seen = within(self._opponent.seen_within(2), exposed, REACH_PX)
        hidden = self._ambushes.strength_against(exposed)
        if (seen or isinstance(tactic, Advance)) and sum(map(strengths.of, exposed)) >= hidden:
            return units
        refuge = self._refuge(Units(exposed), tactic)
        if refuge is None:
            return units
        self._army.send(exposed, refuge, fighting=False)
        return without(units, exposed)

    def _refuge(self, units: Units, tactic: Tactic) -> Point | None:
        """Return the nearest detecting building, or else place, that is not beyond a hidden enemy."""
        centre, ambushes = units.centre, self._ambushes.places
        assert centre is not None
        towers: list[Point] = [
            one.position for one in self._opponent.own_defences if self._kinds[one.kind].detects
        ]
        for places in (towers, [tactic.point_of(place) for place in _REFUGES]):
            clear = [
                place
                for place in places
                if all(dist(place, at) > max(REACH_PX, dist(place, centre) - TILE_PX) for at in ambushes)
            ]
            if clear:
                return min(clear, key=lambda place: dist(place, centre))
        return None

    def _spare_overlords(self) -> list[Unit]:
        if self._counters.finished["overlord"] <= OVERLORD_SCOUTS:
            return []
        is_due = self._counters.seconds >= _OVERLORD_GUARD_FROM_SECONDS
        wanted = _OVERLORDS_AGAINST_CLOAK if self._opponent.enemy_has_cloak() else int(is_due)
        return self.peer(Allocator).oldest_available("overlord", OVERLORD_SCOUTS + wanted)[OVERLORD_SCOUTS:]

    def _front(self, soldiers: list[Unit], tactic: Tactic) -> Point | None:
        """Return the middle of those who are fighting, or else of a marching army."""
        fighting = Units(unit for unit in soldiers if unit.target is not None and unit.shelter is None)
        if 4 * len(fighting) > len(soldiers) and (middle := fighting.nearest(fighting.centre or (0, 0))):
            return middle.position
        return tactic.centre if isinstance(tactic, Advance) else None

    def _to_reveal(self, soldiers: list[Unit]) -> list[Position]:
        """Return a place for each group of cloaked enemies, seen or not, that is near the player."""
        kinds = self._kinds
        seen = [
            one.position
            for one in self._opponent.fighters
            if one.cloaked
            or kinds[one.kind].cloaked
            or (one.deployed and is_burrowed(one, self.player.rules))
        ]
        if not (seen or self._ambushes.places):
            return []
        ours, places = Units([*soldiers, *self.player.buildings()]), list[Position]()
        for place in (*seen, *reversed(self._ambushes.places)):
            if all(dist(place, other) > REACH_PX for other in places) and ours.within(_OURS_PX, place):
                places.append(place)
        return places

    def _send(self, detectors: list[Unit], goal: Point) -> None:
        """Send detectors to a place. A caster attack-moves, which leaves it free to be led to its targets."""
        casters = [unit for unit in detectors if self._kinds[unit.kind].energy]
        self._army.send(casters, goal)
        self._army.send(without(detectors, casters), goal, fighting=False)
