"""What casting an ability on a unit is worth, judged from the ability's entry in the rules alone."""

from collections.abc import Callable, Sequence
from functools import cached_property

from behaviours.rts.intel.strength import StrengthModel
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX
from sim.rts.rules.forms import other_forms
from sim.rts.rules.model import SIZES, Ability, Kind, Rules
from sim.rts.unit import Unit

_GAS_WEIGHT = 2
_DEFENCE_FACTOR, _BUILDING_FACTOR = 2.0, 0.15
_FRIEND_FACTOR = 1.5  # harm to one's own counts for more
_GUESSED_ENERGY = 100  # an enemy's is not shown
_SUPPORT_PX = 12 * TILE_PX  # hindering an enemy is wasted unless the player's fighters are this near
_THREAT_PX = 9 * TILE_PX
_MELEE_PX = 2 * TILE_PX

# The share of a unit's worth that each status takes from it.
_DISABLED, _DISARMED, _SLOWED, _BLINDED, _SPIED = 0.6, 0.5, 0.4, 0.35, 0.12
_COVERED, _DRAINED, _WASTED, _CURED = 0.9, 0.5, 0.7, 0.6


def worth_of(kind: Kind, rules: Rules) -> float:
    """Return a kind's price in minerals, with gas counted double, and with what it was morphed from."""
    worth = (kind.minerals + _GAS_WEIGHT * kind.gas) / kind.batch
    if kind.made_by and kind.how in ("morph", "merge") and rules.units[kind.made_by].role != "worker":
        parent = rules.units[kind.made_by]
        worth += (parent.minerals + _GAS_WEIGHT * parent.gas) * (2 if kind.how == "merge" else 1)
    return worth


def can_help(ability: Ability) -> bool:
    """Return whether a unit could be the better for an ability."""
    hides = "covered" in ability.status or "cloaked" in ability.status
    return bool(
        hides
        or ability.absorbs
        or ability.gives_shields
        or ability.cures
        or ability.extra_cooldown_percent < 0
    )


class Battle:
    """The units of both sides near a player's casters, with what a valuation asks about them."""

    def __init__(
        self, own: Callable[[], Sequence[Unit]], enemies: Sequence[Unit], valuation: "Valuation"
    ) -> None:
        self._list_own, self.enemies = own, enemies
        self.gains: dict[tuple[str, bool], list[tuple[Unit, float]]] = {}
        """What each unit would bring, by ability and whether it is ours. It holds until the next cast."""
        self._valuation = valuation

    @cached_property
    def own(self) -> Sequence[Unit]:
        """The player's units. They are listed only if a caster has the energy to need them."""
        return self._list_own()

    @cached_property
    def opposed(self) -> set[int]:
        """The ids of the enemies that the player's fighters are near."""
        fighters = self._valuation.fighters(self.own)
        return {one.id for one in within(self.enemies, fighters, _SUPPORT_PX)}

    @cached_property
    def threatened(self) -> set[int]:
        """The ids of the player's units that enemy fighters are near."""
        return {one.id for one in within(self.own, self._valuation.fighters(self.enemies), _THREAT_PX)}

    @cached_property
    def shooting_shares(self) -> tuple[float, float]:
        """The share of the player's strength, and of the enemy's, that cover would stop."""
        return self._valuation.shooting_share(self.own), self._valuation.shooting_share(self.enemies)


