"""The automatic use of abilities: stim, siege, burrow, cloak, storm and scan."""

from math import dist

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.terrain.spatial import distances, within
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit

_SETTLED_PX = 5 * TILE_PX  # a unit this near to its goal is where it should be
_LINGER_SECONDS = 3  # deployed with nothing to shoot, before packing up
_STIM_PX = 7 * TILE_PX
_CLOAK_PX = 9 * TILE_PX
_MIN_STORM_STRENGTH = 20  # the least strength, net of friends', that a storm is spent on
_SCAN_SUPPORT_PX = 9 * TILE_PX  # a scan is wasted unless something is this near to use it


class AbilityUse(RtsBehaviour):
    """Uses the abilities of the player's units when they would help, without the plan."""

    update_steps = 4

    def start(self) -> None:
        rules = self.player.rules
        race = rules.race_of(self.player.race.worker)
        own = {name: kind for name, kind in rules.units.items() if kind.race == race}
        self._kinds_with = {
            ability: [name for name, kind in own.items() if ability in kind.abilities]
            for ability in ("stim", "cloak", "storm", "scan")
        }
        self._casters = self._kinds_with["stim"] + self._kinds_with["cloak"] + self._kinds_with["storm"]
        self._deployers = [name for name, kind in own.items() if kind.deploys_as and not kind.mode_of]
        self._reaches = {name: self._reach(name) for name in self._deployers}
        self._furthest = max(map(max, self._reaches.values()), default=0)
        self._had_target_at: dict[int, float] = {}
        self._storms: list[tuple[float, Point]] = []
        self._scan_ends = 0.0

    def update(self) -> None:
        opponent = self.peer(OpponentModel)
        if any(map(self.player.finished, self._deployers)):
            self._deploy(opponent.visible)
        if opponent.visible and any(map(self.player.finished, self._casters)):
            strength = opponent.strengths.of_kind
            if fighters := [one for one in opponent.visible if strength[one.kind]]:
                self._stim(fighters)
                self._cloak(fighters)
                self._storm()
        if self._kinds_with["scan"]:
            self._scan()

    def _has(self, ability: str) -> bool:
        requires, finished = self.player.rules.abilities[ability].requires, self._counters.finished
        return (not requires or finished[requires] > 0) and any(map(finished.get, self._kinds_with[ability]))

    def _ready(self, ability: str) -> list[Unit]:
        if not self._has(ability):
            return []
        energy, able = self.player.rules.abilities[ability].energy, self._kinds_with[ability]
        return [one for one in self.player.units(*able) if one.completed and one.energy >= energy]

    def _stim(self, fighters: list[Unit]) -> None:
        if not (self._has("stim") and any(map(self.player.targets, self._kinds_with["stim"]))):
            return
        kinds, cost = self.player.rules.units, self.player.rules.abilities["stim"].hp
        fit = [one for one in self._ready("stim") if one.target and not one.stimmed and one.hp > 3 * cost]
        soldiers = (one for one in fighters if kinds[one.kind].role != "worker")
        if targets := fit and within(fit, list(soldiers), _STIM_PX):
            self.player.use(targets, "stim")

    def _cloak(self, fighters: list[Unit]) -> None:
        hits_air = self.peer(OpponentModel).strengths.hits_air
        shown = [one for one in self._ready("cloak") if not one.cloaked and one.energy >= 40]
        if threatened := shown and within(shown, [one for one in fighters if hits_air[one.kind]], _CLOAK_PX):
            self.player.use(threatened, "cloak")

    def _storm(self) -> None:
        casters = self._ready("storm")
        if not casters:
            return
        player, storm = self.player, self.player.rules.abilities["storm"]
        strengths = self.peer(OpponentModel).strengths
        enemies = [one for one in player.enemies() if player.rules.units[one.kind].role in ("unit", "worker")]
        in_range = within(enemies, casters, storm.range_px)
        self._storms = [(ends, at) for ends, at in self._storms if ends > self._counters.seconds]
        for caster in casters:
            spots = [
                one
                for one in in_range
                if dist(one.position, caster.position) <= storm.range_px
                and all(dist(one.position, at) > 2 * storm.radius_px for _, at in self._storms)
            ]
            if spots:
                caught = [*enemies, *self.peer(Army).soldiers()]
                strength = [strengths.of(one) * (-1.5 if one.owner == player.number else 1) for one in caught]
                gains = (distances(spots, caught) <= storm.radius_px + 12) @ strength
                best = spots[int(gains.argmax())].position
                if gains.max() >= _MIN_STORM_STRENGTH and player.use(caster, "storm", best):
                    self._storms.append((self._counters.seconds + 2.5, best))

    def _scan(self) -> None:
        player, now = self.player, self._counters.seconds
        ambush = player.last_ambush()
        if ambush is None or now - ambush[0] > 1 or now < self._scan_ends:
            return
        able = any(dist(unit.position, ambush[1]) < _SCAN_SUPPORT_PX for unit in self.peer(Army).soldiers())
        scanner = max(self._ready("scan"), key=lambda one: one.energy, default=None)
        if able and scanner and player.use(scanner, "scan", ambush[1]):
            self._scan_ends = now + 4

    def _deploy(self, visible: list[Unit]) -> None:
        """Deploy units with an enemy in range or at their post, and undeploy those that must move."""
        player, army, kinds = self.player, self.peer(Army), self.player.rules.units
        by_hand = army.detached - army.auto_deploy
        units = [one for one in player.units(*self._deployers) if one.id not in by_hand]
        targets = [one for one in visible if not kinds[one.kind].flies]
        targets = within(targets, units, self._furthest)
        places = [(one.x, one.y) for one in targets]
        for unit in units:
            min_px, max_px = self._reaches[unit.kind]
            here = unit.x, unit.y
            ranges = [px for place in places if (px := dist(here, place)) <= max_px or px < min_px]
            settled = army.resting and dist(here, army.goals.get(unit.id, here)) < _SETTLED_PX
            if ranges and max(ranges) >= min_px:
                self._had_target_at[unit.id] = self._counters.seconds
                wanted = unit.deployed or unit.order != "move"
            elif ranges:
                wanted = False
            elif unit.deployed:
                lately = self._counters.seconds <= self._had_target_at.get(unit.id, 0) + _LINGER_SECONDS
                firing = unit.target is not None
                wanted = settled or lately or firing
            else:
                wanted = settled and unit.order == "idle"
            if wanted != unit.deployed:
                (player.deploy if wanted else player.undeploy)(unit)
        army.invalidate_soldiers()

    def _reach(self, kind: str) -> tuple[int, int]:
        """Return the least and the most distance between centres at which a deployed kind surely hits."""
        rules = self.player.rules
        weapon = rules.weapons.get(rules.units[rules.units[kind].deploys_as or kind].ground_weapon or "")
        if weapon is None:
            return 0, 0
        return weapon.least_range_px and weapon.least_range_px + 3 * TILE_PX, weapon.range_px + TILE_PX // 2
