"""The automatic saving of what is under attack: by cancelling it for its refund, or by lifting it off."""

from msgspec import Struct

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.macro.building.wall import Wall
from behaviours.rts.military.army import Army
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Tile
from sim.rts.unit import Unit

_MEMORY_SECONDS = 4  # longer than any weapon's cooldown but the devourer's
_DANGER_PX = 10 * TILE_PX
_QUIET_SECONDS = 5
_FAIR_ODDS = 100  # with worse, lifting only puts off a defeat until the building has burnt down


class _Damage(Struct, frozen=True):
    """What a building or an egg has lately suffered."""

    health: int  # hit points and shields, at the last look
    worst: int = 0  # the most that it has lost between two looks
    hurt_at: float = 0.0


class Salvage(RtsBehaviour):
    """Cancels work that is about to be destroyed, and lifts burning buildings out of reach."""

    update_steps = 2

    def start(self) -> None:
        self._opponent, kinds = self.peer(OpponentModel), self.player.rules.units
        shells = {kind.interim for kind in kinds.values() if kind.how == "morph"}
        race = kinds[self.player.race.worker].race
        own = {name: kind for name, kind in kinds.items() if kind.race == race}
        self._kinds = [name for name, kind in own.items() if any(kind.tiles) or name in shells]
        self._damage: dict[int, _Damage] = {}
        self._lifted: dict[
            int, tuple[Tile, float]
        ] = {}  # the site that each left, and when it was last unsafe

    def update(self) -> None:
        if self._lifted:
            self._land()
        player, now = self.player, self._counters.seconds
        opponent, ambush = self._opponent, player.last_ambush()
        raided = opponent.intruders and opponent.strengths.of_kind[opponent.intruders[0].kind]
        if not (raided or (ambush and now - ambush[0] < _MEMORY_SECONDS)):
            self._damage.clear()
            return
        before, self._damage = self._damage, {}
        for one in player.damaged(*self._kinds):
            health, last = one.hp + one.shields, before.get(one.id)
            if last is None or (health >= last.health and now - last.hurt_at > _MEMORY_SECONDS):
                self._damage[one.id] = _Damage(health)
            elif health >= last.health - 1:  # burning takes that much
                self._damage[one.id] = _Damage(health, last.worst, last.hurt_at)
            else:
                damage = self._damage[one.id] = _Damage(health, max(last.worst, last.health - health), now)
                if not self._lift(one) and health <= 2 * damage.worst:
                    self._cancel(one)

    def _cancel(self, doomed: Unit) -> None:
        if doomed.making or (not doomed.completed and len(self.player.buildings()) > 1):
            self.player.cancel(doomed)

    def _lift(self, building: Unit) -> bool:
        """Lift a burning building if its attackers cannot follow, and it may yet be saved."""
        player, opponent = self.player, self._opponent
        kind = player.rules.units[building.kind]
        if not (kind.lifts and building.completed and 3 * building.hp <= kind.hp) or building.lifted:
            return False
        anti_air = [one for one in opponent.visible if opponent.strengths.hits_air[one.kind]]
        odds = opponent.strengths.odds(self.peer(Army).soldiers(), opponent.intruders)
        hopeless = odds < _FAIR_ODDS or not player.finished(player.race.worker)
        if hopeless or self.peer(Wall).is_piece(building) or within([building], anti_air, _DANGER_PX):
            return False
        if (addon := player.addon_of(building)) and not addon.completed:
            player.cancel(addon)
        while building.making and player.cancel(building):
            pass
        if lifted := player.lift(building):
            self._lifted[building.id] = player.tile_under(building), self._counters.seconds
        return lifted

    def _land(self) -> None:
        from behaviours.rts.macro.building.placement import (
            Placement,  # loads numpy, which checking a plan must not
        )

        player, opponent, now = self.player, self._opponent, self._counters.seconds
        threats = [one for one in opponent.visible if opponent.strengths.hits_ground[one.kind]]
        for building_id, (site, unsafe_at) in list(self._lifted.items()):
            building = player.unit(building_id)
            if building is None or not building.lifted:
                del self._lifted[building_id]
            elif within([building], threats, _DANGER_PX):
                self._lifted[building_id] = site, now
            elif now - unsafe_at > _QUIET_SECONDS and building.order == "idle":
                self._lifted[building_id] = site, now
                if not player.land(building, site) and (
                    other := self.peer(Placement).site_for(building.kind)
                ):
                    player.land(building, other)