class Valuation:
    """Puts a price on casts for one player. A gain is in minerals, and is negative if the cast would hurt."""

    def __init__(self, rules: Rules, strengths: StrengthModel, player: int) -> None:
        self._rules, self._strengths, self._player = rules, strengths, player
        self.worth = {name: worth_of(kind, rules) for name, kind in rules.units.items()}
        for name, kind in rules.units.items():
            if kind.role == "building":
                self.worth[name] *= _DEFENCE_FACTOR if strengths.of_kind[name] else _BUILDING_FACTOR
        self._forms = other_forms(rules)
        self._classes: dict[tuple[str, bool, bool], set[str]] = {}

    def kind_of(self, unit: Unit) -> Kind:
        """Return a unit's kind, in the form that it now has."""
        return self._rules.units[((unit.deployed or unit.lifted) and self._forms[unit.kind]) or unit.kind]

    def fighters(self, units: Sequence[Unit]) -> list[Unit]:
        """Return those of the units that are armed, or are bunkers, and are not workers."""
        kinds, reach = self._rules.units, self._strengths.range_px
        return [
            one
            for one in units
            if reach[one.kind] and one.completed and kinds[one.kind].role in ("unit", "building")
        ]

    def shooting_share(self, units: Sequence[Unit]) -> float:
        """Return the share of some units' strength that lies in shots at the ground which can miss."""
        total = shooting = 0.0
        for unit in self.fighters(units):
            kind, strength = self.kind_of(unit), self._strengths.of_kind[unit.kind]
            weapon = self._rules.weapons.get(kind.ground_weapon or "")
            total += strength if weapon or kind.holds else 0
            if kind.holds or (weapon and not weapon.never_misses):
                shooting += strength / 2 if weapon and weapon.splash else strength
        return shooting / total if total else 0

    def affects(self, ability: Ability, unit: Unit) -> bool:
        """Return whether an ability of the player's would affect a unit."""
        key = unit.kind, unit.deployed or unit.lifted, unit.owner != self._player
        if key not in self._classes:
            self._classes[key] = self.kind_of(unit).classes(unit.kind) | {"enemy" if key[2] else "own"}
        return (
            unit.shelter is None
            and ability.affects(self._classes[key])
            and not self.has(unit, "invulnerable")
        )

    def has(self, unit: Unit, status: str) -> bool:
        """Return whether any of the effects on a unit gives it a status."""
        return bool(unit.effects) and any(status in self._rules.abilities[it].status for it in unit.effects)

    def gain(self, name: str, unit: Unit, battle: Battle) -> float:
        """Return what the player gains if an ability catches a unit. It is 0 for one that is under it."""
        ability, own = self._rules.abilities[name], unit.owner == self._player
        if name in unit.effects or not self.affects(ability, unit):
            return 0
        harm = self._damage(ability, unit)
        if (hindrance := self._hindrance(ability, unit)) and (own or unit.id in battle.opposed):
            harm += hindrance
        harm += _SPIED * ("spied" in ability.status)
        helped = self._help(ability, unit, battle)
        if helped and own and unit.id not in battle.threatened:
            helped = 0
        if unit.effects and any(cured in unit.effects for cured in ability.cures):
            helped += _CURED
        return self.worth[unit.kind] * (helped - _FRIEND_FACTOR * harm if own else min(harm, 1) - helped)

    def _damage(self, ability: Ability, unit: Unit) -> float:
        """Return the share of a unit that an ability would destroy."""
        kind = self.kind_of(unit)
        full, left = kind.hp + kind.shields, unit.hp + unit.shields
        damage = ability.damage * ability.ticks + ability.hp_per_energy * _GUESSED_ENERGY * bool(kind.energy)
        if ability.damage_type:
            damage = (
                damage * self._rules.combat.damage_types[ability.damage_type][SIZES.index(kind.size)] // 100
            )
        if ability.wastes:
            return _WASTED * min(damage, unit.hp - 1) / full
        if ability.kills or damage >= left:
            return (1 + left / full) / 2  # what is nearly dead is left to the guns
        share = (damage + unit.shields * ("shields" in ability.drains)) / full
        return share + _DRAINED * ("energy" in ability.drains and kind.energy > 0 and not kind.armed)

    def _hindrance(self, ability: Ability, unit: Unit) -> float:
        """Return the share of a unit's use in a fight that an ability would take away."""
        kind, status = self.kind_of(unit), ability.status
        if self.has(unit, "disabled"):
            return 0
        share = _BLINDED * ("blind" in status) * (1 if kind.detects else 0.2)
        if self._strengths.of_kind[unit.kind] and kind.role != "worker":
            share += _DISABLED * ("disabled" in status) + _SLOWED * (
                ability.extra_speed_percent < 0 < kind.speed
            )
            if "disarmed" in status and self._strengths.range_px[unit.kind]:
                share += _DISARMED * (0.5 if kind.speed and ability.lingers else 1)
        return share

    def _help(self, ability: Ability, unit: Unit, battle: Battle) -> float:
        """Return the share of its worth that an ability would add to a unit in a fight."""
        kind, own = self.kind_of(unit), unit.owner == self._player
        full = kind.hp + kind.shields
        share = 0.0
        if ability.absorbs and unit.hp + unit.shields < full:  # it is being shot at
            share += min(ability.absorbs / full, 3) * (1 if kind.armed else 0.4)
        if 0 < ability.gives_shields <= kind.shields - unit.shields:
            share += 2 * ability.gives_shields / full
        if self._strengths.range_px[unit.kind] and kind.role != "worker":
            if "covered" in ability.status:
                share += _COVERED * battle.shooting_shares[own] * (2 if self._is_melee(kind) else 1)
            if ability.extra_cooldown_percent < 0 or "cloaked" in ability.status:
                share += _DISABLED
        return share

    def _is_melee(self, kind: Kind) -> bool:
        weapon = self._rules.weapons.get(kind.ground_weapon or "")
        return weapon is not None and weapon.range_px < _MELEE_PX
