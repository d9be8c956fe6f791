"""The attacks that the player has lately suffered from enemies that it cannot detect."""

from math import dist

from behaviours.rts.base import RtsBehaviour
from sim.rts.geometry import TILE_PX, Position
from sim.rts.rules.model import Rules
from sim.rts.unit import Unit

REACH_PX = 9 * TILE_PX  # a unit this near to a hidden attacker is in a fight with it
_MEMORY_SECONDS, _ACTIVE_SECONDS = 20, 4
_SAME_ATTACKER_PX = 1.5 * TILE_PX
_ATTACKER_STRENGTH = 60  # about five zealots, since nothing can hit it back


class Ambushes(RtsBehaviour):
    """Remembers where hidden enemies attacked from, until a detector or a scan covers the place."""

    update_steps = 4

    def start(self) -> None:
        self.places: dict[Position, float] = {}
        """When an attack last came from each place, the oldest first."""
        self._read_until = 0.0
        kinds = self.player.rules.units
        self._detectors = [name for name, kind in kinds.items() if kind.detects and not kind.mode_of]

    def update(self) -> None:
        if (ambush := self.player.last_ambush()) and ambush[0] > self._read_until:
            self._read_until, new = ambush
            others = {at: when for at, when in self.places.items() if dist(at, new) > _SAME_ATTACKER_PX}
            self.places = others | {new: self._read_until}
        if self.places:
            since, covered = self._counters.seconds - _MEMORY_SECONDS, self._covered()
            self.places = {
                at: when
                for at, when in self.places.items()
                if when > since and all(dist(at, centre) > radius for centre, radius in covered)
            }

    def near(self, units: list[Unit], pixels: float = REACH_PX) -> list[Unit]:
        """Return the units that are near one of the places."""
        return [unit for unit in units if any(dist((unit.x, unit.y), at) < pixels for at in self.places)]

    def strength_against(self, units: list[Unit]) -> float:
        """Return what the hidden enemies that are now attacking near some units count for in a fight."""
        since = self._counters.seconds - _ACTIVE_SECONDS
        return _ATTACKER_STRENGTH * sum(
            when > since and any(dist((unit.x, unit.y), at) < REACH_PX for unit in units)
            for at, when in self.places.items()
        )

    def _covered(self) -> list[tuple[Position, int]]:
        """Return the centre and radius of each circle in which the player detects."""
        player, rules = self.player, self.player.rules
        working = [one for one in player.units(*self._detectors) if one.completed and one.powered]
        scans = [one for one in player.area_effects() if rules.abilities[one.name].reveals]
        return [
            *((one.position, rules.units[one.kind].sight_px - TILE_PX) for one in working),
            *((one.at, one.radius_px) for one in scans if one.owner == player.number),
        ]


def is_burrowed(unit: Unit, rules: Rules) -> bool:
    """Return whether a unit is underground."""
    kind = rules.units[unit.kind]
    return unit.deployed and (kind.burrows or rules.units[kind.deploys_as or unit.kind].burrowed)
