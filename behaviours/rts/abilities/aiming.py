"""The choice of where, or on whom, a caster should use an aimed ability."""

from math import dist
from typing import NamedTuple

from msgspec.structs import replace

from behaviours.rts.abilities.loans import Loans
from behaviours.rts.abilities.valuation import Battle, Valuation, can_help
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.terrain.spatial import distances, within
from sim.rts.geometry import FRAME_MS, TILE_PX
from sim.rts.rules.model import Ability
from sim.rts.unit import Unit, Units

# What a point of energy must buy, in minerals. It is less for a caster that is full, or about to die.
_ENERGY_PRICE, _SPARE_ENERGY_PRICE = 2.0, 0.7
_APPROACH_PX = 4 * TILE_PX  # how far an unarmed caster walks to get in range
_IN_RANGE_BONUS = 1.3  # a cast that can be made now beats a slightly better one that cannot
_BODY_PX = 12  # added to a radius, for the size of what it catches
_LANDING_SECONDS = 0.3
_SPREADING_SECONDS = 3  # for which those round the bearer of an effect are left to it
_DRAINED_SECONDS = 45  # an enemy's energy is not shown, so it is taken to be gone for this long
_FOOD_WORTH, _FOOD_PX = 30, 8 * TILE_PX  # the most that a unit may cost to be consumed, and its distance
_RECALL_WORTH, _RECALL_PX = 600, 32 * TILE_PX  # the least worth and distance of a group that is recalled


class Cast(NamedTuple):
    """A cast that a caster could make. `merit` is its gain over the price of its energy."""

    merit: float
    name: str
    spot: Unit  # the target, or a unit at the place
    caught: list[Unit]


