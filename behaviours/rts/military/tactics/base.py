"""The base class of what a squad can be told to do."""

from collections import defaultdict
from math import dist

from behaviours.rts.intel.ambushes import Ambushes
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.military.targets import Targets
from behaviours.rts.terrain.places import Place
from sim.rts.geometry import Point
from sim.rts.unit import Unit, Units


class Tactic:
    """A squad's order, with its progress. `command` is called about once a second, unless it rests."""

    def __init__(self, army: Army, place: Place | None) -> None:
        self.army, self.place = army, place
        self.player, self.peer = army.player, army.peer
        self.opponent = army.peer(OpponentModel)
        self.strengths = self.opponent.strengths
        self._ambushes = army.peer(Ambushes)
        self._rest: tuple[float, Point, float] = 0, (0, 0), 0
        self.start()

    def start(self) -> None:
        """Set up the tactic's own state."""

    def command(self, units: list[Unit]) -> None:
        """Give the squad's units their orders."""
        raise NotImplementedError

    def rest(self, seconds: float, place: Point, pixels: float) -> None:
        """Do without orders for some seconds, unless an enemy intrudes, or comes so near to a place."""
        self._rest = self.player.seconds + seconds, place, pixels

    def is_at_rest(self) -> bool:
        """Return whether the units' last orders will do for now, so that `command` can be left out."""
        (until, place, pixels), opponent = self._rest, self.opponent
        return self.player.seconds < until and not (
            opponent.intruders
            or self._ambushes.places
            or (opponent.fighters and Units(opponent.fighters).within(pixels, place))
        )

    def point_of(self, place: Place) -> Point:
        """Return where a place is. Until the enemy is found, its places are those of the likeliest start."""
        return self.peer(EnemyStart).point_of(place)

    def engage(self, units: list[Unit], enemies: list[Unit]) -> list[Unit]:
        """Send units against the first of the enemies that each can hit. Return those that can hit none."""
        can_hit = self.strengths.can_hit
        units = without(units, self.peer(Targets).attack_first(units, enemies))
        targets = {
            kind: next((one.position for one in enemies if can_hit(kind, one)), None)
            for kind in {unit.kind for unit in units}
        }
        groups: dict[Point | None, list[Unit]] = defaultdict(list)
        for unit in units:
            groups[targets[unit.kind]].append(unit)
        for target, group in groups.items():
            if target:
                self.army.send(group, target)
        return groups[None]


def nearest_first(units: list[Unit], point: Point) -> list[Unit]:
    """Return units in order of their distance from a point."""
    return sorted(units, key=lambda unit: dist((unit.x, unit.y), point))


def without(units: list[Unit], others: list[Unit]) -> list[Unit]:
    """Return the units that are not among the others."""
    if not (units and others):
        return units
    ids = {other.id for other in others}
    return [unit for unit in units if unit.id not in ids]
