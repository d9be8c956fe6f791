"""The rules, as the integer tables that the kernels read."""

from math import inf

import numpy as np
from msgspec.structs import asdict

from sim.rts.kernel import layout
from sim.rts.kernel.layout import HP, PX, TILE
from sim.rts.rules.forms import other_forms
from sim.rts.rules.model import SIZES, SPLASHES, Kind, Rules
from sim.rts.state.records import Records


def stats_table(rules: Rules) -> Records:
    """A `layout.STATS` record for each owner and kind."""
    table = np.zeros((layout.NEUTRAL + 1, len(rules.units)), layout.STATS)
    kinds = [_stats(kind, rules) for kind in rules.units.values()]
    for field in kinds[0]:
        table[field] = [stats[field] for stats in kinds]
    names = list(rules.units)
    table["other_form"] = [names.index(form or name) for name, form in other_forms(rules).items()]
    return table


def _stats(kind: Kind, rules: Rules) -> dict[str, int]:
    frames = max(kind.frames, 1)
    repair_share = rules.abilities["repair"].percent * 65536 // (100 * frames)
    detection = rules.combat.building_detection_px if kind.role == "building" else kind.sight_px
    fixed = kind.tiles != (0, 0)
    auras = [name for name in kind.abilities if rules.abilities[name].aim == "passive"]
    half_w, half_h = (n * TILE // 2 for n in kind.tiles) if fixed else (n * PX // 2 for n in kind.box_px)
    return {
        "hp": kind.hp * HP,
        "armour": kind.armour * HP,
        "regeneration": kind.regeneration_in_256,
        "size": SIZES.index(kind.size),
        "speed": round(kind.speed * PX),
        "acceleration": kind.acceleration_in_256,
        "turn": kind.turn_in_256,
        "turret": kind.turret,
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
        "shields": kind.shields * HP,
        "energy": kind.energy * HP,
        "detection": detection * PX * kind.detects,
        "cloaked": kind.cloaked,
        "burrowed": kind.burrowed,
        "burns": kind.burns,
        "heals": "heal" in kind.abilities,
        "healable": kind.healable,
        "munition": _munition_type(kind, rules),
        "launches": _munition_type(rules.units[kind.munition], rules) if kind.munition else 0,
        "ammo": kind.ammo,
        "hovers": kind.hovers,
        "aura": list(rules.abilities).index(auras[0]) + 1 if auras else 0,
        "repair_rate": -(-kind.hp * HP // frames),
        "repair_minerals": min(kind.minerals * repair_share, 1 << 28),
        "repair_gas": min(kind.gas * repair_share, 1 << 28),
    }


def _munition_type(kind: Kind, rules: Rules) -> int:
    if kind.role != "munition":
        return 0
    if kind.made_by is None:
        return layout.MINE
    return (
        layout.MISSILE
        if rules.weapons[kind.ground_weapon or kind.air_weapon or ""].suicide
        else layout.FIGHTER
    )


def weapons_table(rules: Rules) -> Records:
    """A `layout.WEAPON` record for each owner, kind and layer of target."""
    table = np.zeros((layout.NEUTRAL + 1, len(rules.units), 2), layout.WEAPON)
    for number, kind in enumerate(rules.units.values()):
        for layer, name in ((layout.GROUND, kind.ground_weapon), (layout.AIR, kind.air_weapon)):
            if name is not None:
                weapon = rules.weapons[name]
                entry = table[:, number, layer]
                entry["damage"] = weapon.damage * HP
                entry["cooldown"] = weapon.cooldown_frames
                entry["windup"] = weapon.windup_frames
                entry["repeat_windup"] = min(weapon.repeat_windup_frames or inf, weapon.windup_frames)
                entry["shot_speed"] = weapon.shot_speed * PX
                entry["range"] = weapon.range_px * PX
                entry["min_range"] = weapon.least_range_px * PX
                entry["hits"] = weapon.hits
                entry["recovery"] = weapon.recovery_frames
                entry["never_misses"] = weapon.never_misses
                entry["suicide"] = weapon.suicide
                entry["splash"] = SPLASHES.index(weapon.splash)
                entry["rings"] = [ring * PX for ring in weapon.splash_px]
                entry["bounces"] = weapon.bounces
                entry["percent"] = rules.combat.damage_types[weapon.damage_type]
    return table


def game_record(rules: Rules, stats: Records, seed: int) -> Records:
    """An array of one `layout.GAME` record, with the rules' constants filled in."""
    game = np.zeros(1, layout.GAME)
    game["random"] = seed
    game["search_phases"] = seed % 16
    game["widest"] = max(stats["half_w"].max(), stats["half_h"].max())
    game["widest_mover"] = stats["radius"][(stats["fixed"] == 0) & (stats["flies"] == 0)].max()
    for field in (
        "load",
        "depleted_gas_load",
        "mining_frames",
        "gas_frames",
        "mining_turn_frames",
        "gas_turn_frames",
    ):
        game[field] = getattr(rules.economy, field)
    game["max_wanders"] = rules.economy.most_wanders
    game["miss"] = rules.combat.miss_in_256
    game["uphill_miss"] = rules.combat.uphill_miss_in_256
    game["min_cooldown"] = rules.combat.least_cooldown_frames
    game["retarget_frames"] = rules.combat.retarget_frames
    game["detour_percent"] = rules.combat.detour_percent
    for field, value in asdict(rules.skirmish).items():
        game[field] = value
    game["bounce"] = rules.combat.bounce_px * PX
    game["bunker_range"] = rules.combat.bunker_range_px * PX
    game["shield_regeneration"] = rules.combat.shield_regeneration_in_256
    game["energy_regeneration"] = rules.combat.energy_regeneration_in_256
    game["burning"] = rules.combat.burning_in_256
    heal = rules.abilities["heal"]
    game["heal_rate"] = heal.rate_in_256
    game["heal_per_energy"] = max(heal.hp, 1)
    game["heal_range"] = heal.range_px * PX
    return game


def apply_upgrade(name: str, rules: Rules, stats: Records, weapons: Records) -> None:
    """Adds one level of an upgrade to one player's rows of the tables."""
    upgrade = rules.upgrades[name]
    _increase(stats, "shield_armour", upgrade.extra_shield_armour * HP)
    for number, (kind_name, kind) in enumerate(rules.units.items()):
        row, arms = stats[number : number + 1], weapons[number]
        if kind.armour_upgrade == name:
            _increase(row, "armour", HP)
        for layer, weapon in ((layout.GROUND, kind.ground_weapon), (layout.AIR, kind.air_weapon)):
            if weapon is not None and rules.weapons[weapon].upgrade == name:
                _increase(arms[layer : layer + 1], "damage", rules.weapons[weapon].bonus * HP)
        if (kind.mode_of or kind_name) not in upgrade.applies_to:
            continue
        if upgrade.speed is not None and kind.speed:
            row["speed"] = round(upgrade.speed * PX)
            row["acceleration"], row["turn"] = 2 * kind.acceleration_in_256, 2 * kind.turn_in_256
        if upgrade.sight_px is not None:
            row["sight"], row["detection"] = upgrade.sight_px * PX, upgrade.sight_px * PX * kind.detects
        if upgrade.cooldown_frames is not None:
            arms["cooldown"] = upgrade.cooldown_frames
        _increase(row, "armour", upgrade.extra_armour * HP)
        _increase(row, "ammo", upgrade.extra_ammo)
        _increase(row, "energy", upgrade.extra_energy * HP)
        _increase(arms, "range", upgrade.extra_range_px * PX)
        _increase(arms[layout.AIR :], "range", upgrade.extra_air_range_px * PX)


def _increase(records: Records, field: str, amount: int) -> None:
    records[field] = np.minimum(records[field] + amount, layout.SATURATED)
