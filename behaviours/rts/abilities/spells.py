"""The automatic casting of aimed abilities, and the steering of their casters."""

from math import dist

from behaviours.rts.abilities.aiming import Aiming, Cast
from behaviours.rts.abilities.loans import Loans
from behaviours.rts.abilities.valuation import Battle
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit, Units

_FIGHT_PX = 16 * TILE_PX  # around a caster
_SAFE_PX = 4 * TILE_PX  # beyond an enemy's range


class Spells(RtsBehaviour):
    """Casts each aimed ability where it gains most, and keeps unarmed casters out of harm's way."""

    def start(self) -> None:
        self._aiming, self._loans = self.peer(Aiming), self.peer(Loans)
        self._valuation = self._aiming.valuation

    def cast(self, usable: dict[str, list[str]]) -> None:
        """Have the casters act for one update. `usable` has the aimed abilities of each of their kinds."""
        player, loans, steered = self.player, self._loans, set[int]()
        visible = player.enemies() if usable else []
        near = within(player.units(*usable), visible, _FIGHT_PX) if visible else []
        if casters := [one for one in near if self._can_cast(one)]:
            enemies = within(visible, casters, _FIGHT_PX)
            battle = Battle(lambda: within(player.units(), casters, _FIGHT_PX), enemies, self._valuation)
            steered = {one.id for one in casters if self._act(one, usable[one.kind], battle)}
        for unit in loans.lent_to(self) if loans.borrowers else ():
            if unit.id not in steered:
                player.stop(unit)
                loans.give_back(unit)

    def _can_cast(self, unit: Unit) -> bool:
        able = (
            unit.completed
            and unit.powered
            and unit.shelter is None
            and self._valuation.kind_of(unit).abilities
        )
        return bool(able) and not self._valuation.has(unit, "disabled")

    def _act(self, caster: Unit, names: list[str], battle: Battle) -> bool:
        """Have a caster cast, walk into range, or back away. Return whether it is being steered."""
        abilities, aiming, walks = self.player.rules.abilities, self._aiming, self._may_steer(caster)
        ready = [name for name in names if caster.energy >= abilities[name].energy]
        casts = [aiming.best(caster, name, battle, walks=walks) for name in ready]
        best = max(filter(None, casts), key=lambda one: one.merit, default=None)
        if best and aiming.gap(caster, best.name, best.spot) <= 0:
            if self._use(caster, best):
                aiming.note(best)
                battle.gains.clear()
            best = None
        goal = walks and (best.spot.position if best else self._refuge(caster, battle))
        if goal and self.player.move(caster, goal):
            self._loans.borrow(caster, self)
        return bool(goal)

    def _use(self, caster: Unit, cast: Cast) -> bool:
        if self.player.rules.abilities[cast.name].aim == "unit":
            return self.player.use(caster, cast.name, target=cast.spot)
        return self.player.use(caster, cast.name, cast.spot.position)

    def _may_steer(self, caster: Unit) -> bool:
        """Return whether a caster may be moved: it has no other work, and nobody else is moving it."""
        kind, loans = self._valuation.kind_of(caster), self._loans
        if kind.armed or not kind.speed or "heal" in kind.abilities:
            return False
        free = caster.order in ("idle", "attack_move") and loans.is_free(caster)
        return free or loans.borrowers.get(caster.id) is self

    def _refuge(self, caster: Unit, battle: Battle) -> Point | None:
        """Return a place further from the enemies that could soon hit a caster, or None if there are none."""
        strengths, game_map = self.peer(OpponentModel).strengths, self.player.map
        threats = Units(
            one
            for one in self._valuation.fighters(battle.enemies)
            if strengths.can_hit(one.kind, caster)
            and dist(one.position, caster.position) < strengths.range_px[one.kind] + _SAFE_PX
        )
        danger = threats.centre
        if danger is None or not (self._has_base() or self._valuation.fighters(battle.own)):
            return None  # with nothing to fall back on, running would only draw the end out
        x, y = caster.position.towards(danger, -_SAFE_PX)
        right, bottom = (game_map.width - 1) * TILE_PX, (game_map.height - 1) * TILE_PX
        return min(max(x, TILE_PX), right), min(max(y, TILE_PX), bottom)

    def _has_base(self) -> bool:
        return bool(self._counters.finished[self.player.race.depot] or self.player.buildings())
