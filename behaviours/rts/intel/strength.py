"""An estimate of fighting strength, for judging odds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import sqrt

from sim.rts.rules.model import SIZES, Kind, Rules
from sim.rts.unit import Unit

_RANGE_THAT_DOUBLES_PX = 400
_SPLASH_FACTOR = 1.8
_UNSEEN_FACTOR = 2.5
_ARMOUR_FACTOR = 0.12
_HEALER_STRENGTH, _CASTER_STRENGTH = 6.0, 16.0
_BUNKER_SLOT_STRENGTH = 9.0  # for each place in a bunker


class StrengthModel:
    """The fighting strength of kinds, units and groups.

    By Lanchester's square law, a group's strength is the sum of the root of each unit's health × damage.
    """

    def __init__(self, rules: Rules) -> None:
        self._kinds = rules.units
        self.of_kind = {name: _strength(rules, kind) for name, kind in rules.units.items()}
        self._freezes = {
            name for name, one in rules.abilities.items() if {"disabled", "invulnerable"} <= {*one.status}
        }
        self._health = {name: kind.hp + kind.shields for name, kind in rules.units.items()}
        self._deployed = {name: rules.units[kind.deploys_as or name] for name, kind in rules.units.items()}
        self._unarmed = {name for name, kind in self._deployed.items() if not (kind.armed or kind.holds)}
        self._percents = {
            name: rules.combat.damage_types[one.damage_type] for name, one in rules.weapons.items()
        }
        self._hiders = [name for name, kind in self._deployed.items() if kind.cloaked or kind.burrowed]
        self.is_unseen = True
        """The enemy has shown no detector, so our lurkers and dark templar count for more in `odds`."""
        self._effects: dict[str, dict[str, float]] = {}  # of the kinds that have met, by `_effect`
        self.hits_ground = {name: _hits(kind, air=False) for name, kind in self._deployed.items()}
        self.hits_air = {name: _hits(kind, air=True) for name, kind in self._deployed.items()}
        self.range_px = {name: _range(rules, kind) for name, kind in self._deployed.items()}

    def of(self, unit: Unit) -> float:
        """Return a unit's strength at its present health."""
        if not unit.completed or (unit.effects and self._freezes.intersection(unit.effects)):
            return 0
        return self.of_kind[unit.kind] * sqrt((unit.hp + unit.shields) / self._health[unit.kind])

    def can_hit(self, kind: str, target: Unit) -> bool:
        """Return whether a kind has a weapon for the target's layer, air or ground."""
        return (self.hits_air if self._kinds[target.kind].flies or target.lifted else self.hits_ground)[kind]

    def can_hit_any(self, kind: str, targets: Iterable[Unit]) -> bool:
        """Return whether a kind can hit at least one of some targets."""
        return any(self.can_hit(kind, target) for target in targets)

    def odds(
        self,
        ours: Iterable[Unit],
        theirs: Iterable[Unit],
        coming: Mapping[str, int] | None = None,
        *,
        as_if_seen: bool = False,
    ) -> int:
        """Return our strength as a percentage of theirs, up to 999.

        Each unit counts as far as its weapons suit the other group. `coming` has more of ours, by kind.
        Those of ours that the enemy cannot detect count for more, unless they are taken `as_if_seen`.
        """
        other = self._totals(theirs)
        if self._unarmed.issuperset(other):  # casters alone cannot beat an army
            return 999
        mine = self._totals(ours)
        for kind, count in (coming or {}).items():
            mine[kind] += count * self.of_kind[kind]
        for kind in self._hiders if self.is_unseen and not as_if_seen else ():
            if kind in mine:
                mine[kind] *= _UNSEEN_FACTOR
        against_us = self._against(other, mine)
        return min(int(100 * self._against(mine, other) / against_us), 999) if against_us else 999

    def _totals(self, units: Iterable[Unit]) -> dict[str, float]:
        """Return the total strength of each kind."""
        roots: dict[str, float] = defaultdict(float)  # of each unit's health
        for unit in units:
            if unit.completed and not (unit.effects and self._freezes.intersection(unit.effects)):
                roots[unit.kind] += sqrt(unit.hp + unit.shields)
        for kind, total in roots.items():
            roots[kind] = total * self.of_kind[kind] / sqrt(self._health[kind])
        return roots

    def _against(self, group: dict[str, float], enemies: dict[str, float]) -> float:
        """Return a group's strength against enemies, by how well its weapons suit them."""
        total = sum(enemies.values())
        if not total:
            return sum([strength for kind, strength in group.items() if self.hits_ground[kind]])
        result = 0.0
        for kind, strength in group.items():
            effects, effect = self._effects.setdefault(kind, {}), 0.0
            for other, share in enemies.items():
                if other not in effects:
                    effects[other] = self._effect(kind, other)
                effect += share * effects[other] / total
            result += strength * (sqrt(effect) if self.hits_ground[kind] else effect)
        return result

    def _effect(self, name: str, other: str) -> float:
        """Return how fast one kind kills another, where 1 is its average over the sizes of target."""
        kind, target = self._deployed[name], self._kinds[other]
        weapon = kind.air_weapon if target.flies else kind.ground_weapon
        if weapon is None:
            return (self.hits_air if target.flies else self.hits_ground)[name]
        percents = self._percents[weapon]
        on_hull = max(percents[SIZES.index(target.size)], 1)
        return 3 * self._health[other] / (target.shields / 100 + target.hp / on_hull) / (sum(percents) or 1)


def _hits(kind: Kind, *, air: bool) -> bool:
    weapon = kind.air_weapon if air else kind.ground_weapon
    return bool(weapon or kind.holds or _caster_strength(kind))


def _caster_strength(kind: Kind) -> float:
    """Return the strength of a unit that has abilities in place of a weapon."""
    if kind.armed or kind.role != "unit" or not kind.abilities:
        return 0
    return _HEALER_STRENGTH if "heal" in kind.abilities else _CASTER_STRENGTH


def _range(rules: Rules, kind: Kind) -> int:
    ranges = [rules.weapons[name].range_px for name in (kind.ground_weapon, kind.air_weapon) if name]
    return max(ranges, default=192 if kind.holds else 0)


def _strength(rules: Rules, kind: Kind) -> float:
    armed = rules.units[kind.deploys_as] if kind.deploys_as else kind
    name = armed.ground_weapon or armed.air_weapon
    if name is None:
        return kind.holds * _BUNKER_SLOT_STRENGTH + _caster_strength(kind)
    weapon = rules.weapons[name]
    share = sum(rules.combat.damage_types[weapon.damage_type]) / 300
    rate = weapon.damage * weapon.hits * share / (100 if weapon.suicide else weapon.cooldown_frames)
    rate *= (_SPLASH_FACTOR if weapon.splash else 1) * (1 + weapon.bounces / 5)
    health = kind.hp * (1 + _ARMOUR_FACTOR * kind.armour) + kind.shields
    return sqrt(rate * health) * (1 + weapon.range_px / _RANGE_THAT_DOUBLES_PX)
