"""The automatic burrowing of hurt units. Lurkers, which burrow to fight, are deployed as tanks are."""

from math import dist

from behaviours.rts.abilities.loans import Loans
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

_HURT, _HEALED = 1 / 3, 2 / 3  # of its hit points
_THREAT_PX = 7 * TILE_PX
_QUIET_SECONDS = 5


class Burrowing(RtsBehaviour):
    """Hides badly hurt units from enemies who have no detector, until it is quiet or they have healed."""

    update_steps = 2

    def start(self) -> None:
        rules = self.player.rules
        self._upgrade = rules.burrowing.requires
        self._kinds = [name for name, kind in rules.units.items() if kind.burrows and not kind.deploys_as]
        self._threatened_at: dict[int, float] = {}  # for each unit that it has hidden

    def update(self) -> None:
        if self._upgrade and not self._counters.finished[self._upgrade]:
            return
        opponent, kinds = self.peer(OpponentModel), self.player.rules.units
        if not (opponent.visible or self._threatened_at):
            return
        threats = [one for one in opponent.visible if opponent.strengths.hits_ground[one.kind]]
        detectors = [one for one in opponent.visible + opponent.buildings if kinds[one.kind].detects]
        if self._threatened_at:
            self._raise(threats, detectors)
        hurt = [one for one in self.player.damaged(*self._kinds) if one.hp <= _HURT * kinds[one.kind].hp]
        loans = self.peer(Loans)
        for unit in within(hurt, threats, _THREAT_PX):
            busy = unit.deployed or unit.order in ("build", "enter", "ride") or not loans.is_free(unit)
            if not (busy or self._is_detected(unit, detectors)) and self.player.deploy(unit):
                loans.borrow(unit, self)
                self._threatened_at[unit.id] = self._counters.seconds

    def _raise(self, threats: list[Unit], detectors: list[Unit]) -> None:
        loans, now = self.peer(Loans), self._counters.seconds
        hidden = loans.lent_to(self)
        self._threatened_at = {one.id: self._threatened_at[one.id] for one in hidden}
        self._threatened_at.update((one.id, now) for one in within(hidden, threats, _THREAT_PX))
        for unit in hidden:
            healed = unit.hp >= _HEALED * self.player.rules.units[unit.kind].hp
            quiet = now - self._threatened_at[unit.id] > _QUIET_SECONDS
            if healed or quiet or not unit.deployed or self._is_detected(unit, detectors):
                self.player.undeploy(unit)
                loans.give_back(unit)

    def _is_detected(self, unit: Unit, detectors: list[Unit]) -> bool:
        kinds = self.player.rules.units
        return any(dist(one.position, unit.position) <= kinds[one.kind].sight_px for one in detectors)
