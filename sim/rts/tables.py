"""The rules, as the integer tables that the kernels read."""

import numpy as np
from numpy.typing import NDArray

from sim.rts.kernel import layout
from sim.rts.kernel.layout import HP, PX, TILE
from sim.rts.rules.model import SIZES, Kind, Rules, Upgrade

Records = NDArray[np.void]


def stats_table(rules: Rules) -> Records:
    table = np.zeros((layout.NEUTRAL + 1, len(rules.units)), layout.STATS)
    for number, kind in enumerate(rules.units.values()):
        for field, value in _stats(kind).items():
            table[field][:, number] = value
    return table


def _stats(kind: Kind) -> dict[str, int]:
    fixed = kind.tiles != (0, 0)
    half_w, half_h = (n * TILE // 2 for n in kind.tiles) if fixed else (n * PX // 2 for n in kind.box_px)
    return {
        "hp": kind.hp * HP,
        "armour": kind.armour * HP,
        "regeneration": kind.regeneration_in_256,
        "size": SIZES.index(kind.size),
        "speed": round(kind.speed * PX),
        "sight": kind.sight_px * PX,
        "flies": kind.flies,
        "half_w": half_w,
        "half_h": half_h,
        "radius": (half_w + half_h) // 2,
        "fixed": fixed,
        "worker": kind.role == "worker",
        "depot": kind.depot,
        "yields": layout.GAS if kind.refinery else layout.MINERALS if kind.role == "minerals" else 0,
        "priority": layout.NEVER_TARGETED if kind.priority is None else kind.priority,
        "armed": kind.armed,
    }


def weapons_table(rules: Rules) -> Records:
    table = np.zeros((layout.NEUTRAL + 1, len(rules.units), 2), layout.WEAPON)
    for number, kind in enumerate(rules.units.values()):
        for layer, name in ((layout.GROUND, kind.ground_weapon), (layout.AIR, kind.air_weapon)):
            if name is not None:
                weapon = rules.weapons[name]
                entry = table[:, number, layer]
                entry["damage"] = weapon.damage * HP
                entry["cooldown"] = weapon.cooldown_frames
                entry["windup"] = weapon.windup_frames
                entry["range"] = weapon.range_px * PX
                entry["melee"] = weapon.melee
                entry["bounces"] = weapon.bounces
                entry["percent"] = rules.combat.damage_types[weapon.damage_type]
    return table


def game_record(rules: Rules, stats: Records, random: int) -> Records:
    game = np.zeros(1, layout.GAME)
    game["random"] = random
    game["widest"] = max(stats["half_w"].max(), stats["half_h"].max())
    game["widest_mover"] = stats["radius"][(stats["speed"] > 0) & (stats["flies"] == 0)].max()
    for field in (
        "load",
        "depleted_gas_load",
        "mining_frames",
        "gas_frames",
        "mining_turn_frames",
        "gas_turn_frames",
        "most_wanders",
    ):
        game[field] = getattr(rules.economy, field)
    game["miss"] = rules.combat.miss_in_256
    game["uphill_miss"] = rules.combat.uphill_miss_in_256
    game["least_cooldown"] = rules.combat.least_cooldown_frames
    game["bounce"] = rules.combat.bounce_px * PX
    return game


def apply_upgrade(upgrade: Upgrade, rules: Rules, stats: Records, weapons: Records) -> None:
    """Change one player's rows of the tables."""
    for name in upgrade.applies_to:
        number = list(rules.units).index(name)
        if upgrade.speed is not None:
            stats["speed"][number] = round(upgrade.speed * PX)
        weapons["range"][number] += upgrade.extra_range_px * PX
