"""The rules' abilities, as the integer tables that the effects kernel reads."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from sim.rts.kernel import layout
from sim.rts.kernel.layout import HP, PX
from sim.rts.rules.model import STATUSES, Ability, Rules
from sim.rts.state.records import Records


def effect_bits(rules: Rules) -> dict[str, int]:
    """The bit in a unit's `effects` of each ability that stays on units."""
    lasting = [name for name, ability in rules.abilities.items() if ability.lasts]
    return {name: 1 << number for number, name in enumerate(lasting)}


def abilities_table(rules: Rules) -> Records:
    """A `layout.ABILITY` record for each ability."""
    table, bits = np.zeros(len(rules.abilities), layout.ABILITY), effect_bits(rules)
    for entry, (name, ability) in zip(table, rules.abilities.items(), strict=True):
        entry["bit"] = bits.get(name, 0)
        for field, value in _fields(ability, rules).items():
            entry[field] = value
    return table


def _fields(ability: Ability, rules: Rules) -> dict[str, int | tuple[int, ...]]:
    upkeep = ability.rate_in_256 + rules.combat.energy_regeneration_in_256
    return {
        "radius": ability.radius_px * PX,
        "interval": ability.frames,
        "status": sum({1 << STATUSES.index(status) for status in ability.status}),
        "status_spreads": ability.changes_status,
        "extra_speed": ability.extra_speed_percent,
        "extra_cooldown": ability.extra_cooldown_percent,
        "upkeep": upkeep if ability.aim == "self" and ability.endless else 0,
        "absorbs": ability.absorbs * HP,
        "damage": layout.SATURATED if ability.kills else ability.damage * HP,
        "damage_per_energy": ability.hp_per_energy,
        "wastes": ability.wastes,
        "meets_armour": ability.damage_type is not None,
        "percent": rules.combat.damage_types[ability.damage_type] if ability.damage_type else 100,
        "drains_energy": "energy" in ability.drains,
        "drains_shields": "shields" in ability.drains,
        "gives_shields": ability.gives_shields * HP,
    }


def affects_table(rules: Rules) -> NDArray[np.bool_]:
    """Whether an ability affects a unit, as [ability, whether it is the caster's enemy, kind]."""
    members: dict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros((2, len(rules.units)), np.bool_))
    members["own"][0] = members["enemy"][1] = True
    named = {name for ability in rules.abilities.values() for name in (*ability.only, *ability.spares)}
    for number, (name, kind) in enumerate(rules.units.items()):
        for one in named & kind.classes(name):
            members[one][:, number] = True
    table = np.ones((len(rules.abilities), 2, len(rules.units)), np.bool_)
    for affected, ability in zip(table, rules.abilities.values(), strict=True):
        for one in ability.only:
            affected &= members[one]
        for one in ability.spares:
            affected &= ~members[one]
    return table
