"""Keeps the meaning of a version 1 rules file, which was written against fewer standard entries."""

from typing import Any

Tables = dict[str, Any]

DISPLACED = "standard_{}"  # the name of a standard entry whose own name a version 1 file has taken

# The units, weapons and upgrades of the standard rules in version 1.
_NAMES = """
    academy acid_spore adrenal_glands anabolic_synthesis antennae apollo_reactor archon arclite_cannon
    arclite_shock_cannon armory assimilator barracks bunker burst_lasers caduceus_reactor charon_boosters
    chitinous_plating citadel_of_adun claws cloaking_field cocoon command_center comsat_station
    control_tower corsair creep_colony cybernetics_core dark_templar dragoon drone egg engineering_bay
    evolution_chamber extractor factory firebat flame_thrower fleet_beacon forge fragmentation_grenade
    fusion_cutter gateway gauss_rifle gemini_missiles glaive_wurm goliath gravitic_boosters greater_spire
    grooved_spines guardian hatchery hellfire_missile_pack high_templar hive hydralisk hydralisk_den
    ion_thrusters kaiser_blades khaydarin_amulet lair larva leg_enhancements longbolt_missile lurker
    lurker_aspect lurker_burrowed lurker_egg machine_shop marine medic merging_templars metabolic_boost
    mineral_field missile_turret muscular_augments mutalisk needle_spines neutron_flare nexus observatory
    observer overlord particle_beam phase_disruptor photon_cannon pneumatized_carapace probe
    protoss_air_armor protoss_air_weapons protoss_ground_armor protoss_ground_weapons
    protoss_plasma_shields psi_blades psionic_shockwave psionic_storm pylon queens_nest refinery
    robotics_facility science_facility scourge scv seeker_spores sensor_array siege_tank siege_tank_sieged
    singularity_charge spawning_pool spines spire spore_colony stargate starport stim_packs
    subterranean_spines subterranean_tentacle suicide_scourge sunken_colony supply_depot tank_siege_mode
    templar_archives terran_infantry_armor terran_infantry_weapons terran_ship_plating terran_ship_weapons
    terran_vehicle_plating terran_vehicle_weapons twin_autocannons u_238_shells ultralisk ultralisk_cavern
    vespene_geyser vulture warp_blades wraith zealot zerg_carapace zerg_flyer_attacks zerg_flyer_carapace
    zerg_melee_attacks zerg_missile_attacks zergling
"""
VERSION_1_NAMES = frozenset(_NAMES.split())
_NEEDED_KEYS = {
    "units": {"role"},
    "weapons": {"damage", "cooldown_frames", "range_px"},
    "upgrades": {"researched_at"},
}

# Each ability of version 1 took all these keys, and ignored those that are not listed beside it.
_ABILITY_KEYS = {
    "requires",
    "energy",
    "hp",
    "frames",
    "range_px",
    "radius_px",
    "rate_in_256",
    "ticks",
    "percent",
}
_KEYS_READ = {
    "stim": {"requires", "energy", "hp", "frames"},
    "cloak": {"requires", "energy", "rate_in_256"},
    "scan": {"requires", "energy", "radius_px", "frames"},
}


def from_version_1(standard: Tables, changes: Tables) -> tuple[Tables, Tables]:
    """Returns the standard tables and a file's changes, such that merging them means what it did.

    An entry that the file adds stays its own, even where the standard rules now have one of that name.
    """
    added = {
        name
        for section, needed in _NEEDED_KEYS.items()
        for name, entry in _entries(changes, section).items()
        if name not in VERSION_1_NAMES and ("like" in entry or needed <= entry.keys())
    }
    taken = {name for name in added if any(name in standard[section] for section in _NEEDED_KEYS)}
    changes = changes | {"version": 1}
    for name, entry in _entries(changes, "abilities").items():
        if name in _KEYS_READ and entry.keys() <= _ABILITY_KEYS:
            read = {key: value for key, value in entry.items() if key in _KEYS_READ[name]}
            changes["abilities"] = changes["abilities"] | {name: read | _no_time(read)}
    return _renamed(standard, taken) if taken else standard, changes


def _no_time(entry: Tables) -> Tables:
    """Version 2 takes an effect with no frames for a mistake, unless it has no ticks either."""
    return {"ticks": 0} if entry.get("frames") == 0 else {}


def _entries(tables: Tables, section: str) -> dict[str, Tables]:
    """The tables in a section. Anything else is a mistake, which is reported when the rules are built."""
    entries = tables.get(section)
    return (
        {name: one for name, one in entries.items() if isinstance(one, dict)}
        if isinstance(entries, dict)
        else {}
    )


def _renamed(standard: Tables, names: set[str]) -> Tables:
    """The standard tables with some entries displaced, and every mention of them changed to suit."""

    def rename(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: rename(one) for key, one in value.items()}
        if isinstance(value, list):
            return list(map(rename, value))
        return DISPLACED.format(value) if isinstance(value, str) and value in names else value

    tables: Tables = rename(standard)
    for section in (*_NEEDED_KEYS, "abilities"):
        tables[section] = {rename(name): entry for name, entry in tables[section].items()}
    return tables