class Aiming(RtsBehaviour):
    """Finds the casts that are worth their energy, and remembers those made so as not to repeat them."""

    def start(self) -> None:
        self.valuation = Valuation(self.player.rules, self.peer(OpponentModel).strengths, self.player.number)
        self._claims: dict[tuple[str, int], float] = {}  # until when an ability is not cast on a unit again

    def best(self, caster: Unit, name: str, battle: Battle, *, walks: bool) -> Cast | None:
        """Return the best cast of an ability, if any is worth making. One who `walks` may look further."""
        ability = self.player.rules.abilities[name]
        if ability.gives_energy:
            return self._meal(caster, name, battle, walks=walks)
        if ability.recalls:
            return self._reinforcements(caster, name, battle)
        gains = self._gains(name, battle, own=False)
        # The player's own units are dear to list, and could only make a harmful cast worse.
        if not (can_help(ability) or self._best_of(gains, caster, name, walks=walks)):
            return None
        own = self._gains(name, battle, own=True)
        own = [(one, gain) for one, gain in own if one.id != caster.id or ability.lingers]
        return self._best_of(gains + own, caster, name, walks=walks)

    def _best_of(
        self, gains: list[tuple[Unit, float]], caster: Unit, name: str, *, walks: bool
    ) -> Cast | None:
        """Return the best cast that is worth making, given the gain from each unit that it may catch."""
        ability = self.player.rules.abilities[name]
        near = [
            (one, gain, _IN_RANGE_BONUS if gap <= 0 else 1)
            for one, gain in gains
            if gain > 0 and (gap := self.gap(caster, name, one)) <= walks * _APPROACH_PX
        ]
        if not near:
            return None
        (spots, totals, bonuses), (units, each) = zip(*near, strict=True), zip(*gains, strict=True)
        if radius := ability.radius_px and ability.radius_px + _BODY_PX:
            totals = ((distances(spots, units) <= radius) @ each).tolist()
        spot, total, _ = max(zip(spots, totals, bonuses, strict=True), key=lambda one: one[1] * one[2])
        if (merit := total / self._price(caster, ability)) < 1:
            return None
        return Cast(merit, name, spot, within(units, [spot], radius) if radius else [spot])

    def gap(self, caster: Unit, name: str, spot: Unit) -> float:
        """Return how much nearer a caster must be to cast at a unit or its place: in range, 0 or less."""
        kind_of = self.valuation.kind_of
        reach = self.player.rules.abilities[name].reach_px(kind_of(caster), kind_of(spot))
        return dist((caster.x, caster.y), (spot.x, spot.y)) - reach

    def note(self, cast: Cast) -> None:
        """Remember a cast that has been made, until its effects can be seen."""
        ability, now = self.player.rules.abilities[cast.name], self._counters.seconds
        seconds = _SPREADING_SECONDS if ability.aim == "unit" and ability.radius_px else _LANDING_SECONDS
        seconds = _DRAINED_SECONDS if "energy" in ability.drains else seconds
        self._claims = {key: until for key, until in self._claims.items() if until > now}
        if not ability.lingers:
            until = now + seconds + ability.delay_frames * FRAME_MS / 1000
            self._claims |= {(cast.name, one.id): until for one in cast.caught}

    def _is_claimed(self, name: str, unit: Unit) -> bool:
        return self._claims.get((name, unit.id), 0) > self._counters.seconds

    def _gains(self, name: str, battle: Battle, *, own: bool) -> list[tuple[Unit, float]]:
        """Return the gain from each of a side's units that an ability would change, and was not cast on."""
        if (name, own) in battle.gains:
            return battle.gains[name, own]
        ability, units = self.player.rules.abilities[name], battle.own if own else battle.enemies
        if own and ability.lingers and "covered" in ability.status:
            units = self._where_they_will_fight(battle)
        for area in self.player.area_effects() if ability.lingers else ():
            if area.name == name:
                (x, y), reach = area.at, area.radius_px + _BODY_PX
                units = [one for one in units if max(abs(one.x - x), abs(one.y - y)) > reach]
        units = [one for one in units if not self._is_claimed(name, one)]
        gains = [(one, gain) for one in units if (gain := self.valuation.gain(name, one, battle))]
        battle.gains[name, own] = gains
        return gains

    def _where_they_will_fight(self, battle: Battle) -> list[Unit]:
        """Return the player's fighters, each moved to within range of the enemy that is nearest to it."""
        reach, kind_of = self.peer(OpponentModel).strengths.range_px, self.valuation.kind_of
        enemies = Units(one for one in self.valuation.fighters(battle.enemies) if not kind_of(one).flies)
        moved = []
        for unit in self.valuation.fighters(battle.own):
            enemy = enemies.nearest(unit) if kind_of(unit).speed else None
            if enemy and dist(unit.position, enemy.position) > reach[unit.kind]:
                x, y = enemy.position.towards(unit.position, reach[unit.kind])
                moved.append(replace(unit, x=x, y=y, effects=()))
            else:
                moved.append(unit)
        return moved

    def _price(self, caster: Unit, ability: Ability) -> float:
        kind = self.valuation.kind_of(caster)
        dying = 2 * (caster.hp + caster.shields) < kind.hp + kind.shields
        spare = 1.0 if dying else min(caster.energy / max(kind.energy, 1), 1) ** 4
        return max(ability.energy, 1) * (_ENERGY_PRICE + (_SPARE_ENERGY_PRICE - _ENERGY_PRICE) * spare)

    def _meal(self, caster: Unit, name: str, battle: Battle, *, walks: bool) -> Cast | None:
        """Return a cheap unit to consume, if a fight is near and the caster cannot afford all its spells."""
        valuation, ability = self.valuation, self.player.rules.abilities[name]
        spells = map(self.player.rules.abilities.__getitem__, valuation.kind_of(caster).abilities)
        if caster.energy >= max(spell.energy for spell in spells):
            return None
        food = Units(
            one
            for one in battle.own
            if valuation.worth[one.kind] <= _FOOD_WORTH
            and valuation.affects(ability, one)
            and self.gap(caster, name, one) <= walks * _FOOD_PX
            and not (one.id == caster.id or self._is_claimed(name, one))
            and self.peer(Loans).is_free(one)
        )
        nearest = food.nearest(caster) if valuation.fighters(battle.enemies) else None
        return Cast(0, name, nearest, [nearest]) if nearest else None  # any real spell comes first

    def _reinforcements(self, caster: Unit, name: str, battle: Battle) -> Cast | None:
        """Return the best group to recall to a caster at a fight: far off, not fighting, and bound for it."""
        player, valuation, here = self.player, self.valuation, caster.position
        ability = player.rules.abilities[name]
        far = [
            one
            for one in valuation.fighters(self.peer(Army).soldiers())
            if one.target is None
            and dist(one.position, here)
            >= _RECALL_PX
            > 2 * dist(player.destination(one) or one.position, here)
            and valuation.affects(ability, one)
            and not self._is_claimed(name, one)
            and self.peer(Loans).is_free(one)
        ]
        if not far or not player.map.walkable[caster.y // TILE_PX, caster.x // TILE_PX]:
            return None
        radius = ability.radius_px + _BODY_PX
        worths = (distances(far, far) <= radius) @ [valuation.worth[one.kind] for one in far]
        spot, worth = far[int(worths.argmax())], float(worths.max())
        caught = within(far, [spot], radius)
        odds = self.peer(OpponentModel).strengths.odds([*battle.own, *caught], battle.enemies)
        if worth < _RECALL_WORTH or odds < 100:
            return None
        return Cast(worth / self._price(caster, ability), name, spot, caught)
