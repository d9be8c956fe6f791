"""The automatic use of the abilities in the rules. Which ones suit a moment follows from their entries."""

from collections import defaultdict
from math import dist

from behaviours.rts.abilities.spells import Spells
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.terrain.places import Place
from behaviours.rts.terrain.spatial import within
from posh import action
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit, Units

_BOOST_PX = 7 * TILE_PX
_CLOAK_PX = 9 * TILE_PX
_CLOAK_RESERVE = 15  # energy beyond its cost, without which it would not last
_SCAN_SUPPORT_PX = 9 * TILE_PX  # a scan is wasted unless something is this near to use it
_SCAN_GAP_SECONDS = 4
_SCAN_LEAD_PX = TILE_PX
_TANKS_WORTH_A_SCAN = 2


class AbilityUse(RtsBehaviour):
    """Abilities. Units use them when they would help, without the plan, which may also scan to scout."""

    update_steps = 4

    def start(self) -> None:
        rules = self.player.rules
        self._opponent, self._spells = self.peer(OpponentModel), self.peer(Spells)
        self._users: dict[str, list[str]] = defaultdict(list)  # the kinds with each ability that is ordered
        for kind_name, kind in rules.units.items():
            for name in () if kind.mode_of else kind.abilities:
                if rules.abilities[name].aim not in ("passive", "work"):
                    self._users[name].append(kind_name)
        self._casters = list({kind: None for kinds in self._users.values() for kind in kinds})
        ranges = self._opponent.strengths.range_px
        soldiers = {name: kind for name, kind in rules.units.items() if kind.role == "unit"}
        self._outranging = [name for name, kind in soldiers.items() if ranges[name] > kind.sight_px]
        self._scan_ends = 0.0

    def update(self) -> None:
        player, opponent, finished = self.player, self._opponent, self._counters.finished
        aimed: dict[str, list[str]] = defaultdict(list)
        present = filter(finished.__getitem__, self._casters)
        for name in {name: None for kind in present for name in player.rules.units[kind].abilities}:
            ability = player.rules.abilities[name]
            if name not in self._users or (ability.requires and not finished[ability.requires]):
                continue
            if ability.reveals:
                self._scan(name)
            elif ability.aim != "self":
                for kind in self._users[name]:
                    aimed[kind].append(name)
            elif opponent.visible:
                (self._cloak if "cloaked" in ability.status else self._boost)(name)
        self._spells.cast(aimed)

    @action
    def scan(self, place: Place, keep: int = 0) -> bool:
        """Sweep a place with a comsat station, if that leaves the energy for `keep` more sweeps."""
        player = self.player
        for name in self._users:
            if (ability := player.rules.abilities[name]).reveals:
                scanners = self._ready(name)
                if sum(int(one.energy // max(ability.energy, 1)) for one in scanners) > max(keep, 0):
                    point = self.peer(EnemyStart).point_of(place)
                    return player.use(max(scanners, key=lambda one: one.energy), name, point)
        return self.refuse("no comsat station has energy to spare")

    def _ready(self, name: str, reserve: int = 0) -> list[Unit]:
        """Return the units that have the energy for an ability, are not under it, and are not disabled."""
        abilities = self.player.rules.abilities
        needed = abilities[name].energy + reserve
        return [
            one
            for one in self.player.units(*self._users[name])
            if one.completed
            and one.powered
            and one.energy >= needed
            and name not in one.effects
            and not (one.effects and any("disabled" in abilities[it].status for it in one.effects))
        ]

    def _enemy_fighters(self) -> list[Unit]:
        opponent = self._opponent
        return [one for one in opponent.visible if opponent.strengths.of_kind[one.kind]]

    def _boost(self, name: str) -> None:
        """Use an ability such as stim on those who are fighting soldiers, and can spare its cost."""
        if not any(map(self.player.targets, self._users[name])):
            return
        kinds, cost = self.player.rules.units, self.player.rules.abilities[name].hp
        soldiers = [one for one in self._enemy_fighters() if kinds[one.kind].role != "worker"]
        ready = self._ready(name) if soldiers else []
        fit = [one for one in ready if one.target is not None and one.hp > 3 * cost]
        if users := within(fit, soldiers, _BOOST_PX):
            self.player.use(users, name)

    def _cloak(self, name: str) -> None:
        """Cloak those near an enemy that could hit them."""
        ability, can_hit = self.player.rules.abilities[name], self._opponent.strengths.can_hit
        shown = [
            one for one in self._ready(name, _CLOAK_RESERVE * bool(ability.rate_in_256)) if not one.cloaked
        ]
        for unit in shown and within(shown, fighters := self._enemy_fighters(), _CLOAK_PX):
            if unit.shelter is None and any(
                can_hit(one.kind, unit) for one in within(fighters, [unit], _CLOAK_PX)
            ):
                self.player.use(unit, name)

    def _scan(self, name: str) -> None:
        """Reveal a hidden attacker that a soldier could answer, or what has dug in within a tank's range."""
        player, now = self.player, self._counters.seconds
        if now < self._scan_ends or not (self.peer(DangerMap).threats or player.last_ambush()):
            return
        scanner = max(self._ready(name), key=lambda one: one.energy, default=None)
        place = scanner and (self._ambush() or self._unseen_target(name))
        if scanner and place and player.use(scanner, name, place):
            self._scan_ends = now + _SCAN_GAP_SECONDS

    def _ambush(self) -> Point | None:
        when, place = self.player.last_ambush() or (0, None)
        if place is None or self._counters.seconds - when > 1:
            return None
        return place if Units(self.peer(Army).soldiers()).within(_SCAN_SUPPORT_PX, place) else None

    def _unseen_target(self, name: str) -> Point | None:
        """Return the place of an enemy that has dug in, and that tanks could shell if it were seen."""
        player, dug_in = self.player, self.peer(DangerMap).dug_in()
        if not dug_in:
            return None
        opponent = self._opponent
        ranges = opponent.strengths.range_px
        far_shooting = [name for name in self._outranging if self._counters.finished[name]]
        blind = [one for one in player.units(*far_shooting) if one.target is None] if far_shooting else []
        if len(blind) < _TANKS_WORTH_A_SCAN:
            return None
        seen = {one.id for one in opponent.visible}
        swept = [one for one in player.area_effects() if one.name == name and one.owner == player.number]
        for threat in dug_in:
            is_shown = any(dist(one.at, threat.place) < one.radius_px for one in swept)
            if not (is_shown or (threat.unit and threat.unit.id in seen)) and any(
                dist(one.position, threat.place) < ranges[one.kind] + _SCAN_LEAD_PX for one in blind
            ):
                return threat.place
        return None
